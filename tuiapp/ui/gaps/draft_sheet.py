"""An issue draft, to read and to copy."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from tuiapp.report.gaps.issue import REMINDER, Draft
from tuiapp.ui.dialogs.sheet import Sheet
from tuiapp.ui.widgets.row_layout import BLANK, heading, paragraph


class DraftSheet(Sheet):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "copy_command", "copy the gh command"),
        Binding("b", "copy_body", "copy the body"),
    ]
    HINT = "y copy the gh command · b copy the body · esc close"

    def __init__(self, draft: Draft) -> None:
        body = [paragraph((line, "bold primary" if line.startswith("## ") else "")) for line in draft.body.split("\n")]
        command = [paragraph((line, "muted")) for line in draft.command.split("\n")]
        super().__init__(
            draft.title, [paragraph((REMINDER, "warning")), BLANK, *body, BLANK, heading("Command"), *command]
        )
        self._draft = draft

    def action_copy_command(self) -> None:
        self._copy(self._draft.command, "command")

    def action_copy_body(self) -> None:
        self._copy(self._draft.body, "body")

    def _copy(self, text: str, what: str) -> None:
        self.app.copy_to_clipboard(text)
        self.notify(f"Sent the {what} to your terminal's clipboard.")
