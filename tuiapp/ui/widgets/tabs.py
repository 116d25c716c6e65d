"""The bar of tabs and screens."""

from textual import events

from tuiapp.ui.views.registry import ACTIONS, OVERVIEW, SCREENS, VIEWS, Entry
from tuiapp.ui.widgets.bars import Button, ButtonBar


class Tabs(ButtonBar):
    def __init__(self, active: Entry | None = None) -> None:
        super().__init__("tabs")
        self._active = active
        self._first = OVERVIEW

    def light(self, active: Entry, on_component: bool) -> None:
        self._active, self._first = active, VIEWS["phases"] if on_component else OVERVIEW
        self._draw(self.size.width)

    def press(self, key: str) -> None:
        """Not as a key, which a text box in use would take for typing."""
        self.app.call_later(self.app.run_action, ACTIONS[key][0])

    def on_resize(self, event: events.Resize) -> None:
        self._draw(event.size.width)

    def _draw(self, width: int) -> None:
        entries = [self._first, *list(VIEWS.values())[1:], *SCREENS.values()]
        pad = " " if width >= 92 else ""
        buttons: list[Button] = []
        for entry in entries:
            tones = ("bold reverse primary",) * 2 if entry is self._active else ("bold primary", "muted")
            gap = "" if entry is entries[-1] or (pad and width < 110) else " "
            label = [(f"{pad}{entry.key} ", tones[0]), (f"{entry.title}{pad}", tones[1]), (gap, "")]
            buttons.append((label, entry.key))
        self.show_buttons(buttons)
