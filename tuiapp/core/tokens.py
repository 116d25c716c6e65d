"""An offline estimate of Claude's token counts. `docs/context.md` gives the method and its error."""

import re

FAMILIES = {"claude-3": 1.01, "claude-4.7": 1.46}
"""Tokens per piece, by the first model of each tokenizer family."""

ERROR_PERCENT = 10

_PIECE = re.compile(r"[A-Za-z]{1,8}|[!-/:-@\[-^`{-~]{1,2}|[0-9]{1,3}|[^ \t]")


def count_pieces(text: str) -> int:
    return len(_PIECE.findall(text))


def estimate_tokens(text: str, family: str) -> int:
    return round(count_pieces(text) * FAMILIES[family])
