"""The structure of a Markdown body. It lives only while a file's facts are worked out."""

import re
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from tuiapp.core.base.text import numbered_matches

BlockKind = Literal["heading", "item", "paragraph", "row", "fence", "indented", "tag", "end_tag", "comment"]


class Block(Struct, frozen=True, gc=False):
    """One block. Blocks never overlap: an item ends where its own first paragraph ends."""

    kind: BlockKind
    line: int
    end_line: int
    text: str = ""
    """The first line without its marker; a fence's info string; a tag's name."""
    depth: int = 0
    """A heading's level. Otherwise the number of lists around it: 1 for a top-level item and what it holds."""
    number: int | None = None
    """An ordered item's number, as written."""
    quoted: bool = False


class Outline(Struct, frozen=True):
    lines: list[str]
    """Every line of the file, frontmatter included: line N is `lines[N - 1]`."""
    body_line: int
    blocks: list[Block]

    def lines_of(self, block: Block) -> list[str]:
        return self.lines[block.line - 1 : block.end_line]

    def lines_with(self, signs: Iterable[re.Pattern[str]]) -> list[int]:
        """The body's lines with any of these. Patterns that each open with a fixed letter are found far faster."""
        body = self.text_between(self.body_line, len(self.lines))
        return sorted({number for sign in signs for number, _match in numbered_matches(sign, body, self.body_line)})

    def text_between(self, line: int, end_line: int) -> str:
        return "\n".join(self.lines[line - 1 : end_line])
