"""One-line bars: the title, the tabs and the keys."""

from rich.segment import Segment
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from tuiapp.ui.tones import Cell, Span, elide, plain, spans, tone_style
from tuiapp.ui.views.registry import ACTIONS, OVERVIEW, TABS, VIEWS, Entry

Button = tuple[Cell, str]
"""Text, and the key that a click on it presses."""
_OBVIOUS = " ⏎ open "
"""The first key to give up its room."""


class Bar(Widget):
    """A line with text at the left and at the right. Updating it needs no new layout."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._left: list[Span] = []
        self._right: list[Span] = []

    @property
    def text(self) -> str:
        return plain(self._left + self._right)

    def show(self, left: Cell, right: Cell = "") -> None:
        parts = spans(left), spans(right)
        if parts != (self._left, self._right):
            self._left, self._right = parts
            self.refresh()

    def render_line(self, y: int) -> Strip:
        right = self._strip(self._right)
        room = max(0, self.size.width - right.cell_length)
        left = self._strip(elide(self._left, room - bool(right.cell_length)))
        return Strip.join([left.adjust_cell_length(room, self.rich_style), right])

    def _strip(self, parts: list[Span]) -> Strip:
        base, theme = self.rich_style, self.app.theme
        return Strip([Segment(text.replace("\n", " "), base + tone_style(theme, tone)) for text, tone in parts])


class ButtonBar(Bar):
    _buttons: tuple[Button, ...] = ()

    def show_buttons(self, buttons: list[Button]) -> None:
        self._buttons = tuple(buttons)
        self.show([span for cell, _key in buttons for span in spans(cell)])

    def press(self, key: str) -> None:
        self.app.simulate_key(key)

    def on_click(self, event: events.Click) -> None:
        x = event.x
        for cell, key in self._buttons:
            x -= len(plain(cell))
            if x < 0:
                self.press(key)
                return


class KeyBar(ButtonBar):
    """The keys that work now, from the bindings: the focused widget's first, and always the palette, help and quit."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _screen: self._fill(), immediate=True)

    def on_resize(self) -> None:
        self._fill()

    def _fill(self) -> None:
        if not self.is_attached:
            return
        shown = {}
        for node, binding, enabled, _tooltip in self.screen.active_bindings.values():
            if binding.show and enabled and binding.description not in shown:
                cell = [
                    (f" {self.app.get_key_display(binding)}", "bold primary"),
                    (f" {binding.description} ", "muted"),
                ]
                is_last = node is self.app and binding.action in ("palette", "help", "quit")
                shown[binding.description] = is_last, (cell, binding.key)
        last = [button for is_last, button in shown.values() if is_last]
        room = self.size.width - sum(len(plain(cell)) for cell, _key in last)
        buttons = [button for is_last, button in shown.values() if not is_last]
        for button in sorted(buttons, key=lambda each: plain(each[0]) == _OBVIOUS):
            if len(plain(button[0])) <= room:
                room -= len(plain(button[0]))
            else:
                buttons.remove(button)
        self.show_buttons([*buttons, *last])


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
        entries = [self._first, *(entry for _name, entry in TABS[1:])]
        spare = (width - sum(len(entry.key + entry.title) for entry in entries) + 1) // len(entries)
        space, pad = " " * (spare >= 2), " " * (spare >= 4)
        buttons: list[Button] = []
        for entry in entries:
            tones = ("bold reverse primary",) * 2 if entry is self._active else ("bold primary", "muted")
            gap = "" if entry is entries[-1] or spare == 4 else " "
            label = [(f"{pad}{entry.key}{space}", tones[0]), (f"{entry.title}{pad}", tones[1]), (gap, "")]
            buttons.append((label, entry.key))
        self.show_buttons(buttons)
