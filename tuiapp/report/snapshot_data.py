"""A snapshot as the plain data of `analyze --format json`. `docs/json.md` is the contract."""

from tuiapp.core.analysis.chains.search import find_chains
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.report.chain_data import chain_data
from tuiapp.report.data import SCHEMA, Data
from tuiapp.report.edge_data import edge_data
from tuiapp.report.finding_data import finding_data
from tuiapp.report.skill_data import skill_data


def snapshot_data(snapshot: Snapshot, components: list[Component]) -> Data:
    """`components` are the snapshot's focused ones, or a few picked out: findings and chains then keep to those."""
    whole = components is snapshot.focused
    own = (finding for each in components for finding in snapshot.findings_by_component.get(each.id, ()))
    findings = snapshot.focused_findings if whole else own
    ids = {component.id for component in components}
    chains = (chain for chain in find_chains(snapshot) if not ids.isdisjoint(chain.component_ids))
    plugins = {component.plugin for component in components}
    return {
        "schema": SCHEMA,
        "plugins": [
            plugin_data(snapshot, each)
            for each in snapshot.plugins.values()
            if each.id in plugins or (whole and snapshot.scope.covers(each.path))
        ],
        "components": [component_data(snapshot, each) for each in components],
        "edges": [edge_data(snapshot, call) for each in components for call in snapshot.calls.get(each.id, ())],
        "findings": [finding_data(snapshot, each) for each in findings],
        "chains": [chain_data(snapshot, each) for each in chains],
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
        **(skill_data(snapshot.scope, component) if component.is_markdown else {"phases": []}),
    }
