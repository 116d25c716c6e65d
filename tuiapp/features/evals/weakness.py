"""Weaknesses: the rules that find them, what to do about each, and how urgent that is."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from tuiapp.core.base.text import plural
from tuiapp.features.evals.figures import Figures
from tuiapp.features.evals.grid import Cell, Row
from tuiapp.features.evals.model import Eval, Iteration
from tuiapp.features.evals.notation import Notation, amount, decimal, denoised, some

Kind = Literal["regression", "side-effect", "core-failure", "repeated-failure", "low-score", "inconsistent", "costly"]
Severity = Literal["Critical", "High", "Medium", "Low"]
Difficulty = Literal["Low", "Medium", "High"]

SEVERITY: dict[Severity, int] = {"Critical": 4, "High": 3, "Medium": 2, "Low": 1}
DIFFICULTY: dict[Difficulty, int] = {"Low": 1, "Medium": 2, "High": 3}
MOST_SUGGESTIONS = 5


class Goal(Struct, frozen=True):
    measure: str
    current: float
    target: float
    text: str


class Place(Struct, frozen=True):
    """Where in the skill's file to start. Without a line, `text` says why there is no such place."""

    text: str
    line: int | None = None
    title: str = ""
    words: tuple[str, ...] = ()


class Failure(Struct, frozen=True):
    """An assertion that failed with the skill in at least one run of an eval."""

    key: str
    name: str
    text: str
    eval: str
    evidence: str
    """The grader's, from the first run that failed."""


class Weakness(Struct, frozen=True, kw_only=True):
    kind: Kind
    subject: str
    severity: Severity
    evidence: str
    files: tuple[str, ...]
    evals: tuple[str, ...] = ()
    """Those that it affects; none for a weakness of the whole iteration."""
    all_evals: int = 0
    failures: tuple[Failure, ...] = ()
    action: str
    goal: Goal
    difficulty: Difficulty
    place: Place | None = None
    """None when the skill's file is not at hand."""

    @property
    def title(self) -> str:
        return f"{self.kind.replace('-', ' ').capitalize()}: {self.subject}"

    @property
    def scope(self) -> float:
        return len(self.evals) / self.all_evals if self.evals else 1.0

    @property
    def score(self) -> float:
        return SEVERITY[self.severity] * self.scope / DIFFICULTY[self.difficulty]

    @property
    def arithmetic(self) -> str:
        scope = f"{len(self.evals)}/{self.all_evals}" if self.evals else "1"
        factors = f"severity {SEVERITY[self.severity]} × scope {scope} ÷ difficulty {DIFFICULTY[self.difficulty]}"
        return f"{factors} = {decimal(self.score)}"

    @property
    def quick_win(self) -> bool:
        return self.severity == "Medium" and self.difficulty == "Low"

    @property
    def mark(self) -> str:
        """What sets its turn apart from its score."""
        return "quick win" if self.quick_win else {"Critical": "always first", "Low": "backlog"}.get(self.severity, "")


def by_priority(weaknesses: Iterable[Weakness]) -> list[Weakness]:
    def rank(each: Weakness) -> tuple[bool, bool, float, int, str]:
        severity = each.severity
        return severity != "Critical", severity == "Low", -denoised(each.score), -SEVERITY[severity], each.subject

    return sorted(weaknesses, key=rank)


_POOR_RATE, _FAIR_RATE, _RATE_STEP = 0.5, 0.7, 0.3
_MOST_DEVIATION = 0.2
_COSTLY_OVERHEAD, _WORTHWHILE_RETURN = 0.25, 0.25
_ASSERTION_RULES: dict[Kind, tuple[Severity, str, Difficulty]] = {
    "side-effect": ("High", "Narrow the instruction that causes it", "Low"),
    "core-failure": ("High", "Add a step and an example for it", "Medium"),
    "repeated-failure": ("Medium", "Add a check for it", "Low"),
}


