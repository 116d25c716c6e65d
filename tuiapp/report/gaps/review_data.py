"""`review` as JSON."""

from pathlib import Path

from tuiapp.core.base.text import half_up
from tuiapp.features.gaps.answer import Answer
from tuiapp.features.reviews.review import Review, Symptom
from tuiapp.features.reviews.summary import Summary, Usage
from tuiapp.report.data import SCHEMA, Data
from tuiapp.report.gaps.gap_data import gap_data


def review_data(review: Review, store: Path) -> Data:
    return {
        "schema": SCHEMA,
        "skill": review.skill,
        "time": review.time.isoformat(),
        "scores": review.scores,
        "total": review.total,
        "verdict": review.verdict,
        "effectiveness": review.effectiveness,
        "advice": [_symptom_data(symptom) for symptom in review.diagnosis],
        "store": str(store),
    }


def summary_data(summary: Summary, answer: Answer | None) -> Data:
    return {
        "schema": SCHEMA,
        "task": summary.task or None,
        "for_task": summary.for_task,
        "skills": [_usage_data(each) for each in summary.skills],
        "gaps": [gap_data(gap) for gap in answer.gaps] if answer and answer.covers else None,
        "unmentioned_words": [each.word for each in answer.unmentioned] if answer else None,
    }


def _symptom_data(symptom: Symptom) -> Data:
    return {"symptom": symptom.name, "cause": symptom.cause, "advice": symptom.advice}


def _usage_data(usage: Usage) -> Data:
    return {
        "skill": usage.skill,
        "reviews": usage.reviews,
        "mean_total": half_up(usage.mean, 2),
        "mean_by_outcome": {outcome: half_up(mean, 2) for outcome, mean in usage.mean_by_outcome.items()},
        "verdict": usage.verdict,
        "effectiveness": usage.effectiveness,
        "sections": usage.sections,
        "missing": usage.missing,
        "corrections": usage.corrections,
        "advice": [{**_symptom_data(symptom), "reviews": count} for symptom, count in usage.symptoms],
    }
