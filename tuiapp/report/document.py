"""A report that can be written as plain text or as Markdown."""

from collections.abc import Container, Iterable, Sequence

from msgspec import Struct

from tuiapp.core.text import one_line
from tuiapp.report.tables import markdown_table, markdown_text, text_table

Row = Sequence[object]
_INDENT = "  "


class Heading(Struct, frozen=True):
    text: str
    level: int = 2

    def as_text(self) -> list[str]:
        return ["", one_line(self.text)]

    def as_markdown(self) -> list[str]:
        return [f"{'#' * self.level} {markdown_text(self.text)}"]


class Line(Struct, frozen=True):
    text: str

    def as_text(self) -> list[str]:
        return [_INDENT + one_line(self.text)]

    def as_markdown(self) -> list[str]:
        return [markdown_text(self.text)]


class Properties(Struct, frozen=True):
    rows: Sequence[tuple[str, object]]

    def as_text(self) -> list[str]:
        return text_table(self.rows, indent=_INDENT)

    def as_markdown(self) -> list[str]:
        return [f"- **{markdown_text(name)}:** {markdown_text(value)}" for name, value in self.rows]


class Items(Struct, frozen=True):
    items: Sequence[str]
    numbered: bool = False

    def as_text(self) -> list[str]:
        return [f"{_INDENT}{mark}{one_line(item)}" for mark, item in self._marked("")]

    def as_markdown(self) -> list[str]:
        return [mark + markdown_text(item) for mark, item in self._marked("- ")]

    def _marked(self, bullet: str) -> list[tuple[str, str]]:
        return [(f"{number}. " if self.numbered else bullet, item) for number, item in enumerate(self.items, 1)]


class Table(Struct, frozen=True):
    header: Sequence[str]
    rows: Sequence[Row]
    right: Container[int] = ()
    """The columns that hold numbers."""

    def as_text(self) -> list[str]:
        return text_table([self.header, *self.rows], self.right, _INDENT)

    def as_markdown(self) -> list[str]:
        return markdown_table(self.header, self.rows)


Part = Heading | Line | Properties | Items | Table


def as_text(parts: Iterable[Part]) -> str:
    return "\n".join(line for part in parts for line in part.as_text()).lstrip("\n")


def as_markdown(parts: Iterable[Part]) -> str:
    return "\n\n".join("\n".join(lines) for part in parts if (lines := part.as_markdown()))
