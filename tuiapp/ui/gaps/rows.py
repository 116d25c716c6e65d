"""The gaps for a task and the survey of a library, as rows."""

from collections.abc import Iterator, Sequence
from functools import partial

from tuiapp.core.base.text import compact, plural
from tuiapp.core.model.snapshot import grouped
from tuiapp.features.gaps.answer import Answer, Cover, Gap, GapKind, Match
from tuiapp.features.gaps.disclosure import Plan, Weight
from tuiapp.features.gaps.library import Library
from tuiapp.features.gaps.splits import Split
from tuiapp.features.gaps.survey import Advice, Survey
from tuiapp.report.gaps.wording import (
    NO_DOMAIN,
    UNUSED_WORDS,
    cover_state,
    match_evidence,
    saving,
    term_kind,
    unused_note,
)
from tuiapp.ui.gaps import details
from tuiapp.ui.gaps.widgets import Item
from tuiapp.ui.tones import Cell, Span, bar
from tuiapp.ui.widgets.row_layout import BLANK, Column, Row, heading, paragraph, wrapping

ANSWER_COLUMNS = Column(width=4, right=True), Column(width=30, middle=True), Column()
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
    cells: list[Cell] = [score, details.skill_cell(skill, library), (match_evidence(match), "muted")]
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


_BAR = 10
DOMAIN_COLUMNS = Column(width=18), Column(width=_BAR + 5), Column(middle=True, needs=50)
LONG_COLUMNS = (
    Column("Skill", middle=True),
    Column("Lines", 10, right=True),
    Column("Tokens", 6, right=True),
    Column("Move", needs=60),
)


def domain_items(survey: Survey, library: Library) -> Iterator[Item | Row]:
    most = max([1, *(each.covering for each in survey.domains)])
    for kind, domains in grouped(survey.domains, lambda each: each.keyword.type).items():
        yield heading(f"{kind.capitalize()}s", str(len(domains)))
        for domain in domains:
            best = domain.best[0]
            count: Cell = [*bar(domain.covering / most, _BAR), (f" {domain.covering:4}", "")]
            cells: list[Cell] = [
                f"  {domain.keyword.name}",
                count if domain.covering else ("headings only", "muted"),
                (f" {library.label(best.skill)}", "muted"),
            ]
            row = Row(cells, domain.keyword.name, details.place_of_match(best))
            yield Item(row, partial(details.domain_details, domain, library))


def long_items(survey: Survey, selected: Weight | None, library: Library) -> Iterator[Item]:
    if selected:
        yield _weight_item(selected, library)
    for plan in survey.advice.plans:
        cells: list[Cell] = [
            library.label(plan.skill),
            [(f"{plan.lines}→", "muted"), (str(plan.lines_left), "")],
            (f"−{compact(plan.tokens_saved)}", "success") if plan.moves else "",
            (", ".join(move.section.title for move in plan.moves), "muted"),
        ]
        yield plan_item(plan, cells, library)
    for split in survey.advice.splits:
        yield split_item(split, [library.label(split.skill), ("split", "accent"), "", (split.reason, "muted")], library)


def _weight_item(weight: Weight, library: Library) -> Item:
    component = weight.skill.component
    cells: list[Cell] = [
        library.label(weight.skill),
        str(component.facts.lines),
        (compact(component.facts.tokens), "warning"),
        ("heavy in tokens", "warning"),
    ]
    place = details.line_of(weight.skill, weight.largest[0][0].line if weight.largest else 1)
    return Item(Row(cells, ("plan", component.id), place), partial(details.weight_details, weight, library))


def plan_item(plan: Plan, cells: Sequence[Cell], library: Library) -> Item:
    place = details.line_of(plan.skill, plan.moves[0].section.line if plan.moves else 1)
    return Item(Row(cells, ("plan", plan.skill.component.id), place), partial(details.plan_details, plan, library))


def split_item(split: Split, cells: Sequence[Cell], library: Library) -> Item:
    row = Row(cells, (split.by, split.skill.component.id), details.line_of(split.skill, split.line))
    return Item(row, partial(details.split_details, split, library))
