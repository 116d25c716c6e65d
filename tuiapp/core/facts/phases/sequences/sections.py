"""A body's sections: what its headings and its paired tags enclose."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from tuiapp.core.facts.phases.sequences.purposes import Purpose, purpose_of
from tuiapp.core.facts.phases.sequences.titles import Marker, read_marker
from tuiapp.core.model.outline import Block, Outline

_LAYOUT_TAGS = frozenset({"details", "summary", "div", "p", "center", "section", "table", "tr", "td", "ul", "ol"})
_DEEPEST = 24


@dataclass(eq=False, slots=True)
class Section:
    text: str
    """A heading as written, or a tag's name."""
    line: int
    end_line: int
    level: int = 0
    """0 for a tag and for the body itself."""
    parent: Section | None = None
    marker: Marker | None = None
    is_title: bool = False
    """Whether it is the body, or the heading that names it all."""
    children: list[Section] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    """Its own, up to its first subsection and after any tag closes."""

    @property
    def purpose(self) -> Purpose:
        return "topic" if self.is_title else purpose_of(self.text)

    def text_end(self, line: int) -> int:
        """Where its own text around `line` ends."""
        after = bisect_right(self.children, line, key=lambda child: child.line)
        return self.children[after].line - 1 if after < len(self.children) else self.end_line

    def outward(self) -> Iterator[Section]:
        """Itself and the sections around it, innermost first, without the title."""
        section: Section | None = self
        while section:
            if not section.is_title:
                yield section
            section = section.parent


def read_sections(outline: Outline) -> list[Section]:
    """In file order, the body itself first."""
    end = len(outline.lines)
    sections = [Section("", outline.body_line - 1, end, is_title=True)]
    closings = _tag_closings(outline.blocks)
    current = sections[0]
    for block in outline.blocks:
        while block.line > current.end_line and current.parent:
            current = current.parent
        if block.kind == "heading" and not block.quoted:
            while current.level >= block.depth and current.parent:
                current.end_line, current = block.line - 1, current.parent
            opened = Section(block.text, block.line, current.end_line, block.depth, current, read_marker(block.text))
        elif block.line in closings:
            opened = Section(block.text, block.line, closings[block.line], 0, current)
        else:
            current.blocks.append(block)
            continue
        current.children.append(opened)
        sections.append(opened)
        current = opened
    _mark_titles(sections[0])
    return sections


def _tag_closings(blocks: list[Block]) -> dict[int, int]:
    """For each opening tag that is closed, the last line inside it."""
    closings = {}
    opened: list[Block] = []
    for block in blocks:
        if block.kind == "tag" and block.text.lower() not in _LAYOUT_TAGS:
            opened = [*opened[-_DEEPEST:], block]
        elif block.kind == "end_tag" and any(tag.text == block.text for tag in opened):
            while (tag := opened.pop()).text != block.text:
                pass
            closings[tag.line] = block.line - 1
    return closings


def _mark_titles(body: Section) -> None:
    """Mark what only names or wraps the file. Its words announce nothing: "Git Workflow" may be a reference."""
    first = next((child for child in body.children if child.level == 1), None)
    for child in body.children:
        wraps_all = 10 * (child.end_line - child.line) > 9 * (body.end_line - body.line) and bool(child.children)
        purpose = purpose_of(child.text)
        if child.marker or (purpose == "procedure" and (child.level != 1 or " " not in child.text)):
            continue
        # A later level 1 over sections of its own is a part's title, or a shell comment that slipped its fence.
        child.is_title = (
            child is first or wraps_all or (child.level == 1 and purpose == "topic" and bool(child.children))
        )
