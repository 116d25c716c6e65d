"""Ranks choices for a request: BM25 over word stems, with character pieces for near spellings."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from msgspec import Struct

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.model.snapshot import Snapshot, grouped
from tuiapp.features.routing.choices import Choice, choices_of
from tuiapp.features.routing.words import Word, likeness, words_of, written

REQUEST_CHARACTERS = 5_000
FIRST_FEW = 3

_SATURATION, _LENGTH_EFFECT = 1.2, 0.75  # BM25's usual k1 and b
_ALIKE = 0.6
"""The share of pieces that two spellings of a word have in common."""
_PHRASE_POINTS = 3.0
_PHRASE_CONTENDERS = 50
_WEAK_SHARE = 0.25
_SLASH = re.compile(r"\s*/([\w:.-]*\w)(?!\S)")


class Match(Struct, frozen=True):
    choice: Choice
    score: float
    lead: float
    """Over the next in the ranking."""
    words: tuple[str, ...]
    """The request's words that count for it."""
    against: tuple[str, ...]
    """Those that only its "Not for…" clauses have."""
    lacking: tuple[str, ...]
    terms: frozenset[str]
    """Its own terms that matched, for or against."""


class Ranker:
    def __init__(self, snapshots: Sequence[Snapshot]) -> None:
        """The first snapshot is the author's; any others add rivals."""
        self.snapshot = snapshots[0]
        self.choices = choices_of(snapshots)
        self.user_only = {each for each in self.choices if each.component.user_only}
        self._by_id = {each.component.id: each for each in self.choices if each.scope is self.snapshot.scope}
        # The model never sees a user-only description, so it has no effect on the weights.
        listed = [each.profile for each in self.choices if each not in self.user_only]
        self.listed = len(listed)
        self._holders = Counter(chain.from_iterable(each.counts for each in listed))
        self._rarities = [1 + math.log(1 + (len(listed) - n + 0.5) / (n + 0.5)) for n in range(len(listed) + 1)]
        self._mean_length = sum(each.length for each in listed) / max(1, len(listed)) or 1
        self._postings: dict[str, dict[Choice, float]] = defaultdict(dict)
        self._excluders: dict[str, list[Choice]] = defaultdict(list)
        for choice in self.choices:
            for term, strength in self.strengths(choice).items():
                self._postings[term][choice] = strength
            for term in choice.profile.excluded:
                self._excluders[term].append(choice)
        self._by_start = grouped(self._postings, lambda term: term[:2])

    def choice(self, component_id: str) -> Choice | None:
        return self._by_id.get(component_id)

    def rarity(self, term: str) -> float:
        return self._rarities[self._holders[term]]

    def strengths(self, choice: Choice) -> dict[str, float]:
        """How much each term counts in it: more if repeated, less in a long description."""
        damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * choice.profile.length / self._mean_length)
        return {term: count * (_SATURATION + 1) / (count + damping) for term, count in choice.profile.counts.items()}

    def rank(self, request: str) -> "Ranking":
        if len(request) > REQUEST_CHARACTERS:
            raise SkillscapeError(
                f"the request has {len(request):,} characters, and the limit is {REQUEST_CHARACTERS:,}"
            )
        words = list(words_of(request))
        spellings = {word.term: self._spellings(word.term) for word in words}
        scores: dict[Choice, float] = defaultdict(float)
        for term, near in spellings.items():
            points = self._points(near)
            for choice, gained in points.items():
                scores[choice] += gained
            for choice in self._excluders.get(term, ()):
                scores[choice] -= points.get(choice, 0) + self.rarity(term)
        listed = [each for each in _best_first(scores) if each not in self.user_only]
        for choice in (*listed[:_PHRASE_CONTENDERS], *(each for each in self.user_only if scores.get(each, 0) > 0)):
            scores[choice] += _PHRASE_POINTS * self._phrase_share(choice, spellings)
        if called := self._called(request, scores):
            scores[called] = max([0, *scores.values()]) + 1
        return Ranking(self, request, words, spellings, scores, called)

    def _spellings(self, term: str) -> dict[str, float]:
        """The indexed terms that stand for this one, with their weights. They start alike: `weather` is no `gather`."""
        rarity = self.rarity(term)
        near = ((other, likeness(term, other)) for other in self._by_start.get(term[:2], ()))
        return {other: alike * min(rarity, self.rarity(other)) for other, alike in near if alike >= _ALIKE}

    def _points(self, spellings: Mapping[str, float]) -> dict[Choice, float]:
        """What one word of the request earns each choice. Only the best spelling counts."""
        best: dict[Choice, float] = {}
        for term, weight in spellings.items():
            for choice, strength in self._postings[term].items():
                if weight * strength > best.get(choice, 0):
                    best[choice] = weight * strength
        return best

    def _phrase_share(self, choice: Choice, asked: Mapping[str, object]) -> float:
        """How much of its name, or of its best phrase, the request repeats."""
        shares = (
            math.fsum(map(self.rarity, shared)) / math.fsum(map(self.rarity, phrase))
            for phrase in choice.profile.phrases
            if (shared := phrase.intersection(asked))
        )
        return max(shares, default=0)

    def _called(self, request: str, scores: Mapping[Choice, float]) -> Choice | None:
        """A request that opens with `/name` goes there, whatever the descriptions say."""
        if not (slash := _SLASH.match(request)):
            return None
        callable_ones = [each for each in self.choices if each.component.kind != "agent"]
        named = [each for each in callable_ones if each.component.host_name == slash[1]]
        named = named or [each for each in callable_ones if each.component.name == slash[1]]
        return max(named, key=lambda each: scores.get(each, 0), default=None)


