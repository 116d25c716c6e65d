"""A body cut into passages, each knowing its sections and what leads into it."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct

from tuiapp.core.model.outline import Block, Outline

_LONGEST_TITLE = 200
_MOST_OPEN_TAGS = 12


class Passage(Struct):
    """A paragraph, list item, table row, heading or code block."""

    block: Block
    text: str
    """Without its list or heading marker, or its fence lines."""
    sections: tuple[str, ...]
    """The tags and headings around it, innermost last. The title of the file is not among them."""
    lead: Passage | None
    """The item that holds it, or the paragraph that introduces its list, table or code block."""
    header: str = ""
    """For a row, the first row of its table."""
    calls: bool = False
    """Set once a call has been found in it."""

    @property
    def is_code(self) -> bool:
        return self.block.kind == "fence"

    @property
    def first_line(self) -> int:
        return self.block.line + self.is_code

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


def read_passages(outline: Outline) -> Iterator[Passage]:
    sections = _Sections()
    holders: list[Passage | None] = [None]
    """The latest paragraph outside any list, then the latest passage at each depth of list."""
    previous = None
    for block in outline.blocks:
        kind = block.kind
        if kind in ("heading", "tag", "end_tag"):
            sections.enter(block)
            holders, previous = [None], None
            if kind == "heading":
                yield Passage(block, block.text, sections.titles[:-1], None)
        elif kind != "comment":
            passage = Passage(block, _text(outline, block), sections.titles, None)
            if kind == "item":
                del holders[max(block.depth, 1) :]
                passage.lead = holders[-1]
                holders.append(passage)
            elif kind == "row" and previous and previous.block.kind == "row" and previous.block.line + 1 == block.line:
                passage.lead, passage.header = previous.lead, previous.header or previous.text
            elif kind == "paragraph" and not block.quoted and not block.depth:
                holders = [passage]
            elif previous and previous.block.kind in ("paragraph", "item"):
                passage.lead = holders[-1]
            previous = passage
            yield passage


def _text(outline: Outline, block: Block) -> str:
    if block.line == block.end_line:
        return "" if block.kind == "fence" else block.text
    rest = outline.lines[block.line : block.end_line]
    if block.kind == "fence":
        return "\n".join(rest)
    return "\n".join([block.text, *(line.lstrip(" \t>") for line in rest)])
