"""Rows, columns, and how they fit a width."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache

from msgspec import Struct
from rich.cells import cell_len, chop_cells

from tuiapp.ui.tones import Cell, Span, elide, plain, slice_spans, spans

GAP = 1


class Column(Struct, frozen=True):
    title: str = ""
    width: int = 0
    """0 takes a share of what is left."""
    most: int = 10_000
    """The largest share."""
    right: bool = False
    middle: bool = False
    """Shorten in the middle, as names need."""
    needs: int = 0
    """Hidden while the list is narrower than this."""


class Row(Struct, frozen=True):
    cells: Sequence[Cell] | Callable[[], Sequence[Cell]]
    """One for each column, or a single one that takes the whole width. A function is called only once on screen."""
    key: Hashable = None
    """What keeps the cursor on it when the rows change. A row without one cannot be selected."""
    value: object = None
    """With a `Place`, Enter goes there and `e` edits it."""
    wrap: str = ""
    """The plain text of the last cell, if that is to wrap instead of being cut."""
    whole: bool = False
    """Says that a wrapping row has a single cell."""


def paragraph(cell: Cell, key: Hashable = None, value: object = None) -> Row:
    """Text that takes the whole width and wraps."""
    return Row([cell], key, value, plain(cell), whole=True)


def wrapping(cells: Sequence[Cell], key: Hashable = None, value: object = None) -> Row:
    """A row whose last cell wraps."""
    return Row(cells, key, value, plain(cells[-1]))


def heading(title: str, note: str = "") -> Row:
    return Row([[(title, "bold"), (f"  {note}", "muted")]])


BLANK = Row([""])


def column_widths(columns: Sequence[Column], width: int) -> list[int]:
    """The width of each column; 0 for a hidden one."""
    shown = [column for column in columns if column.needs <= width]
    flexible = sum(not column.width for column in shown)
    spare = width - sum(column.width for column in shown) - GAP * (len(shown) - 1)
    return [
        0 if column.needs > width else column.width or min(column.most, max(1, spare // flexible)) for column in columns
    ]


def breaks(text: str, width: int) -> list[tuple[int, int]]:
    """Where each line of the wrapped text starts and ends."""
    if not text.isascii() and cell_len(text) > len(text):
        return list(_wide_breaks(text, max(2, width)))
    if len(text) <= width:
        return [(0, len(text))]
    return [match.span(1) if match[1] else match.span(2) for match in _line_pattern(max(1, width)).finditer(text)]


def _wide_breaks(text: str, width: int) -> Iterator[tuple[int, int]]:
    """Chinese and Japanese have few spaces, so a line breaks at one only if it is in its second half."""
    start = 0
    while start < len(text):
        line = chop_cells(text[start : start + width], width)[0]
        end = start + len(line)
        if text[end : end + 1].strip() and (space := line.rfind(" ")) > len(line) // 2:
            end = start + space
        yield start, end
        start = end + text.startswith(" ", end)


@cache
def _line_pattern(width: int) -> re.Pattern[str]:
    return re.compile(rf"(.{{1,{width}}})(?: |$)|(.{{1,{width}}})")


def lay_out(cells: Sequence[Cell], columns: Sequence[Column], width: int, part: tuple[int, int] | None) -> list[Span]:
    """One line of a row. `part` is the stretch of a wrapping last cell that it shows."""
    if len(cells) == 1 and len(columns) != 1:
        columns = [Column()]
    line: list[Span] = []
    for index, (cell, column, room) in enumerate(zip(cells, columns, column_widths(columns, width), strict=True)):
        if not room:
            continue
        parts = [(text.replace("\n", " ").replace("\t", " "), tone) for text, tone in spans(cell)]
        if part and index == len(cells) - 1:
            parts = slice_spans(parts, *part)
        elif part and part[0]:
            parts = []
        parts = elide(parts, room, column.middle)
        padding = (" " * (room - sum(cell_len(text) for text, _tone in parts)), "")
        line += [padding, *parts] if column.right else [*parts, padding]
        line.append((" " * GAP, ""))
    return line[:-1]
