"""Token estimates of a body and of its parts, which share one count of the text."""

from bisect import bisect_right

from tuiapp.core.base.tokens import FAMILIES, count_pieces
from tuiapp.core.host.context import COMPACTION_TOKENS
from tuiapp.core.model.outline import Outline


class BodyTokens:
    """Ask in file order, and for the whole last: each count goes on from the nearest one above it."""

    def __init__(self, outline: Outline, tokenizer: str) -> None:
        self._outline = outline
        self._per_piece = FAMILIES[tokenizer]
        self._counted = [(outline.body_line, 0)]
        """Lines, in order, each with the pieces before it."""

    def whole(self) -> int:
        return self.between(self._outline.body_line, len(self._outline.lines))

    def between(self, line: int, end_line: int) -> int:
        before = self._pieces_before(line)
        return round((self._pieces_before(end_line + 1) - before) * self._per_piece)

    def _pieces_before(self, line: int) -> int:
        place = bisect_right(self._counted, line, lo=1, key=lambda each: each[0])
        known, pieces = self._counted[place - 1]
        if line > known:
            ends_in_newline = line <= len(self._outline.lines)
            pieces += count_pieces(self._outline.text_between(known, line - 1)) + ends_in_newline
            self._counted.insert(place, (line, pieces))
        return pieces


_STRIDES = (256, 16, 1)


def first_lost_line(outline: Outline, tokenizer: str) -> int | None:
    budget = COMPACTION_TOKENS / FAMILIES[tokenizer]
    line = outline.body_line
    for stride in _STRIDES:
        while (pieces := count_pieces(outline.text_between(line, line + stride - 1)) + 1) <= budget:
            budget -= pieces
            line += stride
            if line > len(outline.lines):
                return None
    return line
