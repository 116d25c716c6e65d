"""A component's analysis, phases and workflows as plain data. `docs/json.md` is the contract."""

from msgspec.structs import asdict

from tuiapp.core.analysis.skills.declared import layout_of
from tuiapp.core.analysis.skills.fields import analysis_fields, phase_fields
from tuiapp.core.model.component import Component
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.scope import Scope, join
from tuiapp.core.model.workflow import Workflow
from tuiapp.report.data import Data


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
