"""A library as a whole, when there is no task."""

from msgspec import Struct

from tuiapp.features.gaps.answer import Match
from tuiapp.features.gaps.disclosure import Plan, SectionsUsed, plan_disclosure
from tuiapp.features.gaps.library import Library
from tuiapp.features.gaps.search import Ranking
from tuiapp.features.gaps.skill import Skill
from tuiapp.features.gaps.splits import Split, suggest_splits
from tuiapp.features.gaps.vocabulary import TYPES, Keyword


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
    advice: Advice


def survey(library: Library, sections_used: SectionsUsed) -> Survey:
    ranking = Ranking(library)
    scored = (keyword for keyword in library.vocabulary.keywords if library.scores(keyword))
    domains = [Domain(keyword, len(ranking.covering(keyword)), ranking.matches(keyword)) for keyword in scored]
    domains.sort(key=lambda each: (TYPES.index(each.keyword.type), -each.covering, each.keyword.name))
    return Survey(len(library.skills), domains, advise(library.skills, library, sections_used))


def advise(skills: list[Skill], library: Library, sections_used: SectionsUsed) -> Advice:
    return Advice(plan_disclosure(skills, sections_used, library.tokenizer), suggest_splits(skills, library))
