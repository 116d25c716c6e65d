"""Light highlighting of one line at a time, so that a long file costs no more than a short one."""

import re

from tuiapp.core.syntax.fences import find_fences
from tuiapp.ui.tones import Span

_INLINE = re.compile(
    r"(?P<accent>`[^`]+`)|(?P<bold>\*\*[^*]+\*\*)|(?P<primary>\[[^\[\]]+\]\([^()]+\))"
    r"|(?P<secondary></?[A-Za-z][\w-]*>|^\s*(?:[-*+]|\d+[.)])(?= ))|(?P<warning>\$\{\w+\}|\$ARGUMENTS)"
)
_KEY = re.compile(r"(?P<secondary>^[\s-]*\"?[\w.-]+\"?(?=:(?:\s|$)))|(?P<muted>^\s*#.*|^---$)")
_HEADING = re.compile(r"\s{0,3}#{1,6} ")


class Highlighter:
    def __init__(self, path: str, lines: list[str]) -> None:
        self._markdown = path.lower().endswith(".md")
        self._data_until = len(lines) if path.endswith((".json", ".yaml", ".yml")) else 0
        self._code: set[int] = set()
        if self._markdown:
            if lines[0].rstrip() == "---":
                self._data_until = next((n for n, line in enumerate(lines[1:], 2) if line.rstrip() == "---"), 0)
            for first, (_mark, last) in find_fences(lines, self._data_until).items():
                self._code.update(range(first + 1, last + 2))

    def spans(self, number: int, line: str) -> list[Span]:
        if number <= self._data_until:
            return _marked(_KEY, line)
        if number in self._code:
            return [(line, "muted" if line.lstrip().startswith(("```", "~~~")) else "accent")]
        if not self._markdown:
            return [(line, "")]
        return [(line, "bold primary")] if _HEADING.match(line) else inline(line)


def inline(line: str) -> list[Span]:
    return _marked(_INLINE, line)


def _marked(pattern: re.Pattern[str], line: str) -> list[Span]:
    """Each group of the pattern is named for its tone."""
    parts, done = [], 0
    for match in pattern.finditer(line):
        parts += [(line[done : match.start()], ""), (match[0], match.lastgroup or "")]
        done = match.end()
    return [*parts, (line[done:], "")]
