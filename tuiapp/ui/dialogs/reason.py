"""Asking why a finding is dismissed."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input, Static

from tuiapp.ui.dialogs.sheet import Dialog
from tuiapp.ui.widgets.bars import KeyBar


class Reason(Dialog[str | None]):
    """Dismissed with the reason, which may be empty, or with None."""

    DEFAULT_CSS = """
    Reason {
        .dialog { height: auto; }
        Static { padding: 0 1; margin-bottom: 1; max-height: 6; }
    }
    """
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "accept", "dismiss", priority=True),
        Binding("escape", "close(None)", "cancel"),
    ]

    def __init__(self, title: str, about: str) -> None:
        super().__init__()
        self._input = Input(placeholder="a reason, if you want to give one", compact=True, max_length=500)
        self._input.cursor_blink = False
        self._frame = Vertical(Static(about, markup=False), self._input, classes="panel dialog")
        self._frame.border_title = title

    def compose(self) -> ComposeResult:
        yield self._frame
        yield KeyBar()

    def action_accept(self) -> None:
        self.action_close(self._input.value)
