"""Splitting text into the words that are matched."""

import re

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e"
_LETTER = rf"[^\W_{_UNSPACED}]"
_END = rf"(?!{_LETTER})"
# `Next.js` stays whole so that it is not a mention of JS. Scripts without spaces are cut from the Latin beside them.
WORD = re.compile(
    rf"[cCfF](?:\+\+|#)|{_LETTER}+(?:[{_MARKS}]+{_LETTER}*)*(?:\.[jJ][sS]{_END})?|\.(?i:net){_END}|[{_UNSPACED}]+"
)

Phrase = tuple[str, ...]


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
