"""`review` as text and Markdown."""

from pathlib import Path

from tuiapp.core.gaps.reviews.review import BEST_TOTAL, Review, Symptom
from tuiapp.core.gaps.reviews.summary import Summary, Usage
from tuiapp.core.rounding import half_up
from tuiapp.core.text import plural
from tuiapp.report.gaps.page import Page
from tuiapp.report.gaps.wording import NO_DOMAIN


def write_review(page: Page, review: Review, store: Path) -> None:
    page.heading(f"{review.skill}: {review.total} of {BEST_TOTAL}, {review.verdict}", 1)
    page.line(", ".join(f"{name} {score}" for name, score in review.scores.items()))
    page.line(f"Effectiveness: {review.effectiveness}")
    page.line(f"Stored in {store}")
    if review.diagnosis:
        page.heading("Advice")
        page.bullets(map(_advice, review.diagnosis))


def write_summary(page: Page, summary: Summary) -> None:
    page.heading("Skill Usage Summary", 1)
    if summary.task:
        page.line(f"Task: {summary.task}")
        if summary.skills and not summary.for_task:
            page.line("No review was recorded for this task, so all reviews are shown.")
    page.heading("Skills Loaded")
    if summary.skills:
        header = ("Skill", "Sections used", "Effectiveness", "Mean total", "Reviews", "Mean by outcome")
        page.table(header, [_usage_row(each) for each in summary.skills], right=[3, 4])
    else:
        page.line("No reviews yet. Record one with: skillscape review SKILL")
    page.heading("Gaps Identified")
    gaps = [f"{topic} (missing from {each.skill})" for each in summary.skills for topic in each.missing]
    if answer := summary.answer:
        gaps += [f"{gap.domain} ({gap.kind} gap): {gap.proposal}" for gap in answer.gaps]
        gaps += [f"{each.word}: no skill mentions it" for each in answer.unmentioned]
    page.bullets(gaps, checklist=True)
    if answer and not answer.covers:
        page.line(f"In the task, {NO_DOMAIN}.")
    elif not gaps:
        page.line("None.")
    page.heading("Improvement Opportunities")
    opportunities = [line for each in summary.skills for line in _opportunities(each)]
    page.bullets(opportunities)
    if not opportunities:
        page.line("None.")


def _advice(symptom: Symptom) -> str:
    return f"{symptom.advice} ({symptom.name}: {symptom.cause})"


def _usage_row(usage: Usage) -> tuple[object, ...]:
    outcomes = ", ".join(f"{outcome} {half_up(mean, 2):g}" for outcome, mean in usage.mean_by_outcome.items())
    mean = f"{half_up(usage.mean, 2):g}"
    return usage.skill, ", ".join(usage.sections) or "-", usage.effectiveness, mean, usage.reviews, outcomes or "-"


def _opportunities(usage: Usage) -> list[str]:
    advice = [
        _advice(symptom) + (f", in {count} of {plural(usage.reviews, 'review')}" if usage.reviews > 1 else "")
        for symptom, count in usage.symptoms
    ]
    advice += [f"take in the correction: {each}" for each in usage.corrections]
    return [f"{usage.skill}: {each}" for each in advice]
