"""The base of all dialogs, and lists to read or to confirm."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

from tuiapp.ui.selection import Go
from tuiapp.ui.widgets.bars import KeyBar
from tuiapp.ui.widgets.row_layout import Column, Row, paragraph
from tuiapp.ui.widgets.rows import RowList

R = TypeVar("R")

_DIFF_TONES = {"+": "success", "-": "error", "@": "accent"}


def diff_rows(diff: str) -> list[Row]:
    lines = (line.expandtabs(4) for line in diff.splitlines())
    return [
        paragraph((line, "bold" if line.startswith(("+++ ", "--- ")) else _DIFF_TONES.get(line[:1], "muted")))
        for line in lines
    ]


class Dialog(ModalScreen[R]):
    def action_close(self, result: R) -> None:
        """Keys and messages may still be queued when it closes, and must not close the screen below."""
        if self.is_active:
            self.dismiss(result)


class Sheet(Dialog[bool]):
    """Rows to read. Enter on a row with a `Place` closes it and goes there."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "close(False)", "close")]
    HINT = "esc close"

    def __init__(self, title: str, rows: Sequence[Row], *columns: Column, empty: str = "") -> None:
        super().__init__()
        self.list = RowList(*columns, classes="panel dialog")
        self.list.set_title(title, self.HINT)
        self.list.show(rows, empty=empty)

    def compose(self) -> ComposeResult:
        yield self.list
        yield KeyBar()

    def on_go(self, event: Go) -> None:
        event.stop()
        self.action_close(False)
        self.app.post_message(Go(event.place))


class Confirm(Sheet):
    """Dismissed with True only for `y`, so that a stray Enter writes nothing."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "close(True)", "yes"),
        Binding("n", "close(False)", "no"),
    ]
    HINT = "y yes · n no"
