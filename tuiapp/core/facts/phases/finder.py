"""A body's phases, each with its sub-steps and measures."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from tuiapp.core.base.text import slug
from tuiapp.core.facts.phases.measures import Prose
from tuiapp.core.facts.phases.sequences.choice import choose_procedure, choose_sub_steps
from tuiapp.core.facts.phases.sequences.fallbacks import fallback_sequences
from tuiapp.core.facts.phases.sequences.headings import heading_sequences, tag_sequences
from tuiapp.core.facts.phases.sequences.lines import line_sequences, nested_list
from tuiapp.core.facts.phases.sequences.named import named_sequences
from tuiapp.core.facts.phases.sequences.sections import read_sections
from tuiapp.core.facts.phases.sequences.sequence import Sequence, Step
from tuiapp.core.facts.tokens import BodyTokens
from tuiapp.core.model.outline import Outline
from tuiapp.core.model.phase import MAIN, Confidence, Phase


def find_phases(outline: Outline, tokens: BodyTokens) -> tuple[Phase, ...]:
    """A body without phases has one, `main`."""
    prose = Prose(outline, tokens)
    sequences = _sequences(outline)
    last_line = max(len(outline.lines), 1)
    first_line = min(outline.body_line, last_line)
    procedure = choose_procedure(sequences, last_line - first_line + 1)
    if not procedure:
        return (prose.phase(MAIN, "Main", "low", first_line, last_line),)
    ids = _Ids()
    spans = procedure.spans()
    # The phases take their ids first, so that editing a sub-step never renames one.
    names = [(ids.take(title := step.title), title) for step, _end in spans]
    phases = []
    for (key, title), (step, end) in zip(names, spans, strict=True):
        inner = _sub_steps(outline, sequences, procedure, step, end)
        children = tuple(_children(prose, ids, inner, end)) if inner else ()
        phases.append(prose.phase(key, title, _confidence(procedure), step.line, end, children))
    return tuple(phases)


class _Ids:
    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def take(self, title: str) -> str:
        key = stem = slug(title) or "phase"
        while key in self._uses:
            self._uses[stem] += 1
            key = f"{stem}-{self._uses[stem]}"
        self._uses[key] = 1
        return key


def _children(prose: Prose, ids: _Ids, steps: Sequence, end: int) -> Iterator[Phase]:
    for step, last in steps.spans():
        if step.line <= end:
            title = step.title
            yield prose.phase(ids.take(title), title, _confidence(steps), step.line, min(last, end))


def _sequences(outline: Outline) -> list[Sequence]:
    sections = read_sections(outline)
    found = [
        *heading_sequences(outline, sections),
        *tag_sequences(outline, sections),
        *line_sequences(outline, sections),
    ]
    for section in sections:
        found += named_sequences(outline, section)
        if section.purpose == "procedure":
            found += fallback_sequences(outline, section)
    return sorted(found, key=lambda sequence: sequence.line)


def _sub_steps(
    outline: Outline, sequences: list[Sequence], procedure: Sequence, step: Step, end: int
) -> Sequence | None:
    first, last = (bisect_right(sequences, line, key=lambda each: each.line) for line in (step.line, end))
    inside = [each for each in sequences[first:last] if not step.is_heading or each.line <= step.limit]
    if procedure.form == "list":
        start, stop = (bisect_left(outline.blocks, line, key=lambda each: each.line) for line in (step.line, end + 1))
        if nested := nested_list(outline.blocks[start:stop], step.holder, end):
            inside.append(nested)
    return choose_sub_steps(inside)


def _confidence(sequence: Sequence) -> Confidence:
    return "high" if sequence.form.startswith("marked") else "medium"
