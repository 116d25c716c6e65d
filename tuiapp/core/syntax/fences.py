"""Code fences, paired as their author meant them."""

import re

from msgspec import Struct

_FENCE = re.compile(r"([ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?)(`{3,}(?=[^`]*$)|~{3,})(.*)")
_HOLDS_MARKDOWN = frozenset({"", "markdown", "md", "mdx", "text", "txt"})
_MOST_INNER_MARKS = 200


class Mark(Struct, frozen=True, gc=False):
    """A line that may open or close a fence."""

    index: int
    lead: str
    ticks: str
    info: str


def find_fences(lines: list[str], start: int) -> dict[int, tuple[Mark, int]]:
    """For the index of each opening line: its mark and the index of its last line."""
    marks = [
        Mark(index, match[1], match[2], match[3].strip())
        for index, line in enumerate(lines[start:], start)
        if ("```" in line or "~~~" in line) and (match := _FENCE.match(line))
    ]
    fences = {}
    position = 0
    while position < len(marks):
        opening = marks[position]
        position = _nested_close(marks, position) or _plain_close(marks, position)
        fences[opening.index] = opening, marks[position].index if position < len(marks) else len(lines) - 1
        position += 1
    return fences


def _rivals(opening: Mark, mark: Mark) -> bool:
    """Whether the mark is of the opening's own sort, so that it could end the fence."""
    return mark.ticks.startswith(opening.ticks) and not mark.lead.strip(" \t>") and _indent(mark) < _indent(opening) + 4


def _indent(mark: Mark) -> int:
    return len(mark.lead.expandtabs(4))


def _plain_close(marks: list[Mark], start: int) -> int:
    later = range(start + 1, len(marks))
    return next((at for at in later if not marks[at].info and _rivals(marks[start], marks[at])), len(marks))


def _nested_close(marks: list[Mark], start: int) -> int | None:
    """Authors nest tagged fences in a Markdown sample without lengthening the outer one. Trust that if it balances."""
    if marks[start].info.lower() not in _HOLDS_MARKDOWN:
        return None
    inner = 0
    for position in range(start + 1, min(len(marks), start + _MOST_INNER_MARKS)):
        if _rivals(marks[start], marks[position]):
            inner += 1 if marks[position].info else -1
            if inner < 0:
                return position
    return None
