"""What the skill does well."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from tuiapp.core.base.text import plural
from tuiapp.features.evals.figures import Figures
from tuiapp.features.evals.grid import Row
from tuiapp.features.evals.model import Iteration
from tuiapp.features.evals.notation import Notation, amount, denoised, some

_CONSISTENT, _GOOD_RATE = 0.9, 0.7


class Strength(Struct, frozen=True):
    kind: Literal["lift", "eval-lift", "assertion", "undiscriminating", "saving", "consistency"]
    subject: str
    evidence: str
    files: tuple[str, ...]


def find_strengths(iteration: Iteration, figures: Figures, grid: list[Row], write: Notation) -> list[Strength]:
    return [*_overall(figures, iteration.whole, write), *_evals(iteration, write), *_assertions(grid, iteration.whole)]


def _overall(figures: Figures, whole: tuple[str], write: Notation) -> Iterator[Strength]:
    lift, rate = figures.lift, figures.pass_rate.value or 0
    if lift.means and (lift.trend or 0) > 0:
        rates = f"{write.rate(lift.means.value)} against {write.rate(lift.means.reference)}"
        yield Strength("lift", "Overall", f"lift {write.lift(lift.value)} over {lift.evals} evals ({rates})", whole)
    for measure, overhead in figures.overheads.items():
        if overhead.means and (overhead.trend or 0) < 0:
            amounts = f"{amount(overhead.means.value, measure)} against {amount(overhead.means.reference, measure)}"
            evidence = f"overhead {write.overhead(overhead.value)} over {overhead.evals} evals ({amounts})"
            yield Strength("saving", f"Fewer {measure}", evidence, whole)
    if (figures.consistency.trend or 0) >= _CONSISTENT and denoised(rate) > _GOOD_RATE:
        evidence = f"{write.rate(figures.consistency.value)} over {figures.consistency.evals} evals"
        yield Strength("consistency", "Consistent", f"{evidence}, at a pass rate of {write.rate(rate)}", whole)


def _evals(iteration: Iteration, write: Notation) -> Iterator[Strength]:
    for each in sorted(iteration.evals, key=lambda each: -denoised(each.lift or 0)):
        if denoised(each.lift or 0) > 0:
            rates = f"{write.rate(each.skill.pass_rate)} against {write.rate(each.baseline.pass_rate)}"
            files = tuple(dict.fromkeys(each.skill.files + each.baseline.files))
            yield Strength("eval-lift", each.name, f"lift {write.lift(each.lift)} ({rates})", files)


def _assertions(grid: list[Row], whole: tuple[str]) -> Iterator[Strength]:
    alike = 0
    for row in grid:
        cells = {name: cell for name, cell in row.cells.items() if cell.skill.runs}
        if not cells or any(cell.skill.failures for cell in cells.values()):
            continue
        ours, theirs = (
            sum(each.skill.runs for each in cells.values()),
            sum(each.baseline.runs for each in cells.values()),
        )
        missed = {name: cell.baseline.failures for name, cell in cells.items() if cell.baseline.failures}
        if theirs and not missed:
            alike += 1
            continue
        evidence = f"passes {ours} of {plural(ours, 'run')}"
        evidence += f"; the baseline fails {sum(missed.values())} of {theirs}" if missed else ""
        files = dict.fromkeys(each.file for name in missed or cells for each in cells[name].skill.verdicts)
        yield Strength("assertion", row.name, f"{evidence}, in {some(list(missed or cells), ', ', 5)}", tuple(files))
    if alike:
        evidence = "always passed by the baseline too, which does not tell the two apart"
        yield Strength("undiscriminating", plural(alike, "assertion"), evidence, whole)
