"""A file's text, prepared for finding references in it."""

import re
from collections.abc import Iterator
from functools import cached_property

from tuiapp.core.base import limits
from tuiapp.core.syntax.fences import find_fences


class SourceText:
    """Its lines and columns are those that `replaced` counts, whatever the BOM, line ends or encoding."""

    def __init__(self, content: bytes) -> None:
        text = content.decode("utf-8-sig", errors="surrogateescape")
        self._plain = text.replace("\r\n", "\n").replace("\r", "\n")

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
