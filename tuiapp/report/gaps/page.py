"""A report that is written once and comes out as text or as Markdown."""

import re
from collections.abc import Iterable, Sequence

from tuiapp.core.text import one_line
from tuiapp.report.tables import markdown_table, markdown_text, text_table


class Page:
    """Whatever it is given stays text."""

    def __init__(self, markdown: bool) -> None:
        self.markdown = markdown
        self._lines: list[str] = []
        self._indent = ""

    def __str__(self) -> str:
        return "\n".join(self._lines).strip("\n")

    def heading(self, text: str, level: int = 2) -> None:
        self._gap()
        self._lines.append(
            f"{'#' * level} {markdown_text(text)}" if self.markdown else "  " * (level > 2) + one_line(text)
        )
        self._indent = "  " * (level - 1)

    def line(self, text: str) -> None:
        self._block([markdown_text(text)] if self.markdown else [self._indent + one_line(text)])

    def bullets(self, items: Iterable[str], checklist: bool = False) -> None:
        mark = "- [ ] " if checklist else "- "
        self._block(
            [mark + markdown_text(each) if self.markdown else self._indent + mark + one_line(each) for each in items]
        )

    def table(self, header: Sequence[str], rows: Sequence[Sequence[object]], right: Sequence[int] = ()) -> None:
        self._block(markdown_table(header, rows) if self.markdown else text_table([header, *rows], right, self._indent))

    def code(self, text: str, language: str) -> None:
        """Text to be copied exactly, so it is never indented."""
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        self.verbatim(f"{fence}{language}\n{text}\n{fence}" if self.markdown else text)

    def verbatim(self, text: str) -> None:
        self._gap()
        self._lines += [text, ""]

    def _block(self, lines: list[str]) -> None:
        if self.markdown:
            self._gap()
        self._lines += lines

    def _gap(self) -> None:
        if self._lines and self._lines[-1]:
            self._lines.append("")