def find_weaknesses(iteration: Iteration, figures: Figures, grid: list[Row], write: Notation) -> list[Weakness]:
    """In order of priority."""
    count = len(iteration.evals)
    of_assertions = {row.key: found for row in grid if (found := _of_assertion(row, count))}
    failures: dict[str, list[Failure]] = {each.name: [] for each in iteration.evals}
    for row in grid:
        for name, cell in row.cells.items():
            failures[name] += [_failure(row, name)] if cell.skill.failures else []
    weaknesses = [
        *of_assertions.values(),
        *_inconsistent(iteration, figures, failures, write),
        *_costly(iteration, figures, write),
    ]
    for each in iteration.evals:
        failed = tuple(failures[each.name])
        if denoised(each.lift or 0) < 0:
            weaknesses.append(_regression(each, failed, count, write))
        elif denoised(each.skill.pass_rate or 0) < 1:
            low = _low_score(each, failed, count, write)
            weaknesses += [] if _is_explained(low, of_assertions) else [low]
    return by_priority(weaknesses)


def _failure(row: Row, name: str) -> Failure:
    cell = row.cells[name]
    return Failure(row.key, row.name, cell.text, name, next(v.evidence for v in cell.skill.verdicts if not v.passed))


def _classified(row: Row) -> tuple[Kind, list[str]]:
    """The first kind that fits, and the evals where it does."""
    if side_effects := [name for name, cell in row.cells.items() if cell.is_side_effect]:
        return "side-effect", side_effects
    if len(row.fails_in) >= (1 if row.marked_core else 2):
        return "core-failure", row.fails_in
    return "repeated-failure", [name for name, cell in row.cells.items() if cell.skill.failures >= 2]


def _of_assertion(row: Row, count: int) -> Weakness | None:
    kind, evals = _classified(row)
    if not evals:
        return None
    severity, action, difficulty = _ASSERTION_RULES[kind]
    failing = {name: cell for name, cell in row.cells.items() if cell.skill.failures}
    failures = sum(cell.skill.failures for cell in failing.values())
    evidence = some([f"{_tallies(cell)} in {name}" for name, cell in failing.items()], "; ", 5)
    verdicts = (each for cell in failing.values() for each in cell.skill.verdicts if not each.passed)
    return Weakness(
        kind=kind,
        subject=row.name,
        severity=severity,
        evidence=f"marked core; {evidence}" if row.marked_core else evidence,
        files=tuple(dict.fromkeys(each.file for each in verdicts)),
        evals=tuple(evals),
        all_evals=count,
        failures=tuple(_failure(row, name) for name in failing),
        action=action,
        goal=Goal("failures", failures, 0, f"{plural(failures, 'failure')} → 0 failures"),
        difficulty=difficulty,
    )


def _tallies(cell: Cell) -> str:
    baseline = f" (baseline fails {cell.baseline.failures} of {cell.baseline.runs})" if cell.baseline.runs else ""
    return f"fails {cell.skill.failures} of {plural(cell.skill.runs, 'run')}{baseline}"


def _rate_goal(each: Eval, target: float, write: Notation) -> Goal:
    rate = each.skill.pass_rate or 0
    return Goal("pass_rate", rate, target, f"pass rate {write.rate(rate)} → {write.rate(target)}")


def _regression(each: Eval, failed: tuple[Failure, ...], count: int, write: Notation) -> Weakness:
    ours, theirs = write.rate(each.skill.pass_rate), write.rate(each.baseline.pass_rate)
    return Weakness(
        kind="regression",
        subject=each.name,
        severity="Critical",
        evidence=f"pass rate {ours} against the baseline's {theirs} (lift {write.lift(each.lift)})",
        files=tuple(dict.fromkeys(each.skill.files + each.baseline.files)),
        evals=(each.name,),
        all_evals=count,
        failures=failed,
        action="Compare both outputs and remove the guidance that misleads",
        goal=_rate_goal(each, each.baseline.pass_rate or 0, write),
        difficulty="Medium",
    )


