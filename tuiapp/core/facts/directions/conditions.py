"""The condition under which a place in a body applies, in the author's words."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice, pairwise
from operator import attrgetter

from tuiapp.core.facts.directions.clauses import (
    AS_NEEDED,
    ASIDE_TITLE,
    UNTIL,
    USAGE_TITLE,
    clause,
    for_case,
    of_opening,
    of_sentence,
    of_topic,
    opening_clause,
    optional,
    plain,
    shortened,
)
from tuiapp.core.model.outline import Block, Outline

_LINE = attrgetter("line")
_REACH = 400
_MOST_BLOCKS_BACK = 40
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\d)[.!?][*_]*\s+|[。！？]")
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
_WAY_TITLE = re.compile(r"[\w-]+ ?((?<= )(?:mode|path|route|track)\b|경로|모드|モード|模式)(?= ?(?:$|[(（:—–]))", re.I)
_SAMPLE_TITLE = re.compile(
    r"(?:^\W*|\b(?:usage|worked) )examples?\b|\b(?:examples|template|checklist)$|使用例|示例|예시", re.I
)
_CHOOSING_TITLE = re.compile(r"(?:\w* ?\d+\W+)?(?:choose|pick|select|recommend|decide)\b", re.IGNORECASE)
_NUMBERED_TITLE = re.compile(r"\W*(?:\w+ )?\d")
_CONDITION_COLUMN = re.compile(r"\b(?:if|when|conditions?|triggers?|signals?|situation|scenario|case)\b", re.IGNORECASE)
_IN_ORDER = re.compile(r"#|(?:steps?|phases?|stages?|order|waves?)\b", re.IGNORECASE)
_EVERY_ROW = re.compile(r"\b(?:always|in parallel|all of|all \w+ (?:agents|files))\b", re.IGNORECASE)
_TABLE_RULE = re.compile(r"\|[ :]*-")
_MOST_TAGS = 200
_REPEATS = re.compile(r"\bfor (?:each|every)\b[^,:.(]{1,50}", re.IGNORECASE)


class Conditions:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._blocks = outline.blocks
        self._headings = [block for block in outline.blocks if block.kind == "heading"]
        self._of_heading: dict[int, str] = {}
        self._tags = list(_tagged(outline))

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
            own = opening_clause(before + after) if block.text in ("", "text", "pseudocode") else ""
        else:
            own = of_sentence(before, after, block) or of_opening(self._text(block))
        found = own or next(filter(None, map(self._of_lead, self._leads(index))), "")
        found = found or self._under_bold_line(index) or self._under_heading(line)
        found = found or next(filter(None, map(of_topic, self._tags_around(line))), "")
        if not found and _CHECKBOX.match(self._outline.lines[block.line - 1]):
            return AS_NEEDED
        if not found and is_read and _POINTER.search(before + after) and not _ORDER.search(before):
            return AS_NEEDED
        return shortened(found)

    def of_stop(self, line: int, column: int) -> str:
        """A stop may also last "until" something, or hold "without" it."""
        found = self.at(line, column) or next(iter(UNTIL.findall(self.sentence(line, column))), "")
        return shortened(found)

    def is_sample(self, line: int) -> bool:
        """Whether it stands in an example, a template or a checklist, which show a step without taking it."""
        index = bisect_right(self._headings, line, key=_LINE) - 1
        titles = (each.text[:_REACH] for each in self._headings_over(index) if not _NUMBERED_TITLE.match(each.text))
        return any(map(_SAMPLE_TITLE.search, (*titles, *self._tags_around(line))))

    def is_table_head(self, line: int) -> bool:
        return any(map(_TABLE_RULE.match, self._outline.lines[line : line + 1]))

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
            opening = " ".join(self._outline.lines[line - 1 : self._blocks[index].end_line][:8])[: 2 * _REACH]
            return shortened(opening_clause(opening) or optional(title))
        return shortened(clause(title) or optional(title) or ("" if index is None else self._guard(index)))

    def repeats(self, line: int, column: int) -> str:
        """Such as "for each task", where the sentence or what leads into it says so."""
        if (index := self._index(line)) is None:
            return ""
        texts = (self._around(self._blocks[index], line, column)[0], *map(self._text, self._leads(index)))
        found = next(filter(None, (_REPEATS.match(plain(text)) for text in texts)), None)
        return shortened(found[0]) if found else ""

    def sentence(self, line: int, column: int) -> str:
        index = self._index(line)
        return "" if index is None else plain("".join(self._around(self._blocks[index], line, column)))

    def heading(self, line: int) -> Block | None:
        index = bisect_right(self._headings, line, key=_LINE)
        return self._headings[index - 1] if index else None

    def _index(self, line: int) -> int | None:
        index = bisect_right(self._blocks, line, key=_LINE) - 1
        return index if index >= 0 and line <= self._blocks[index].end_line else None

    def _tags_around(self, line: int) -> list[str]:
        """Their names as titles, innermost first."""
        return [title for start, end, title in self._tags if start < line < end]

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
        if last.endswith((":", "：")) and not USAGE_TITLE.match(last) and (found := clause(last) or for_case(last)):
            return found
        if last.endswith(":") and _CHOICE.search(last):
            return "if chosen"
        return of_opening(text) or (AS_NEEDED if ASIDE_TITLE.match(last) and block.kind != "item" else "")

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
        if own < len(cells) and (found := clause(cells[own])):
            return found
        others = [pair for at, pair in enumerate(zip(titles, cells, strict=False)) if at != own and pair[1]]
        if case := next((cell for title, cell in others if _CONDITION_COLUMN.search(title)), ""):
            return "" if _EVERY_ROW.match(case) else opening_clause(case) or f"when: {case}"
        lead = self._text(self._blocks[first - 1]) if first else ""
        if not others or _IN_ORDER.match(titles[0]) or _EVERY_ROW.search(lead):
            return ""
        return f"for: {others[0][1]}" if own else AS_NEEDED

    def _under_bold_line(self, index: int) -> str:
        """A condition in bold on a line of its own holds, like a heading, up to the next thing in bold."""
        for block in reversed(self._blocks[max(0, index - _MOST_BLOCKS_BACK) : index + 1]):
            text = self._outline.lines[block.line - 1]
            if block.kind in ("heading", "tag", "end_tag") or (block.kind == "paragraph" and text.startswith("**")):
                is_alone = block.kind == "paragraph" and text.endswith((":**", "**:")) and text.count("**") == 2
                return of_opening(text) if is_alone else ""
        return ""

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
        if USAGE_TITLE.match(title):
            return ""
        if found := self.of_step(title, heading.line):
            return found
        return f"for: {title}" if self._is_one_of_several_ways(heading) else of_topic(title)

    def _is_one_of_several_ways(self, heading: Block) -> bool:
        """Such as "Short route" beside "Long route"."""
        if not (own := _WAY_TITLE.match(heading.text)):
            return False
        others = (each for each in self._headings if each.depth == heading.depth and each is not heading)
        return any(way[1] == own[1] for each in others if (way := _WAY_TITLE.match(each.text)))

    def _guard(self, index: int) -> str:
        first = self._blocks[index + 1 : index + 2]
        if not first or first[0].kind != "paragraph":
            return ""
        sentence = plain(_SENTENCE_END.split(self._text(first[0]), maxsplit=1)[0])
        if skips := _SKIPS.match(sentence):
            return clause(f"{'if' if skips[1].lower() == 'unless' else 'unless'} {skips[2]}")
        return clause(sentence) if _GUARDS.match(sentence) else ""


def _tagged(outline: Outline) -> Iterator[tuple[int, int, str]]:
    """The lines that each pair of tags encloses, and its name in words."""
    opened: dict[str, int] = {}
    for block in islice((each for each in outline.blocks if each.kind in ("tag", "end_tag")), _MOST_TAGS):
        if block.kind == "tag":
            opened[block.text] = block.line
        elif block.text in opened:
            yield opened.pop(block.text), block.line, re.sub("[_-]", " ", block.text)


def _cells(row: str) -> list[str]:
    return [plain(cell) for cell in row[: 4 * _REACH].strip().strip("|").split("|")]
