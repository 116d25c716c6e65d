"""A line to type in, which steers a list."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widgets import Input

from tuiapp.ui.widgets.rows import RowList


class ListInput(Input):
    """The arrows move in the list while the user types."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "step(1)", "down", show=False),
        Binding("up", "step(-1)", "up", show=False),
        Binding("pagedown", "leaf(1)", "page down", show=False),
        Binding("pageup", "leaf(-1)", "page up", show=False),
    ]

    def __init__(self, rows: RowList, placeholder: str = "", id: str | None = None) -> None:
        super().__init__(placeholder=placeholder, compact=True, select_on_focus=False, max_length=2000, id=id)
        self.cursor_blink = False  # a blink is a repaint, and an idle explorer should cost nothing
        self.rows = rows

    def action_step(self, step: int) -> None:
        self.rows.action_move(step)

    def action_leaf(self, direction: int) -> None:
        self.rows.action_page(direction)


class FilterInput(ListInput):
    """Hidden while it is empty and not in use."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "accept", "keep the filter"),
        Binding("escape", "cancel", "clear"),
    ]

    def __init__(self, rows: RowList) -> None:
        super().__init__(rows, "filter")
        self.display = False

    def open(self) -> None:
        self.display = True
        self.screen.set_focus(self)

    def action_accept(self) -> None:
        self.screen.set_focus(self.rows)
        self.display = bool(self.value)

    def action_cancel(self) -> None:
        self.value = ""
        self.action_accept()
