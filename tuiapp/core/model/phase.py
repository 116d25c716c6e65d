"""The phases of a skill, command or agent."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

Rating = Literal["low", "medium", "high", "unknown"]


class Measure(Struct, frozen=True, array_like=True, gc=False):
    """One count of a prose phase, with the lines behind it."""

    name: str
    count: int
    rating: Rating
    load: float
    """The count as a share of the highest count that is still `medium`."""
    lines: tuple[int, ...] = ()


class Signal(Struct, frozen=True, array_like=True, gc=False):
    """One reason why a phase would gain from being a workflow."""

    name: str
    points: int
    lines: tuple[int, ...] = ()


class Phase(Struct, frozen=True, array_like=True, gc=False):
    id: str
    title: str
    line: int
    end_line: int
    confidence: Literal["high", "medium", "low"]
    type: Literal["prose", "workflow"] = "prose"
    complexity: Rating = "low"
    tokens: int = 0
    tangle: float = 0.0
    """A continuous score to sort by, from 0 to 100."""
    dominant: str = ""
    """The measure that adds most to `tangle`."""
    measures: tuple[Measure, ...] = ()
    signals: tuple[Signal, ...] = ()
    workflow_file: str | None = None
    """Relative to the skill's folder."""
    children: tuple[Phase, ...] = ()

    @property
    def extraction_score(self) -> int:
        return sum(signal.points for signal in self.signals)
