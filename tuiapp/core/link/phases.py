"""Phases, joined to the workflow files that they run."""

from msgspec.structs import replace

from tuiapp.core.facts.phases.rating import tangle_of
from tuiapp.core.facts.workflows.metrics import MEDIUM_DEPTH, MEDIUM_NODES
from tuiapp.core.model.component import Component
from tuiapp.core.model.phase import Phase, WorkflowCue
from tuiapp.core.model.workflow import Workflow

LEGACY_FILE = "workflow.yaml"


def link_phases(component: Component) -> tuple[Phase, ...]:
    """Only a skill has a folder to keep workflow files in."""
    phases = component.facts.phases
    if component.kind != "skill" or not any(phase.cues for phase in phases):
        return phases
    return tuple(_linked(phase, component.workflows) for phase in phases)


def _linked(phase: Phase, workflows: dict[str, Workflow]) -> Phase:
    chosen = next(((cue, file) for cue in phase.cues if (file := _file_meant(cue, workflows))), None)
    if not chosen:
        return phase
    cue, file = chosen
    metrics = workflows.get(file, Workflow()).metrics
    tangle, dominant = tangle_of(
        {"node_count": metrics.node_count / MEDIUM_NODES, "branch_depth": metrics.branch_depth / MEDIUM_DEPTH}
    )
    return replace(
        phase,
        type="workflow",
        workflow_file=file,
        complexity=metrics.complexity,
        tangle=tangle,
        dominant=dominant,
        measures=(),
        signals=(),
        cues=(cue,),
        children=tuple(_linked(child, workflows) for child in phase.children),
    )


def _file_meant(cue: WorkflowCue, workflows: dict[str, Workflow]) -> str | None:
    if not cue.file:
        return next(iter(workflows)) if len(workflows) == 1 else None
    return cue.file if cue.file != LEGACY_FILE or cue.file in workflows else None
