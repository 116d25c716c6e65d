"""Where a long skill is cut when the conversation is compacted."""

from tuiapp.core import host
from tuiapp.core.base.tokens import FAMILIES, count_pieces
from tuiapp.core.model.outline import Outline

_STRIDES = (256, 16, 1)


def first_lost_line(outline: Outline, tokenizer: str) -> int | None:
    budget = host.COMPACTION_TOKENS / FAMILIES[tokenizer]
    line = outline.body_line
    for stride in _STRIDES:
        while (pieces := count_pieces(outline.text_between(line, line + stride - 1)) + 1) <= budget:
            budget -= pieces
            line += stride
            if line > len(outline.lines):
                return None
    return line
