"""Rounds figures and writes them: exactly in reports, and as percentages on screen."""

import math
from collections.abc import Sequence

from tuiapp.core.base.text import half_up
from tuiapp.features.evals.model import Measure


class Notation:
    """Four decimals, so that a reader can check the arithmetic."""

    def rate(self, value: float | None) -> str:
        return decimal(value)

    def lift(self, value: float | None) -> str:
        """The difference between two rates."""
        return decimal(value, signed=True)

    def overhead(self, value: float | None) -> str:
        return decimal(value)

    def ratio(self, value: float | None) -> str:
        return decimal(value)

    def threshold(self, value: float) -> str:
        return str(value)


class Percentages(Notation):
    def rate(self, value: float | None) -> str:
        return "n/a" if value is None else f"{rounded(value * 100, 1):.1f}%"

    def lift(self, value: float | None) -> str:
        return "n/a" if value is None else f"{rounded(value * 100, 1):+.1f} pts"

    def overhead(self, value: float | None) -> str:
        return "n/a" if value is None else f"{rounded(value * 100, 0):+,.0f}%"

    def ratio(self, value: float | None) -> str:
        return "n/a" if value is None else f"{rounded(value, 2):.2f}"

    def threshold(self, value: float) -> str:
        return f"{value:.0%}"


DECIMALS, PERCENTAGES = Notation(), Percentages()


def denoised(value: float) -> float:
    """The value without binary noise, so that a mean of exactly 0.7 is not above 0.7."""
    return round(value, 9) + 0.0


def rounded(value: float, digits: int = 4) -> float:
    """For display. A loss rounds as the same gain does."""
    return math.copysign(half_up(abs(value), digits), value) + 0.0


def decimal(value: float | None, signed: bool = False) -> str:
    return "n/a" if value is None else f"{rounded(value):{'+' if signed else ''}.4f}"


def some(entries: Sequence[str], separator: str, most: int = 3) -> str:
    """The first entries, and a count of the rest."""
    more = [f"and {len(entries) - most:,} more"] if len(entries) > most else []
    return separator.join([*entries[:most], *more])


def amount(value: float | None, measure: Measure, signed: bool = False) -> str:
    """Such as `0.7500`, `85,723.4` or `32.15`."""
    if value is None or measure == "pass_rate":
        return decimal(value, signed)
    return f"{rounded(value, 2):{'+' if signed else ''},.2f}".rstrip("0").rstrip(".")
