"""What every modal screen shares."""

from typing import TypeVar

from textual.screen import ModalScreen

R = TypeVar("R")


class Dialog(ModalScreen[R]):
    def action_close(self, result: R) -> None:
        """Keys and messages may still be queued when it closes, and must not close the screen below."""
        if self.is_active:
            self.dismiss(result)
