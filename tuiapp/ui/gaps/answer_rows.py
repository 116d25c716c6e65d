"""The answer to a task, as rows."""

from collections.abc import Iterator
from functools import partial

from tuiapp.core.base.text import plural
from tuiapp.features.gaps.answer import Answer, Cover, Gap, GapKind, Match
from tuiapp.features.gaps.library import Library
from tuiapp.features.gaps.survey import Advice
from tuiapp.report.gaps.wording import NO_DOMAIN, UNUSED_WORDS, cover_state, grounds, saving, term_kind, unused_note
from tuiapp.ui.gaps import details
from tuiapp.ui.gaps.listing import Item
from tuiapp.ui.gaps.survey_rows import plan_item, split_item
from tuiapp.ui.tones import Cell, Span
from tuiapp.ui.widgets.row_layout import BLANK, Column, Row, heading, paragraph, wrapping

COLUMNS = Column(width=4, right=True), Column(width=30, middle=True), Column()
GAP_MEANINGS: dict[GapKind, str] = {
    "complete": "no skill",
    "derivative": "only general",
    "compound": "only apart",
    "depth": "thin",
}


def answer_items(answer: Answer, advice: Advice, library: Library) -> Iterator[Item | Row]:
    """What is missing comes first, so that it is in sight while typing."""
    if not answer.covers:
        yield paragraph([(f"{NO_DOMAIN.capitalize()}. ", "bold"), ("Name a language, platform, tool or service.", "")])
    elif answer.gaps:
        yield heading("Gaps")
        yield from (_gap(gap, library) for gap in answer.gaps)
    else:
        yield paragraph(("✓ Every keyword is covered.", "success"))
    for unused in answer.unmentioned:
        yield paragraph([("   ? ", "warning"), (unused.word, "bold"), (f"  {unused_note(unused, library)}", "muted")])
    for cover in answer.covers:
        if cover.best:
            yield from (BLANK, _keyword(cover))
            yield from (_match(cover.term.keyword.name, match, library) for match in cover.best)
    for pair in answer.pairs:
        if names := ", ".join(map(library.label, pair.skills)):
            yield from (
                BLANK,
                paragraph([("✓ ", "success"), (pair.domain, "bold"), (f"  together in {names}", "muted")]),
            )
    yield from _other_words(answer, library)
    yield from _advice(advice, library)


def _gap(gap: Gap, library: Library) -> Item:
    tone = details.PRIORITY_TONES[gap.priority]
    guessed = ", guessed" * any(term.source == "guessed" for term in gap.terms)
    mark = "✗" if gap.kind == "complete" else "▲"
    domain = [(gap.domain, "bold"), (f"  {GAP_MEANINGS[gap.kind]}", tone)]
    cells: list[Cell] = [(mark, tone), domain, [(f"{gap.kind} gap{guessed}: ", tone), (gap.proposal, "")]]
    return Item(wrapping(cells, ("gap", gap.domain), gap), partial(details.gap_details, gap, library))


def _keyword(cover: Cover) -> Row:
    mark: Span = ("✓ ", "success") if cover.covering else ("▲ ", "warning")
    return Row(
        [[mark, (cover.term.keyword.name, "bold"), (f"  {term_kind(cover.term)} · {cover_state(cover)}", "muted")]]
    )


def _match(word: str, match: Match, library: Library) -> Item:
    skill = match.skill
    score = (str(match.score), "bold" if match.covers else "muted")
    cells: list[Cell] = [score, details.skill_cell(skill, library), (grounds(match), "muted")]
    row = Row(cells, ("match", word, skill.component.id), details.place_of_match(match))
    return Item(row, partial(details.match_details, match, library))


def _other_words(answer: Answer, library: Library) -> Iterator[Item | Row]:
    mentioned = [each for each in answer.unused if each.mentions]
    if mentioned:
        yield from (BLANK, heading("Unused words"), paragraph((UNUSED_WORDS, "muted")))
    for unused in mentioned:
        yield Row([[("· ", "muted"), (unused.word, "bold"), (f"  in {plural(unused.mentions, 'skill')}", "muted")]])
        yield from (_match(unused.word, match, library) for match in unused.best)


def _advice(advice: Advice, library: Library) -> Iterator[Item | Row]:
    if advice.plans or advice.splits:
        yield from (BLANK, heading("Long skills"))
    for plan in advice.plans:
        yield plan_item(plan, ["", details.skill_cell(plan.skill, library), (saving(plan), "muted")], library)
    for split in advice.splits:
        cells: list[Cell] = ["", details.skill_cell(split.skill, library), (f"split by {split.by}", "muted")]
        yield split_item(split, cells, library)
