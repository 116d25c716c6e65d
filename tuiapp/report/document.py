"""A report that can be written as plain text or as Markdown."""

import re
from collections.abc import Container, Iterable, Sequence

from msgspec import Struct

from tuiapp.core.base.text import one_line
from tuiapp.report.tables import markdown_table, markdown_text, text_table

Row = Sequence[object]
_INDENT = "  "


class Heading(Struct, frozen=True):
    text: str
    level: int = 2

    def as_text(self, indent: str) -> list[str]:
        return ["", indent + one_line(self.text)]

    def as_markdown(self) -> list[str]:
        return [f"{'#' * self.level} {markdown_text(self.text)}"]


class Line(Struct, frozen=True):
    text: str

    def as_text(self, indent: str) -> list[str]:
        return [indent + one_line(self.text)]

    def as_markdown(self) -> list[str]:
        return [markdown_text(self.text)]


class Properties(Struct, frozen=True):
    rows: Sequence[tuple[str, object]]

    def as_text(self, indent: str) -> list[str]:
        return text_table(self.rows, indent=indent)

    def as_markdown(self) -> list[str]:
        return [f"- **{markdown_text(name)}:** {markdown_text(value)}" for name, value in self.rows]


class Items(Struct, frozen=True):
    items: Sequence[str]
    numbered: bool = False
    bullet: str = ""
    """Without one, only Markdown marks the items."""

    def as_text(self, indent: str) -> list[str]:
        return [f"{indent}{mark}{one_line(item)}" for mark, item in self._marked(self.bullet)]

    def as_markdown(self) -> list[str]:
        return [mark + markdown_text(item) for mark, item in self._marked(self.bullet or "- ")]

    def _marked(self, bullet: str) -> list[tuple[str, str]]:
        return [(f"{number}. " if self.numbered else bullet, item) for number, item in enumerate(self.items, 1)]


class Table(Struct, frozen=True):
    header: Sequence[str]
    rows: Sequence[Row]
    right: Container[int] = ()
    """The columns that hold numbers."""

    def as_text(self, indent: str) -> list[str]:
        return text_table([self.header, *self.rows], self.right, indent)

    def as_markdown(self) -> list[str]:
        return markdown_table(self.header, self.rows)


class Verbatim(Struct, frozen=True):
    """Text to be copied exactly, so it is never indented. With a language, Markdown puts it in a fence."""

    text: str
    language: str = ""

    def as_text(self, indent: str) -> list[str]:
        return ["", self.text]

    def as_markdown(self) -> list[str]:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", self.text))])
        return [fence + self.language, self.text, fence] if self.language else [self.text]


Part = Heading | Line | Properties | Items | Table | Verbatim


def bullets(items: Iterable[str], checklist: bool = False) -> Items:
    return Items(list(items), bullet="- [ ] " if checklist else "- ")


def as_text(parts: Iterable[Part]) -> str:
    """Every heading stands at the margin, whatever its level."""
    lines = (line for part in parts for line in part.as_text("" if isinstance(part, Heading) else _INDENT))
    return "\n".join(lines).lstrip("\n")


def as_outline(parts: Iterable[Part]) -> str:
    """Text in which each level of heading below the title indents what it holds."""
    lines: list[str] = []
    depth = 0
    for part in parts:
        if isinstance(part, Heading):
            depth = part.level - 1
            lines += part.as_text(_INDENT * (depth - 1))
        else:
            lines += part.as_text(_INDENT * depth)
    return "\n".join(lines).lstrip("\n")


def as_markdown(parts: Iterable[Part]) -> str:
    return "\n\n".join("\n".join(lines) for part in parts if (lines := part.as_markdown()))
