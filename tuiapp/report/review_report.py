"""A review and the usage summary, as text, Markdown and JSON data."""

from collections.abc import Iterator
from pathlib import Path

from tuiapp.core.base.text import half_up, plural
from tuiapp.features.gaps.answer import Answer
from tuiapp.features.reviews.review import BEST_TOTAL, Review, Symptom
from tuiapp.features.reviews.summary import Summary, Usage
from tuiapp.features.usage.overlay import Overlay
from tuiapp.report.data import SCHEMA, Data
from tuiapp.report.document import Heading, Line, Part, Table, bullets
from tuiapp.report.gaps.data import gap_data
from tuiapp.report.gaps.wording import NO_DOMAIN
from tuiapp.report.usage.wording import coverage, day, moment


def review_parts(review: Review, store: Path) -> Iterator[Part]:
    yield Heading(f"{review.skill}: {review.total} of {BEST_TOTAL}, {review.verdict}", 1)
    yield Line(", ".join(f"{name} {score}" for name, score in review.scores.items()))
    yield Line(f"Effectiveness: {review.effectiveness}")
    yield Line(f"Stored in {store}")
    if review.diagnosis:
        yield Heading("Advice")
        yield bullets(map(_advice, review.diagnosis))


def summary_parts(summary: Summary, answer: Answer | None, overlay: Overlay | None = None) -> Iterator[Part]:
    yield Heading("Skill Usage Summary", 1)
    if summary.task:
        yield Line(f"Task: {summary.task}")
        if summary.skills and not summary.for_task:
            yield Line("No review was recorded for this task, so all reviews are shown.")
    yield Heading("Skills Loaded")
    if summary.skills:
        header = ("Skill", "Sections used", "Effectiveness", "Mean total", "Reviews", "Mean by outcome")
        rows = [(*_usage_row(each), *_seen_cells(overlay, each)) for each in summary.skills]
        yield Table((*header, "Uses", "Failed", "Last use") if overlay else header, rows, right=[3, 4, 6, 7])
    else:
        yield Line("No reviews yet. Record one with: skillscape review SKILL")
    if overlay:
        yield Line(f"Uses are those seen in {coverage(overlay.history)}, for any task.")
    yield Heading("Gaps Identified")
    gaps = [f"{topic} (missing from {each.skill})" for each in summary.skills for topic in each.missing]
    if answer:
        gaps += [f"{gap.domain} ({gap.kind} gap): {gap.proposal}" for gap in answer.gaps]
        gaps += [f"{each.word}: no skill mentions it" for each in answer.unmentioned]
    yield bullets(gaps, checklist=True)
    if answer and not answer.covers:
        yield Line(f"In the task, {NO_DOMAIN}.")
    elif not gaps:
        yield Line("None.")
    yield Heading("Improvement Opportunities")
    opportunities = [line for each in summary.skills for line in _opportunities(each)]
    yield bullets(opportunities)
    if not opportunities:
        yield Line("None.")


def _advice(symptom: Symptom) -> str:
    return f"{symptom.advice} ({symptom.name}: {symptom.cause})"


def _usage_row(usage: Usage) -> tuple[object, ...]:
    outcomes = ", ".join(f"{outcome} {half_up(mean, 2):g}" for outcome, mean in usage.mean_by_outcome.items())
    mean = f"{half_up(usage.mean, 2):g}"
    return usage.skill, ", ".join(usage.sections) or "-", usage.effectiveness, mean, usage.reviews, outcomes or "-"


def _seen_cells(overlay: Overlay | None, usage: Usage) -> tuple[object, ...]:
    if not overlay:
        return ()
    counts = overlay.counts_of_skill(usage.skill)
    return (counts.uses, counts.failed, day(counts.last_use)) if counts else ("?", "?", "several have this name")


def _seen_data(overlay: Overlay | None, usage: Usage) -> Data:
    if not overlay:
        return {}
    if not (counts := overlay.counts_of_skill(usage.skill)):
        return dict.fromkeys(("uses", "failed", "last_use"))
    return {"uses": counts.uses, "failed": counts.failed, "last_use": moment(counts.last_use)}


def _opportunities(usage: Usage) -> list[str]:
    advice = [
        _advice(symptom) + (f", in {count} of {plural(usage.reviews, 'review')}" if usage.reviews > 1 else "")
        for symptom, count in usage.symptoms
    ]
    advice += [f"take in the correction: {each}" for each in usage.corrections]
    return [f"{usage.skill}: {each}" for each in advice]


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


def summary_data(summary: Summary, answer: Answer | None, overlay: Overlay | None = None) -> Data:
    return {
        "schema": SCHEMA,
        "task": summary.task or None,
        "for_task": summary.for_task,
        "skills": [_usage_data(each) | _seen_data(overlay, each) for each in summary.skills],
        "transcripts": overlay.history.transcripts if overlay else None,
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
