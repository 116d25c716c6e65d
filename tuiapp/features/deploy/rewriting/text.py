"""A file's exact text, for edits that change nothing around them."""

import codecs
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec import Struct

from tuiapp.core.base import limits
from tuiapp.core.syntax.fences import find_fences

_LINE_END = re.compile(r"\r\n?|\n")


class Edit(Struct, frozen=True, order=True):
    line: int
    start: int
    end: int
    text: str


class SourceText:
    """Bytes that are not UTF-8, a BOM and line ends all come out as they went in."""

    def __init__(self, content: bytes) -> None:
        self._mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
        self._exact = content[len(self._mark) :].decode(errors="surrogateescape")
        self._plain = _LINE_END.sub("\n", self._exact) if "\r" in self._exact else self._exact

    @cached_property
    def lines(self) -> list[str]:
        return self._plain.split("\n")

    def lines_with(self, pattern: re.Pattern[str]) -> Iterator[tuple[int, str]]:
        """The number and text of each line in which the pattern is found. Few lines are, so the text is not split."""
        text, number, start, end = self._plain, 1, 0, 0
        while match := pattern.search(text, end):
            number += text.count("\n", start, match.start())
            start = text.rfind("\n", 0, match.start()) + 1
            end = text.find("\n", match.start()) + 1 or len(text) + 1
            if end - start <= limits.LINE_CHARACTERS:
                yield number, text[start : end - 1]

    def is_code(self, line: int) -> bool:
        indented = self.lines[line - 1].lstrip(">").expandtabs(4).startswith("    ")
        return line in self._fenced or (indented and line in self._indented_code)

    @cached_property
    def _body_line(self) -> int:
        rules = (number for number, line in enumerate(self.lines, 1) if line.rstrip() == "---")
        return next(rules, 0) + 1 if next(rules, 0) == 1 else 1

    @cached_property
    def _fenced(self) -> set[int]:
        fences = find_fences(self.lines, self._body_line - 1)
        return {index + 1 for first, (_mark, last) in fences.items() for index in range(first, last + 1)}

    @cached_property
    def _indented_code(self) -> set[int]:
        """Only the outline tells code from a nested list, and it is dear."""
        from tuiapp.core.syntax.markdown import read_outline

        blocks = (block for block in read_outline(self.lines, self._body_line).blocks if block.kind == "indented")
        return {line for block in blocks for line in range(block.line, block.end_line + 1)}

    def edited(self, edits: Iterable[Edit]) -> bytes:
        lines = list(self.lines)
        for edit in sorted(set(edits), reverse=True):
            line = lines[edit.line - 1]
            lines[edit.line - 1] = line[: edit.start] + edit.text + line[edit.end :]
        ends = [*_LINE_END.findall(self._exact), ""]
        return self._mark + "".join(map(str.__add__, lines, ends)).encode(errors="surrogateescape")
