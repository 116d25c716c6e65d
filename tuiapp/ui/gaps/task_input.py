"""The box that takes a task."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType

from tuiapp.ui.widgets.filter import ListInput


class TaskInput(ListInput):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "open"),
        Binding("escape", "clear", "clear"),
        Binding("tab", "enter_list", "next pane"),
        Binding("ctrl+p", "app.palette", "go to"),
    ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """Once it is empty, Esc leaves the screen."""
        return bool(self.value) if action == "clear" else super().check_action(action, parameters)

    def check_consume_key(self, key: str, character: str | None) -> bool:
        """While it is empty, digits change the view as they do everywhere else."""
        return super().check_consume_key(key, character) and bool(self.value or not key.isdecimal())

    async def on_key(self, event: events.Key) -> None:
        # A priority binding would run ahead of the keys before it, and so take the 8 of a quickly typed "k8s".
        if event.key.isdecimal() and (bound := self.screen.active_bindings.get(event.key)):
            event.prevent_default().stop()
            self.app.call_later(self.app.run_action, bound.binding.action, bound.node)

    def action_clear(self) -> None:
        self.value = ""

    def action_enter_list(self) -> None:
        self.screen.set_focus(self.rows)
