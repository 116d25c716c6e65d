"""The Markdown outline. This is the one module that knows mistune.

mistune gives no positions, and its cost grows with the text. So it gets a skeleton: each line's indent and
markers, with the line's number in place of its words. Fences, comments and tag lines are taken out first.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from mistune.block_parser import BlockParser
from mistune.core import BlockState

from tuiapp.core.base import limits
from tuiapp.core.model.outline import Block, BlockKind, Outline
from tuiapp.core.syntax.fences import find_fences

_MARKERS = re.compile(
    rf"[ \t]*(?:>[ \t]*|(?:[-*+]|(\d{{1,9}})[.)])[ \t]+){{0,{limits.MARKDOWN_DEPTH}}}(#{{1,6}}[ \t]+)?"
)
_RULE_OR_UNDERLINE = re.compile(r"[ \t]*(?:=+|-{2,}|(?:[-*_][ \t]*){3,})")
_TAG_LINE = re.compile(r"<(/?)([A-Za-z][\w:-]*)(?:\s[^<>]*)?(?<!/)>")
_DIGITS = re.compile(r"\d+")
_PIECE_LINES = 120
_DEEPEST_INDENT = 4 * limits.MARKDOWN_DEPTH
_PARSER = BlockParser(max_nested_level=limits.MARKDOWN_DEPTH)

Shape = tuple[BlockKind, int, int, int, bool]
"""A block's kind, first and last line within its piece, depth, and whether it is quoted."""


def read_outline(lines: list[str], body_line: int = 1) -> Outline:
    skeleton = _Skeleton(lines, body_line - 1)
    blocks = skeleton.lifted
    for start, piece in skeleton.pieces():
        for kind, first, last, depth, quoted in _shapes(piece):
            blocks += skeleton.blocks(kind, start + first, start + last, depth, quoted)
    blocks.sort(key=lambda block: block.line)
    return Outline(lines, body_line, blocks)


