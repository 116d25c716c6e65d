"""Phases, joined to the workflow files that they run, the files that they read and the components that they start."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from tuiapp.core.facts.phases.tangle import tangled, tangled_by_workflow
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.core.model.phase import Factor, FactorName, Phase, WorkflowCue
from tuiapp.core.model.workflow import Workflow

LEGACY_FILE = "workflow.yaml"

Use = tuple[int, FactorName, str]
"""A line, what it counts toward, and the component or file that it hands work to."""


def link_phases(component: Component, calls: Iterable[Call], components: Mapping[str, Component]) -> Component:
    """The component with its phases linked. `calls` are its own."""
    uses = sorted(_uses(component, calls, components))
    if not uses and not any(phase.cues for phase in component.facts.phases):
        return component
    return replace(component, phases=tuple(_linked(phase, component, uses) for phase in component.facts.phases))


def _uses(component: Component, calls: Iterable[Call], components: Mapping[str, Component]) -> Iterator[Use]:
    for call in calls:
        if call.relation == "invokes" and call.source == component.path and (to := components.get(call.target or "")):
            yield call.span.line, "agents" if to.kind == "agent" else "skills", to.id
    for link in component.facts.links:
        if link.use == "read" and link.target.endswith(".md"):
            yield link.line, "files", link.target.removeprefix("./")


def _linked(phase: Phase, component: Component, uses: list[Use]) -> Phase:
    inside = uses[bisect_left(uses, (phase.line,)) : bisect_left(uses, (phase.end_line + 1,))]
    if not inside and not phase.cues:
        return phase
    phase = replace(phase, children=tuple(_linked(child, component, inside) for child in phase.children))
    # Only a skill has a folder to keep workflow files in.
    for cue in phase.cues if component.kind == "skill" else ():
        if file := _file_meant(cue, component.workflows):
            workflow = component.workflows.get(file)
            complexity = (workflow or Workflow()).metrics.complexity
            phase = replace(phase, type="workflow", workflow_file=file, complexity=complexity, cues=(cue,))
            return tangled_by_workflow(replace(phase, measures=(), signals=()), workflow)
    return tangled(phase, {factor.name: factor for factor in (*phase.factors, *_factors(inside))}.values())


def _factors(uses: list[Use]) -> Iterator[Factor]:
    for name in dict.fromkeys(name for _line, name, _target in uses):
        own = [use for use in uses if use[1] == name]
        yield Factor(name, len({use[2] for use in own}), tuple(dict.fromkeys(use[0] for use in own)))


def _file_meant(cue: WorkflowCue, workflows: dict[str, Workflow]) -> str | None:
    if not cue.file:
        return next(iter(workflows)) if len(workflows) == 1 else None
    return cue.file if cue.file != LEGACY_FILE or cue.file in workflows else None
