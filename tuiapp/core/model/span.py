"""Places in a file."""

from msgspec import Struct


class Span(Struct, frozen=True, array_like=True, gc=False, order=True):
    """A stretch of text. Lines and columns count from 1, in code points, and `end_column` is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int

    def holds(self, line: int, column: int) -> bool:
        """A cursor just after the last character counts as inside."""
        return (self.line, self.column) <= (line, column) <= (self.end_line, self.end_column)


def on_line(line: int, start: int, end: int) -> Span:
    """The span of `text[start:end]`, where `text` is that line."""
    return Span(line, start + 1, line, end + 1)
