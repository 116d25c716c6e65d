"""A run of steps that may be a body's phases, or one phase's sub-steps."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tuiapp.core.facts.phases.sequences.sections import Section
from tuiapp.core.facts.phases.sequences.titles import Marker, heading_title, plain, sentence_title
from tuiapp.core.facts.phases.sequences.vocabulary import action_score, are_alternatives

Form = Literal[
    "marked_headings",
    "marked_lines",
    "numbered_headings",
    "numbered_lines",
    "list",
    "named",
    "chained",
    "fallback",
    "bullets",
]


@dataclass(slots=True)
class Step:
    line: int
    text: str
    """As written, marker included."""
    holder: Section
    """The section around it."""
    limit: int
    """Where it ends if it is the last."""
    marker: Marker | None = None
    is_heading: bool = False

    @property
    def words(self) -> str:
        return self.marker.rest if self.marker else self.text

    @property
    def title(self) -> str:
        title_of = heading_title if self.is_heading else sentence_title
        return title_of(self.words) or heading_title(self.text)


@dataclass(eq=False)
class Sequence:
    form: Form
    steps: list[Step]
    lead_in: str = ""
    """The line of prose just before it."""

    @property
    def line(self) -> int:
        return self.steps[0].line

    @property
    def end_line(self) -> int:
        return self.steps[-1].limit

    @property
    def first_number(self) -> int:
        marker = self.steps[0].marker
        return marker.number[0] if marker else 1

    @cached_property
    def action(self) -> float:
        """How much its steps read as things to do, up to 1."""
        sample = self.steps[:20]
        return sum(action_score(plain(step.words[:80])) for step in sample) / len(sample)

    @property
    def is_decision(self) -> bool:
        """Whether its items are branches, of which only one is taken."""
        return are_alternatives([plain(step.words[:80]) for step in self.steps[:20]])

    def spans(self) -> list[tuple[Step, int]]:
        """Each step with its last line."""
        ends = [*(step.line - 1 for step in self.steps[1:]), max(self.end_line, self.steps[-1].line)]
        return list(zip(self.steps, ends, strict=True))
