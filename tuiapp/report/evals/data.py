"""An eval analysis as JSON data. Figures have four decimals; one that cannot be computed is null."""

from msgspec.structs import asdict

from tuiapp.features.evals.analysis import Analysis, Point
from tuiapp.features.evals.comparison import Comparison
from tuiapp.features.evals.figures import Figure, Figures, Pair
from tuiapp.features.evals.grid import Row, Tally
from tuiapp.features.evals.model import Eval, Side
from tuiapp.features.evals.notation import rounded
from tuiapp.features.evals.weakness import Weakness
from tuiapp.report.data import SCHEMA, Data


def evals_data(analysis: Analysis) -> Data:
    assessment = analysis.assessment
    iteration, figures = assessment.iteration, assessment.figures
    named = _named(figures)
    return {
        "schema": SCHEMA,
        "skill_name": analysis.skill_name,
        "skill_path": analysis.skill_path,
        "iteration": iteration.name,
        "made_up": iteration.made_up,
        "configurations": {
            "skill": iteration.skill_side,
            "baseline": iteration.baseline_side or None,
            "ignored": iteration.ignored,
        },
        "stored_means": not iteration.evals,
        "figures": {name: _number(figure.value) for name, figure in named.items()},
        "basis": {name: _basis(figure) for name, figure in named.items()},
        "deviation": {"value": _number(figures.deviation), "source": figures.deviation_source},
        "notes": assessment.notes,
        "warnings": analysis.warnings,
        "evals": [_eval(each) for each in iteration.evals],
        "assertions": [_assertion(row) for row in assessment.grid],
        "strengths": [asdict(each) for each in assessment.strengths],
        "weaknesses": [_weakness(each) for each in assessment.weaknesses],
        "suggestions": [_suggestion(number, each) for number, each in enumerate(assessment.suggestions, 1)],
        "suggestions_cut": assessment.suggestions_cut,
        "comparison": _comparison(analysis.comparison) if analysis.comparison else None,
        "iterations": [_point(point) for point in analysis.trend],
    }


def _number(value: float | None) -> float | None:
    return None if value is None else rounded(value)


def _named(figures: Figures) -> dict[str, Figure]:
    return {name: value for name in figures.__struct_fields__ if isinstance(value := getattr(figures, name), Figure)}


def _basis(figure: Figure) -> Data:
    if figure.value is None:
        return {"reason": figure.reason}
    means = figure.means
    sides = {"skill": rounded(means.value), "baseline": rounded(means.reference)} if means else {}
    return {"evals": figure.evals or None, **sides}


def _side(side: Side) -> Data:
    means = {"pass_rate": _number(side.pass_rate), "tokens": _number(side.tokens), "seconds": _number(side.seconds)}
    return {"runs": len(side.runs), **means, "files": side.files}


def _eval(each: Eval) -> Data:
    baseline = _side(each.baseline) if each.baseline.runs else None
    return {"name": each.name, "skill": _side(each.skill), "baseline": baseline, "lift": _number(each.lift)}


def _assertion(row: Row) -> Data:
    def tally(counted: Tally) -> Data:
        return {"runs": counted.runs, "failures": counted.failures}

    cells = [{"eval": name, "skill": tally(c.skill), "baseline": tally(c.baseline)} for name, c in row.cells.items()]
    return {"name": row.name, "text": row.text, "evals": cells}


def _heading(weakness: Weakness) -> Data:
    return {"kind": weakness.kind, "subject": weakness.subject, "severity": weakness.severity}


def _weakness(weakness: Weakness) -> Data:
    place = weakness.place
    return {
        **_heading(weakness),
        "evidence": weakness.evidence,
        "files": weakness.files,
        "evals": weakness.evals,
        "failures": [
            {"assertion": each.name, "text": each.text, "eval": each.eval, "evidence": each.evidence}
            for each in weakness.failures
        ],
        "place": place and {"line": place.line, "title": place.title or None, "words": place.words, "text": place.text},
        "priority": {"score": rounded(weakness.score), "reason": weakness.arithmetic, "quick_win": weakness.quick_win},
    }


def _suggestion(number: int, weakness: Weakness) -> Data:
    goal = weakness.goal
    numbers = {"current": rounded(goal.current), "target": rounded(goal.target)}
    return {
        "number": number,
        **_heading(weakness),
        "action": weakness.action,
        "goal": {"measure": goal.measure, **numbers, "text": goal.text},
        "difficulty": weakness.difficulty,
    }


def _change(pair: Pair | None) -> Data | None:
    if not pair:
        return None
    values = {"before": pair.reference, "after": pair.value, "change": pair.change}
    return {**{name: rounded(value) for name, value in values.items()}, "evals": pair.evals}


def _comparison(comparison: Comparison) -> Data:
    return {
        "iteration": comparison.earlier,
        "shared_evals": comparison.shared_evals,
        "direction": comparison.direction,
        "pass_rate": _change(comparison.pass_rate),
        "tokens": _change(comparison.tokens),
        **{fate: [_heading(each) for each in weaknesses] for fate, weaknesses in comparison.weaknesses.items()},
        "flipped": [asdict(each) for each in comparison.flips],
        "evals_not_retested": comparison.evals_not_retested,
    }


def _point(point: Point) -> Data:
    iteration, figures = point.iteration, point.figures
    return {
        "name": iteration.name,
        "number": iteration.number,
        "readable": iteration.readable,
        "evals": figures.pass_rate.evals,
        "pass_rate": _number(figures.pass_rate.value),
        "baseline_pass_rate": _number(figures.baseline_pass_rate.value),
        "lift": _number(figures.lift.value),
    }
