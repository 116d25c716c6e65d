"""Choosing a folder, or a group of skills, by typing."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widgets import Input

from tuiapp.core.base.text import plural
from tuiapp.features.deploy.planning.selection import Group
from tuiapp.ui.dialogs.picker import Picker
from tuiapp.ui.views.registry import ACTIONS
from tuiapp.ui.widgets.row_layout import Column, Row


class FolderPicker(Picker):
    """Dismissed with a `Path`, which need not exist yet."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("tab", "complete", "complete")]

    def __init__(self, title: str, usual: Mapping[str, str]) -> None:
        super().__init__(title, "type a folder's path", Column(middle=True), Column(width=24))
        self._usual = usual
        self._was_typed_in = False

    def ask(self, text: str) -> None:
        offered = {text: "" if os.path.isdir(os.path.expanduser(text)) else "not there yet"} if text else {}
        offered |= {path: note for path, note in self._usual.items() if text in path}
        offered |= {path: "" for path in _completions(text) if path not in offered}
        rows = [Row([path, (note, "muted")], path, Path(path)) for path, note in offered.items()]
        self.offer(rows, "⏎ choose · tab complete · esc close", empty="")

    def on_input_changed(self, event: Input.Changed) -> None:
        """This opens by itself on the way through the tabs, so a digit alone still changes the tab."""
        if event.value in ACTIONS and not self._was_typed_in:
            self.action_close(None)
            self.app.call_later(self.app.run_action, ACTIONS[event.value][0])
        self._was_typed_in |= bool(event.value)

    def action_complete(self) -> None:
        current = str(self.list.current.key) if self.list.current else ""
        if current == self.input.value:
            current = os.path.commonprefix(_completions(current)) or current  # noqa: RUF071 (by character, as a shell)
        self.input.value = current
        self.input.cursor_position = len(current)


def _completions(text: str) -> list[str]:
    folder, start = os.path.split(text)
    with suppress(OSError, ValueError):
        entries = list(os.scandir(os.path.expanduser(folder) or ".")) if text else []
        return sorted(os.path.join(folder, e.name, "") for e in entries if e.name.startswith(start) and e.is_dir())
    return []


class GroupPicker(Picker):
    """Dismissed with a `Group`."""

    def __init__(self, groups: Sequence[Group]) -> None:
        columns = Column(width=8), Column(), Column(width=12, right=True)
        super().__init__("Choose a bundle, category or tag", "type to narrow", *columns)
        self._groups = groups

    def ask(self, text: str) -> None:
        words = text.casefold().split()
        found = (each for each in self._groups if all(word in f"{each.kind} {each.name}".casefold() for word in words))
        self.offer(
            [
                Row([(each.kind, "muted"), each.name, (plural(len(each.paths), "skill"), "muted")], each, each)
                for each in found
            ]
        )
