"""Occurrences and sections as rows."""

from collections.abc import Callable, Collection, Sequence
from functools import cache, partial

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.base.text import compact
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.component import Component
from tuiapp.core.model.occurrence import Occurrence
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ide.extract import Section, plan_split
from tuiapp.ide.rename import Rename
from tuiapp.report.edit_report import DOUBTS
from tuiapp.ui.refactor.preview import Choice, Choices
from tuiapp.ui.selection import Place
from tuiapp.ui.tones import Cell
from tuiapp.ui.widgets.row_layout import Column

OCCURRENCE_COLUMNS = (Column(width=24, middle=True), Column(), Column(width=17, needs=100))
_BEFORE_NAME = 14


def occurrence_cells(snapshot: Snapshot) -> Callable[[Occurrence], list[Cell]]:
    """Gives an occurrence's file, its line with the name lit, and any doubt."""

    @cache
    def lines(path: str) -> list[str]:
        try:
            return Reader(snapshot.scope).lines(path)
        except Unreadable:
            return []

    def cells(each: Occurrence) -> list[Cell]:
        span = each.name_span
        line = "".join(lines(each.path)[span.line - 1 : span.line])
        before, name = line[: span.column - 1].lstrip(), line[span.column - 1 : span.end_column - 1]
        before = before if len(before) <= _BEFORE_NAME else f"…{before[1 - _BEFORE_NAME :]}"
        return [
            [(snapshot.scope.shown(each.path).removesuffix("/SKILL.md"), ""), (f":{span.line}", "muted")],
            [(before, "muted"), (name, "bold"), (line[span.end_column - 1 :], "muted")],
            (DOUBTS[each.doubt], "warning") if each.doubt else "",
        ]

    return cells


def rename_choices(plan: Rename) -> Choices:
    """The doubtful places come first, since they are the ones to decide."""
    cells, may_change = occurrence_cells(plan.snapshot), set(plan.everywhere)
    rows = [
        Choice(
            each,
            partial(cells, each.occurrence),
            Place(each.occurrence.path, each.occurrence.span.line),
            each.sure,
            "" if each in may_change else f"it is {DOUBTS[each.occurrence.doubt if each.possible else '']}",
            "" if each.sure else f"{plan.snapshot.scope.shown(each.occurrence.path)}: {DOUBTS[each.occurrence.doubt]}",
        )
        for each in plan.changes
    ]
    return Choices(
        "Places", OCCURRENCE_COLUMNS, sorted(rows, key=lambda each: (bool(each.refusal), each.ticked)), plan.sure
    )


def section_choices(skill: Component, sections: Sequence[Section], ticked: Collection[Section]) -> Choices:
    def cells(each: Section) -> list[Cell]:
        depth = sum(other.line < each.line <= other.last for other in sections)
        saved = f"{'−' if each.tokens_saved > 0 else '+'}{compact(abs(each.tokens_saved))}"
        return [
            [("  " * depth, ""), (each.title, "muted" if each.refusal else "")],
            "" if each.refusal else (saved, "success" if each.tokens_saved > 0 else "muted"),
            (each.refusal or f"lines {each.line}–{each.last}", "muted"),
        ]

    rows = [
        Choice(
            each, partial(cells, each), Place(skill.path, each.line), each in ticked and not each.refusal, each.refusal
        )
        for each in sections
    ]
    return Choices(
        "Sections", (Column("Section"), Column("Tokens", 6, right=True), Column()), rows, plan_split(skill, sections)
    )
