"""Misspelt keywords."""

from tuiapp.features.gaps.vocabulary import Keyword, Vocabulary

_SHORTEST = 5
_LONG_ENOUGH_FOR_ANY_SLIP = 8


def respelled(word: str, vocabulary: Vocabulary) -> Keyword | None:
    """The keyword that the word is surely a slip for. In a short word only swapped letters count: `docket` is meant."""
    form = _one_slip_from(word, vocabulary)
    if form and (len(form) >= _LONG_ENOUGH_FOR_ANY_SLIP or sorted(form) == sorted(word)):
        return None if vocabulary.needs_capital((form,)) else vocabulary.by_form[(form,)]
    return None


def resembled(word: str, vocabulary: Vocabulary) -> Keyword | None:
    """The keyword that the word may be a slip for."""
    form = _one_slip_from(word, vocabulary)
    return vocabulary.by_form[(form,)] if form else None


def _one_slip_from(word: str, vocabulary: Vocabulary) -> str:
    if len(word) < _SHORTEST or (word,) in vocabulary.by_form:
        return ""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    forms = vocabulary.spellings.get(word[0], [])
    best = process.extractOne(word, forms, scorer=OSA.distance, score_cutoff=1)
    return best[0] if best else ""
