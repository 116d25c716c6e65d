"""How figures are written: exactly in reports, and for a glance on screen."""

from tuiapp.features.evals.numbers import decimal, rounded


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
