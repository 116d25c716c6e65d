"""A body cut into passages, each knowing its sections and what leads into it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from tuiapp.core.model.outline import Block, Outline

_LONGEST_TITLE = 200
_MOST_OPEN_TAGS = 12
_LONGEST_PARAGRAPH = 40
_STATEMENT_BREAK = re.compile(r"\n(?:(?<=[.)]\n)|(?=[A-Z][a-z]|subagent_type))")


class Passage(Struct):
    """A paragraph, list item, table row, heading or code block."""

    block: Block
    lines: list[str]
    """Of the whole file."""
    text: str
    """Without its list or heading marker, or its fence lines."""
    sections: tuple[str, ...]
    """The tags and headings around it, innermost last. The title of the file is not among them."""
    lead: Passage | None = None
    """The item that holds it, or the paragraph that introduces its list, table or code block."""
    header: str = ""
    """For a row, the first row of its table."""
    calls: bool = False
    """Set once it is judged: whether it makes a call."""
    names: int = 0
    """Set once it is judged: how many candidates it has."""

    @property
    def is_code(self) -> bool:
        return self.block.kind == "fence"

    @property
    def first_line(self) -> int:
        return self.block.line + self.is_code

    def offset_in_line(self, line: int, offset: int) -> int:
        """Where an offset of `text` lies in that line of the file, which may start with markers."""
        start, end = self.text.rfind("\n", 0, offset) + 1, self.text.find("\n", offset)
        return self.lines[line - 1].rfind(self.text[start : end if end >= 0 else None]) + offset - start

    def leads(self) -> Iterator[Passage]:
        """Its lead-in, the lead-in of that, and so on."""
        lead = self.lead
        while lead:
            yield lead
            lead = lead.lead


class _Sections:
    def __init__(self) -> None:
        self.titles: tuple[str, ...] = ()
        self._open: list[tuple[int, str]] = []
        """The level and title of each open section. A tag has level 0."""
        self._titled = False

    def enter(self, block: Block) -> None:
        if block.kind == "heading":
            while self._open and self._open[-1][0] >= block.depth:
                self._open.pop()
            if block.depth > 1 or self._titled:
                self._open.append((block.depth, block.text[:_LONGEST_TITLE]))
            self._titled = True
        elif (0, block.text) in self._open:
            del self._open[self._open.index((0, block.text)) :]
        if block.kind == "tag" and len(self._open) < _MOST_OPEN_TAGS:
            self._open.append((0, block.text))
        self.titles = tuple(title for _, title in self._open)


class _Leads:
    """Gives each passage of a section its lead-in."""

    def __init__(self) -> None:
        self._holders: list[Passage | None] = [None]
        """The latest paragraph outside any list, then the latest item or paragraph at each depth of list."""
        self._previous: Passage | None = None

    def place(self, passage: Passage) -> None:
        block, holders, previous = passage.block, self._holders, self._previous
        if block.kind == "item":
            del holders[max(block.depth, 1) :]
            passage.lead = holders[-1]
            holders.append(passage)
        elif block.kind == "paragraph" and not block.quoted:
            del holders[block.depth + 1 :]
            holder = holders[-1]
            if holder and block.depth:
                passage.lead = holder if holder.block.kind == "item" else holder.lead
            holders[-1] = passage
        elif previous and previous.block.kind in ("paragraph", "item"):
            passage.lead = holders[-1]
        elif previous and previous.block.kind == block.kind == "row" and previous.block.line + 1 == block.line:
            passage.lead, passage.header = previous.lead, previous.header or previous.text
        self._previous = passage

    def note_last_line(self, item: Passage, line: str) -> None:
        """To Markdown, a lead-in right below a list continues the last item. To its author it does not."""
        if line[:1] not in " \t" and line.endswith((":", ":**")):
            self._holders = [Passage(item.block, item.lines, line, item.sections)]


def read_passages(outline: Outline) -> Iterator[Passage]:
    sections = _Sections()
    leads = _Leads()
    for block in outline.blocks:
        if block.kind in ("heading", "tag", "end_tag"):
            sections.enter(block)
            leads = _Leads()
            if block.kind == "heading":
                yield Passage(block, outline.lines, block.text, sections.titles[:-1])
        elif block.kind != "comment":
            passage = Passage(block, outline.lines, _text(outline, block), sections.titles)
            leads.place(passage)
            if block.kind == "item" and block.end_line > block.line:
                leads.note_last_line(passage, outline.lines[block.end_line - 1])
            if block.kind == "paragraph" and block.end_line - block.line > _LONGEST_PARAGRAPH:
                yield from _statements(passage)
            else:
                yield passage


def _statements(paragraph: Passage) -> Iterator[Passage]:
    """A very long paragraph is a list without markers: cut it wherever a line starts a sentence."""
    line = paragraph.block.line
    for text in _STATEMENT_BREAK.split(paragraph.text):
        yield Passage(replace(paragraph.block, line=line), paragraph.lines, text, paragraph.sections, paragraph.lead)
        line += text.count("\n") + 1


def _text(outline: Outline, block: Block) -> str:
    if block.line == block.end_line:
        return "" if block.kind == "fence" else block.text
    rest = outline.lines[block.line : block.end_line]
    if block.kind == "fence":
        return "\n".join(rest)
    return "\n".join([block.text, *(line.lstrip(" \t>") for line in rest)])
