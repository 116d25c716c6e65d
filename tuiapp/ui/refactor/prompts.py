"""Asking for a name."""

from collections.abc import Callable
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.model.edit import Edit
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ide.new import new_component, new_plugin
from tuiapp.ui.dialogs.picker import Picker
from tuiapp.ui.dialogs.sheet import Dialog
from tuiapp.ui.tones import content
from tuiapp.ui.widgets.bars import KeyBar
from tuiapp.ui.widgets.row_layout import Column, Row, paragraph, wrapping
from tuiapp.ui.widgets.rows import RowList

R = TypeVar("R")


class NamePrompt(Dialog[R | None]):
    """Dismissed with what `accept` makes of the name. If that refuses it, the reason shows and the typing goes on."""

    DEFAULT_CSS = "NamePrompt .dialog { height: auto; RowList { height: auto; } }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close(None)", "cancel")]

    def __init__(self, title: str, name: str, accept: Callable[[str], R]) -> None:
        super().__init__()
        self._accept = accept
        self.input = Input(name, compact=True, max_length=300)
        self.input.cursor_blink = False
        self._hint = RowList(classes="")
        self._hint.can_focus = False
        self._hint.show([paragraph(("Type the new name. Enter shows the changes before any is written.", "muted"))])
        self._frame = Vertical(self.input, self._hint, classes="panel dialog")
        self._frame.border_title = content(title)

    def compose(self) -> ComposeResult:
        yield self._frame
        yield KeyBar()

    def on_input_submitted(self) -> None:
        try:
            self.action_close(self._accept(self.input.value))
        except SkillscapeError as error:
            self._hint.show([paragraph((str(error), "error"))])
            self._hint.refresh(layout=True)


class NewPicker(Picker):
    """Type a name and pick its kind. Dismissed with the edit."""

    def __init__(self, snapshot: Snapshot, plugin: str | None, kind: str | None) -> None:
        where = f" in {snapshot.plugins[plugin].name}" if plugin else ""
        super().__init__("", "name, such as release-notes", Column(width=8), Column())
        self.frame.border_title = content(f"New{where}")
        self.frame.styles.height = 11
        self._snapshot = snapshot
        self._plugin = plugin
        self._kinds = sorted(("skill", "agent", "command"), key=lambda each: each != kind)
        self._kinds += (
            ["plugin"] if not any(each.path == "." and not each.entry for each in snapshot.plugins.values()) else []
        )

    def ask(self, text: str) -> None:
        self.frame.border_subtitle = "↑↓ kind · ⏎ preview"
        self.list.show([self._row(kind, text) for kind in self._kinds])

    def pick(self) -> None:
        self.ask(self.input.value.strip())
        if self.list.current and isinstance(self.list.current.value, Edit):
            super().pick()

    def _row(self, kind: str, name: str) -> Row:
        if not name:
            return Row([kind, ""], kind)
        snapshot = self._snapshot
        try:
            edit = new_plugin(snapshot, name) if kind == "plugin" else new_component(snapshot, kind, name, self._plugin)
        except SkillscapeError as error:
            return wrapping([(kind, "muted"), (str(error), "warning")], kind)
        return Row([kind, (snapshot.scope.shown(edit.files[0].path), "muted")], kind, edit)
