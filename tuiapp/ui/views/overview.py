"""The overview of the root, a plugin or a kind of component."""

import heapq
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace
from rich.cells import cell_len
from textual.app import ComposeResult

from tuiapp.core.analysis.chains.search import Chain, chains_through
from tuiapp.core.analysis.trace.entries import EntryPoint, entry_points, self_starting
from tuiapp.core.base.text import plural
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding, by_cause
from tuiapp.core.model.snapshot import Snapshot, grouped
from tuiapp.report.wording import factor_words, kind_counts, what_runs
from tuiapp.ui.base import View
from tuiapp.ui.selection import Place, Selection
from tuiapp.ui.tones import Cell, badges, elide, glyph, joined, plain, spans
from tuiapp.ui.views.cells import level_cell, named, owner_of, place_of_finding
from tuiapp.ui.widgets.row_layout import BLANK, Column, Row, heading, paragraph
from tuiapp.ui.widgets.rows import RowList

_MOST_NAMED = 12


class OverviewView(View):
    def __init__(self) -> None:
        super().__init__()
        self._list = RowList(Column(), id="overview", classes="panel quiet")

    def compose(self) -> ComposeResult:
        yield self._list

    def show(self, snapshot: Snapshot, selection: Selection, keep: bool) -> None:
        components = selection.components(snapshot)
        findings = selection.findings(snapshot)
        self._most = max(2, (self.app.size.height - 14) // 5)
        self._list.set_title(selection.title(snapshot), badges(findings, advice=True))
        rows = list(self._about(selection, components))
        if snapshot.complete:
            rows += [
                *self._plugins(components),
                *self._entries(components),
                *self._automatic(components, each_alone=selection.kind in ("hook", "mcp")),
                *self._problems(findings),
                *self._tangled(components),
                *self._chains(chains_through(snapshot, components)),
            ]
        else:
            rows += [BLANK, paragraph(("Reading the bodies…", "muted"))]
        self._list.show(rows, keep=keep)

    def _about(self, selection: Selection, components: list[Component]) -> Iterator[Row]:
        plugins = self.snapshot.plugins
        plugin = plugins.get(selection.plugin or "") or (next(iter(plugins.values())) if len(plugins) == 1 else None)
        if plugin and plugin.description and not selection.kind:
            yield paragraph(plugin.description[:400])
        owners = len({each.plugin for each in components})
        counts = [plural(owners, "plugin") if owners > 1 else "", *kind_counts(components)]
        yield paragraph((" · ".join(filter(None, counts)) or "No components yet. Ctrl+N creates one.", "muted"))
        if plugin and plugin.obstacle:
            yield paragraph((f"⊘ Does not load: {plugin.obstacle.reason}.", "warning"))
        elif stuck := [each for each in components if each.obstacle]:
            reasons = {each.obstacle.reason for each in stuck if each.obstacle}
            why = f": {reasons.pop()}" if len(reasons) == 1 and len(stuck) == len(components) else ""
            text = f"⊘ {len(stuck)} would not load{why}."
            yield paragraph((text, "warning"), "stuck", Place(component=stuck[0].id))

    def _section(self, title: str, note: str, rows: list[Row]) -> list[Row]:
        return [BLANK, heading(title, note), *self._aligned(rows)] if rows else []

    def _aligned(self, rows: list[Row]) -> list[Row]:
        """Each section's names take only the width that they need."""
        pairs = [row.cells for row in rows if not callable(row.cells) and len(row.cells) == 2]
        if not pairs:
            return rows
        widest = max(cell_len(plain(name)) for name, _about in pairs)
        return [replace(row, cells=partial(self._line, pair, widest)) for row, pair in zip(rows, pairs, strict=True)]

    def _line(self, pair: Sequence[Cell], widest: int) -> list[Cell]:
        width = min(widest, max(20, self.size.width * 11 // 20))
        name = elide(list(spans(pair[0])), width)
        return [[*name, (" " * (width + 2 - cell_len(plain(name))), ""), *spans(pair[1])]]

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

    def _plugins(self, components: list[Component]) -> list[Row]:
        by_plugin = grouped(components, lambda each: each.plugin)
        largest = heapq.nlargest(self._most, by_plugin, key=lambda key: len(by_plugin[key]))
        rows = [
            Row([[("▣ ", "muted"), (plugin.name, "")], (plugin.description, "muted")], key, Place(plugin=key))
            for key, plugin in ((key, self.snapshot.plugins[key]) for key in largest)
        ]
        return self._section("Plugins", _share(len(rows), len(by_plugin), "the largest"), rows if rows[1:] else [])

    def _entries(self, components: list[Component]) -> list[Row]:
        entries = entry_points(self.snapshot, components)
        rows = [
            Row([self._typed(each.component), _leads_to(each)], ("entry", each.component.id), _place(each.component))
            for each in entries[: self._most + 2]
        ]
        return self._section("Start here", _share(len(rows), len(entries), "those that lead furthest"), rows)

    def _typed(self, component: Component) -> Cell:
        """A command as the user types it."""
        name = component.host_name if self._has_several_plugins else component.name
        return [("/", "command"), (name, "")] if component.kind == "command" else [glyph(component.kind), (name, "")]

    def _automatic(self, components: list[Component], *, each_alone: bool) -> list[Row]:
        groups = self_starting(components)
        groups = [(name, [each]) for name, group in groups for each in group] if each_alone else groups
        rows = [
            Row([[glyph(group[0].kind), (name, "")], (what_runs(group), "muted")], group[0].id, _place(group[0]))
            for name, group in (groups if each_alone else groups[: self._most + 2])
        ]
        return self._section("Runs by itself", _share(len(rows), len(groups), "the first"), rows)

    def _tangled(self, components: list[Component]) -> list[Row]:
        phases = ((each, phase) for each in components for phase in each.phases if phase.level in ("medium", "high"))
        hard = (pair for pair in phases if not pair[1].is_whole_body)
        rows = [
            Row(
                [
                    [*named(each), (f" › {phase.caption}", "muted")],
                    [*level_cell(phase.level), (f" {factor_words(phase, 3)}", "muted")],
                ],
                (each.id, phase.id),
                Place(line=phase.line, component=each.id, phase=phase.id),
            )
            for each, phase in heapq.nlargest(self._most, hard, key=lambda pair: pair[1].tangle)
        ]
        return self._section("Hardest phases", "", rows)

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

    @property
    def _has_several_plugins(self) -> bool:
        return len(self.snapshot.plugins) > 1 and not (self.selection and self.selection.plugin)


def _place(component: Component) -> Place:
    return Place(component=component.id)


def _share(shown: int, count: int, which: str) -> str:
    return f"{shown} of {count:,}, {which}" if shown < count else ""


def _leads_to(entry: EntryPoint) -> Cell:
    if not entry.leads_to:
        return entry.component.description, "muted"
    first, then = entry.leads_to[: entry.direct][:_MOST_NAMED], entry.leads_to[entry.direct :][:_MOST_NAMED]
    return joined(([("→ ", "muted"), *joined(map(named, each), "  ")] for each in (first, then) if each), "  ")
