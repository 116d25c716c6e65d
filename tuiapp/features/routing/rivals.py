"""Descriptions that compete for the same requests."""

import heapq
import math
from collections import Counter, defaultdict
from itertools import combinations

from msgspec import Struct

from tuiapp.features.routing.choices import Choice
from tuiapp.features.routing.ranker import Ranker
from tuiapp.features.routing.words import words_of, written

MOST_PAIRS = 50

_ALIKE = 0.35
_FEWEST_SHARED = 3
_TELLING_TERMS = 8
_MOST_HOLDERS = 60

Weights = dict[str, float]


class Rivals(Struct, frozen=True):
    first: Choice
    second: Choice
    similarity: float
    terms: tuple[str, ...]
    """The shared ones, the most telling first."""

    @property
    def user_only(self) -> bool:
        """Whether the model cannot choose one of them, so that only people can mix them up."""
        return self.first.component.user_only or self.second.component.user_only

    @property
    def shared(self) -> tuple[str, ...]:
        """The shared words, as the first writes them."""
        text = f"{self.first.description} {self.first.component.host_name}".lower()
        order = {term: place for place, term in enumerate(self.terms)}
        firsts = {word.term: word for word in reversed(list(words_of(text))) if word.term in order}
        places = {text[word.start : word.end]: order[term] for term, word in firsts.items()}
        return tuple(sorted(written(text, firsts.values()), key=lambda each: places.get(each, 0)))


def find_rivals(ranker: Ranker) -> list[Rivals]:
    """Every pair that is alike, closest first.

    With the words of one as the request, the other earns a share of the points that it earns itself. Similarity is
    that share, taken both ways.
    """
    choices = [each for each in ranker.choices if not each.component.retired]
    asked_about = {id(each) for each in ranker.snapshot.focused}
    weights = [_weights(each, ranker) for each in choices]
    totals = [math.fsum(each.values()) for each in weights]
    found = []
    for one, other in _candidates(weights):
        first, second, ours, theirs = choices[one], choices[other], weights[one], weights[other]
        shared = ours.keys() & theirs.keys()
        if len(shared) < _FEWEST_SHARED or _are_copies(first, second):
            continue
        similarity = math.fsum(ours[term] + theirs[term] for term in shared) / (totals[one] + totals[other])
        if similarity >= _ALIKE and not asked_about.isdisjoint((id(first.component), id(second.component))):
            terms = tuple(sorted(shared, key=lambda term: (-ours[term], term)))
            found.append(Rivals(first, second, round(similarity, 2), terms))
    return sorted(found, key=lambda each: (each.user_only, -each.similarity, each.first.label, each.second.label))


def _weights(choice: Choice, ranker: Ranker) -> Weights:
    """The plugin's prefix is left out, since all siblings have it."""
    own = frozenset().union(*choice.profile.phrases)
    return {term: strength * ranker.rarity(term) for term, strength in ranker.strengths(choice).items() if term in own}


def _are_copies(first: Choice, second: Choice) -> bool:
    """Marketplaces ship one agent in several plugins. Whichever is chosen, the user gets the same."""
    return first.component.name == second.component.name and first.description == second.description


def _candidates(weights: list[Weights]) -> list[tuple[int, int]]:
    """Pairs that share one of the most telling shared terms of each. Comparing all pairs would be quadratic."""
    counts = Counter(term for each in weights for term in each)
    holders: dict[str, list[int]] = defaultdict(list)
    for index, each in enumerate(weights):
        for term in heapq.nlargest(_TELLING_TERMS, (term for term in each if counts[term] > 1), key=each.__getitem__):
            holders[term].append(index)
    return sorted({pair for indexes in holders.values() for pair in combinations(indexes[:_MOST_HOLDERS], 2)})
