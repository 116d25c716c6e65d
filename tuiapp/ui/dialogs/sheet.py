"""A list over the screen, to read or to confirm."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

from tuiapp.ui.selection import Go
from tuiapp.ui.widgets.bars import KeyBar
from tuiapp.ui.widgets.row_layout import Column, Row, paragraph
from tuiapp.ui.widgets.rows import RowList

_DIFF_TONES = {"+": "success", "-": "error", "@": "accent"}


def diff_rows(diff: str) -> list[Row]:
    lines = (line.expandtabs(4) for line in diff.splitlines())
    return [
        paragraph((line, "bold" if line.startswith(("+++ ", "--- ")) else _DIFF_TONES.get(line[:1], "muted")))
        for line in lines
    ]


class Sheet(ModalScreen[bool]):
    """Rows to read. Enter on a row with a `Place` closes it and goes there."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "dismiss(False)", "close")]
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
        self.dismiss(False)
        self.app.post_message(Go(event.place))


class Confirm(Sheet):
    """Dismissed with True only for `y`, so that a stray Enter writes nothing."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "dismiss(True)", "yes"),
        Binding("n", "dismiss(False)", "no"),
    ]
    HINT = "y yes · n no"
