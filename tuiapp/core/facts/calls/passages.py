"""A body cut into passages, each placed under its heading, lead-in, table header or fence."""

import re

from msgspec import Struct

from tuiapp.core.model.calls import Passage, PassageKind
from tuiapp.core.model.outline import Block, Outline

_MOST_OPEN_SECTIONS = 12
_MOST_LINES = 40
_LONGEST_RUN = 8_000
_MOST_LEADS = 3
_REACH = 300
_LABEL_END = (":", ":**", "：")
_FENCE_MARK = re.compile(r"^.*?[`~]{3,} *")
_EXAMPLE_TAG = re.compile(r"^\s*<examples?[ >]", re.MULTILINE)


class Setting(Struct, frozen=True, gc=False):
    """What a passage stands under. Headings and lead-ins come nearest first, without the title of the file."""

    headings: tuple[str, ...] = ()
    leads: tuple[str, ...] = ()
    header: str = ""
    """The first row of its table."""
    language: str = ""
    opening: str = ""
    """The first line of its code block."""
    picks_agent: bool = False
    """Whether its file starts an agent that it leaves open, as in "spawn `<agent>`". Linking sets it."""


def setting_of(passages: tuple[Passage, ...] | list[Passage], parent: int) -> Setting:
    """The setting of the passages under `parent`."""
    headings, leads, header, fence = [], [], "", ""
    while parent >= 0:
        each = passages[parent]
        if each.kind == "heading":
            headings.append(each.text[:_REACH].strip("#<> \t"))
        elif each.kind == "row":
            header = each.text[: 3 * _REACH]
        elif each.kind == "fence":
            fence = _FENCE_MARK.sub("", each.text, count=1)
        else:
            leads.append(each.text[-_REACH:].strip())
        parent = each.parent
    language, _, opening = fence.partition("\n")
    return Setting(tuple(headings), tuple(leads[:_MOST_LEADS]), header, language.lower(), opening.strip())


def read_passages(outline: Outline) -> list[Passage]:
    """Every passage of the body, in order and without references."""
    tree = _Tree(outline.lines)
    for block in outline.blocks:
        if block.kind in ("heading", "tag", "end_tag"):
            tree.enter(block)
        elif block.kind != "comment":
            tree.place(block)
    return tree.passages


class _Tree:
    def __init__(self, lines: list[str]) -> None:
        self.passages: list[Passage] = []
        self._lines = lines
        self._sections: list[tuple[int, str, int]] = []
        """The level, tag name and index of each open section. A tag has level 0."""
        self._titled = False
        self._section = -1
        self._holders = [-1]
        """The latest paragraph outside any list, then the latest item or paragraph at each depth of list."""
        self._previous: Block | None = None
        self._header = -1

    def enter(self, block: Block) -> None:
        sections = self._sections
        if block.kind == "heading":
            while sections and sections[-1][0] >= block.depth:
                sections.pop()
        elif same := [at for at, (level, name, _) in enumerate(sections) if not level and name == block.text]:
            del sections[same[0] :]
        if block.kind != "end_tag":
            index = self._add("heading", block.line, block.line, sections[-1][2] if sections else -1)
            is_title = block.kind == "heading" and block.depth == 1 and not self._titled
            self._titled |= block.kind == "heading"
            if not is_title and len(sections) < _MOST_OPEN_SECTIONS:
                sections.append((block.depth, block.text, index))
        self._section = sections[-1][2] if sections else -1
        self._holders, self._previous = [self._section], None

    def place(self, block: Block) -> None:
        holders, previous = self._holders, self._previous
        self._previous = block
        if block.kind == "item":
            del holders[block.depth or 1 :]
            holders.append(self._add("item", block.line, block.end_line, holders[-1]))
            last = self._lines[block.end_line - 1]
            # To Markdown, a lead-in right below a list continues the last item. To its author it does not.
            if block.end_line > block.line and last[:1] not in " \t" and last.endswith(_LABEL_END):
                self.passages.append(Passage("paragraph", block.end_line, last, self._section))
                self._holders = [len(self.passages) - 1]
                self._drop_last_line(holders[-1])
        elif block.kind == "paragraph" and not block.quoted:
            del holders[block.depth + 1 :]
            parent = holders[-1] if block.depth else self._section
            if block.depth and parent >= 0 and self.passages[parent].kind == "paragraph":
                parent = self.passages[parent].parent
            holders[-1] = self._add("paragraph", block.line, block.end_line, parent)
        elif previous and previous.kind == block.kind == "row" and previous.line + 1 == block.line:
            self._add("row", block.line, block.line, self._header)
        else:
            parent = holders[-1] if previous and previous.kind in ("paragraph", "item") else self._section
            if block.kind == "fence":
                self._add_code(block, parent)
            else:
                self._header = self._add(
                    "row" if block.kind == "row" else "paragraph", block.line, block.end_line, parent
                )

    def _drop_last_line(self, index: int) -> None:
        item = self.passages[index]
        self.passages[index] = Passage(item.kind, item.line, item.text.rpartition("\n")[0], item.parent)

    def _add_code(self, block: Block, parent: int) -> None:
        """Each run of lines between blank ones is a passage, so that little of a long block has to be kept."""
        lines, line = self._lines, block.line + 1
        body = "\n".join(lines[block.line : block.end_line])
        opening = body[:_REACH].lstrip().partition("\n")[0]
        self.passages.append(Passage("fence", block.line, f"{lines[block.line - 1][:_REACH]}\n{opening}", parent))
        fence = holder = len(self.passages) - 1
        for run in body.split("\n\n"):
            for text in run.split("\n") if len(run) > _LONGEST_RUN else (run,):
                if holder == fence and "<example" in text and _EXAMPLE_TAG.search(text):
                    self.passages.append(Passage("heading", line, "<example>", fence))
                    holder = len(self.passages) - 1
                self.passages.append(Passage("code", line, text, holder))
                if holder != fence and text.rfind("</example") > text.rfind("<example"):
                    holder = fence
                line += text.count("\n") + 1
            line += 1

    def _add(self, kind: PassageKind, line: int, end_line: int, parent: int) -> int:
        """A very long paragraph is a list without markers, so each of its lines is a passage."""
        if line == end_line:
            self.passages.append(Passage(kind, line, self._lines[line - 1], parent))
        elif end_line - line > _MOST_LINES or len(text := "\n".join(self._lines[line - 1 : end_line])) > _LONGEST_RUN:
            self.passages += (Passage(kind, at, self._lines[at - 1], parent) for at in range(line, end_line + 1))
        else:
            self.passages.append(Passage(kind, line, text, parent))
        return len(self.passages) - 1
