"""The phases of a skill, command or agent."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

Rating = Literal["low", "medium", "high", "unknown"]
Confidence = Literal["high", "medium", "low"]
Extraction = Literal["leave_as_prose", "consider_extraction", "strong_candidate"]
Level = Literal["low", "medium", "high"]
FactorName = Literal[
    "branches", "loops", "jumps", "questions", "agents", "skills", "commands", "files", "variables", "nodes", "depth"
]
MeasureName = Literal["conditionals", "tool_calls", "user_interactions", "state_variables", "prose_lines"]

MAIN = "main"
"""The id of the one phase of a body that has no others."""


class Measure(Struct, frozen=True, array_like=True, gc=False):
    """One count of a prose phase, with the lines behind it."""

    name: MeasureName
    count: int
    rating: Rating
    load: float
    """The count as a share of the highest count that is still `medium`."""
    lines: tuple[int, ...] = ()
    """Empty for `prose_lines`, which counts the whole phase."""
    names: tuple[str, ...] = ()
    """The distinct tools of `tool_calls`, which set its rating and load; the variables of `state_variables`."""


class Factor(Struct, frozen=True, array_like=True, gc=False):
    """One thing that makes a phase hard to follow, such as its 5 branches."""

    name: FactorName
    count: int
    lines: tuple[int, ...] = ()
    """Empty for `nodes` and `depth`, which are those of a workflow file."""


class Signal(Struct, frozen=True, array_like=True, gc=False):
    """One reason why a phase would gain from being a workflow."""

    name: str
    points: int
    lines: tuple[int, ...] = ()


class Variable(Struct, frozen=True, array_like=True, gc=False):
    """A state variable that a phase reads and that nothing in the file assigns."""

    name: str
    line: int


class WorkflowCue(Struct, frozen=True, array_like=True, gc=False):
    """A line that makes its phase a workflow phase, if the skill's files bear it out."""

    file: str
    """From the skill's folder. Empty where the line cites the execution guide and names no file."""
    line: int


class Phase(Struct, frozen=True, array_like=True, gc=False):
    id: str
    title: str
    line: int
    end_line: int
    confidence: Confidence
    number: str = ""
    """The author's own, such as `1.5`, `2b` or `L0`; its position where they gave none. Empty for `main`."""
    opening: str = ""
    """Its first words, only where the title is a bare label such as "Stage 2"."""
    type: Literal["prose", "workflow"] = "prose"
    complexity: Rating = "low"
    """The method's rating, from `measures`."""
    tokens: int = 0
    tangle: float = 0.0
    """A continuous score to sort by, from 0 to 100."""
    level: Level | None = "low"
    """From `tangle`. None if it is not measured: the wording, or the workflow file, cannot be read."""
    factors: tuple[Factor, ...] = ()
    """What `tangle` counts besides length, the weightiest first."""
    dominant: MeasureName | Literal["", "node_count", "branch_depth"] = ""
    """The measure nearest to what adds most to `tangle`."""
    measures: tuple[Measure, ...] = ()
    signals: tuple[Signal, ...] = ()
    workflow_file: str | None = None
    """Relative to the skill's folder."""
    children: tuple[Phase, ...] = ()
    unassigned: tuple[Variable, ...] = ()
    cues: tuple[WorkflowCue, ...] = ()
    """After linking, a workflow phase keeps just the one that chose its file."""

    @property
    def is_whole_body(self) -> bool:
        """Whether it only stands in for a body in which no phases were found."""
        return self.confidence == "low"

    @property
    def caption(self) -> str:
        """What to call it beside its number."""
        return self.opening or self.title

    @property
    def extraction_score(self) -> int:
        return sum(signal.points for signal in self.signals)

    @property
    def extraction_recommendation(self) -> Extraction:
        score = self.extraction_score
        return "strong_candidate" if score >= 5 else "consider_extraction" if score >= 3 else "leave_as_prose"