class _Skeleton:
    def __init__(self, lines: list[str], start: int) -> None:
        self.lifted: list[Block] = []
        self._lines = lines
        self._start = start
        self._leads: list[str | None] = [None] * len(lines)
        """What mistune sees of each line before its number; None for a blank line."""
        self._bare: set[int] = set()
        self._fences = find_fences(lines, start)
        self._dedents: list[tuple[str, int]] = []
        self._comments_close = True
        index = start
        while index < len(lines):
            index = self._take(index) + 1

    def _take(self, index: int) -> int:
        """Reduce the line at `index`. Returns the index of the last line that it took."""
        line = self._lines[index]
        text = line.strip()
        if not text:
            return index
        if line[0].isalpha():
            self._leads[index] = ""
            return index
        if index in self._fences:
            mark, last = self._fences[index]
            self.lifted.append(Block("fence", index + 1, last + 1, mark.info, quoted=">" in mark.lead))
            return last
        if text[0] == "<" and (end := self._lift_markup(index, text)) is not None:
            return end
        if text[0] in "-=*_" and _RULE_OR_UNDERLINE.fullmatch(text[:200]):
            lead = "===" if text[0] == "=" else "***"  # authors put --- under a paragraph as a rule, not a title
            self._bare.add(index)
        else:
            markers = _MARKERS.match(line)
            assert markers
            lead = _DIGITS.sub(_same_width, markers[0]) if markers[1] else markers[0]
            if markers.end() == len(line) or text == ">":
                self._bare.add(index)
        self._leads[index] = self._dedented(lead) if lead[:1] in " \t" else lead
        return index

    def _lift_markup(self, index: int, text: str) -> int | None:
        if text.startswith("<!--") and self._comments_close:
            last = next((at for at in range(index, len(self._lines)) if "-->" in self._lines[at]), None)
            self._comments_close = last is not None
            if last is not None and self._lines[last].rstrip().endswith("-->"):
                self.lifted.append(Block("comment", index + 1, last + 1))
                return last
        if tag := _TAG_LINE.fullmatch(text):
            self.lifted.append(Block("end_tag" if tag[1] else "tag", index + 1, index + 1, tag[2]))
            if not tag[1]:
                first = next((line for line in self._lines[index + 1 : index + 4] if line.strip()), "").expandtabs(4)
                self._dedents.append((tag[2], len(first) - len(first.lstrip())))
            elif self._dedents and self._dedents[-1][0] == tag[2]:
                self._dedents.pop()
            return index
        return None

    def _dedented(self, lead: str) -> str:
        """A tag's body is often indented as a whole, which is not meant as code."""
        markers = lead.lstrip(" \t")
        indent = len(lead[: len(lead) - len(markers)].expandtabs(4)) - (self._dedents[-1][1] if self._dedents else 0)
        return " " * min(indent, _DEEPEST_INDENT) + markers

    def pieces(self) -> Iterator[tuple[int, str]]:
        """Runs of lines that parse on their own, each numbered from 0, so that equal shapes are parsed once."""
        start = self._start
        piece: list[str] = []
        for index in range(self._start, len(self._leads)):
            lead = self._leads[index]
            if lead is None:
                if piece and piece[-1]:
                    piece.append("")
                continue
            if piece and (self._starts_afresh(lead, piece[-1]) or len(piece) > _PIECE_LINES):
                yield start, "\n".join(piece)
                piece = []
            if not piece:
                start = index
            piece.append(lead if index in self._bare else f"{lead}L{index - start}")
        if piece:
            yield start, "\n".join(piece)

    @staticmethod
    def _starts_afresh(lead: str, previous: str) -> bool:
        """Nothing before an unindented heading or item, or an unindented line after a blank one, bears on it."""
        return not previous if lead in ("", "===") else lead[0] not in " >"

    def blocks(self, kind: BlockKind, first: int, last: int, depth: int, quoted: bool) -> Iterator[Block]:
        line = self._lines[first]
        markers = _MARKERS.match(line)
        assert markers
        text = line[markers.end() :].strip()
        if kind == "paragraph" and any(row.lstrip().startswith("|") for row in self._lines[first : last + 1]):
            for index in range(first, last + 1):
                row = self._lines[index].strip()
                yield Block("row" if "|" in row else kind, index + 1, index + 1, row, depth, quoted=quoted)
            return
        if kind == "heading" and text.endswith("#") and text.rstrip("#").endswith(" "):
            text = text.rstrip("# ")
        number = int(markers[1]) if kind == "item" and markers[1] else None
        yield Block(kind, first + 1, last + 1, text, depth, number, quoted)


def _same_width(digits: re.Match[str]) -> str:
    """Number every item 1, the one number that may follow a paragraph without a blank line."""
    return "1".rjust(len(digits[0]), "0")


@lru_cache(maxsize=8192)
def _shapes(piece: str) -> tuple[Shape, ...]:
    state = BlockState()
    state.process(piece + "\n")
    try:
        _PARSER.parse(state)
    except RecursionError:
        return tuple(_walk([{"type": "paragraph", "text": piece}], 0, False))
    return tuple(_walk(state.tokens, 0, False))


def _walk(tokens: list[dict[str, Any]], depth: int, quoted: bool, opens_item: bool = False) -> Iterator[Shape]:
    for token in tokens:
        sort = token["type"]
        if "children" in token:
            inner = depth + (sort == "list")
            yield from _walk(token["children"], inner, quoted or sort == "block_quote", sort == "list_item")
        elif numbers := re.findall(r"L(\d+)", token.get("text") or token.get("raw", "")):
            first, last = int(numbers[0]), int(numbers[-1])
            if sort == "heading":
                yield "heading", first, last, token["attrs"]["level"], quoted
            else:
                kind: BlockKind = "item" if opens_item else "indented" if sort == "block_code" else "paragraph"
                yield kind, first, last, depth, quoted
        opens_item = False
