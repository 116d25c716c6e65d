"""The Table view: every skill of a plugin or marketplace, sortable."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from msgspec.structs import replace
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tuiapp.core.analysis.skills.analysis import SkillAnalysis, analyze_skill
from tuiapp.core.base.text import compact, plural
from tuiapp.core.model.component import Component, per_component
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.report.wording import measure_title
from tuiapp.ui.base import View
from tuiapp.ui.selection import Place, Selection
from tuiapp.ui.tones import Cell, count_cell
from tuiapp.ui.views.cells import tangle_cell
from tuiapp.ui.widgets.row_layout import GAP, Column, Row, column_widths
from tuiapp.ui.widgets.rows import RowList

_RANKS = {"low": 0, "unknown": 1, "medium": 1, "high": 2, "none": 0, "partial": 1, "full": 2}
_COLUMNS: tuple[tuple[Column, Callable[[Component, SkillAnalysis], float | str]], ...] = (
    (Column("Name", middle=True), lambda each, _: each.name.casefold()),
    (Column("Plugin", 20, middle=True, needs=108), lambda each, _: each.plugin),
    (Column("Phases", 7, right=True), lambda each, _: -len(each.real_phases)),
    (Column("Rating", 7, needs=62), lambda _, analysis: -_RANKS[analysis.aggregate_complexity]),
    (Column("Tangle", 7), lambda each, analysis: -analysis.tangle - 100 * bool(each.real_phases)),
    (
        Column("Mostly", 12, needs=92),
        lambda _, analysis: analysis.most_tangled.dominant if analysis.most_tangled else "",
    ),
    (Column("Coverage", 9, needs=72), lambda _, analysis: -_RANKS[analysis.coverage]),
    (Column("≈Tok", 6, right=True), lambda each, _: -each.facts.tokens),
    (Column("Extract", 8, right=True, needs=54), lambda _, analysis: -len(analysis.extraction_candidates)),
)
_TANGLE = 4
"""A body without phases is mostly reference, so it sorts below any that has them."""
_USAGE_COLUMNS = (Column("Uses", 5, right=True), Column("Failed", 7, right=True, needs=54))
"""They follow the others once there are transcripts, which then need that much more room."""
_USAGE_WIDTH = 14
_analysis = per_component(analyze_skill)


class TableView(View):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "sort", "sort"),
        Binding("r", "reverse", "reverse"),
    ]
    SHOWS_USAGE = True

    def __init__(self) -> None:
        super().__init__()
        self._list = RowList(id="table")
        self._by = _TANGLE
        self._reversed = False

    def compose(self) -> ComposeResult:
        yield self._list

    def show(self, snapshot: Snapshot, selection: Selection, keep: bool) -> None:
        group = Selection(marketplace=selection.marketplace, plugin=selection.plugin)
        kind = selection.kind if selection.kind in ("agent", "command") else "skill"
        members = [each for each in group.components(snapshot) if each.kind == kind]
        columns = self._columns()
        self._by = self._by if self._by < len(columns) else _TANGLE
        members.sort(key=self._sort_key, reverse=self._reversed)
        arrow = "▴" if self._reversed else "▾"
        columns[self._by] = replace(columns[self._by], title=columns[self._by].title + arrow, needs=0)
        self._list.set_columns(columns)
        invented = " · invented uses" if self.overlay and self.usage.invented else ""
        self._list.set_title(f"{kind.title()}s · {group.title(snapshot)}", plural(len(members), kind) + invented)
        rows = [Row(partial(self._cells, each), each.id, Place(component=each.id)) for each in members]
        plain = next((at for at, each in enumerate(members) if not each.real_phases), 0)
        if plain and self._by == _TANGLE:
            rows.insert(plain, Row([("┄┄ without phases, so scored as a whole ┄┄", "muted")]))
        self._list.show(
            rows, keep=keep, empty=f"There are no {kind}s here. Select Agents or Commands in the tree for theirs."
        )
        if selection.component and not keep:
            self._list.select(selection.component)

    def action_sort(self, column: int | None = None) -> None:
        self._by, self._reversed = (self._by + 1) % len(self._columns()) if column is None else column, False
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
                    self.action_reverse() if index == self._by else self.action_sort(index)
                    return

    def _columns(self) -> list[Column]:
        columns = [column for column, _key in _COLUMNS]
        if not self.overlay:
            return columns
        return [*(replace(each, needs=each.needs and each.needs + _USAGE_WIDTH) for each in columns), *_USAGE_COLUMNS]

    def _sort_key(self, component: Component) -> float | str:
        if self._by < len(_COLUMNS):
            return _COLUMNS[self._by][1](component, _analysis(component))
        return -self._seen(component)[self._by - len(_COLUMNS)]

    def _seen(self, component: Component) -> tuple[int, ...]:
        """Its uses and its failed calls, if there are transcripts."""
        if not (overlay := self.overlay):
            return ()
        counts = overlay.counts(component.id)
        return counts.uses, counts.failed + overlay.misnamed(component.id)

    def _resort(self) -> None:
        assert self.selection
        self.show(self.snapshot, self.selection, keep=False)

    def _cells(self, component: Component) -> list[Cell]:
        analysis = _analysis(component)
        worst, candidates = analysis.most_tangled, len(analysis.extraction_candidates)
        return [
            component.name,
            (self.snapshot.plugins[component.plugin].name, "muted"),
            str(len(component.real_phases)) if component.real_phases else ("–", "faint"),
            (analysis.aggregate_complexity, analysis.aggregate_complexity),
            [(text, tone if component.real_phases else "muted") for text, tone in tangle_cell(worst, 4)],
            (measure_title(worst.dominant) if worst else "", "muted"),
            (analysis.coverage, "muted" if analysis.coverage == "none" else "accent"),
            compact(component.facts.tokens),
            count_cell(candidates, "medium"),
            *map(count_cell, self._seen(component), ("", "error")),
        ]
