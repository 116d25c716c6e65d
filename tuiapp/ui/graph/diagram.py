"""The widget that shows a drawn diagram and moves a cursor along its boxes and wires."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import wrap
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Offset, Region, Size, Spacing
from textual.message import Message
from textual.strip import Strip

from tuiapp.core.base.text import one_line
from tuiapp.ui.graph.drawing.layout import STACKED_ROWS
from tuiapp.ui.graph.drawing.shapes import Room, Section
from tuiapp.ui.graph.drawing.sheet import Cells, Run
from tuiapp.ui.graph.stack import Cursor, Stack
from tuiapp.ui.graph.strips import Window, row_strip
from tuiapp.ui.tones import plain
from tuiapp.ui.widgets.lines import Pane

MARGINS = 2


class Diagram(Pane, can_focus=True):
    """It pans by itself, because a `ScrollView` lays out the whole screen again whenever its picture changes size."""

    DEFAULT_CSS = "Diagram { background: $background; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "open"),
        Binding("right,l", "move(1, 0)", "move right", show=False),
        Binding("left,h", "move(-1, 0)", "move left", show=False),
        Binding("down,j", "move(0, 1)", "move down", show=False),
        Binding("up,k", "move(0, -1)", "move up", show=False),
        Binding("pagedown,ctrl+d", "page(1)", "page down", show=False),
        Binding("pageup,ctrl+u", "page(-1)", "page up", show=False),
        Binding("home", "start", "back to the start", show=False),
        Binding("end,G", "end", "last", show=False),
        Binding("shift+right,L", "pan(1, 0)", "pan right", show=False),
        Binding("shift+left,H", "pan(-1, 0)", "pan left", show=False),
        Binding("shift+down,J", "pan(0, 1)", "pan down", show=False),
        Binding("shift+up,K", "pan(0, -1)", "pan up", show=False),
    ]

    @dataclass
    class Moved(Message):
        """The user moved the cursor."""

    @dataclass
    class Resized(Message):
        """The picture was fitted to a new size."""

    @dataclass
    class Opened(Message):
        """Enter or a double click."""

        cursor: Cursor

    def __init__(self, *, downwards: bool = False) -> None:
        super().__init__(classes="panel")
        self.cursor: Cursor | None = None
        self.pan = Offset(0, 0)
        self._pane = Size(0, 0)
        self._downwards = downwards
        self._sections: Sequence[Section] = ()
        self._empty = ""
        self.stack = Stack((), self._room)
        self._highlight: Cells = {}
        self._dragged = False
        self._window: Window | None = None
        self._top = 0

    def show(self, sections: Sequence[Section], cursor: Cursor | None, *, stay: bool = False, empty: str = "") -> None:
        """The cursor goes to what is left of `cursor`, or the first box. With `stay` it keeps its place on screen."""
        before = self._spot() - self.pan if stay and self.cursor else None
        self._sections, self._empty, self._pane = sections, empty, self.size or self._pane
        self.stack = Stack(sections, self._room)
        found = cursor and self.stack.again(cursor)
        self._put(found or self.stack.first())
        self.refresh()
        if found and before is not None:
            self._scroll(self._spot() - before)
        elif self.cursor:
            self._centre(self.cursor)
        else:
            self.pan = Offset(0, 0)

    def expect(self, size: Size) -> None:
        """The size to draw for until it has one."""
        self._pane = size

    def move_to(self, cursor: Cursor) -> None:
        moved = cursor != self.cursor
        self._put(cursor)
        self._reveal(cursor)
        if moved:
            self.post_message(self.Moved())

    def action_move(self, right: int, down: int) -> None:
        along, across = (down, right) if self._downwards else (right, down)
        if self.cursor:
            self.move_to(self.stack.along(self.cursor, along) if along else self.stack.across(self.cursor, across))

    def action_page(self, direction: int) -> None:
        if self.cursor:
            distance = Offset(0, direction * max(1, self._pane.height - 2))
            self._scroll(self.pan + distance)
            self.move_to(self.stack.near(*self._spot() + distance))

    def action_start(self) -> None:
        if first := self.stack.first():
            self.move_to(first)

    def action_end(self) -> None:
        if self.cursor:
            self.move_to(self.stack.near(self._spot().x, self.stack.height))

    def action_pan(self, right: int, down: int) -> None:
        self._scroll(self.pan + Offset(8 * right, 3 * down))

    def action_open(self) -> None:
        if self.cursor:
            self.post_message(self.Opened(self.cursor))

    def on_mouse_down(self) -> None:
        self._dragged = False

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button and event.delta:
            self._dragged = True
            self._scroll(self.pan - event.delta)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.action_pan(event.shift, not event.shift)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.action_pan(-event.shift, -(not event.shift))

    def on_mouse_scroll_right(self) -> None:
        self.action_pan(1, 0)

    def on_mouse_scroll_left(self) -> None:
        self.action_pan(-1, 0)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or self._dragged:
            return
        if found := self.stack.at(*offset + self.pan - self._origin):
            if event.chain > 1 and found == self.cursor:
                self.action_open()
            elif found != self.cursor:
                # Scrolling now would take the box away from under the second click.
                self._put(found)
                self.post_message(self.Moved())

    def on_resize(self) -> None:
        self._pane = self.size
        if self._room != self.stack.room:
            self.show(self._sections, self.cursor, empty=self._empty)
            self.post_message(self.Resized())
        self._scroll(self.pan)

    def watch_has_focus(self, has_focus: bool) -> None:
        """Not `on_focus`, which runs before `has_focus` changes."""
        super().watch_has_focus(has_focus)
        self._put(self.cursor)
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        left, self._top = self.pan - self._origin
        self._window = Window(left, self.size.width, self.app.theme, self.rich_style, self.has_focus)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        assert self._window
        is_last = y == self._pane.height - 1
        corner = "↓" if is_last and self._top + y + 1 < self.stack.height else "↑" if not y and self._top > 0 else ""
        return row_strip(tuple(self._runs(self._top + y).items()), self._window, corner)

    def _runs(self, y: int) -> dict[int, Run]:
        if not self._sections:
            return {0: ("".join(wrap(self._empty, max(1, self._room.width))[y : y + 1]), "muted")}
        sheet, row = self.stack.row(y)
        if row == -1 and sheet.section.title:
            return {0: (plain(one_line(sheet.section.title)), "bold muted")}
        return sheet.cells.get(row, {}) | self._highlight.get(y, {})

    @property
    def _room(self) -> Room:
        rows = min(self._pane.height, STACKED_ROWS) if len(self._sections) > 1 else self._pane.height
        return Room((self._pane.width or 80) - MARGINS, rows, self._downwards)

    @property
    def _furthest(self) -> Offset:
        return Offset(max(0, self.stack.width - self._room.width), max(0, self.stack.height - self._pane.height))

    @property
    def _origin(self) -> Offset:
        """A lone picture that fits is shown in the middle."""
        if len(self._sections) != 1 or self._sections[0].title:
            return Offset(1, 0)
        spare = self._pane - (self.stack.width, self.stack.height)
        return Offset(max(1, spare.width // 2), max(0, spare.height // 2))

    def _spot(self) -> Offset:
        assert self.cursor
        return self.stack.region(self.cursor.section, self.cursor.box).offset

    def _put(self, cursor: Cursor | None) -> None:
        """Only the rows that change are painted again."""
        before, self.cursor, self._highlight = self._highlight, cursor, {}
        if cursor:
            cells = self.stack.sheets[cursor.section].highlight(cursor.wire or cursor.box, self.has_focus)
            self._highlight = {y + self.stack.tops[cursor.section]: row for y, row in cells.items()}
        top = (self.pan - self._origin).y
        width, height = self._pane
        changed = [y for y in range(height) if before.get(top + y) != self._highlight.get(top + y)]
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def _centre(self, cursor: Cursor) -> None:
        """From the top if the box shows there, and with no box cut at the left edge if that can be had."""
        box, (width, height) = self.stack.region(cursor.section, cursor.far_end), self._pane
        x = 0
        if self.stack.sheets[cursor.section].width > self._room.width:
            middle = max(0, min(int(box.center[0]) - width // 2, self._furthest.x))
            edges = self.stack.clean_edges(cursor.section)
            showing = (each for each in edges if box.right - self._room.width <= each <= box.x)
            x = min(showing, key=lambda each: abs(each - middle), default=middle)
        y = 0 if box.bottom <= height else int(box.center[1]) - height // 2
        self.pan = Offset(x, max(0, min(y, self._furthest.y)))

    def _reveal(self, cursor: Cursor) -> None:
        """Both ends of a wire if they fit, and otherwise the end that it leads to."""
        near, far = (self.stack.region(cursor.section, key) for key in (cursor.box, cursor.far_end))
        for region in (near, far):
            wanted = region.grow(Spacing(2, 5, 2, 3))
            window = Region(*self.pan, *self._pane)
            self._scroll(self.pan + Region.get_scroll_to_visible(window, wanted))

    def _scroll(self, offset: Offset) -> None:
        right, bottom = self._furthest
        if right:  # a clean left edge may lie further
            right = max(right, self.pan.x)
        if (pan := offset.clamp(right + 1, bottom + 1)) != self.pan:
            self.pan = pan
            self.refresh()
