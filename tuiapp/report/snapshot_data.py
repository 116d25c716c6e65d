"""A snapshot as the plain data of `analyze --format json`. `docs/json.md` is the contract."""

from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.report.data import SCHEMA, Data
from tuiapp.report.edge_data import edge_data
from tuiapp.report.finding_data import finding_data


def snapshot_data(snapshot: Snapshot, components: list[Component]) -> Data:
    plugins = {component.plugin for component in components}
    return {
        "schema": SCHEMA,
        "plugins": [
            plugin_data(snapshot, each)
            for each in snapshot.plugins.values()
            if each.id in plugins or snapshot.scope.covers(each.path)
        ],
        "components": [component_data(snapshot, each) for each in components],
        "edges": [edge_data(snapshot, call) for each in components for call in snapshot.calls.get(each.id, ())],
        "findings": [finding_data(snapshot, each) for each in snapshot.focused_findings],
    }


def plugin_data(snapshot: Snapshot, plugin: Plugin) -> Data:
    return {
        "name": plugin.name,
        "path": snapshot.scope.shown(plugin.path),
        "layout": plugin.layout,
        "version": plugin.version or None,
        "loads": plugin.obstacle is None,
        "reason": plugin.obstacle and plugin.obstacle.reason,
    }


def component_data(snapshot: Snapshot, component: Component) -> Data:
    shown = snapshot.scope.shown
    return {
        "kind": component.kind,
        "name": component.name,
        "host_name": component.host_name,
        "plugin": snapshot.plugins[component.plugin].name,
        "path": shown(component.path),
        "line": component.line,
        "description": component.description,
        "loads": component.loads,
        "reason": component.obstacle and component.obstacle.reason,
        "lines": component.facts.lines,
        "tokens": component.facts.tokens,
        "files": [shown(path) for path in component.files],
        "phases": [phase_data(phase) for phase in component.phases],
    }


def phase_data(phase: Phase) -> Data:
    keys = ("id", "title", "line", "end_line", "confidence", "type", "complexity", "tokens")
    return {key: getattr(phase, key) for key in keys} | {"children": [phase_data(each) for each in phase.children]}
