"""A body's phases, each with its sub-steps and measures."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.base.text import slug
from tuiapp.core.facts.phases.language import language_of_body
from tuiapp.core.facts.phases.measures import Measurer
from tuiapp.core.facts.phases.sequences.choice import choose_procedure, choose_sub_steps
from tuiapp.core.facts.phases.sequences.fallbacks import PLAIN_FENCES, fallback_sequences
from tuiapp.core.facts.phases.sequences.headings import heading_sequences, tag_sequences
from tuiapp.core.facts.phases.sequences.lines import line_sequences, nested_list
from tuiapp.core.facts.phases.sequences.named import named_sequences
from tuiapp.core.facts.phases.sequences.sections import Section, read_sections
from tuiapp.core.facts.phases.sequences.sequence import Sequence, Step
from tuiapp.core.facts.phases.sequences.titles import first_words
from tuiapp.core.facts.tokens import BodyTokens
from tuiapp.core.model.outline import Outline
from tuiapp.core.model.phase import MAIN, Confidence, Phase


def find_phases(outline: Outline, tokens: BodyTokens) -> tuple[Phase, ...]:
    """A body without phases has one, `main`."""
    sequences = _sequences(outline)
    language = language_of_body(outline)
    last_line = max(len(outline.lines), 1)
    first_line = min(outline.body_line, last_line)
    procedure = choose_procedure(sequences, last_line - first_line + 1, language == "english")
    if not procedure:
        main = Phase(MAIN, "Main", first_line, last_line, "low")
        return (Measurer(outline, tokens, range(first_line, last_line + 1), language).measured(main),)
    ids = _Ids()
    # The phases take their ids first, so that editing a sub-step never renames one.
    bare = list(_unmeasured(outline, procedure, ids, last_line))
    measurer = Measurer(outline, tokens, range(bare[0].line, bare[-1].end_line + 1), language)
    phases = []
    for phase, step in zip(bare, procedure.steps, strict=True):
        inner = _sub_steps(outline, sequences, procedure, step, phase.end_line)
        children = map(measurer.measured, _unmeasured(outline, inner, ids, phase.end_line)) if inner else ()
        phases.append(measurer.measured(replace(phase, children=tuple(children))))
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


def _unmeasured(outline: Outline, sequence: Sequence, ids: _Ids, end: int) -> Iterator[Phase]:
    confidence: Confidence = "high" if sequence.form.startswith("marked") else "medium"
    for number, (step, last) in zip(sequence.numbers(), sequence.spans(), strict=True):
        if step.line <= end:
            title, last = step.title, min(last, end)
            opening = first_words(outline.lines[step.line : last]) if step.is_label else ""
            yield Phase(ids.take(title), title, step.line, last, confidence, number, opening)


def _sequences(outline: Outline) -> list[Sequence]:
    sections = read_sections(outline)
    found = [
        *heading_sequences(outline, sections),
        *tag_sequences(outline, sections),
        *line_sequences(outline, sections),
    ]
    for section in sections:
        if _may_hold_steps(section):
            found += named_sequences(outline, section)
            if section.purpose == "procedure":
                found += fallback_sequences(outline, section)
    return sorted(found, key=lambda sequence: sequence.line)


def _may_hold_steps(section: Section) -> bool:
    """Most sections are too small to be worth reading the heading of."""
    is_plain_fence = (block.kind == "fence" and block.text in PLAIN_FENCES for block in section.blocks)
    return len(section.children) > 1 or len(section.blocks) > 2 or any(is_plain_fence)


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
