"""The overview of the root, a plugin or a kind of component."""

import heapq
from collections.abc import Iterator

from textual.app import ComposeResult

from tuiapp.core.analysis.chains.search import Chain, chains_through
from tuiapp.core.base.text import compact, plural
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding, by_cause
from tuiapp.core.model.snapshot import Snapshot, grouped
from tuiapp.report.wording import kind_counts, measure_title
from tuiapp.ui.base import View
from tuiapp.ui.selection import Place, Selection
from tuiapp.ui.tones import Cell, badges, bar, glyph, joined
from tuiapp.ui.views.cells import named, owner_of, place_of_finding, tangle_cell
from tuiapp.ui.widgets.row_layout import BLANK, Column, Row, heading, paragraph
from tuiapp.ui.widgets.rows import RowList

_BAR = 12


class OverviewView(View):
    def __init__(self) -> None:
        super().__init__()
        columns = (
            Column(most=56),
            Column(width=24, middle=True, needs=96),
            Column(width=_BAR + 6),
            Column(width=13, needs=66),
        )
        self._list = RowList(*columns, id="overview", classes="panel quiet")

    def compose(self) -> ComposeResult:
        yield self._list

    def show(self, snapshot: Snapshot, selection: Selection, keep: bool) -> None:
        components = selection.components(snapshot)
        findings = selection.findings(snapshot)
        self._most = 3 if self.app.size.height < 34 else 6
        self._list.set_title(selection.title(snapshot), badges(findings, advice=True))
        rows = list(self._about(selection, components))
        if snapshot.complete:
            rows += [
                *self._problems(findings),
                *self._tangled(components),
                *self._heaviest(components),
                *self._chains(chains_through(snapshot, components)),
                *self._declared(components),
            ]
        else:
            rows += [BLANK, paragraph(("Reading the bodies…", "muted"))]
        self._list.show(rows, keep=keep)

    def _about(self, selection: Selection, components: list[Component]) -> Iterator[Row]:
        plugins = self.snapshot.plugins
        plugin = plugins.get(selection.plugin or "") or (next(iter(plugins.values())) if len(plugins) == 1 else None)
        if plugin and plugin.description and not selection.kind:
            yield paragraph(plugin.description[:240])
        owners = len({each.plugin for each in components})
        counts = [plural(owners, "plugin") if owners > 1 else "", *kind_counts(components)]
        yield paragraph((" · ".join(filter(None, counts)) or "No components yet.", "muted"))
        if plugin and plugin.obstacle:
            yield paragraph((f"⊘ Does not load: {plugin.obstacle.reason}.", "warning"))
        elif stuck := [each for each in components if each.obstacle]:
            reasons = {each.obstacle.reason for each in stuck if each.obstacle}
            why = f": {reasons.pop()}" if len(reasons) == 1 and len(stuck) == len(components) else ""
            text = f"⊘ {len(stuck)} would not load{why}."
            yield paragraph((text, "warning"), "stuck", Place(component=stuck[0].id))

    def _section(self, title: str, note: str, rows: list[Row]) -> list[Row]:
        return [BLANK, heading(title, note), *rows] if rows else []

    def _problems(self, findings: list[Finding]) -> list[Row]:
        alarms = [places[0] for places in by_cause(each for each in findings if each.severity != "advice")]
        alarms.sort(key=lambda each: each.severity)
        by_rule = grouped(alarms, lambda each: each.rule)
        shown = alarms if len(alarms) <= self._most else [same[0] for same in by_rule.values()]
        rows = [
            Row(
                [[glyph(each.severity), (owner_of(self.snapshot, each), "bold"), (f"  {each.message}", "")]],
                each.identity,
                place_of_finding(each),
            )
            for each in shown[: self._most]
        ]
        note = f"{len(rows)} of {len(alarms)} · press 3 for all" if len(alarms) > len(rows) else ""
        return self._section("Problems", note, rows or [Row([("✓ Nothing here will break.", "success")])])

    def _tangled(self, components: list[Component]) -> list[Row]:
        phases = ((each, phase) for each in components for phase in each.phases if not phase.is_whole_body)
        rows = [
            Row(
                [
                    [*named(each), (f" › {phase.title}", "muted")],
                    self._plugin(each),
                    tangle_cell(phase, _BAR),
                    (measure_title(phase.dominant), "muted"),
                ],
                (each.id, phase.id),
                Place(line=phase.line, component=each.id, phase=phase.id),
            )
            for each, phase in heapq.nlargest(self._most, phases, key=lambda pair: pair[1].tangle)
        ]
        return self._section("Most tangled phases", "0 to 100", rows)

    def _heaviest(self, components: list[Component]) -> list[Row]:
        heaviest = heapq.nlargest(
            self._most, (each for each in components if each.facts.tokens), key=lambda each: each.facts.tokens
        )
        rows = [
            Row(
                [
                    named(each),
                    self._plugin(each),
                    [*bar(each.facts.tokens / heaviest[0].facts.tokens, _BAR), (f" {compact(each.facts.tokens)}", "")],
                    (plural(each.facts.lines, "line"), "muted"),
                ],
                each.id,
                Place(component=each.id),
            )
            for each in heaviest
        ]
        return self._section("Heaviest", "≈ tokens in the body", rows)

    def _chains(self, chains: tuple[Chain, ...]) -> list[Row]:
        rows = []
        for chain in heapq.nlargest(self._most, chains, key=lambda each: (each.depth, len(each.agents))):
            path = joined((agent.name.rpartition(":")[2] for agent in chain.longest_path), " → ")
            state: Cell = ("cannot run", "error") if not chain.runnable else (chain.shape, "muted")
            rows.append(
                Row(
                    [[glyph("agent"), *joined([f"depth {chain.depth}", state, path], "  ")]],
                    ("chain", chain.id),
                    Place(component=chain.entry_point.id, view="graph"),
                )
            )
        return self._section("Agent chains", f"{len(rows)} of {len(chains)}" if len(chains) > len(rows) else "", rows)

    def _declared(self, components: list[Component]) -> list[Row]:
        if any(each.is_markdown for each in components):
            return []
        rows = [
            Row([[*named(each), (f"  {each.description}", "muted")]], each.id, Place(component=each.id))
            for each in components
        ]
        return self._section("Declared", "", rows)

    def _plugin(self, component: Component) -> Cell:
        several = len(self.snapshot.plugins) > 1 and not (self.selection and self.selection.plugin)
        return (self.snapshot.plugins[component.plugin].name, "muted") if several else ""
