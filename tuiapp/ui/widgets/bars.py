"""One-line bars: the title, the tabs and the keys."""

from rich.segment import Segment
from textual import events
from textual.binding import Binding
from textual.strip import Strip
from textual.widget import Widget

from tuiapp.ui.tones import Cell, Span, elide, joined, plain, spans, tone_style
from tuiapp.ui.views.registry import ACTIONS, OVERVIEW, TABS, VIEWS, Entry

Button = tuple[Cell, str]
"""Text, and the key that a click on it presses."""
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
"""A tab's key where there is no room for a space after it."""
_ALWAYS = ("go to", "help", "quit")
_ON_THE_TREE = ("rename", "extract", "new")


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


def demo_tip() -> Bar:
    """Which keys a newcomer should try on the sample."""
    keys = {"↓": "to ship", "R": "rename it", "7": "type a request", "0": "see usage", "?": "all keys"}
    bar = Bar("tip")
    bar.show(
        [
            (" Try: ", "accent"),
            *joined(([(key, "bold primary"), (f" {text}", "")] for key, text in keys.items()), " · "),
        ]
    )
    return bar


class ButtonBar(Bar):
    _buttons: tuple[Button, ...] = ()

    def show_buttons(self, buttons: list[Button]) -> None:
        self._buttons = tuple(buttons)
        line = [span for cell, _key in buttons for span in spans(cell)]
        if line and len(plain(line)) > self.size.width:
            line[-1] = (line[-1][0].rstrip(), line[-1][1])
        self.show(line)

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
        is_explorer = self.screen is self.app.screen_stack[0]
        shown: dict[str, Binding] = {}
        for node, binding, enabled, _tooltip in self.screen.active_bindings.values():
            is_elsewhere = node is self.app and not is_explorer and binding.description in _ON_THE_TREE
            if binding.show and enabled and not is_elsewhere:
                shown.setdefault(binding.description, binding)
        cells = {
            word: [(f" {self.app.get_key_display(binding)}", "bold primary"), (f" {word} ", "muted")]
            for word, binding in sorted(shown.items(), key=lambda pair: pair[0] in _ALWAYS)
        }
        obvious = ("open", "back") if is_explorer else ("open",)
        room = self.size.width + 1  # the last space is not drawn
        for word in sorted(cells, key=lambda each: (each not in _ALWAYS, each in obvious)):
            if (width := len(plain(cells[word]))) <= room:
                room -= width
            else:
                del cells[word]
        buttons: list[Button] = [(cell, shown[word].key) for word, cell in cells.items()]
        self.show_buttons(buttons)


class Tabs(ButtonBar):
    def __init__(self, active: Entry | None = None) -> None:
        super().__init__("tabs")
        self.active = active
        self._first = OVERVIEW

    def light(self, active: Entry | None, on_component: bool) -> None:
        self.active, self._first = active, VIEWS["phases"] if on_component else OVERVIEW
        self._draw(self.size.width)

    def press(self, key: str) -> None:
        """Not as a key, which a text box in use would take for typing."""
        self.app.call_later(self.app.run_action, ACTIONS[key][0])

    def on_resize(self, event: events.Resize) -> None:
        self._draw(event.size.width)

    def _draw(self, width: int) -> None:
        entries = [self._first, *(entry for _name, entry in TABS[1:])]
        spare = (width - sum(len(entry.key + entry.title) for entry in entries) + 1) // len(entries)
        pad = " " * (spare >= 4)
        buttons: list[Button] = []
        for entry in entries:
            tones = ("bold reverse primary",) * 2 if entry is self.active else ("bold primary", "muted")
            gap = "" if entry is entries[-1] or spare == 4 else " "
            key = f"{entry.key} " if spare >= 2 else _RAISED[int(entry.key)]
            label = [(f"{pad}{key}", tones[0]), (f"{entry.title}{pad}", tones[1]), (gap, "")]
            buttons.append((label, entry.key))
        self.show_buttons(buttons)
