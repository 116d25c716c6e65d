"""The usage summary: what the reviews say of each skill."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean

from msgspec import Struct

from tuiapp.core.base.text import one_line
from tuiapp.core.model.snapshot import grouped
from tuiapp.features.reviews.review import VERDICTS, Effectiveness, Review, Symptom, effectiveness_of


class Usage(Struct, frozen=True, kw_only=True):
    skill: str
    reviews: int
    mean: float
    mean_by_outcome: dict[str, float]
    sections: tuple[str, ...]
    missing: tuple[str, ...]
    corrections: tuple[str, ...]
    symptoms: list[tuple[Symptom, int]]
    """With the number of reviews that show each, the most frequent first."""

    @property
    def effectiveness(self) -> Effectiveness:
        return effectiveness_of(self.mean)

    @property
    def verdict(self) -> str:
        return VERDICTS[self.effectiveness]


class Summary(Struct, frozen=True):
    task: str
    for_task: bool
    """Whether the reviews are those of the task. If it has none, they are all of them."""
    skills: list[Usage]


def summarise(reviews: Sequence[Review], task: str) -> Summary:
    """Without a task, that of the reviews is taken if they all have the same."""
    by_task = grouped(reviews, lambda review: _key(review.task))
    task = task.strip() or (reviews[0].task if len(by_task) == 1 else "")
    own = by_task.get(_key(task), []) if task else []
    by_skill = grouped(own or reviews, lambda review: review.skill.casefold())
    return Summary(task, bool(own), [_usage(by_skill[name]) for name in sorted(by_skill)])


def _usage(reviews: list[Review]) -> Usage:
    by_outcome = grouped(reviews, lambda review: review.outcome)
    return Usage(
        skill=reviews[-1].skill,
        reviews=len(reviews),
        mean=fmean(review.total for review in reviews),
        mean_by_outcome={
            outcome: fmean(review.total for review in by_outcome[outcome])
            for outcome in ("success", "failure")
            if outcome in by_outcome
        },
        sections=_distinct(each for review in reviews for each in review.sections),
        missing=_distinct(each for review in reviews for each in review.missing),
        corrections=_distinct(each for review in reviews for each in review.corrections),
        symptoms=Counter(symptom for review in reviews for symptom in review.diagnosis).most_common(),
    )


def _key(text: str) -> str:
    return one_line(text).casefold().rstrip(".")


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(same[0] for same in grouped(texts, _key).values())
