"""The list behind nearly every panel. It draws only the visible lines, so its length costs nothing."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message

from tuiapp.ui.selection import Go, Place
from tuiapp.ui.widgets.lines import Line, LinePane
from tuiapp.ui.widgets.row_layout import Column, Row, breaks, column_widths, lay_out, paragraph

_MARGINS = 2


class RowList(LinePane, can_focus=True):
    """Rows with a cursor. Give it the class `panel` for a titled border, and `quiet` to hide a cursor at rest."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "open"),
        Binding("down,j", "move(1)", "down", show=False),
        Binding("up,k", "move(-1)", "up", show=False),
        Binding("pagedown,ctrl+d", "page(1)", "page down", show=False),
        Binding("pageup,ctrl+u", "page(-1)", "page up", show=False),
        Binding("home", "edge(-1)", "first", show=False),
        Binding("end,G", "edge(1)", "last", show=False),
        Binding("left,h", "app.focus_previous", "previous pane", show=False),
        Binding("right,l", "app.focus_next", "next pane", show=False),
    ]

    @dataclass
    class Event(Message):
        rows: RowList
        row: Row

        @property
        def control(self) -> RowList:
            return self.rows

    class Moved(Event):
        """The user moved the cursor."""

    class Opened(Event):
        """Enter or a second click, on a row whose value is not a `Place`."""

    def __init__(self, *columns: Column, title: str = "", id: str | None = None, classes: str = "panel") -> None:
        super().__init__(id=id, classes=classes)
        self.columns: Sequence[Column] = columns or (Column(),)
        self.rows: Sequence[Row] = ()
        self.cursor = -1
        self._tops: Sequence[int] = (0,)
        """The first line of each row, and then the number of lines."""
        self._width = self._last_width = 0
        self._titled = False
        self._reveal: bool | None = None
        self.set_title(title)

    @property
    def current(self) -> Row | None:
        return self.rows[self.cursor] if self.cursor >= 0 else None

    @property
    def place(self) -> Place | None:
        """What `e` edits while this has the focus."""
        return value if self.current and isinstance(value := self.current.value, Place) else None

    @property
    def line_count(self) -> int:
        return self._tops[-1]

    def show(self, rows: Sequence[Row], *, keep: bool = True, empty: str = "") -> None:
        """Replace the rows. With `keep`, the cursor stays on its key and in its place on screen."""
        before = self.current if keep else None
        offset = self._tops[self.cursor] - self.top if before else 0
        near = min(self.cursor, len(rows) - 1) if before else 0
        self._titled = bool(rows) and any(column.title for column in self.columns)
        self.rows = rows or ([paragraph((empty, "muted"))] if empty else [])
        found = self._index(before.key) if before else None
        self.cursor = next(each for each in (found, self._seek(near, 1), self._seek(near, -1), -1) if each is not None)
        self._measure()
        if before and self.cursor >= 0:
            self.scroll_to_line(self._tops[self.cursor] - offset)
        else:
            self.scroll_to_line(self.top if keep else 0)

    def select(self, key: Hashable, *, centre: bool = False) -> bool:
        """Put the cursor on a key, without posting `Moved`. Returns whether there is such a row."""
        if (index := self._index(key)) is not None:
            self._put_cursor(index, centre)
        return index is not None

    def return_to(self, key: Hashable) -> None:
        """Put the cursor on a key, as if the user had moved it."""
        if (index := self._index(key)) is not None:
            self.move_to(index)

    def action_move(self, step: int) -> None:
        target = self._seek(self.cursor + step, step) if self.cursor >= 0 else None
        if target is None:
            self.scroll_to_line(self.top + step)
        else:
            self.move_to(target)

    def action_page(self, direction: int) -> None:
        distance = direction * max(1, self.page_height - 1)
        self.scroll_to_line(self.top + distance)
        if self.cursor >= 0:
            self._move_near(self._row_at(self._tops[self.cursor] + distance), direction)

    def action_edge(self, direction: int) -> None:
        self.scroll_to_line(0 if direction < 0 else self._tops[-1])
        self._move_near(0 if direction < 0 else len(self.rows) - 1, -direction)

    def action_open(self) -> None:
        if place := self.place:
            self.post_message(Go(place))
        elif self.current:
            self.post_message(self.Opened(self, self.current))

    def move_to(self, index: int) -> None:
        moved = index != self.cursor
        self._put_cursor(index, False)
        if moved:
            self.post_message(self.Moved(self, self.rows[index]))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        line = offset.y - self._titled + self.top if offset and offset.y >= self._titled else -1
        if 0 <= line < self._tops[-1] and self.rows[index := self._row_at(line)].key is not None:
            if event.chain > 1 and index == self.cursor:
                self.action_open()
            self.move_to(index)

    def on_resize(self) -> None:
        if self._width != self._room:
            self._measure()
        self.scroll_to_line(self.top)
        if self._reveal is not None and self.cursor >= 0:
            self._put_cursor(self.cursor, self._reveal)

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        self.repaint()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._measure(width)
        return self.line_count + self._titled

    def lines_at(self, width: int) -> int:
        """How many lines the rows take at a width."""
        if max(1, width - _MARGINS) != self._width:
            self._measure(width)
        return self.line_count

    def line_at(self, number: int) -> Line:
        index = self._row_at(number)
        row = self.rows[index]
        parts = self._breaks(row) if row.wrap else None
        part = parts[min(number - self._tops[index], len(parts) - 1)] if parts else None
        line = lay_out(row.cells() if callable(row.cells) else row.cells, self.columns, self._width, part)
        if index != self.cursor or (not self.has_focus and self.has_class("quiet")):
            return Line([(" ", ""), *line])
        return (
            Line([("▌", "primary"), *line], "cursor") if self.has_focus else Line([(" ", ""), *line], "cursor-blurred")
        )

    def set_columns(self, columns: Sequence[Column]) -> None:
        if tuple(columns) != tuple(self.columns):
            self.columns = columns
            self._measure()

    @property
    def _room(self) -> int:
        """One margin holds the cursor's mark and the other the scrollbar, so its coming and going moves nothing."""
        return max(1, (self.size.width or 80) - _MARGINS)

    def _breaks(self, row: Row) -> list[tuple[int, int]]:
        return breaks(row.wrap, self._width if row.whole else self._last_width)

    def _measure(self, width: int = 0) -> None:
        self._width = max(1, width - _MARGINS) if width else self._room
        self._last_width = column_widths(self.columns, self._width)[-1]
        tops = [0]
        for row in self.rows:
            tops.append(tops[-1] + (len(self._breaks(row)) if row.wrap else 1))
        self._tops = tops
        titles = [(column.title, "muted") for column in self.columns]
        self.header = Line([(" ", ""), *lay_out(titles, self.columns, self._width, None)]) if self._titled else None
        self.repaint()

    def _row_at(self, line: int) -> int:
        return min(max(0, bisect_right(self._tops, line) - 1), len(self.rows) - 1)

    def _index(self, key: Hashable) -> int | None:
        return next((index for index, row in enumerate(self.rows) if row.key == key), None)

    def _seek(self, start: int, step: int) -> int | None:
        indices = range(start, len(self.rows) if step > 0 else -1, step)
        return next((at for at in indices if 0 <= at < len(self.rows) and self.rows[at].key is not None), None)

    def _move_near(self, index: int, step: int) -> None:
        found = self._seek(index, step)
        if (found := self._seek(index, -step) if found is None else found) is not None:
            self.move_to(found)

    def _put_cursor(self, index: int, centre: bool) -> None:
        self.cursor = index
        # A list that has no size yet scrolls once it gets one.
        self._reveal = centre if self.page_height < 1 else None
        top, bottom, now = self._tops[index], self._tops[index + 1], self.top
        margin = min(2, max(0, (self.page_height - (bottom - top)) // 3))
        if self.page_height >= 1:
            wanted = min(max(now, bottom + margin - self.page_height), top - margin)
            self.scroll_to_line(top - self.page_height // 3 if centre else wanted)
        self.repaint()