def _low_score(each: Eval, failed: tuple[Failure, ...], count: int, write: Notation) -> Weakness:
    rate = each.skill.pass_rate or 0
    poor = denoised(rate) < _POOR_RATE
    baseline = f" (baseline: {write.rate(each.baseline.pass_rate)})" if each.baseline.runs else ""
    quoted = "; ".join(f"“{failure.text}”" for failure in failed)
    return Weakness(
        kind="low-score",
        subject=each.name,
        severity="High" if poor else "Medium" if denoised(rate) <= _FAIR_RATE else "Low",
        evidence=f"pass rate {write.rate(rate)} over {plural(len(each.skill.runs), 'run')}{baseline}",
        files=each.skill.files,
        evals=(each.name,),
        all_evals=count,
        failures=failed,
        action=f"Cover {quoted}" if failed else "Cover the failed assertions (the results do not list them)",
        goal=_rate_goal(each, min(rate + _RATE_STEP, 1), write),
        difficulty="Low" if len(failed) == 1 else "High" if poor else "Medium",
    )


def _is_explained(low: Weakness, of_assertions: dict[str, Weakness]) -> bool:
    causes = [of_assertions.get(failure.key) for failure in low.failures]
    return bool(causes) and all(each and SEVERITY[each.severity] >= SEVERITY[low.severity] for each in causes)


def _inconsistent(
    iteration: Iteration, figures: Figures, failures: dict[str, list[Failure]], write: Notation
) -> Iterator[Weakness]:
    if figures.deviation is None or denoised(figures.deviation) <= _MOST_DEVIATION:
        return
    deviation = write.rate(figures.deviation)
    lowest = min(iteration.evals, key=lambda each: each.skill.pass_rate or 0, default=None)
    named = f", {lowest.name} ({write.rate(lowest.skill.pass_rate)})" if lowest else ""
    yield Weakness(
        kind="inconsistent",
        subject="pass rate",
        severity="Medium",
        evidence=f"{figures.deviation_source} deviation {deviation} over {figures.consistency.evals} evals",
        files=lowest.skill.files if lowest and figures.deviation_source == "sample" else (iteration.benchmark_file,),
        failures=tuple(failures[lowest.name]) if lowest else (),
        action=f"Start with the lowest eval{named}",
        goal=Goal(
            "deviation",
            figures.deviation,
            _MOST_DEVIATION,
            f"deviation {deviation} → {write.threshold(_MOST_DEVIATION)} or less",
        ),
        difficulty="High",
    )


def _costly(iteration: Iteration, figures: Figures, write: Notation) -> Iterator[Weakness]:
    lift = figures.lift.value
    for measure, figure in figures.overheads.items():
        overhead, means = figure.value, figure.means
        if lift is None or overhead is None or means is None or (figure.trend or 0) < _COSTLY_OVERHEAD:
            continue
        if denoised(lift / overhead) >= _WORTHWHILE_RETURN:
            continue
        name = "token overhead" if measure == "tokens" else "time overhead"
        amounts = f"{amount(means.value, measure)} against {amount(means.reference, measure)} {measure}"
        returns = f"lift {write.lift(lift)} ÷ overhead {write.overhead(overhead)} = {write.ratio(lift / overhead)}"
        goal = f"{name} {write.overhead(overhead)} → below {write.threshold(_COSTLY_OVERHEAD)}"
        yield Weakness(
            kind="costly",
            subject=name,
            severity="Medium" if denoised(lift) <= 0 else "Low",
            evidence=f"{amounts} over {figure.evals} evals; {returns}",
            files=iteration.whole,
            action="Shorten the skill and move detail to references",
            goal=Goal(name.replace(" ", "_"), overhead, _COSTLY_OVERHEAD, goal),
            difficulty="Medium",
        )
