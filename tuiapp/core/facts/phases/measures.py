"""The measures and extraction signals of any range of a body's lines."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from tuiapp.core.facts.phases import evidence, factors
from tuiapp.core.facts.phases.evidence import Clue, Evidence, Hit, unprefixed
from tuiapp.core.facts.phases.factors import Factors
from tuiapp.core.facts.phases.language import Language, language_of
from tuiapp.core.facts.phases.prose import Prose
from tuiapp.core.facts.phases.rating import LIMITS, mean_rating, rate
from tuiapp.core.facts.phases.tangle import tangled
from tuiapp.core.facts.tokens import BodyTokens
from tuiapp.core.model.outline import Outline
from tuiapp.core.model.phase import Measure, MeasureName, Phase, Rating, Signal, Variable, WorkflowCue

_LOOP_REACH = 8
"""How many lines may part a loop's word from its bound."""
_FOREIGN_LETTER = re.compile("[\u00df-\u1fff]")
_WORDS = evidence.WORDS | factors.WORDS

Hits = dict[Clue, list[Hit]]


class Measurer:
    def __init__(self, outline: Outline, tokens: BodyTokens, spanned: range, language: Language) -> None:
        """Only the `spanned` lines lie in a phase."""
        self._outline = outline
        self._tokens = tokens
        self._prose = Prose(outline, spanned, _WORDS)
        self._evidence = Evidence(self._prose)
        self._factors = Factors(self._prose)
        self._is_foreign = language == "other"
        self._is_mixed = not self._prose.text.isascii() and bool(_FOREIGN_LETTER.search(self._prose.text))

    def measured(self, phase: Phase) -> Phase:
        """`phase` has only its name and place so far."""
        line, end_line = phase.line, phase.end_line
        hits = self._evidence.between(line, end_line)
        lines = self._outline.lines[max(line, self._outline.body_line) - 1 : end_line]
        prose_lines = len(lines) - lines.count("")
        measures, complexity = _rated(hits, prose_lines) if hits else _plain(prose_lines)
        phase = replace(
            phase,
            tokens=self._tokens.between(line, end_line),
            measures=measures,
            complexity=complexity,
            level="low" if self._can_read(line, end_line) else None,
        )
        if hits:
            cues = tuple(WorkflowCue(file, number) for number, file in hits["cue"])
            phase = replace(
                phase, signals=tuple(_signals(hits)), unassigned=self._unassigned(hits["variable"]), cues=cues
            )
        return tangled(phase, self._factors.between(line, end_line))

    def _can_read(self, line: int, end_line: int) -> bool:
        """A phase is often too short to tell by, so the whole body's language counts too."""
        if not self._is_mixed or self._is_foreign:
            return not self._is_foreign
        text = "\n".join(self._prose.lines[line - 1 : end_line])
        return not _FOREIGN_LETTER.search(text) or language_of(text) != "other"

    def _unassigned(self, hits: list[Hit]) -> tuple[Variable, ...]:
        first_uses: dict[str, Variable] = {}
        for line, name in hits:
            if self._evidence.needs_value(line, name):
                first_uses.setdefault(unprefixed(name), Variable(unprefixed(name), line))
        return tuple(first_uses.values())


@lru_cache(maxsize=256)
def _plain(prose_lines: int) -> tuple[tuple[Measure, ...], Rating]:
    return _rated(defaultdict(list), prose_lines)


def _rated(hits: Hits, prose_lines: int) -> tuple[tuple[Measure, ...], Rating]:
    measures = _measures(hits, prose_lines)
    return measures, mean_rating([measure.rating for measure in measures])


def _measures(hits: Hits, prose_lines: int) -> tuple[Measure, ...]:
    tools, variables = _names(hits["tool"]), _names(hits["variable"])
    return (
        _measure("conditionals", len(hits["conditional"]), hits["conditional"]),
        _measure("tool_calls", len(hits["tool"]), hits["tool"], tools),
        _measure("user_interactions", len(hits["interaction"]), hits["interaction"]),
        _measure("state_variables", len(variables), hits["variable"], variables),
        _measure("prose_lines", prose_lines, []),
    )


def _measure(name: MeasureName, count: int, hits: list[Hit], names: tuple[str, ...] = ()) -> Measure:
    if not count:
        return Measure(name, 0, "low", 0.0)
    rated = len(names) or count
    return Measure(name, count, rate(name, rated), rated / LIMITS[name][1], _lines(hits), names)


def _signals(hits: Hits) -> Iterator[Signal]:
    conditionals = hits["conditional"]
    if len(conditionals) >= 3:
        yield Signal("conditionals", 3 if len(conditionals) >= 5 else 2, _lines(conditionals))
    if hits["machine"] or len(hits["jump"]) >= 2:
        yield Signal("state_machine", 3, _lines(sorted(hits["machine"] + hits["jump"])))
    if hits["loop"] and (loop := _bounded_loops(hits["loop"], hits["bound"])):
        yield Signal("loop", 2, loop)
    if len(hits["interaction"]) >= 2:
        yield Signal("user_interactions", 2, _lines(hits["interaction"]))
    if len(hits["check"]) >= 3:
        yield Signal("validation_gate", 2, _lines(hits["check"]))
    if hits["tool"] and not conditionals:
        yield Signal("linear_tool_calls", 1, _lines(hits["tool"]))


def _bounded_loops(loops: list[Hit], bounds: list[Hit]) -> tuple[int, ...]:
    bound_lines = set(_lines(bounds))
    found: set[int] = set()
    for line, _name in loops:
        if near := bound_lines.intersection(range(line - _LOOP_REACH, line + _LOOP_REACH + 1)):
            found |= {line, *near}
    return tuple(sorted(found))


def _lines(hits: list[Hit]) -> tuple[int, ...]:
    return tuple(dict(hits))


def _names(hits: list[Hit]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for _line, name in hits)) if hits else ()
