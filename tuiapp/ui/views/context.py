"""The Context view: what the selection costs, and the listing or the tools that go with it."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tuiapp.core.analysis.context.cost import (
    TIERS,
    Cost,
    Costing,
    Tier,
    cost_in_words,
    cost_of,
    cost_up,
    has_known_cost,
    is_counted,
)
from tuiapp.core.analysis.context.listing import Listing, ListingEntry
from tuiapp.core.analysis.context.tools import agent_tools
from tuiapp.core.analysis.graph.call_graph import reachable
from tuiapp.core.analysis.trace.pages import Pages
from tuiapp.core.base.text import compact
from tuiapp.core.model.component import Component
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.report.context_report import accuracy_note, bar_widths, budget_note, saving_note, trim_note
from tuiapp.report.trace.wording import at_most_words
from tuiapp.ui.base import View
from tuiapp.ui.selection import Place, Selection
from tuiapp.ui.tones import Cell, bar
from tuiapp.ui.views.cells import named
from tuiapp.ui.widgets.row_layout import BLANK, Column, Row, heading, paragraph
from tuiapp.ui.widgets.rows import RowList

_SHADES = (("━", "warning"), ("═", "primary"), ("┅", "accent"))
_ORDERS: dict[Tier | None, str] = {
    None: "total",
    "always": "always",
    "on_invocation": "invoked",
    "on_demand": "on demand",
}
_MOST_WRAPPED = 400
_MOST_TO_TRIM = 3


class ContextView(View):
    DEFAULT_CSS = """
    ContextView {
        #costs { height: 3fr; }
        #listing { height: 2fr; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("s", "sort", "sort", tooltip="Context: sort by the next column")]
    SHOWS_USAGE = True

    def __init__(self) -> None:
        super().__init__()
        self._costs = RowList(*_columns(80), id="costs", classes="panel quiet")
        self._below = RowList(id="listing", classes="panel quiet")
        self._order: Tier | None = None
        self._heaviest = 1

    def compose(self) -> ComposeResult:
        yield self._costs
        yield self._below

    def on_resize(self, event: events.Resize) -> None:
        self._costs.set_columns(_columns(event.size.width))

    def action_sort(self) -> None:
        orders = list(_ORDERS)
        self._order = orders[(orders.index(self._order) + 1) % len(orders)]
        assert self.selection
        self.show(self.snapshot, self.selection, keep=False)

    def show(self, snapshot: Snapshot, selection: Selection, keep: bool) -> None:
        self._pages = Pages(snapshot)
        component = selection.of(snapshot)
        whole = not (component or selection.kind) and snapshot.scope.focus == "."
        costing = cost_up(snapshot, selection.components(snapshot), whole=whole, by=self._order)
        rows = self._component_rows(component) if component else self._group_rows(costing)
        order = "" if component else f" · by {_ORDERS[self._order]}"
        self._costs.set_title(f"Context · {selection.title(snapshot)}{order}", accuracy_note(snapshot))
        self._costs.show(list(rows) if snapshot.complete else [], keep=keep, empty="Reading the bodies…")
        if component and component.kind == "agent":
            self._below.set_title("The tools that it really has")
            self._below.show(list(_tool_rows(component)), keep=keep)
        else:
            self._below.set_title("The listing that the model gets")
            empty = "Nothing here is listed: only skills and commands that load, and that the model may invoke, are."
            self._below.show(list(_listing_rows(costing.listing)), keep=keep, empty=empty)

    def _group_rows(self, costing: Costing) -> Iterator[Row]:
        yield Row(self._cells(("Total", "bold"), costing.total, drawn=False))
        yield from self._unused_rows([each for each, _cost in costing.components])
        if len(costing.plugins) > 1:
            self._heaviest = max(cost.total for _plugin, cost in costing.plugins)
            for plugin, cost in costing.plugins:
                yield Row(partial(self._cells, plugin.name, cost), plugin.id, Place(plugin=plugin.id, view="context"))
            return
        self._heaviest = max((cost.total for _each, cost in costing.files), default=1)
        for each, cost in costing.files:
            if isinstance(each, Component):
                yield self._row(each, cost)
            else:
                yield Row(self._cells(f"¶ {each.path}", cost), each.path, Place(each.path))

    def _component_rows(self, component: Component) -> Iterator[Row]:
        snapshot = self.snapshot
        others = (snapshot.components.get(key) for key in reachable(snapshot, component.id))
        reached = sorted(((each, cost_of(snapshot, each)) for each in others if each), key=lambda pair: -pair[1].total)
        own = cost_of(snapshot, component)
        self._heaviest = max(cost.total for _each, cost in (*reached, (component, own)))
        yield self._row(component, own, Place(component.path, component.line, component.id))
        yield from self._unused_rows([component])
        for page in sorted(component.support, key=lambda page: -page.facts.tokens):
            name = (f"  {page.path.rpartition('/')[2]}", "" if page.referred else "muted")
            yield Row(self._cells(name, Cost(on_demand=page.facts.tokens)), page.path, Place(page.path))
        if lost := component.facts.lost_from:
            text = f"After compaction, line {lost} and on is lost: put what matters most above it."
            yield paragraph((text, "warning"), "lost", Place(component.path, lost))
        if reached:
            yield from (
                BLANK,
                heading("What it calls, directly or not", "each by itself; press 1 for the totals of a run"),
            )
            yield from (self._row(each, cost) for each, cost in reached)

    def _unused_rows(self, components: list[Component]) -> Iterator[Row]:
        if (overlay := self.overlay) and overlay.unused_listing(components):
            from tuiapp.report.usage.wording import listing_summary

            source = " The transcripts are invented." if self.usage.invented else ""
            yield paragraph((f"○ {listing_summary(overlay, components)}{source}", "warning"))

    def _row(self, component: Component, cost: Cost, place: Place | None = None) -> Row:
        place = place or Place(component=component.id, view="context")
        if not has_known_cost(component):
            return paragraph([*named(component), (f"  {cost_in_words(component)}", "warning")], component.id, place)

        def cells() -> list[Cell]:
            name = [*named(component), ("" if is_counted(self.snapshot, component) else " ⊘", "muted")]
            name += [(" ○", "warning")] if self.overlay and self.overlay.unused_listing([component]) else []
            return self._cells(name, cost, reach=at_most_words(self._pages, component))

        return Row(cells, component.id, place)

    def _cells(self, name: Cell, cost: Cost, reach: str = "", drawn: bool = True) -> list[Cell]:
        figures: list[Cell] = [compact(count) if (count := getattr(cost, tier)) else ("–", "faint") for tier in TIERS]
        if cost.unknowns:
            figures[0] = [(compact(cost.always) if cost.always else "", ""), ("+?" if cost.always else "?", "warning")]
        widths = bar_widths(cost, self._heaviest or 1, self._costs.columns[-1].width) if drawn else (0, 0, 0)
        return [
            name,
            *figures,
            (reach, "muted"),
            [(shade * cells, tone) for (shade, tone), cells in zip(_SHADES, widths, strict=True)],
        ]


def _columns(width: int) -> tuple[Column, ...]:
    figures = (Column(title, 7, right=True) for title in ("━Always", "═Invoke", "┅Demand"))
    bars = Column(width=max(5, min(50, (width - 40) // 3)))
    return Column("≈ tokens", middle=True), *figures, Column("At most", 10, right=True, needs=74), bars


def _listing_rows(listing: Listing) -> Iterator[Row]:
    if listing.entries:
        tone = "warning" if listing.over_budget else "success"
        yield paragraph([*bar(listing.characters / listing.budget, 12, tone), (f" {budget_note(listing)}.", "muted")])
    if to_trim := listing.to_trim(_MOST_TO_TRIM):
        yield paragraph((f"{trim_note(listing)}:", "warning"))
        for entry in to_trim:
            cells = [*named(entry.component), (f"  {saving_note(entry)}", "muted")]
            yield paragraph(cells, ("trim", entry.component.id), _description_of(entry))
        yield BLANK
    for entry in listing.entries:
        key, place = entry.component.id, _description_of(entry)
        if len(listing.entries) > _MOST_WRAPPED:
            yield Row(partial(_entry_cells, entry), key, place)
        else:
            yield paragraph(_entry_cells(entry)[0], key, place)


def _description_of(entry: ListingEntry) -> Place:
    return Place(entry.component.path, entry.component.frontmatter.get("description").line)


def _entry_cells(entry: ListingEntry) -> list[Cell]:
    name = entry.component.host_name
    cut = f" ✂ {len(entry.lost):,} more characters are cut" if entry.lost else ""
    return [[(name, entry.component.kind), (entry.text.removeprefix(f"- {name}"), ""), (cut, "bold warning")]]


def _tool_rows(agent: Component) -> Iterator[Row]:
    tools = agent_tools(agent)
    place = Place(agent.path, agent.frontmatter.get("tools").line)
    granted = "every tool of the conversation, MCP tools included" if tools.inherits else tools.summary
    yield paragraph([("✓ ", "success"), (granted, "")], "granted", place)
    yield from (paragraph([("✗ ", "error"), (name, ""), (f"  {why}", "muted")]) for name, why in tools.withheld.items())
    if tools.note:
        yield paragraph((f"▲ {tools.note}", "warning"))
