"""Type, and pick from a list."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input

from tuiapp.ui.dialogs.sheet import Dialog
from tuiapp.ui.selection import Go
from tuiapp.ui.widgets.bars import KeyBar
from tuiapp.ui.widgets.filter import ListInput
from tuiapp.ui.widgets.row_layout import Column, Row
from tuiapp.ui.widgets.rows import RowList


class Picker(Dialog[object]):
    """Dismissed with the value of the picked row, or None."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close(None)", "close")]

    def __init__(self, title: str, placeholder: str, *columns: Column) -> None:
        super().__init__()
        self.list = RowList(*columns, classes="")
        self.list.can_focus = False
        self.input = ListInput(self.list, placeholder)
        self.frame = Vertical(self.input, self.list, classes="panel dialog")
        self.frame.border_title = title

    def compose(self) -> ComposeResult:
        yield self.frame
        yield KeyBar()

    def on_mount(self) -> None:
        self.ask("")

    def ask(self, text: str) -> None:
        """Find the rows for what was typed, and pass them to `offer`."""
        raise NotImplementedError

    def offer(self, rows: Sequence[Row], note: str = "", empty: str = "Nothing matches.") -> None:
        self.frame.border_subtitle = note
        self.list.show(rows, keep=False, empty=empty)

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value == self.input.value:  # else more has been typed since
            self.ask(event.value.strip())

    def pick(self) -> None:
        if self.list.current:
            self.action_close(self.list.current.value)

    def on_input_submitted(self) -> None:
        self.pick()

    def on_row_list_opened(self) -> None:
        self.pick()

    def on_go(self, event: Go) -> None:
        event.stop()
        self.action_close(event.place)
