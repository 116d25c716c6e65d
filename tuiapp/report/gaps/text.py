"""`gaps` as text and Markdown."""

from collections.abc import Iterator, Sequence

from tuiapp.core.base.text import plural
from tuiapp.features.gaps.answer import DERIVATIVE_QUESTIONS, Answer, Match
from tuiapp.features.gaps.disclosure import LONG_LINES, REFERENCE_LAYOUT
from tuiapp.features.gaps.library import Library
from tuiapp.features.gaps.survey import Advice, Survey
from tuiapp.features.routing.rivals import MOST_PAIRS, Rivals
from tuiapp.report.document import Heading, Line, Part, Table, Verbatim, bullets
from tuiapp.report.gaps.issue import REMINDER, Draft
from tuiapp.report.gaps.wording import (
    UNUSED_WORDS,
    cover_state,
    match_evidence,
    saving,
    term_kind,
    unused_note,
)


def answer_parts(answer: Answer, advice: Advice, library: Library) -> Iterator[Part]:
    yield Heading(f"Task: {answer.task}", 1)
    yield Line(f"{plural(answer.searched, 'skill')} searched, {plural(len(answer.gaps), 'gap')}, focus {answer.focus}")
    if unloaded := sum(not skill.component.loads for skill in answer.listed_skills):
        yield Line(f"Claude Code would not load {unloaded} of the skills below from where they are.")
    yield from _cover_parts(answer, library)
    yield Heading("Gaps")
    if not answer.gaps:
        yield Line("None among the keywords." if answer.unmentioned else "None.")
    for gap in answer.gaps:
        yield Heading(f"{gap.domain}: {gap.kind} gap, {gap.priority} priority", 3)
        questions = DERIVATIVE_QUESTIONS if gap.kind == "derivative" else ()
        yield Line(f"Why: {gap.reason}.")
        yield Line(f"Proposal: {gap.proposal}." + " Only you can judge:" * bool(questions))
        yield bullets(questions, checklist=True)
    if answer.unused:
        yield Heading("Unused words")
        yield Line(UNUSED_WORDS)
        yield bullets(f"{each.word}: {unused_note(each, library)}" for each in answer.unused)
    yield from _advice_parts(advice, library)


def draft_parts(drafts: Sequence[Draft]) -> Iterator[Part]:
    yield Heading("Issue drafts")
    yield Line(REMINDER if drafts else "No complete or derivative gap. --issue-for DOMAIN drafts a gap of any kind.")
    for draft in drafts:
        yield Heading(draft.title, 3)
        yield Verbatim(draft.body)
        yield Verbatim(draft.command, "sh")


def survey_parts(survey: Survey, rivals: Sequence[Rivals], library: Library) -> Iterator[Part]:
    yield Heading(f"Library of {plural(survey.searched, 'skill')}", 1)
    yield Line('Add --task "..." to find the gaps for a task.')
    yield Heading("Coverage by domain")
    if survey.domains:
        rows = [
            (each.keyword.type, each.keyword.name, each.covering or "headings only", library.label(each.best[0].skill))
            for each in survey.domains
        ]
        yield Table(("Type", "Domain", "Skills", "Best"), rows, right=[2])
    else:
        yield Line("No skill names a language, platform, tool, service, pattern or method.")
    yield Heading("Competing descriptions")
    yield bullets(map(_rivalry, rivals[:MOST_PAIRS]))
    if not rivals:
        yield Line("None.")
    elif len(rivals) > MOST_PAIRS:
        yield Line(f"These are the closest of {len(rivals):,} pairs.")
    if not survey.advice.plans:
        yield Heading("Progressive disclosure")
        yield Line(f"No skill is over {LONG_LINES} lines.")
    yield from _advice_parts(survey.advice, library)


def _rivalry(rivals: Rivals) -> str:
    likeness = f"{rivals.similarity:.0%} alike{', user-only' * rivals.user_only}"
    return f"{rivals.first.label} and {rivals.second.label} ({likeness}): {', '.join(rivals.shared[:10])}"


def _cover_parts(answer: Answer, library: Library) -> Iterator[Part]:
    yield Heading("Keywords")
    for cover in answer.covers:
        yield Heading(f"{cover.term.keyword.name} ({term_kind(cover.term)}): {cover_state(cover)}", 3)
        if cover.best:
            yield Table(
                ("Score", "Skill", "Found", "At"), [_match_row(each, library) for each in cover.best], right=[0]
            )
    for pair in answer.pairs:
        names = ", ".join(map(library.label, pair.skills))
        yield Heading(f"{pair.domain} (pair): " + (f"covered by {names}" if names else "no one skill"), 3)


def _match_row(match: Match, library: Library) -> tuple[object, ...]:
    passage = match.evidence[0].passage
    return (
        match.score,
        library.label(match.skill),
        match_evidence(match),
        f"{match.skill.shown(passage.path)}:{passage.line}",
    )


def _advice_parts(advice: Advice, library: Library) -> Iterator[Part]:
    if advice.plans:
        yield Heading("Progressive disclosure")
        yield Line(REFERENCE_LAYOUT)
    for plan in advice.plans:
        yield Heading(f"{library.label(plan.skill)}: {saving(plan)}", 3)
        yield Line(plan.skill.shown())
        rows = [
            (
                move.section.title + " (never used)" * move.never_used,
                *(move.section.line, move.section.lines, move.lines_saved, move.lines_left),
                *(f"~{move.tokens_saved:,}", move.target),
            )
            for move in plan.moves
        ]
        if rows:
            yield Table(("Move", "At line", "Lines", "Saved", "Left", "Tokens", "To"), rows, right=range(1, 6))
    if advice.splits:
        yield Heading("Skills to split")
        yield bullets(
            f"{library.label(each.skill)} into {', '.join(each.names)}: {each.reason}" for each in advice.splits
        )
