"""Splitting text into the words that are matched."""

import re
from collections.abc import Sequence
from itertools import pairwise

from tuiapp.core.base.text import word_set

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e"
_LETTER = rf"[^\W_{_UNSPACED}]"
_END = rf"(?!{_LETTER})"
# `Next.js` stays whole so that it is not a mention of JS. Scripts without spaces are cut from the Latin beside them.
WORD = re.compile(
    rf"[cCfF](?:\+\+|#)|{_LETTER}+(?:[{_MARKS}]+{_LETTER}*)*(?:\.[jJ][sS]{_END})?|\.(?i:net){_END}|[{_UNSPACED}]+"
)

Phrase = tuple[str, ...]
_NUMBERED = word_set("stage step phase gate level tier severity priority section rule round sprint scenario")


def words_of(text: str) -> list[str]:
    """In small letters."""
    return WORD.findall(text.lower())


def singular(word: str) -> str:
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-1] if len(word) > 2 and word.endswith("s") and not word.endswith("ss") else word


def with_plural(phrase: Phrase) -> list[Phrase]:
    """`cs` and `gos` are not plurals of the languages."""
    return [phrase, (*phrase[:-1], phrase[-1] + "s")] if len(phrase[-1]) > 2 else [phrase]


def number_forms(word: str) -> list[str]:
    """A word of the task as a skill may write it: singular or plural."""
    one = singular(word)
    return list(dict.fromkeys([word, one, one + "s", *([one[:-1] + "ies"] if one.endswith("y") else [])]))


def gerund_forms(word: str) -> list[str]:
    """Tasks say `debug` where names say `debugging`, and the other way round."""
    if word.endswith("ing") and len(word) > 6:
        stem = word[:-3]
        return [stem, stem + "e", *([stem[:-1]] if stem[-1] == stem[-2] else [])]
    return [word + "ing", word + word[-1] + "ing", word.removesuffix("e") + "ing"] if len(word) > 3 else []


def is_serial(word: str) -> bool:
    """A letter and a digit, which may be a product or may number something."""
    return len(word) == 2 and word[0].isalpha() and word[1] in "123456789"


def is_label(serial: str, words: Sequence[str]) -> bool:
    """Whether it numbers something, as in `Stage S3` or beside an `S2`."""
    neighbours = {f"{serial[0]}{int(serial[1]) + step}" for step in (-1, 1)}
    is_counted = any(word == serial and singular(before) in _NUMBERED for before, word in pairwise(words))
    return is_counted or not neighbours.isdisjoint(words)
