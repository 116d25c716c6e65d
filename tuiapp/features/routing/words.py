"""Text as the terms that the ranker compares, in any script."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec import Struct
from Stemmer import Stemmer

from tuiapp.core.base.text import word_set

# `\w` leaves out the vowel signs of Indic scripts, Thai, Hebrew and Arabic, and accents typed apart.
_MARKS = re.escape("".join(chr(code) for code in range(0x300, 0x1B00) if unicodedata.category(chr(code))[0] == "M"))
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
_WORD = re.compile(rf"([{_UNSPACED}]+)|(?:[^\W_{_UNSPACED}]|[{_MARKS}])+(?:\+\+|#(?!\w))?")
_CAMEL_PART = re.compile(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+")
_PLURAL_ACRONYM = re.compile(r"[A-Z]{2,}s|(?i:[^\W\daeiouys]{2,}s)", re.ASCII)  # the stemmer leaves `PRs` whole
_ACCENT = re.compile("[\u0300-\u036f]")
_STOP_WORDS = word_set(
    """a about after all also am an and any are as at be been before but by can could d did didn do does doesn don for
    from get had has have he her here his how i if in into is isn it its just ll m me my no not of on or our out please
    re s she should so some t than that the their them then there these they this those to up us ve was we were what
    when whenever where which while who why will with would you your
    even need needs say says use used user users using want wants"""
)


class Word(Struct, frozen=True, gc=False):
    term: str
    """Its stem, or two characters of a script that is written without spaces."""
    start: int
    end: int


def words_of(text: str) -> Iterator[Word]:
    """Without stop words. `getForm` gives itself and its parts."""
    for found in _WORD.finditer(text):
        start, end = found.span()
        if found[1]:
            for at in range(start, max(start + 1, end - 1)):
                yield Word(text[at : min(at + 2, end)], at, min(at + 2, end))
        else:
            for term, first, last in _terms(found[0]):
                yield Word(term, start + first, start + last)


def terms_of(text: str) -> list[str]:
    return [word.term for word in words_of(text)]


def likeness(term: str, other: str) -> float:
    """The share of their runs of three characters that two terms have in common."""
    ours, theirs = _pieces(term), _pieces(other)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def joined(words: Iterable[Word]) -> list[tuple[int, int]]:
    """The stretches of text that the words cover. Words that overlap make one."""
    spans: list[tuple[int, int]] = []
    for word in sorted(words, key=lambda each: each.start):
        if spans and word.start < spans[-1][1]:
            spans[-1] = spans[-1][0], max(spans[-1][1], word.end)
        else:
            spans.append((word.start, word.end))
    return spans


def written(text: str, words: Iterable[Word]) -> tuple[str, ...]:
    """The words as the text has them, each once."""
    return tuple({text[start:end].casefold(): text[start:end] for start, end in joined(words)}.values())


@lru_cache(maxsize=100_000)
def _terms(word: str) -> tuple[tuple[str, int, int], ...]:
    parts = list(_CAMEL_PART.finditer(word)) if word.isalpha() and word.isascii() else []
    spans = [(0, len(word)), *(part.span() for part in parts if len(parts) > 1)]
    folded = ((_folded(word[start:end]), start, end) for start, end in spans)
    stem = Stemmer("english", 0).stemWord  # one is not safe to share between threads
    return tuple((stem(text), start, end) for text, start, end in folded if text and text not in _STOP_WORDS)


@lru_cache(maxsize=100_000)
def _pieces(term: str) -> frozenset[str]:
    padded = f" {term} "
    return frozenset(padded[at : at + 3] for at in range(len(term)))


def _folded(word: str) -> str:
    word = word[:-1] if _PLURAL_ACRONYM.fullmatch(word) else word
    return word.lower() if word.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", word)).casefold()
