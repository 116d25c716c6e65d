"""Previewing and applying edits."""

import codecs
from collections.abc import Iterable
from itertools import accumulate

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.model.edit import Replacement


def replaced(content: bytes, replacements: Iterable[Replacement]) -> bytes:
    """The content with the replacements made. A BOM, line ends and bytes that are not UTF-8 stay as they are.

    Raises `SkillscapeError` if a span does not hold its old text, or if two overlap.
    """
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    lines = [*content[len(mark) :].splitlines(keepends=True), b""]
    starts = [*accumulate(map(len, lines), initial=len(mark))]
    line_end = lines[0][len(lines[0].rstrip(b"\r\n")) :] or b"\n"

    def offset(line: int, column: int) -> int:
        text = lines[line - 1].rstrip(b"\r\n").decode(errors="surrogateescape") if line <= len(lines) else None
        if text is None or column > len(text) + 1:
            raise SkillscapeError(f"line {line} has changed since it was read")
        return starts[line - 1] + len(text[: column - 1].encode(errors="surrogateescape"))

    pieces, done = [], 0
    for each in sorted(set(replacements)):
        start, end = offset(each.span.line, each.span.column), offset(each.span.end_line, each.span.end_column)
        if content[start:end].replace(b"\r\n", b"\n").replace(b"\r", b"\n") != each.old.encode(
            errors="surrogateescape"
        ):
            raise SkillscapeError(f"line {each.span.line} has changed since it was read")
        if start < done:
            raise SkillscapeError(f"two changes overlap on line {each.span.line}")
        pieces += [content[done:start], each.new.encode(errors="surrogateescape").replace(b"\n", line_end)]
        done = end
    return b"".join([*pieces, content[done:]])
