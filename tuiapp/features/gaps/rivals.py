"""Skills whose descriptions compete for the same request."""

import heapq
import math
from collections import Counter, defaultdict
from itertools import combinations

from msgspec import Struct

from tuiapp.features.gaps.library import Library
from tuiapp.features.gaps.skill import Skill
from tuiapp.features.gaps.words import singular, words_of

MOST_PAIRS = 50

_ALIKE = 0.3
_FEWEST_SHARED = 3
_TELLING_WORDS = 8
_MOST_HOLDERS = 60

Weights = dict[str, float]


class Rivals(Struct, frozen=True):
    first: Skill
    second: Skill
    similarity: float
    shared: tuple[str, ...]
    """The most telling first."""

    @property
    def user_only(self) -> bool:
        """Whether the model cannot choose one of them, so that only people can mix them up."""
        return self.first.component.user_only or self.second.component.user_only


def find_rivals(library: Library) -> list[Rivals]:
    """Every pair that is alike, closest first: the cosine of the descriptions' words, weighted by rarity."""
    skills = library.skills
    spellings = [_description_words(skill, library) for skill in skills]
    weights = _weighted(spellings)
    found = []
    for first, second in _candidates(weights):
        ours, theirs = weights[first], weights[second]
        shared = ours.keys() & theirs.keys()
        if (
            len(shared) >= _FEWEST_SHARED
            and (similarity := math.fsum(ours[key] * theirs[key] for key in shared)) >= _ALIKE
        ):
            words = tuple(spellings[first][key] for key in sorted(shared, key=lambda key: (-ours[key], key)))
            found.append(Rivals(skills[first], skills[second], round(similarity, 2), words))
    return sorted(found, key=lambda each: (each.user_only, -each.similarity, each.first.name, each.second.name))


def _description_words(skill: Skill, library: Library) -> dict[str, str]:
    """Each word as written, by its singular."""
    words = words_of(skill.component.description)
    return {singular(word): word for word in words if not library.vocabulary.is_stop_word(word)}


def _weighted(descriptions: list[dict[str, str]]) -> list[Weights]:
    holders = Counter(word for words in descriptions for word in words)
    rarity = {word: math.log(1 + len(descriptions) / count) for word, count in holders.items()}
    lengths = (math.hypot(*(rarity[word] for word in words)) for words in descriptions)
    return [
        {word: rarity[word] / length for word in words} for words, length in zip(descriptions, lengths, strict=True)
    ]


def _candidates(weights: list[Weights]) -> list[tuple[int, int]]:
    """Pairs that share one of the rarest shared words of each. Comparing all pairs would be quadratic."""
    counts = Counter(word for each in weights for word in each)
    holders: dict[str, list[int]] = defaultdict(list)
    for index, each in enumerate(weights):
        for word in heapq.nlargest(_TELLING_WORDS, (word for word in each if counts[word] > 1), key=each.__getitem__):
            holders[word].append(index)
    return sorted({pair for indexes in holders.values() for pair in combinations(indexes[:_MOST_HOLDERS], 2)})
