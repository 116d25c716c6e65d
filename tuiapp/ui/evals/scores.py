"""The figures, and paired bars for evals and for iterations."""

from collections.abc import Iterator

from tuiapp.core.base.text import plural
from tuiapp.features.evals.analysis import Analysis
from tuiapp.features.evals.assessment import Assessment
from tuiapp.features.evals.notation import PERCENTAGES, denoised
from tuiapp.report.evals import wording as words
from tuiapp.ui.tones import Span, bar
from tuiapp.ui.widgets.row_layout import Column, Row, column_widths, wrapping
from tuiapp.ui.widgets.rows import RowList

FIGURE_COLUMNS = (Column(width=18), Column())
_SHORTEST_NAME = 13  # "▸ iteration-1"
_LONGEST_NAME = 40


def figure_rows(assessment: Assessment) -> list[Row]:
    rows = []
    for each in words.figure_lines(assessment):
        is_of_all = each.evals in (0, assessment.figures.pass_rate.evals)  # the header gives that count
        evals = "" if is_of_all else f" {plural(each.evals, 'eval')}"
        value = [(f"{each.value:>9}", "bold"), (evals, "muted")] if each.basis else [(each.value, "muted")]
        rows.append(wrapping([(each.name, "muted"), value], each.name))
    return rows


class PairedBars(RowList):
    """Two lines for each entry: the skill's pass rate with its lift, and the baseline's below it."""

    _name_width = 0

    def show_evals(self, assessment: Assessment, keep: bool) -> None:
        evals, rows = assessment.iteration.evals, list[Row]()
        digits = len(str(len(evals)))
        for number, each in enumerate(evals, 1):
            name = [(f"{number:{digits}} ", "muted"), (each.name, "")]
            rows += self._pair(each.name, name, each.skill.pass_rate, each.baseline.pass_rate, each.lift)
        self._name_width = digits + 1 + max((len(each.name) for each in evals), default=0)
        self._show(rows, keep, "No run is recorded, only stored means.")

    def show_trend(self, analysis: Analysis, keep: bool) -> None:
        rows: list[Row] = []
        for point in analysis.trend:
            iteration, figures = point.iteration, point.figures
            shown = iteration.name == analysis.assessment.iteration.name
            name = [("▸ " if shown else "  ", "accent"), (iteration.name, "bold" if shown else "")]
            if not iteration.readable:
                rows.append(Row([[*name, ("  nothing readable", "warning")]], iteration.name))
                continue
            rates = figures.pass_rate.value, figures.baseline_pass_rate.value, figures.lift.value
            rows += self._pair(iteration.name, name, *rates)
        self._name_width = 2 + max(len(each.iteration.name) for each in analysis.trend)
        self._show(rows, keep)

    def on_resize(self) -> None:
        self._fit()

    def _show(self, rows: list[Row], keep: bool, empty: str = "") -> None:
        self._fit()
        self.show(rows, keep=keep, empty=empty)

    def _fit(self) -> None:
        name = Column(width=max(_SHORTEST_NAME, min(self._name_width, _LONGEST_NAME, self._room * 2 // 5)), middle=True)
        self.set_columns((name, Column(), Column(width=6, right=True), Column(width=10, right=True, needs=36)))

    def _pair(
        self, key: str, name: list[Span], rate: float | None, baseline: float | None, lift: float | None
    ) -> Iterator[Row]:
        def drawn(share: float | None, tone: str) -> list[Span]:
            return bar(share or 0, column_widths(self.columns, self._room)[1], tone)

        indent = " " * len(name[0][0])
        change = denoised(lift or 0)
        tone = "success" if change > 0 else "error" if change < 0 else "muted"
        yield Row(lambda: [name, drawn(rate, "primary"), PERCENTAGES.rate(rate), (PERCENTAGES.lift(lift), tone)], key)
        if baseline is not None:
            yield Row(
                lambda: [
                    (f"{indent}baseline", "muted"),
                    drawn(baseline, "muted"),
                    (PERCENTAGES.rate(baseline), "muted"),
                    "",
                ]
            )
