"""Tables and inline text for the text and Markdown reports."""

import re
import unicodedata
from collections.abc import Container, Iterable, Sequence

from tuiapp.core.base.text import one_line

_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]<>|&~$]|(?<!\w)_|_(?!\w)|^[#+-](?=\D|$)|(?<!\w)@")


def markdown_text(text: object) -> str:
    """A user's text as one line of Markdown that renders as that text."""
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", one_line(str(text)))


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    lines = [header, ["---"] * len(header), *([markdown_text(cell) for cell in row] for row in rows)]
    return [f"| {' | '.join(line)} |" for line in lines]


def text_table(rows: Iterable[Sequence[object]], right: Container[int] = (), indent: str = "") -> list[str]:
    """Aligned columns; those numbered in `right` align to the right."""
    cells = [[one_line(str(cell)) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        gap = " " * (widths[column] - _width(cell))
        return gap + cell if column in right else cell + gap

    return [(indent + "  ".join(padded(*cell) for cell in enumerate(row))).rstrip() for row in cells]


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)
