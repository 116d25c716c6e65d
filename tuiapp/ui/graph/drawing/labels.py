"""The text of boxes, cut so that a picture fits its room."""

import re
from collections import Counter
from functools import lru_cache
from itertools import chain

from msgspec.structs import replace
from rich.cells import cell_len

from tuiapp.core.base.text import one_line
from tuiapp.ui.graph.drawing.shapes import Box
from tuiapp.ui.tones import Span, elide, plain

_BREAK = re.compile(" · |, |: ")
_LONGEST_NAME = 44
_NOTE_WIDTHS = (48, 36, 28, 14, 0)
_SHORTEST_NAME = 13
"""Rather than shorter names, a picture loses a column or scrolls."""
_SHORTEST_OF_TWO = 9
"""Two columns have none to lose."""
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
    return replace(box, name=_cut_name(box.name, name), note=_cut_note(box.note, note))


def fitted(ranks: list[list[Box]], width: int) -> list[Box]:
    """The boxes, with notes and then names cut until the widest label of each rank adds up to `width`."""
    limits = _limits(ranks, width)
    if stem := _stem([box.name for rank in ranks for box in rank], limits[0]):
        ranks = [[_without(stem, box) for box in rank] for rank in ranks]
        limits = _limits(ranks, width)
    return [shortened(box, *limits) for rank in ranks for box in rank]


def _stem(names: list[str], most: int) -> str:
    """If any name must be cut, the first word that most of them share, since it tells none apart."""
    if max(map(cell_len, names)) <= most:
        return ""
    word, count = Counter(name.partition("-")[0] for name in names).most_common(1)[0]
    return f"{word}-" if count > max(1, len(names) / 2) else ""


def _without(stem: str, box: Box) -> Box:
    return replace(box, name=f"…{box.name.removeprefix(stem)}") if box.name.startswith(stem) else box


def _limits(ranks: list[list[Box]], width: int) -> tuple[int, int]:
    sizes = [
        {(cell_len(box.name), box.note, label_width(replace(box, name="", note=""))) for box in rank} for rank in ranks
    ]

    def noted(cells: int) -> int:
        return cells + bool(cells)

    def fits(limits: tuple[int, int]) -> bool:
        most_name, most_note = limits
        widths = (
            (min(name, most_name) + noted(cell_len(_cut_note(note, most_note))) + rest for name, note, rest in rank)
            for rank in sizes
        )
        return sum(map(max, widths)) <= width

    choices = [(_LONGEST_NAME, note) for note in _NOTE_WIDTHS]
    shortest = _SHORTEST_NAME if len(ranks) > 2 else _SHORTEST_OF_TWO
    choices += [(name, 0) for name in range(_LONGEST_NAME, shortest - 1, -1)]
    return next(filter(fits, choices), (_SCROLLING_NAME, 0))


@lru_cache(maxsize=1024)
def _cut_note(note: str, cells: int) -> str:
    """Whole parts are dropped, since half of one says nothing."""
    note = plain(one_line(note))
    ends = [match.start() for match in _BREAK.finditer(note)]
    shorter = (note[:end] + (", …" if note[end] == "," else "") for end in reversed(ends))
    return next((each for each in chain([note], shorter) if cell_len(each) <= cells), "")


def _cut_name(name: str, cells: int) -> str:
    """A plugin's prefix goes before any of the name itself."""
    if cell_len(name) > cells and (own := name.partition(":")[2]):
        name = f"…:{own}"
    return plain(elide([(one_line(name), "")], cells, middle=True))
