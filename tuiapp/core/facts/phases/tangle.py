"""Tangle: how hard a phase is to carry out, from 0 to 100, and the level that follows from it."""

import math
from collections.abc import Iterable

from msgspec.structs import replace

from tuiapp.core.facts.workflows.metrics import MEDIUM_DEPTH, MEDIUM_NODES
from tuiapp.core.model.phase import Factor, FactorName, Level, MeasureName, Phase
from tuiapp.core.model.workflow import Workflow

MEDIUM, HIGH = 20, 50
"""The least tangle of each level."""

_WEIGHTS: dict[FactorName, tuple[float, MeasureName]] = {
    "branches": (1, "conditionals"),
    "loops": (1, "conditionals"),
    "jumps": (1, "conditionals"),
    "questions": (1, "user_interactions"),
    "agents": (1, "tool_calls"),
    "skills": (1, "tool_calls"),
    "commands": (0.25, "tool_calls"),
    "files": (0.25, "tool_calls"),
    "variables": (0.25, "state_variables"),
}
"""What one of each adds to the load, and the method's measure that is nearest to it."""
_LENGTH_WEIGHT = 0.2
"""Of the square root of the tokens, so that length alone stays mild."""
_HIGH_LOAD = 14


def tangled(phase: Phase, factors: Iterable[Factor]) -> Phase:
    """The prose phase with these factors, and all that follows from them. One that is not measured stays so."""
    ranked = tuple(sorted(factors, key=lambda factor: (-_load(factor), factor.name)))
    length = _LENGTH_WEIGHT * math.sqrt(phase.tokens)
    tangle = _scaled((length + sum(map(_load, ranked))) / _HIGH_LOAD)
    dominant = _WEIGHTS[ranked[0].name][1] if ranked and _load(ranked[0]) >= length else "prose_lines" if length else ""
    return replace(phase, factors=ranked, tangle=tangle, level=phase.level and _level(tangle), dominant=dominant)


def tangled_by_workflow(phase: Phase, workflow: Workflow | None) -> Phase:
    """A phase that runs a workflow file is as hard as that file."""
    if not workflow or workflow.problem:
        return replace(phase, factors=(), tangle=0.0, level=None, dominant="")
    nodes, depth = workflow.metrics.node_count, workflow.metrics.branch_depth
    size, deciding = nodes / (MEDIUM_NODES + 1), depth / (MEDIUM_DEPTH + 1)
    tangle = _scaled(max(size, deciding) ** 1.5)  # the power that makes the level agree with the file's complexity
    factors = tuple(each for each in (Factor("nodes", nodes), Factor("depth", depth)) if each.count)
    dominant = "node_count" if size >= deciding else "branch_depth"
    return replace(phase, factors=factors, tangle=tangle, level=_level(tangle), dominant=dominant)


def _load(factor: Factor) -> float:
    return factor.count * _WEIGHTS[factor.name][0]


def _scaled(load: float) -> float:
    """A load of 1 gives 50. It never saturates, so it always sorts."""
    return round(100 * load / (load + 1), 1)


def _level(tangle: float) -> Level:
    return "high" if tangle >= HIGH else "medium" if tangle >= MEDIUM else "low"
