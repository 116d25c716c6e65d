"""The Route screen's own widgets: a list with details, the task box and the issue draft."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import ClassVar

from msgspec import Struct
from textual import events
from textual.binding import Binding, BindingType

from tuiapp.report.gaps.issue import REMINDER, Draft
from tuiapp.ui.dialogs.sheet import Sheet
from tuiapp.ui.tones import Cell
from tuiapp.ui.widgets.filter import ListInput
from tuiapp.ui.widgets.row_layout import BLANK, Row, heading, paragraph
from tuiapp.ui.widgets.rows import RowList


class Details(Struct, frozen=True):
    title: Cell
    rows: Sequence[Row]


class Item(Struct, frozen=True):
    row: Row
    details: Callable[[], Details]


class ItemList(RowList):
    _details: dict[Hashable, Callable[[], Details]]

    def show_items(self, items: Iterable[Item | Row], *, keep: bool = True, empty: str = "") -> None:
        listed = list(items)
        self._details = {each.row.key: each.details for each in listed if isinstance(each, Item)}
        self.show([each.row if isinstance(each, Item) else each for each in listed], keep=keep, empty=empty)

    @property
    def details(self) -> Details | None:
        return self._details[self.current.key]() if self.current else None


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


class DraftSheet(Sheet):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "copy('command')", "copy the gh command"),
        Binding("b", "copy('body')", "copy the body"),
    ]
    HINT = "y copy the gh command · b copy the body · esc close"

    def __init__(self, draft: Draft) -> None:
        body = [paragraph((line, "bold primary" if line.startswith("## ") else "")) for line in draft.body.split("\n")]
        command = [paragraph((line, "muted")) for line in draft.command.split("\n")]
        super().__init__(
            draft.title, [paragraph((REMINDER, "warning")), BLANK, *body, BLANK, heading("Command"), *command]
        )
        self._draft = draft

    def action_copy(self, what: str) -> None:
        self.app.copy_to_clipboard(self._draft.body if what == "body" else self._draft.command)
        self.notify(f"Sent the {what} to your terminal's clipboard.")
