"""The condition under which a place in a body applies, in the author's words."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter

from tuiapp.core.base.text import one_line
from tuiapp.core.model.outline import Block, Outline

AS_NEEDED = "as needed"

_LINE = attrgetter("line")
_REACH = 400
_MOST_BLOCKS_BACK = 40
_LONGEST = 90
_MARKER = re.compile(r"^[\s>]*(?:(?:[-*+]|\d+[a-z]?[.)]|#+) +)?(?:\[[ x]\] )?")
_MARKUP = re.compile(r"\*\*|`|\[(?=[^\]]*\]\()|\]\([^)]*\)|(?<!\w)\*(?=\w)|(?<=\S)\*(?!\w)")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\d)[.!?][*_]*\s+|[。！？]")
_CLAUSE_END = r"(?=[,:;](?:\s|$)|[.!?](?:\s|$)| [—–-]+ |—| ?(?:→|->|=>)| then\b|\)|$)"
_CLAUSE = re.compile(
    r"(?<!even )(?<!\bas )(?<!check )(?<!\bsee )(?<!\bask )(?<!user )(?<!determine )(?<!verify )(?<![-/])"
    r"\b(?:(?:only )?(?:if|when(?:ever)?(?! (?:not )?to\b)(?! (?:all |you are |you're )?(?:done|finished|complete)))"
    r"|unless|in case|depending on|only for|on (?=(?:an? |any )?(?:failure|error|conflict|timeout))\w+)"
    rf"(?![-/\w])(?:\([^()]*\)|.)*?{_CLAUSE_END}",
    re.IGNORECASE,
)
_ALTERNATIVE = re.compile(r"(?:^\W*|[,;(] ?)(otherwise|else|optional(?:ly)?|alternatively)\b", re.IGNORECASE)
_CJK_CLAUSE = re.compile(r"(?:如果|若(?!干)|除非)[^，。：]{1,40}|否[则則]|[^、。，,.:：]{1,40}(?:場合|경우)")
_FOR_CASE = re.compile(r"\W*(for (?!each\b|every\b|all\b|example\b|this\b|now\b)[^,:]{3,80})[,:]", re.IGNORECASE)
_CASE = re.compile(r"([^→]{2,120}?) ?(?:→|⇒|->|=>) ")
_POINTER = re.compile(
    r"\b(?:see|refer to|consult|(?:documented|described|details|found|available) (?:are )?in)\b"
    r"|\b(?:as needed|on demand|for (?:more|details|further|(?:the )?(?:full|complete)))\b",
    re.IGNORECASE,
)
_ORDER = re.compile(
    r"\b(?:read(?:ing)?|load|follow|execute|must|always|required)\b|(?<!\w)@|读|読|읽|로드", re.IGNORECASE
)
_CHOICE = re.compile(r"\b(?:options|choices|(?:choose|pick|select) (?:one|from|between)|one of)\b", re.IGNORECASE)
_CHECKBOX = re.compile(r"\s*[-*] \[ \] (?!\W*(?:read|run|load|invoke|use|start|ask)\b)", re.IGNORECASE)
_SKIPS = re.compile(r"\W*skip\b[^.]{0,40}?\b(if|when|unless) (.*)", re.IGNORECASE)
_GUARDS = re.compile(r"\W*(?:(?:run|do|use) (?:this )?(?:\w+ )?|this \w+ (?:runs|applies) )?only\b", re.IGNORECASE)
_ASIDE_TITLE = re.compile(
    r"\W*(?:\w+ ){0,2}(?:resources|references?|see also|further reading|troubleshooting|integrations?)"
    r"(?: (?:files|docs|documents|documentation|index|materials?|guides?))?\W*$"
    r"|\W*(?:related|supporting|bundled|advanced)\b",
    re.IGNORECASE,
)
_FAILURE_TITLE = re.compile(r"\W*(?:error (?:handling|recovery)|errors|failure \w+|edge cases|fallback)\b", re.I)
_CASE_TITLE = re.compile(r"\W*(?:option|mode|path|case|scenario|route|branch) (?:\d+|[A-Z])\b|.*\bmode\W*$", re.I)
_OPTIONAL_TITLE = re.compile(r"\((?:optional|conditional|(?:[\w-]+ ){1,3}only)\b[^()]*\)|^optional\b", re.IGNORECASE)
_CHOOSING_TITLE = re.compile(r"(?:\w* ?\d+\W+)?(?:choose|pick|select|recommend|decide)\b", re.IGNORECASE)
_NUMBERED_TITLE = re.compile(r"\W*(?:\w+ )?\d")
_USAGE_TITLE = re.compile(r"\W*when\b.*\b(?:use|invoked|activated|called)\b", re.IGNORECASE)
_CONDITION_COLUMN = re.compile(r"\b(?:if|when|conditions?|triggers?|signals?|situation|scenario|case)\b", re.IGNORECASE)
_IN_ORDER = re.compile(r"#|(?:steps?|phases?|stages?|order|waves?)\b", re.IGNORECASE)
_EVERY_ROW = re.compile(r"\b(?:always|in parallel|all of|all \w+ (?:agents|files))\b", re.IGNORECASE)
_REPEATS = re.compile(r"\bfor (?:each|every)\b[^,:.(]{1,50}", re.IGNORECASE)


def plain(text: str) -> str:
    return one_line(_MARKUP.sub("", _MARKER.sub("", text)))


class Conditions:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._blocks = outline.blocks
        self._headings = [block for block in outline.blocks if block.kind == "heading"]
        self._of_heading: dict[int, str] = {}

    def at(self, line: int, column: int, *, is_read: bool = False) -> str:
        """The nearest condition: in the sentence, its item, what leads into that, or a heading. Empty if none."""
        if (index := self._index(line)) is None:
            return ""
        block = self._blocks[index]
        before, after = self._around(block, line, column)
        if block.kind == "row":
            own = self._of_row(index, column)
        elif block.kind == "heading":
            own = ""
        elif block.kind == "fence":
            own = _opening_clause(before + after) if block.text in ("", "text", "pseudocode") else ""
        else:
            own = _of_sentence(before, after, block) or _opening_clause(self._text(block))
        found = own or next(filter(None, map(self._of_lead, self._leads(index))), "") or self._under_heading(line)
        if not found and _CHECKBOX.match(self._outline.lines[block.line - 1]):
            return AS_NEEDED
        if not found and is_read and _POINTER.search(before + after) and not _ORDER.search(before):
            return AS_NEEDED
        return _shortened(found)

    def is_ordered(self, line: int, column: int) -> bool:
        """Whether the text says to read what stands here, and does not merely point to it."""
        if (index := self._index(line)) is None:
            return False
        leads, heading = map(self._text, self._leads(index)), self.heading(line)
        texts = (*self._around(self._blocks[index], line, column), *leads, heading.text if heading else "")
        return any(map(_ORDER.search, texts))

    def of_step(self, title: str, line: int) -> str:
        """The condition of a whole phase: in its title, or in a guard such as "Skip this if…" that opens it."""
        index = self._index(line)
        if index is not None and self._blocks[index].kind != "heading":
            return _shortened(_opening_clause(self._text(self._blocks[index])) or _optional(title))
        return _shortened(_clause(title) or _optional(title) or ("" if index is None else self._guard(index)))

    def repeats(self, line: int, column: int) -> str:
        """Such as "for each task", where the sentence or what leads into it says so."""
        if (index := self._index(line)) is None:
            return ""
        texts = (self._around(self._blocks[index], line, column)[0], *map(self._text, self._leads(index)))
        found = next(filter(None, (_REPEATS.match(plain(text)) for text in texts)), None)
        return _shortened(found[0]) if found else ""

    def sentence(self, line: int, column: int) -> str:
        index = self._index(line)
        return "" if index is None else plain("".join(self._around(self._blocks[index], line, column)))

    def heading(self, line: int) -> Block | None:
        index = bisect_right(self._headings, line, key=_LINE)
        return self._headings[index - 1] if index else None

    def _index(self, line: int) -> int | None:
        index = bisect_right(self._blocks, line, key=_LINE) - 1
        return index if index >= 0 and line <= self._blocks[index].end_line else None

    def _text(self, block: Block) -> str:
        return " ".join(self._outline.lines_of(block)[:8])[: 2 * _REACH]

    def _around(self, block: Block, line: int, column: int) -> tuple[str, str]:
        """The sentence before the place, and from it on. In code or a table that is the line."""
        lines = self._outline.lines
        before, after = lines[line - 1][: column - 1], lines[line - 1][column - 1 :]
        if block.kind not in ("paragraph", "item"):
            return before[-_REACH:], after[:_REACH]
        before = " ".join([*lines[max(block.line, line - 4) - 1 : line - 1], before])[-_REACH:]
        after = " ".join([after, *lines[line : min(block.end_line, line + 4)]])[:_REACH]
        return _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after, maxsplit=1)[0]

    def _leads(self, index: int) -> Iterator[Block]:
        """The items that hold a block, and the paragraph that announces it, nearest first."""
        block = self._blocks[index]
        depth = block.depth - (block.kind == "item")
        is_announced = block.kind != "paragraph"
        for above in reversed(self._blocks[max(0, index - _MOST_BLOCKS_BACK) : index]):
            if above.kind == "heading" or block.kind == "heading":
                return
            if above.kind == "item" and above.depth <= depth:
                depth, is_announced = above.depth - 1, True
                yield above
            elif above.kind == "paragraph" and above.depth <= depth:
                text = self._outline.lines[above.end_line - 1]
                if text.rstrip("*").endswith((":", "：")) or (is_announced and text.endswith("**")):
                    yield above
                if not depth:
                    return
                is_announced = False
            elif not depth and not is_announced:
                return

    def _of_lead(self, block: Block) -> str:
        text = self._text(block)
        last = plain(_SENTENCE_END.split(text.rstrip("*"))[-1])
        if last.endswith((":", "：")) and not _USAGE_TITLE.match(last) and (found := _clause(last) or _for_case(last)):
            return found
        if last.endswith(":") and _CHOICE.search(last):
            return "if chosen"
        return _opening_clause(text) or (AS_NEEDED if _ASIDE_TITLE.match(last) and block.kind != "item" else "")

    def _of_row(self, index: int, column: int) -> str:
        """A table mostly offers a choice, unless it lists steps or says that every row applies."""
        first = index
        while (
            first
            and self._blocks[first - 1].kind == "row"
            and self._blocks[first - 1].line >= self._blocks[first].line - 2
        ):
            first -= 1
        line = self._outline.lines[self._blocks[index].line - 1]
        titles, cells = _cells(self._outline.lines[self._blocks[first].line - 1]), _cells(line)
        own = line[: column - 1].lstrip(" |").count("|")
        if own < len(cells) and (found := _clause(cells[own])):
            return found
        others = [pair for at, pair in enumerate(zip(titles, cells, strict=False)) if at != own and pair[1]]
        if case := next((cell for title, cell in others if _CONDITION_COLUMN.search(title)), ""):
            return "" if _EVERY_ROW.match(case) else _opening_clause(case) or f"when: {case}"
        lead = self._text(self._blocks[first - 1]) if first else ""
        if not others or _IN_ORDER.match(titles[0]) or _EVERY_ROW.search(lead):
            return ""
        return f"for: {others[0][1]}" if own else AS_NEEDED

    def _under_heading(self, line: int) -> str:
        index = bisect_right(self._headings, line, key=_LINE) - 1
        if index not in self._of_heading:
            over = list(self._headings_over(index))
            # The headings under one that says to choose are the choices.
            choices = (
                f"for: {plain(each.text[:_REACH])}"
                for each, above in pairwise(over)
                if _CHOOSING_TITLE.match(above.text) and not _NUMBERED_TITLE.match(each.text)
            )
            self._of_heading[index] = next(filter(None, (*map(self._of_title, over), *choices)), "")
        return self._of_heading[index]

    def _headings_over(self, index: int) -> Iterator[Block]:
        """The first heading names the whole file, so it sets no condition."""
        level = 7
        for at in range(index, -1, -1):
            if (heading := self._headings[at]).depth < level and (at or heading.depth > 1):
                level = heading.depth
                yield heading

    def _of_title(self, heading: Block) -> str:
        title = plain(heading.text[:_REACH])
        if _USAGE_TITLE.match(title):
            return ""
        if found := self.of_step(title, heading.line):
            return found
        if _CASE_TITLE.match(title):
            return f"for: {title}"
        return "on failure" if _FAILURE_TITLE.match(title) else AS_NEEDED if _ASIDE_TITLE.match(title) else ""

    def _guard(self, index: int) -> str:
        first = self._blocks[index + 1 : index + 2]
        if not first or first[0].kind != "paragraph":
            return ""
        sentence = plain(_SENTENCE_END.split(self._text(first[0]), maxsplit=1)[0])
        if skips := _SKIPS.match(sentence):
            return _clause(f"{'if' if skips[1].lower() == 'unless' else 'unless'} {skips[2]}")
        return _clause(sentence) if _GUARDS.match(sentence) else ""


def _of_sentence(before: str, after: str, block: Block) -> str:
    start = plain(before)
    if earlier := list(_CLAUSE.finditer(plain(before + after))):
        # What follows a semicolon or a dash is another statement, whose condition is its own.
        reach = len(plain(before + re.split(r";| [—–] |, (?:and|but|then) ", after, maxsplit=1)[0]))
        alternative = _ALTERNATIVE.search(start, earlier[0].end())
        opened = [each for each in earlier if each.start() < len(start)] or earlier[:1]
        if alternative or opened[-1].start() < reach:
            return alternative[1] if alternative else opened[-1][0]
    if found := _ALTERNATIVE.search(start) or _CJK_CLAUSE.search(plain(before + after)):
        return found[found.lastindex or 0]
    if block.kind == "item" and (case := _CASE.match(f"{start} ")) and (before + after).count("→") < 2:
        return f"for: {case[1]}"
    return _for_case(start) or ("optional" if "(optional" in after.lower() else "")


def _clause(text: str) -> str:
    found = _CLAUSE.search(text) or _CJK_CLAUSE.search(text)
    return found[0] if found else ""


def _opening_clause(text: str) -> str:
    text = plain(text)
    if found := _CLAUSE.match(text):
        return found[0]
    return found[1] if (found := _ALTERNATIVE.match(text)) else ""


def _for_case(text: str) -> str:
    return found[1] if (found := _FOR_CASE.match(text)) else ""


def _optional(title: str) -> str:
    return found[0].strip("()") if (found := _OPTIONAL_TITLE.search(title)) else ""


def _cells(row: str) -> list[str]:
    return [plain(cell) for cell in row[: 4 * _REACH].strip().strip("|").split("|")]


def _shortened(text: str) -> str:
    first, space, rest = text.strip().partition(" ")
    text = first.lower() + space + rest
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1].rstrip() + "…"
