"""An eval analysis for the terminal."""

from collections.abc import Iterable

from tuiapp.core.base.text import one_line, plural
from tuiapp.features.evals.analysis import Analysis
from tuiapp.features.evals.assessment import Assessment
from tuiapp.features.evals.weakness import Weakness
from tuiapp.report.evals import wording as words
from tuiapp.report.tables import text_table

_MOST_ASSERTIONS = 8
_MARGIN = " " * 10


def evals_text(analysis: Analysis) -> str:
    assessment = analysis.assessment
    clear = [assessment.all_clear]
    evals = assessment.iteration.evals
    weaknesses = [line for each in assessment.weaknesses for line in _weakness(analysis, each)]
    blocks = [
        [words.title(analysis), words.summary(assessment), *assessment.notes],
        text_table(words.figure_rows(assessment), indent="  "),
        text_table([words.EVAL_HEADER, *map(words.eval_row, evals)], range(1, 7), "  ") if evals else [],
        _section("Warnings", analysis.warnings),
        _section("1. Strengths", _strengths(assessment) or ["No strength found in this data."]),
        _section("2. Weaknesses", weaknesses or clear),
        _section("3. Improvement Suggestions", _suggestions(assessment) or clear),
        _section("4. Priority", _priorities(assessment) or clear),
    ]
    if comparison := analysis.comparison:
        blocks.append(_section(f"Comparison with {comparison.earlier}", words.comparison_lines(comparison)))
    if len(analysis.trend) > 1:
        table = text_table([words.TREND_HEADER, *map(words.trend_row, analysis.trend)], range(1, 5))
        blocks.append(_section("Iterations", table))
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _section(heading: str, lines: Iterable[str]) -> list[str]:
    body = [f"  {line}" for line in lines]
    return [heading, *body] if body else []


def _strengths(assessment: Assessment) -> list[str]:
    hidden = [each for each in assessment.strengths if each.kind == "assertion"][_MOST_ASSERTIONS:]
    left_out = set(hidden)
    lines = [f"{each.subject}: {each.evidence}" for each in assessment.strengths if each not in left_out]
    more = plural(len(hidden), "more assertion")
    return [*lines, f"{more} always passed; --format markdown lists them"] if hidden else lines


def _weakness(analysis: Analysis, weakness: Weakness) -> list[str]:
    details = [weakness.evidence, *words.failure_lines(weakness), f"data: {words.cited(weakness.files)}"]
    details += [f"skill: {words.place(analysis, weakness)}"] if weakness.place else []
    return [weakness.severity.ljust(len(_MARGIN)) + weakness.title, *(_MARGIN + one_line(each) for each in details)]


def _suggestions(assessment: Assessment) -> list[str]:
    lines = []
    for number, each in enumerate(assessment.suggestions, 1):
        lines += [f"{number}. {each.title}", f"   {each.action}"]
        lines += [f"   goal: {each.goal.text}; difficulty: {each.difficulty}"]
    return lines + words.cut_line(assessment)


def _priorities(assessment: Assessment) -> list[str]:
    lines = []
    for number, each in enumerate(assessment.weaknesses, 1):
        lines += [f"{number}. {each.title}", f"   {each.arithmetic}" + (f" ({each.mark})" if each.mark else "")]
    return lines
