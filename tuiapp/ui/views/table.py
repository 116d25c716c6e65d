"""The Table view: every skill of a plugin or marketplace, sortable."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tuiapp.core.analysis.skills.analysis import SkillAnalysis, analyze_skill
from tuiapp.core.base.text import compact, plural
from tuiapp.core.model.component import Component, per_component
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.report.wording import factor_words, level_words
from tuiapp.ui.base import View
from tuiapp.ui.selection import Place, Selection
from tuiapp.ui.tones import Cell, count_cell, plain
from tuiapp.ui.views.cells import level_cell
from tuiapp.ui.widgets.row_layout import GAP, Column, Row, column_widths
from tuiapp.ui.widgets.rows import RowList

_RANKS = {"low": 0, "unknown": 1, "medium": 1, "high": 2, "none": 0, "partial": 1, "full": 2}
_analysis = per_component(analyze_skill)


class Field(Struct, frozen=True):
    column: Column
    cell: Callable[[Component], Cell]
    order: Callable[[Component], float | str]
    always: bool = True
    """False gives it a column only where it tells rows apart."""


def _level(component: Component) -> Cell:
    analysis = _analysis(component)
    if analysis.level is None:
        return level_words(None), "muted"
    return [*level_cell(analysis.level), (f" {analysis.level}", "" if component.real_phases else "muted")]


def _hardest(component: Component) -> Cell:
    worst = _analysis(component).most_tangled
    return (factor_words(worst, 3) if worst else ""), "muted"


def _by_tangle(component: Component) -> float:
    """A body without phases is mostly reference, so it sorts below any that has them."""
    return -_analysis(component).tangle - 100 * bool(component.real_phases)


def _word(column: Column, value: Callable[[SkillAnalysis], str]) -> Field:
    return Field(
        column, lambda each: (value(_analysis(each)), "muted"), lambda each: -_RANKS[value(_analysis(each))], False
    )


def _count(column: Column, count: Callable[[Component], int], tone: str = "", always: bool = True) -> Field:
    return Field(column, lambda each: count_cell(count(each), tone), lambda each: -count(each), always)


_LEVEL = Field(Column("Level", 12), _level, _by_tangle)
_FIELDS = (
    _count(Column("Phases", 7, right=True), lambda each: len(each.real_phases)),
    _LEVEL,
    Field(Column("Hardest phase has", most=36, needs=76), _hardest, lambda each: plain(_hardest(each))),
    Field(Column("≈Tok", 6, right=True), lambda each: compact(each.facts.tokens), lambda each: -each.facts.tokens),
    _word(Column("Rating", 7, needs=104), lambda analysis: analysis.aggregate_complexity),
    _word(Column("Coverage", 9, needs=112), lambda analysis: analysis.coverage),
    _count(
        Column("Extract", 8, right=True, needs=96), lambda each: len(_analysis(each).extraction_candidates), "", False
    ),
)
_USAGE_WIDTH = 14


class TableView(View):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "sort", "sort", tooltip="Table: sort by the next column"),
        Binding("r", "reverse", "reverse", tooltip="Table: reverse the order"),
    ]
    SHOWS_USAGE = True

    def __init__(self) -> None:
        super().__init__()
        self._list = RowList(id="table")
        self._fields: list[Field] = []
        self._by = _LEVEL.column.title
        self._reversed = False

    def compose(self) -> ComposeResult:
        yield self._list

    def show(self, snapshot: Snapshot, selection: Selection, keep: bool) -> None:
        group = Selection(marketplace=selection.marketplace, plugin=selection.plugin)
        kind = selection.kind if selection.kind in ("agent", "command") else "skill"
        members = [each for each in group.components(snapshot) if each.kind == kind]
        self._fields = [each for each in self._all_fields() if each.always or len(set(map(each.order, members))) > 1]
        by = next((each for each in self._fields if each.column.title == self._by), _LEVEL)
        self._by = by.column.title
        members.sort(key=by.order, reverse=self._reversed)
        sorting = replace(by.column, title=self._by + ("▴" if self._reversed else "▾"), needs=0)
        columns = [sorting if each is by else each.column for each in self._fields]
        self._list.set_columns(columns)
        invented = " · invented uses" if self.overlay and self.usage.invented else ""
        self._list.set_title(f"{kind.title()}s · {group.title(snapshot)}", plural(len(members), kind) + invented)
        rows = [Row(partial(self._cells, each), each.id, Place(component=each.id)) for each in members]
        first_plain = next((at for at, each in enumerate(members) if not each.real_phases), 0)
        if first_plain and by is _LEVEL:
            rows.insert(first_plain, Row([("┄┄ without phases, so scored as a whole ┄┄", "muted")]))
        self._list.show(
            rows, keep=keep, empty=f"There are no {kind}s here. Select Agents or Commands in the tree for theirs."
        )
        if selection.component and not keep:
            self._list.select(selection.component)

    def action_sort(self, column: int | None = None) -> None:
        titles = [each.column.title for each in self._fields]
        self._by = titles[(titles.index(self._by) + 1) % len(titles) if column is None else column]
        self._reversed = False
        self._resort()

    def action_reverse(self) -> None:
        self._reversed = not self._reversed
        self._resort()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self._list)
        if offset and offset.y == 0:
            x = offset.x - 1
            for index, width in enumerate(column_widths(self._list.columns, self._list.size.width - 2)):
                if width and (x := x - width - GAP) < 0:
                    is_sorting = self._fields[index].column.title == self._by
                    self.action_reverse() if is_sorting else self.action_sort(index)
                    return

    def _all_fields(self) -> Iterator[Field]:
        plugins, overlay = self.snapshot.plugins, self.overlay
        yield Field(Column("Name", middle=True), lambda each: each.name, lambda each: each.name.casefold())
        owner = Column("Plugin", 20, middle=True, needs=124)
        yield Field(owner, lambda each: (plugins[each.plugin].name, "muted"), lambda each: each.plugin, False)
        for field in _FIELDS:
            needs = field.column.needs
            yield (
                replace(field, column=replace(field.column, needs=needs + _USAGE_WIDTH)) if overlay and needs else field
            )
        if overlay:
            yield _count(Column("Uses", 5, right=True), lambda each: overlay.counts(each.id).uses)
            failed = Column("Failed", 7, right=True, needs=54)
            yield _count(failed, lambda each: overlay.counts(each.id).failed + overlay.misnamed(each.id), "error")

    def _resort(self) -> None:
        assert self.selection
        self.show(self.snapshot, self.selection, keep=False)

    def _cells(self, component: Component) -> list[Cell]:
        return [each.cell(component) for each in self._fields]
