"""`gaps` as text and Markdown."""

from collections.abc import Sequence

from tuiapp.core.gaps.answer import DERIVATIVE_QUESTIONS, Answer, Match
from tuiapp.core.gaps.disclosure import LONG_LINES, REFERENCE_LAYOUT
from tuiapp.core.gaps.library import Library
from tuiapp.core.gaps.survey import Advice, Survey
from tuiapp.core.text import plural
from tuiapp.report.gaps.issue import REMINDER, Draft
from tuiapp.report.gaps.page import Page
from tuiapp.report.gaps.wording import UNUSED_WORDS, cover_state, grounds, rivalry, saving, term_kind, unused_note


def write_answer(page: Page, answer: Answer, advice: Advice, library: Library) -> None:
    page.heading(f"Task: {answer.task}", 1)
    page.line(f"{plural(answer.searched, 'skill')} searched, {plural(len(answer.gaps), 'gap')}, focus {answer.focus}")
    if unloaded := sum(not skill.component.loads for skill in answer.listed_skills):
        page.line(f"Claude Code would not load {unloaded} of the skills below from where they are.")
    _write_cover(page, answer, library)
    page.heading("Gaps")
    if not answer.gaps:
        page.line("None among the keywords." if answer.unmentioned else "None.")
    for gap in answer.gaps:
        page.heading(f"{gap.domain}: {gap.kind} gap, {gap.priority} priority", 3)
        questions = DERIVATIVE_QUESTIONS if gap.kind == "derivative" else ()
        page.line(f"Why: {gap.reason}.")
        page.line(f"Proposal: {gap.proposal}." + " Only you can judge:" * bool(questions))
        page.bullets(questions, checklist=True)
    if answer.unused:
        page.heading("Unused words")
        page.line(UNUSED_WORDS)
        page.bullets(f"{each.word}: {unused_note(each, library)}" for each in answer.unused)
    _write_advice(page, advice, library)


def write_drafts(page: Page, drafts: Sequence[Draft]) -> None:
    page.heading("Issue drafts")
    page.line(REMINDER if drafts else "No complete or derivative gap. --issue-for DOMAIN drafts a gap of any kind.")
    for draft in drafts:
        page.heading(draft.title, 3)
        page.verbatim(draft.body)
        page.code(draft.command, "sh")


def write_survey(page: Page, survey: Survey, library: Library) -> None:
    page.heading(f"Library of {plural(survey.searched, 'skill')}", 1)
    page.line('Add --task "..." to find the gaps for a task.')
    page.heading("Coverage by domain")
    if survey.domains:
        rows = [
            (each.keyword.type, each.keyword.name, each.covering or "headings only", library.label(each.best[0].skill))
            for each in survey.domains
        ]
        page.table(("Type", "Domain", "Skills", "Best"), rows, right=[2])
    else:
        page.line("No skill names a language, platform, tool, service, pattern or method.")
    page.heading("Competing descriptions")
    page.bullets(f"{rivalry(each, library)}: {', '.join(each.shared[:10])}" for each in survey.rivals)
    if not survey.rivals:
        page.line("None.")
    elif survey.rival_count > len(survey.rivals):
        page.line(f"These are the closest of {survey.rival_count:,} pairs.")
    if not survey.advice.plans:
        page.heading("Progressive disclosure")
        page.line(f"No skill is over {LONG_LINES} lines.")
    _write_advice(page, survey.advice, library)


def _write_cover(page: Page, answer: Answer, library: Library) -> None:
    page.heading("Keywords")
    for cover in answer.covers:
        page.heading(f"{cover.term.keyword.name} ({term_kind(cover.term)}): {cover_state(cover)}", 3)
        if cover.best:
            page.table(("Score", "Skill", "Found", "At"), [_match_row(each, library) for each in cover.best], right=[0])
    for pair in answer.pairs:
        names = ", ".join(map(library.label, pair.skills))
        page.heading(f"{pair.domain} (pair): " + (f"covered by {names}" if names else "no one skill"), 3)


def _match_row(match: Match, library: Library) -> tuple[object, ...]:
    passage = match.evidence[0].passage
    return match.score, library.label(match.skill), grounds(match), f"{match.skill.shown(passage.path)}:{passage.line}"


def _write_advice(page: Page, advice: Advice, library: Library) -> None:
    if advice.plans:
        page.heading("Progressive disclosure")
        page.line(REFERENCE_LAYOUT)
    for plan in advice.plans:
        page.heading(f"{library.label(plan.skill)}: {saving(plan)}", 3)
        page.line(plan.skill.shown())
        rows = [
            (
                move.section.title + " (never used)" * move.never_used,
                *(move.section.line, move.section.lines, move.lines_saved, move.lines_left),
                *(f"~{move.tokens_saved:,}", move.target),
            )
            for move in plan.moves
        ]
        if rows:
            page.table(("Move", "At line", "Lines", "Saved", "Left", "Tokens", "To"), rows, right=range(1, 6))
    if advice.splits:
        page.heading("Skills to split")
        page.bullets(
            f"{library.label(each.skill)} into {', '.join(each.names)}: {each.reason}" for each in advice.splits
        )