class Ranking:
    """The answer to one request."""

    def __init__(
        self,
        ranker: Ranker,
        request: str,
        words: list[Word],
        spellings: dict[str, dict[str, float]],
        scores: dict[Choice, float],
        called: Choice | None,
    ) -> None:
        self.request = request
        self._ranker, self._words, self._spellings, self._scores, self._called = (
            ranker,
            words,
            spellings,
            scores,
            called,
        )
        ordered = _best_first(scores)
        self._hidden = [each for each in ordered if each in ranker.user_only]
        self._near = [each for each in ordered if each not in ranker.user_only]
        is_match = called not in ranker.user_only and any(map(self._is_strong, self._near[:FIRST_FEW]))
        self.ranked = self._near if is_match else []
        """Best first. It is empty if even the best match is weak."""

    def rank_of(self, choice: Choice | None) -> int | None:
        return self.ranked.index(choice) + 1 if choice in self.ranked else None

    def best(self, count: int) -> list[Match]:
        return [self.match(each) for each in self.ranked[:count]]

    def nearest(self) -> list[Match]:
        """What came closest, if nothing matched."""
        return [] if self.ranked else [self.match(each) for each in self._near[:FIRST_FEW]]

    def user_only(self) -> list[Match]:
        """Those that would be among the first three, if the model could choose them."""
        bar = self._scores[self.ranked[FIRST_FEW - 1]] if len(self.ranked) >= FIRST_FEW else 0
        contenders = self._hidden[:FIRST_FEW]
        return [self.match(each) for each in contenders if self._scores[each] > bar and self._is_strong(each)]

    def match(self, choice: Choice) -> Match:
        """How the request meets any choice, ranked or not."""
        profile, score = choice.profile, self._scores.get(choice, 0)
        following = self._near[self._near.index(choice) + 1 :][:1] if choice in self._near else []
        found = self._found(choice)
        hits = [word for word in self._words if word.term in found]
        against = [word for word in self._words if word.term in profile.excluded]
        covered = {at for word in (*hits, *against) for at in range(word.start, word.end)}
        lacking = (word for word in self._words if covered.isdisjoint(range(word.start, word.end)))
        return Match(
            choice,
            score,
            score - sum(self._scores[each] for each in following),
            written(self.request, hits),
            written(self.request, against),
            tuple(each for each in written(self.request, lacking) if not each.isdigit()),
            frozenset(chain(*found.values(), (word.term for word in against))),
        )

    def _found(self, choice: Choice) -> dict[str, set[str]]:
        """The request's terms that it has, each with its own spellings of them."""
        profile = choice.profile
        asked = ((term, near) for term, near in self._spellings.items() if term not in profile.excluded)
        return {term: own for term, near in asked if (own := near.keys() & profile.counts.keys())}

    def _is_strong(self, choice: Choice) -> bool:
        """One shared word is chance, unless it is in the name, is repeated, or is much of the request."""
        found, rarity = self._found(choice), self._ranker.rarity
        counts, named = choice.profile.counts, choice.profile.named
        is_subject = any(counts.get(term, 0) > 1 or term in named for term in found)
        if choice is self._called or len(found) > 1 or is_subject:
            return True
        return sum(map(rarity, found)) > _WEAK_SHARE * sum(map(rarity, self._spellings))


def _best_first(scores: Mapping[Choice, float]) -> Iterable[Choice]:
    positive = [each for each, score in scores.items() if score > 0]
    positive.sort(key=lambda each: each.component.id)
    return sorted(positive, key=scores.__getitem__, reverse=True)
