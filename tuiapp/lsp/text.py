"""Between our spans, which count code points from 1, and the protocol's positions, which count code units from 0."""

import re

from lsprotocol import types

from tuiapp.core.model.span import Span

_LINE_END = re.compile(r"\r\n?|\n")
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_BOM = "\ufeff"


class Text:
    """A file as the editor holds it. A place beyond a line's end, or the file's, means that end."""

    def __init__(self, source: str, encoding: str) -> None:
        self._source = source
        self._lines = _LINE_END.split(source)
        self._codec, self._unit_bytes = _CODECS[encoding]

    @property
    def line_end(self) -> str:
        return found[0] if (found := _LINE_END.search(self._source)) else "\n"

    def line_and_column(self, position: types.Position) -> tuple[int, int]:
        return position.line + 1, max(1, self._index(position) + 1 - self._skipped(position.line + 1))

    def position(self, line: int, column: int) -> types.Position:
        if line > len(self._lines):
            line, column = len(self._lines), len(self._lines[-1]) + 1
        line = max(1, line)
        return types.Position(line - 1, self._units(self._lines[line - 1][: column - 1 + self._skipped(line)]))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.line, span.column), self.position(span.end_line, span.end_column))

    def lines_range(self, first: int, last: int) -> types.Range:
        """Whole lines, without the indent of the first."""
        text = self._lines[first - 1] if 0 < first <= len(self._lines) else ""
        return self.range(Span(first, len(text) - len(text.lstrip()) + 1, last, len(self._source) + 1))

    def whole(self) -> types.Range:
        return self.range(Span(1, 1, len(self._lines) + 1, 1))

    def changed(self, where: types.Range, new: str) -> str:
        starts = [0, *(each.end() for each in _LINE_END.finditer(self._source))]
        start, end = (
            starts[each.line] + self._index(each) if each.line < len(starts) else len(self._source)
            for each in (where.start, where.end)
        )
        return self._source[:start] + new + self._source[end:]

    def _index(self, position: types.Position) -> int:
        text = self._lines[position.line] if position.line < len(self._lines) else ""
        before = text.encode(self._codec, "replace")[: position.character * self._unit_bytes]
        return len(before.decode(self._codec, "ignore"))

    def _units(self, text: str) -> int:
        return len(text.encode(self._codec, "replace")) // self._unit_bytes

    def _skipped(self, line: int) -> int:
        """Spans do not count a byte order mark, but an editor that sends one does."""
        return line == 1 and self._source.startswith(_BOM)
