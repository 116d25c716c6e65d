"""Where a long skill is cut when the conversation is compacted."""

from tuiapp.core import host
from tuiapp.core.model.outline import Outline
from tuiapp.core.tokens import FAMILIES, count_pieces


def first_lost_line(outline: Outline, tokenizer: str) -> int | None:
    budget = host.COMPACTION_TOKENS / FAMILIES[tokenizer]
    for number, line in enumerate(outline.lines[outline.body_line - 1 :], outline.body_line):
        budget -= count_pieces(line) + 1
        if budget < 0:
            return number
    return None
