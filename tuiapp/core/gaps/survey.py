"""A library as a whole, when there is no task."""

from msgspec import Struct

from tuiapp.core.gaps.answer import Match
from tuiapp.core.gaps.disclosure import Plan, plan_disclosure
from tuiapp.core.gaps.library import Library
from tuiapp.core.gaps.reviews.store import History
from tuiapp.core.gaps.rivals import MOST_PAIRS, Rivals, find_rivals
from tuiapp.core.gaps.search import Ranking
from tuiapp.core.gaps.skill import Skill
from tuiapp.core.gaps.splits import Split, suggest_splits
from tuiapp.core.gaps.vocabulary import TYPES, Keyword


class Domain(Struct, frozen=True):
    keyword: Keyword
    covering: int
    best: tuple[Match, ...]


class Advice(Struct, frozen=True):
    plans: list[Plan]
    splits: list[Split]


class Survey(Struct, frozen=True):
    searched: int
    domains: list[Domain]
    """Those that some skill scores for: by type, the best covered first."""
    rivals: list[Rivals]
    """The closest pairs."""
    rival_count: int
    advice: Advice


def survey(library: Library, history: History) -> Survey:
    ranking = Ranking(library)
    scored = (keyword for keyword in library.vocabulary.keywords if library.scores(keyword))
    domains = [Domain(keyword, len(ranking.covering(keyword)), ranking.matches(keyword)) for keyword in scored]
    domains.sort(key=lambda each: (TYPES.index(each.keyword.type), -each.covering, each.keyword.name))
    rivals = find_rivals(library)
    return Survey(
        len(library.skills), domains, rivals[:MOST_PAIRS], len(rivals), advise(library.skills, library, history)
    )


def advise(skills: list[Skill], library: Library, history: History) -> Advice:
    return Advice(plan_disclosure(skills, history, library.tokenizer), suggest_splits(skills, library))
