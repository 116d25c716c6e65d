"""Lift, overheads, consistency and cost-effectiveness."""

from collections.abc import Iterable
from statistics import fmean, stdev
from typing import Literal

from msgspec import Struct

from tuiapp.features.evals.model import Iteration, Measure, Side
from tuiapp.features.evals.notation import denoised

TREND_EVALS = 3
TOO_FEW = "too few evals to show a trend"
_STORED_TOLERANCE = 0.01
_NO_BASELINE = "no baseline"


class Pair(Struct, frozen=True):
    """Two means of one measure, over the evals that have it on both sides."""

    value: float
    reference: float
    """The baseline's, or the earlier iteration's."""
    evals: int

    @property
    def change(self) -> float:
        return self.value - self.reference


class Figure(Struct, frozen=True):
    value: float | None = None
    reason: str = ""
    """Why there is no value."""
    evals: int = 0
    means: Pair | None = None

    @property
    def trend(self) -> float | None:
        """The value, if enough evals are behind it to say something of the skill as a whole."""
        return denoised(self.value) if self.value is not None and self.evals >= TREND_EVALS else None


class Figures(Struct, frozen=True, kw_only=True):
    pass_rate: Figure
    baseline_pass_rate: Figure
    lift: Figure
    token_overhead: Figure
    time_overhead: Figure
    cost_effectiveness: Figure
    consistency: Figure
    deviation: float | None
    deviation_source: Literal["stored", "sample"] | None

    @property
    def overheads(self) -> dict[Measure, Figure]:
        return {"tokens": self.token_overhead, "seconds": self.time_overhead}


def paired(sides: Iterable[tuple[Side, Side]], measure: Measure) -> Pair | None:
    values = ((ours.value(measure), theirs.value(measure)) for ours, theirs in sides)
    both = [(ours, theirs) for ours, theirs in values if ours is not None and theirs is not None]
    return Pair(fmean(each[0] for each in both), fmean(each[1] for each in both), len(both)) if both else None


def compute_figures(iteration: Iteration) -> Figures:
    rates = [rate for each in iteration.evals if (rate := each.skill.pass_rate) is not None]
    count = len(rates) or iteration.stored_evals
    rate = fmean(rates) if rates else iteration.stored_skill.means.pass_rate
    lift, tokens = _compared(iteration, "pass_rate"), _compared(iteration, "tokens")
    deviation, source = _deviation(iteration, rates) if count >= TREND_EVALS else (None, None)
    unknown = (
        "no deviation is stored" if count >= TREND_EVALS else TOO_FEW if count else "the number of evals is unknown"
    )
    return Figures(
        pass_rate=Figure(rate, evals=count),
        baseline_pass_rate=Figure(lift.means.reference, evals=lift.evals) if lift.means else lift,
        lift=lift,
        token_overhead=tokens,
        time_overhead=_compared(iteration, "seconds"),
        cost_effectiveness=_cost_effectiveness(lift, tokens),
        consistency=Figure(reason=unknown) if deviation is None else Figure(1 - deviation, evals=count),
        deviation=deviation,
        deviation_source=source,
    )


def _compared(iteration: Iteration, measure: Measure) -> Figure:
    if not iteration.baseline_side:
        return Figure(reason=_NO_BASELINE)
    sides = [(each.skill, each.baseline) for each in iteration.evals]
    means = paired(sides or [(iteration.stored_skill.means, iteration.stored_baseline.means)], measure)
    if not means:
        return Figure(reason=f"no eval has {'a pass rate' if measure == 'pass_rate' else measure} on both sides")
    value = means.change if measure == "pass_rate" else means.value / means.reference - 1
    return Figure(value, evals=means.evals if sides else iteration.stored_evals, means=means)


def _cost_effectiveness(lift: Figure, overhead: Figure) -> Figure:
    if lift.value is None or overhead.value is None:
        return Figure(reason=lift.reason or overhead.reason)
    if denoised(overhead.value) <= 0:
        return Figure(reason="no extra tokens")
    return Figure(lift.value / overhead.value, evals=overhead.evals)


def _deviation(iteration: Iteration, rates: list[float]) -> tuple[float | None, Literal["stored", "sample"] | None]:
    stored, stored_mean = iteration.stored_skill.deviation, iteration.stored_skill.means.pass_rate
    agrees = stored_mean is not None and (not rates or denoised(abs(stored_mean - fmean(rates))) <= _STORED_TOLERANCE)
    if stored is not None and agrees:
        return stored, "stored"
    return (stdev(rates), "sample") if rates else (None, None)
