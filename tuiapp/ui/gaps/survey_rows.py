"""A library's coverage, competing descriptions and long skills, as rows."""

from collections.abc import Iterator, Sequence
from functools import partial

from tuiapp.core.base.text import compact
from tuiapp.core.model.snapshot import grouped
from tuiapp.features.gaps.disclosure import Plan
from tuiapp.features.gaps.library import Library
from tuiapp.features.gaps.splits import Split
from tuiapp.features.gaps.survey import Survey
from tuiapp.features.gaps.weight import Weight
from tuiapp.ui.gaps import details
from tuiapp.ui.gaps.listing import Item
from tuiapp.ui.tones import Cell, bar
from tuiapp.ui.widgets.row_layout import Column, Row, heading

_BAR = 10
DOMAIN_COLUMNS = Column(width=18), Column(width=_BAR + 5), Column(middle=True, needs=50)
RIVAL_COLUMNS = Column(width=4, right=True), Column(middle=True), Column(middle=True), Column(needs=70)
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


def rival_items(survey: Survey, library: Library) -> Iterator[Item]:
    for each in survey.rivals:
        cells: list[Cell] = [
            (f"{each.similarity:.0%}", "muted" if each.user_only else "warning"),
            library.label(each.first),
            library.label(each.second),
            (", ".join(each.shared), "muted"),
        ]
        key = each.first.component.id, each.second.component.id
        row = Row(cells, key, details.place_of(each.first, each.first.description))
        yield Item(row, partial(details.rival_details, each, library))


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
