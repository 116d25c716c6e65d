"""Running trigger tests."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from tuiapp.core.model.component import Component
from tuiapp.features.routing.cases import Case
from tuiapp.features.routing.choices import Choice
from tuiapp.features.routing.ranker import FIRST_FEW, Match, Ranker


class Result(Struct, frozen=True):
    case: Case
    rank: int | None
    winner: Match | None
    own: Match | None
    """How the request meets the component that the test is about."""
    skipped: str = ""
    """Why the model could not choose that component, whatever its description."""
    rank_before: int | None = None

    @property
    def passes(self) -> bool:
        if self.case.component is None:
            return self.winner is None
        return (self.rank == 1) == self.case.should_trigger

    @property
    def dropped(self) -> bool:
        return self.case.should_trigger and _is_near_top(self.rank_before) and not _is_near_top(self.rank)


class Tally(Struct, frozen=True):
    """Skipped tests are in none of the counts."""

    requests: int
    """Those that should trigger."""
    first: int
    first_three: int
    near_misses: int
    """Those that should not."""
    wrongly_first: int

    def misses(self, floor: float | None, floor_of_three: float | None) -> bool:
        pairs = (self.first, floor), (self.first_three, floor_of_three)
        return any(least is not None and count / self.requests < least for count, least in pairs)


class Confusion(Struct, frozen=True):
    expected: Choice
    winner: Choice
    count: int


def run_cases(cases: Sequence[Case], ranker: Ranker, before: Ranker | None = None) -> list[Result]:
    """`before` has the descriptions of an earlier commit. It is asked today's requests."""
    results = []
    for case in cases:
        ranking = ranker.rank(case.query)
        choice = ranker.choice(case.component.id) if case.component else None
        earlier = _counterpart(case.component, before) if before and case.component else None
        results.append(
            Result(
                case,
                ranking.rank_of(choice),
                next(iter(ranking.best(1)), None),
                ranking.match(choice) if choice else None,
                _why_skipped(case.component, choice),
                before.rank(case.query).rank_of(earlier) if before and earlier else None,
            )
        )
    return results


def tally(results: Sequence[Result]) -> Tally:
    ranks = [each.rank for each in results if each.case.should_trigger and not each.skipped]
    others = [each for each in results if not each.case.should_trigger and not each.skipped]
    wrong = sum(not each.passes for each in others)
    return Tally(len(ranks), ranks.count(1), sum(map(_is_near_top, ranks)), len(others), wrong)


def confusions(results: Sequence[Result]) -> list[Confusion]:
    """Who takes whose requests, the most frequent first."""
    lost = (each for each in results if each.case.should_trigger and not each.passes and not each.skipped)
    counts = Counter((each.own.choice, each.winner.choice) for each in lost if each.own and each.winner)
    return [Confusion(*pair, count) for pair, count in counts.most_common()]


def _is_near_top(rank: int | None) -> bool:
    return rank is not None and rank <= FIRST_FEW


def _why_skipped(component: Component | None, choice: Choice | None) -> str:
    if component and component.user_only:
        return "is user-only"
    return "does not load" if component and not choice else ""


def _counterpart(component: Component, before: Ranker) -> Choice | None:
    """The same file, or else the same name, since it may have moved."""
    same_name = (each for each in before.choices if each.component.host_name == component.host_name)
    return before.choice(component.id) or next(same_name, None)
