"""The text of boxes, cut so that a picture fits its room."""

from collections.abc import Iterable

from msgspec.structs import replace
from rich.cells import cell_len, set_cell_size

from tuiapp.ui.graph.drawing.shapes import Box

LONGEST_NAME = 44
_SHORTEST_NAME = 14
"""Shorter names are of no use, so the picture scrolls instead."""


def label(box: Box) -> list[tuple[str, str]]:
    """Pieces of text with their tones, and a space at each end."""
    glyph = box.glyph if box.glyph in ("", "/") else f"{box.glyph} "
    pieces = [(f" {glyph}", box.tone), (box.name, box.tone if box.frame == "rarely" else "plain")]
    pieces += [(f" {text}", tone) for text, tone in ((box.mark, box.mark_tone), (box.note, "muted")) if text]
    return [*pieces, (" ", "plain")]


def label_width(box: Box) -> int:
    return sum(cell_len(text) for text, _ in label(box))


def shortened(box: Box, cells: int, notes: bool = True) -> Box:
    return replace(box, name=cut(box.name, cells), note=box.note if notes else "")


def cut(text: str, cells: int) -> str:
    """The middle goes, since names often differ only in their first or last word."""
    if cell_len(text) <= cells:
        return text
    tail = text[-((cells - 1) // 2) :]
    while cell_len(tail) > (cells - 1) // 2:
        tail = tail[1:]
    return f"{set_cell_size(text, cells - 1 - cell_len(tail))}…{tail}"


def fitted(ranks: list[list[Box]], width: int) -> Iterable[Box]:
    """The boxes, with notes dropped and then names cut until the widest label of each rank adds up to `width`."""
    boxes = [box for rank in ranks for box in rank]
    if sum(max(label_width(box) for box in rank) for rank in ranks) <= width:
        return boxes
    sizes = [{(cell_len(box.name), label_width(replace(box, name="", note=""))) for box in rank} for rank in ranks]

    def fits(cells: int) -> bool:
        return sum(max(min(name, cells) + rest for name, rest in rank) for rank in sizes) <= width

    cells = next(filter(fits, range(LONGEST_NAME, _SHORTEST_NAME, -1)), _SHORTEST_NAME)
    return [shortened(box, cells, notes=False) for box in boxes]
