"""The wording of an eval analysis, shared by its text and Markdown reports and its screen."""

from collections.abc import Callable

from msgspec import Struct

from tuiapp.core.base.text import plural
from tuiapp.features.evals.analysis import Analysis, Point
from tuiapp.features.evals.assessment import Assessment
from tuiapp.features.evals.comparison import FATES, Comparison
from tuiapp.features.evals.figures import Figure, Pair
from tuiapp.features.evals.model import Eval, Measure
from tuiapp.features.evals.notation import DECIMALS, Notation, amount, decimal, some
from tuiapp.features.evals.weakness import Weakness

EVAL_HEADER = ("Eval", "Runs", "Skill", "Baseline", "Lift", "Tokens", "Seconds")
TREND_HEADER = ("Iteration", "Evals", "Skill", "Baseline", "Lift", "")
_MOST_FILES = 4


class FigureLine(Struct, frozen=True):
    name: str
    value: str
    """With the reason, if it is n/a."""
    basis: str = ""
    evals: int = 0


def title(analysis: Analysis) -> str:
    return f"Skill Analysis Report: {analysis.skill_name}"


def summary(assessment: Assessment) -> str:
    iteration, count = assessment.iteration, assessment.figures.pass_rate.evals
    against = f"against {iteration.baseline_side}" if iteration.baseline_side else "with no baseline"
    return f"{iteration.name}: {plural(count, 'eval') if count else 'stored means'}, {iteration.skill_side} {against}"


def figure_rows(assessment: Assessment) -> list[tuple[str, str, str]]:
    return [
        (each.name, each.value, each.basis + (f", {plural(each.evals, 'eval')}" if each.evals else ""))
        for each in figure_lines(assessment)
    ]


def figure_lines(assessment: Assessment) -> list[FigureLine]:
    figures, write = assessment.figures, assessment.notation
    source = "stored deviation" if figures.deviation_source == "stored" else "sample deviation"
    return [
        _row("Pass rate", figures.pass_rate, write.rate, assessment.iteration.skill_side),
        _row("Baseline pass rate", figures.baseline_pass_rate, write.rate, assessment.iteration.baseline_side),
        _row("Lift", figures.lift, write.lift, _against(figures.lift.means, "pass_rate", write)),
        _row(
            "Token overhead",
            figures.token_overhead,
            write.overhead,
            _against(figures.token_overhead.means, "tokens", write),
        ),
        _row(
            "Time overhead",
            figures.time_overhead,
            write.overhead,
            _against(figures.time_overhead.means, "seconds", write),
        ),
        _row("Cost-effectiveness", figures.cost_effectiveness, write.ratio, "lift ÷ token overhead"),
        _row("Consistency", figures.consistency, write.rate, f"1 − {source} {write.rate(figures.deviation)}"),
    ]


def eval_row(each: Eval) -> tuple[str, ...]:
    def both(measure: Measure) -> str:
        ours, theirs = each.skill.value(measure), each.baseline.value(measure)
        return amount(ours, measure) + ("" if theirs is None else f" vs {amount(theirs, measure)}")

    rates = decimal(each.skill.pass_rate), decimal(each.baseline.pass_rate), decimal(each.lift, True)
    return each.name, str(len(each.skill.runs)), *rates, both("tokens"), both("seconds")


def trend_row(point: Point) -> tuple[str, ...]:
    iteration, figures = point.iteration, point.figures
    if not iteration.readable:
        return iteration.name, "", "", "", "", "nothing readable"
    rates = (
        decimal(figures.pass_rate.value),
        decimal(figures.baseline_pass_rate.value),
        decimal(figures.lift.value, True),
    )
    remark = "not compared" if iteration.number is None else ""
    return iteration.name, str(figures.pass_rate.evals or "n/a"), *rates, remark


def cited(files: tuple[str, ...]) -> str:
    return some(files, ", ", _MOST_FILES)


def place(analysis: Analysis, weakness: Weakness) -> str:
    if not weakness.place:
        return ""
    line = f":{weakness.place.line}" if weakness.place.line else ""
    return f"{analysis.skill_path}{line}: {weakness.place.text}"


def failure_lines(weakness: Weakness) -> list[str]:
    lines = []
    for each in weakness.failures:
        where = "" if weakness.evals == (each.eval,) else f" in {each.eval}"
        name = "" if each.name in (each.text, weakness.subject) else f"{each.name}: "
        lines.append(f"{name}“{each.text}” failed{where}" + (f": {each.evidence}" if each.evidence else ""))
    return lines


def cut_line(assessment: Assessment) -> list[str]:
    cut = assessment.suggestions_cut
    return [f"{plural(cut, 'further suggestion')} cut; section 2 lists every weakness."] if cut else []


def comparison_lines(comparison: Comparison, write: Notation = DECIMALS) -> list[str]:
    lines = [
        f"{plural(comparison.shared_evals, 'shared eval')}: {comparison.direction}",
        f"Pass rate: {_change(comparison.pass_rate, 'pass_rate', comparison, write)}",
        f"Tokens: {_change(comparison.tokens, 'tokens', comparison, write)}",
    ]
    for fate, label in FATES.items():
        titles = [each.title for each in comparison.weaknesses[fate]] or (
            ["none"] if fate in ("resolved", "new") else []
        )
        lines += [f"{label}: {each}" for each in titles]
    lines += [
        f"Now {'passes' if each.passes else 'fails'}: {each.assertion} (in {each.eval})" for each in comparison.flips
    ]
    if comparison.evals_not_retested:
        lines.append(f"Evals not retested: {', '.join(comparison.evals_not_retested)}")
    return lines


def _row(name: str, figure: Figure, write: Callable[[float], str], basis: str) -> FigureLine:
    if figure.value is None:
        return FigureLine(name, f"n/a ({figure.reason})")
    return FigureLine(name, write(figure.value), basis, figure.evals)


def _against(means: Pair | None, measure: Measure, write: Notation) -> str:
    if not means:
        return ""
    unit = "" if measure == "pass_rate" else f" {measure}"
    return f"{_mean(means.value, measure, write)} against {_mean(means.reference, measure, write)}{unit}"


def _mean(value: float, measure: Measure, write: Notation) -> str:
    return write.rate(value) if measure == "pass_rate" else amount(value, measure)


def _change(pair: Pair | None, measure: Measure, comparison: Comparison, write: Notation) -> str:
    if not pair:
        return "n/a (not measured in both iterations)" if comparison.shared_evals else "n/a (no shared eval)"
    over = f", over {plural(pair.evals, 'eval')}" if pair.evals != comparison.shared_evals else ""
    before, after = _mean(pair.reference, measure, write), _mean(pair.value, measure, write)
    change = write.lift(pair.change) if measure == "pass_rate" else amount(pair.change, measure, True)
    return f"{before} → {after} ({change}){over}"
