"""A run of steps that may be a body's phases, or one phase's sub-steps."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tuiapp.core.facts.phases.sequences.purposes import purpose_of
from tuiapp.core.facts.phases.sequences.sections import Section
from tuiapp.core.facts.phases.sequences.titles import Marker, heading_title, plain, sentence_title
from tuiapp.core.facts.phases.sequences.wording import action_score, are_alternatives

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

_BLANK = re.compile(r"\[[^\]]+\](?!\()|\{.+\}|<.+>")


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
    def count(self) -> int:
        """The whole part of its number."""
        return self.marker.number[0] if self.marker else 1

    @property
    def is_label(self) -> bool:
        """Whether it has a marker and no words of its own, as "Stage 2" has."""
        return not plain(self.words).strip(":：. ")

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
        return self.steps[0].count

    @cached_property
    def action(self) -> float:
        """How much its steps read as things to do, up to 1."""
        return sum(map(action_score, self._wording)) / len(self._wording)

    @property
    def is_decision(self) -> bool:
        """Whether its items are branches, of which only one is taken."""
        return are_alternatives(self._wording)

    @property
    def is_chapters(self) -> bool:
        """Whether its numbered headings are a document's chapters, among them its rules, errors and the like."""
        holder = self.steps[0].holder
        if holder.level and holder.purpose == "procedure":
            return False
        asides = sum(purpose_of(words) == "aside" and action_score(words) < 1 for words in self._wording)
        return self.form == "numbered_headings" and asides > 2 and 4 * asides >= len(self._wording)

    @property
    def is_template(self) -> bool:
        """Whether its titles are blanks to fill, as in "Phase 1: [Name]"."""
        return all(_BLANK.match(step.words) for step in self.steps)

    @cached_property
    def _wording(self) -> list[str]:
        return [plain(step.words[:80]) for step in self.steps[:20]]

    def share_of(self, body_lines: int) -> float:
        return (self.end_line - self.line + 1) / body_lines

    def numbers(self) -> list[str]:
        """As the author wrote them. Steps without numbers, or all numbered 1, count from 1 as Markdown shows them."""
        written = [step.marker.written if step.marker else "" for step in self.steps]
        is_counted = all(written) and (len(written) == 1 or len(set(written)) > 1)
        return written if is_counted else [str(place) for place in range(1, len(written) + 1)]

    def spans(self) -> list[tuple[Step, int]]:
        """Each step with its last line."""
        ends = [*(step.line - 1 for step in self.steps[1:]), max(self.end_line, self.steps[-1].line)]
        return list(zip(self.steps, ends, strict=True))
