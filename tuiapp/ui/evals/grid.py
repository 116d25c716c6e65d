"""Assertions by eval, with a cursor that also moves sideways."""

from functools import partial
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType

from tuiapp.features.evals import grid
from tuiapp.features.evals.assessment import Assessment
from tuiapp.ui.tones import Cell, Span
from tuiapp.ui.widgets.row_layout import GAP, Column, Row, column_widths
from tuiapp.ui.widgets.rows import RowList

_CELL_WIDTH = 4
_NAME_WIDTH = 34
_TITLE: list[Span] = [("Assertions", ""), ("  skill, baseline: ✓ pass ◐ mixed ✗ fail", "muted")]


def mark(tally: grid.Tally) -> Span:
    if not tally.runs:
        return "·", "faint"
    if not tally.failures:
        return "✓", "success"
    return "✗" if tally.failures == tally.runs else "◐", "error" if tally.fails else "warning"


class AssertionGrid(RowList):
    """The cursor rests only on evals that grade the assertion, since most have assertions of their own."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "evidence"),
        Binding("left,h", "sideways(-1)", "previous eval", show=False),
        Binding("right,l", "sideways(1)", "next eval", show=False),
    ]

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._evals: list[str] = []
        self._numbers: dict[str, int] = {}
        self._shown = range(0)
        self._wanted = ""

    @property
    def assertion(self) -> grid.Row | None:
        return value if self.current and isinstance(value := self.current.value, grid.Row) else None

    @property
    def eval_name(self) -> str:
        """The eval under the cursor: of those that grade the assertion, the nearest to the one last chosen."""
        wanted = self._numbers.get(self._wanted, 0)
        cells = self.assertion.cells if self.assertion else ()
        return min(cells, key=lambda name: abs(self._numbers[name] - wanted), default="")

    def present(self, assessment: Assessment, keep: bool) -> None:
        self._evals = [each.name for each in assessment.iteration.evals]
        self._numbers = {name: number for number, name in enumerate(self._evals)}
        self.set_columns((Column("Assertion"),))
        rows = [Row(partial(self._cells, each), each.key, each) for each in assessment.grid]
        self.show(rows, keep=keep, empty="These results list no assertions, only scores.")
        if not keep and self.assertion:
            self._wanted = next(iter(self.assertion.fails_in), "")
        self._fit()

    def show_eval(self, name: str) -> None:
        """Put the cursor on the assertion that does worst in an eval."""
        rows = [row.value for row in self.rows if isinstance(row.value, grid.Row) and name in row.value.cells]
        if worst := max(rows, key=lambda row: row.cells[name].skill.failures, default=None):
            self.select(worst.key)
        self._wanted = name
        self._fit()

    def move_to(self, index: int) -> None:
        super().move_to(index)
        self._fit()

    def action_sideways(self, step: int) -> None:
        names = list(self.assertion.cells) if self.assertion else []
        if names and 0 <= (index := names.index(self.eval_name) + step) < len(names):
            self._wanted = names[index]
            self._fit()
        elif step > 0:
            self.screen.focus_next()
        else:
            self.screen.focus_previous()

    def on_click(self, event: events.Click) -> None:
        if offset := event.get_content_offset(self):
            column = (offset.x - 1 - column_widths(self.columns, self._room)[0] - GAP) // (_CELL_WIDTH + GAP)
            if 0 <= column < len(self._shown):
                self._wanted = self._evals[self._shown[column]]

    def on_resize(self) -> None:
        self._fit()

    def _fit(self) -> None:
        """Show as many evals as there is room for, the cursor's among them."""
        count = min(len(self._evals), max(1, (self._room - _NAME_WIDTH) // (_CELL_WIDTH + GAP)))
        name = self.eval_name
        at = self._numbers.get(name, 0)
        first = min(max(self._shown.start, at - count + 1), at, len(self._evals) - count)
        self._shown = range(first, first + count)
        self.set_columns((Column("Assertion"), *(Column(f" {each + 1}", _CELL_WIDTH) for each in self._shown)))
        self.set_title(_TITLE, f"eval {at + 1} of {len(self._evals)}: {name}" if name else "")
        self.repaint()

    def _cells(self, row: grid.Row) -> list[Cell]:
        cursor = self.eval_name if row is self.assertion and self.has_focus else ""
        cells: list[Cell] = [row.text]
        for name in (self._evals[each] for each in self._shown):
            if cell := row.cells.get(name):
                ours, (theirs, _tone) = mark(cell.skill), mark(cell.baseline)
                before, after = "[]" if name == cursor else "  "
                cells.append([(before, "bold primary"), ours, (theirs, "muted"), (after, "bold primary")])
            else:
                cells.append("")
        if not any(cells[1:]):
            is_before = self._numbers[next(iter(row.cells))] < self._shown.start
            cells[1 if is_before else -1] = (" ‹" if is_before else "  ›", "muted")  # its evals are out of view
        return cells
