"""The text of boxes, cut so that a picture fits its room."""

from msgspec.structs import replace
from rich.cells import cell_len

from tuiapp.core.text import one_line
from tuiapp.ui.graph.drawing.shapes import Box
from tuiapp.ui.tones import Span, elide, plain

_LONGEST_NAME = 44
_NOTE_WIDTHS = (32, 24, 16, 0)
_SHORTEST_NAME = 14
"""Shorter names are of no use, so the picture scrolls instead."""
_SCROLLING_NAME = 24


def label(box: Box) -> list[Span]:
    """Pieces of text with their tones, and a space at each end."""
    glyph = box.glyph if box.glyph in ("", "/") else f"{box.glyph} "
    pieces = [(f" {glyph}", box.tone), (box.name, box.tone if box.frame == "rarely" else "")]
    pieces += [(f" {text}", tone) for text, tone in ((box.mark, box.mark_tone), (box.note, "muted")) if text]
    return [*pieces, (" ", "")]


def label_width(box: Box) -> int:
    return sum(cell_len(text) for text, _ in label(box))


def shortened(box: Box, name: int = _LONGEST_NAME, note: int = _NOTE_WIDTHS[0]) -> Box:
    """With printable text of at most so many cells."""
    return replace(box, name=_cut(box.name, name, middle=True), note=_cut(box.note, note, middle=False))


def fitted(ranks: list[list[Box]], width: int) -> list[Box]:
    """The boxes, with notes and then names cut until the widest label of each rank adds up to `width`."""
    sizes = [
        {(cell_len(box.name), cell_len(box.note), label_width(box) - cell_len(box.name + box.note)) for box in rank}
        for rank in ranks
    ]

    def fits(limits: tuple[int, int]) -> bool:
        most_name, most_note = limits
        widths = ((min(name, most_name) + min(note, most_note) + rest for name, note, rest in rank) for rank in sizes)
        return sum(map(max, widths)) <= width

    choices = [(_LONGEST_NAME, note) for note in _NOTE_WIDTHS]
    choices += [(name, 0) for name in range(_LONGEST_NAME, _SHORTEST_NAME - 1, -1)]
    limits = next(filter(fits, choices), (_SCROLLING_NAME, 0))
    return [shortened(box, *limits) for rank in ranks for box in rank]


def _cut(text: str, cells: int, middle: bool) -> str:
    return plain(elide([(one_line(text), "")], cells, middle))
