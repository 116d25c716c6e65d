"""A snapshot as the plain data of `analyze --format json`. `docs/json.md` is the contract."""

from msgspec.structs import asdict

from tuiapp.core.analysis.chains.search import chains_through
from tuiapp.core.analysis.skills.declared import layout_of
from tuiapp.core.analysis.skills.fields import analysis_fields, phase_fields
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.occurrence import Occurrence
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.scope import Scope, join
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.core.model.workflow import Workflow
from tuiapp.report.chain_report import chain_data
from tuiapp.report.data import SCHEMA, Data
from tuiapp.report.finding_data import finding_data


def snapshot_data(snapshot: Snapshot, components: list[Component]) -> Data:
    """`components` are the snapshot's focused ones, or a few picked out: findings and chains then keep to those."""
    whole = components is snapshot.focused
    own = (finding for each in components for finding in snapshot.findings_by_component.get(each.id, ()))
    findings = snapshot.focused_findings if whole else own
    plugins = {component.plugin for component in components}
    return {
        "schema": SCHEMA,
        "plugins": [
            plugin_data(snapshot, each)
            for each in snapshot.plugins.values()
            if each.id in plugins or (whole and snapshot.scope.covers(each.path))
        ],
        "components": [component_data(snapshot, each) for each in components if each.kind != "instructions"],
        "instructions": [component_data(snapshot, each) for each in components if each.kind == "instructions"],
        "edges": [edge_data(snapshot, call) for each in components for call in snapshot.calls.get(each.id, ())],
        "findings": [finding_data(snapshot, each) for each in findings],
        "chains": [chain_data(snapshot, each) for each in chains_through(snapshot, components)],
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
        "retired": component.retired,
        "lines": component.facts.lines,
        "tokens": component.facts.tokens,
        "files": [shown(path) for path in component.files],
        **(skill_data(snapshot.scope, component) if component.is_markdown else {"phases": []}),
    }


def skill_data(scope: Scope, component: Component) -> Data:
    return {
        **analysis_fields(component, scope.shown),
        "phases": [_phase_data(component, phase) for phase in component.phases],
        "workflows": [
            {"file": file, "path": scope.shown(join(component.folder, file)), "layout": layout_of(file)}
            | _workflow_data(workflow)
            for file, workflow in component.workflows.items()
        ],
    }


def _phase_data(component: Component, phase: Phase) -> Data:
    data = phase_fields(component, phase) | {"line": phase.line, "end_line": phase.end_line, "tokens": phase.tokens}
    if phase.type == "prose":
        names = {measure.name: measure.names for measure in phase.measures}
        data["tools_used"] = names["tool_calls"]
        data["variables_used"] = names["state_variables"]
        data["evidence"] = {measure.name: measure.lines for measure in phase.measures if measure.lines}
        data["extraction_signals"] = [asdict(signal) for signal in phase.signals]
    elif (workflow := component.workflows.get(phase.workflow_file or "")) and not workflow.problem:
        data |= _quality(workflow)
    return data | {"children": [_phase_data(component, child) for child in phase.children]}


def _workflow_data(workflow: Workflow) -> Data:
    if workflow.problem:
        return {"complexity": "unknown", "problem": {"message": workflow.problem, "line": workflow.problem_line}}
    return {"name": workflow.name, "start_node": workflow.start_node, **_quality(workflow), "problem": None}


def _quality(workflow: Workflow) -> Data:
    return {**asdict(workflow.metrics), "anti_patterns": [asdict(each) for each in workflow.anti_patterns]}


def edge_data(snapshot: Snapshot, call: Call) -> Data:
    shown = snapshot.scope.shown
    # A target is always a component. A prompt file goes to a built-in agent, so that edge is external.
    is_prompt = call.route == "prompt-file"
    target = call.target and shown(call.target)
    return {
        "source": shown(call.source),
        "target": None if is_prompt else target,
        "prompt_file": target if is_prompt else None,
        "line": call.line,
        "column": call.span.column,
        "end_column": call.span.end_column,
        "relation": call.relation,
        "name": call.name,
        "status": "external" if is_prompt else call.status,
        "possible": call.possible,
        "rule": call.rule,
        "evidence": call.evidence,
        "reasons": list(call.reasons),
        "caller": shown(call.caller),
        "route": call.route,
        "as_written": call.as_written,
        "nearest": call.nearest or None,
    }


def occurrence_data(snapshot: Snapshot, occurrence: Occurrence) -> Data:
    span = occurrence.name_span
    return {
        "path": snapshot.scope.shown(occurrence.path),
        "line": span.line,
        "column": span.column,
        "end_column": span.end_column,
        "text": occurrence.text,
        "form": occurrence.form,
        "sure": occurrence.sure,
    }
