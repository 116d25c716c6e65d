"""A pane of scrolling lines that repaints only those that changed.

It scrolls by itself, because a `ScrollView` lays out the whole screen again whenever its length changes.
"""

from msgspec import Struct
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tuiapp.ui.tones import Cell, Span, colour, content, spans, tone_style

_WHEEL_LINES = 3


class Line(Struct, frozen=True):
    parts: list[Span]
    background: str = ""
    """A theme colour."""


BLANK_LINE = Line([])


class Pane(Widget):
    """A widget that paints its own lines, in a border with a title."""

    ALLOW_SELECT = False
    _titles: tuple[list[Span], list[Span]] = [], []

    def set_title(self, title: Cell, subtitle: Cell = "") -> None:
        if (titles := (spans(title), spans(subtitle))) != self._titles:
            self._titles = titles
            self.border_title, self.border_subtitle = content(title), content(subtitle)


class LinePane(Pane):
    DEFAULT_CSS = "LinePane { width: 1fr; height: 1fr; }"

    def __init__(self, id: str | None, classes: str) -> None:
        super().__init__(id=id, classes=classes)
        self.top = 0
        """The first line that shows."""
        self.header: Line | None = None
        self._on_screen: list[tuple[Line, bool]] = []
        """Each line on screen, and whether the scrollbar's thumb is beside it."""
        self._strips: dict[int, Strip] = {}
        self._look: object = None
        self._base = Style()
        self._stale = False

    @property
    def line_count(self) -> int:
        raise NotImplementedError

    def line_at(self, number: int) -> Line:
        raise NotImplementedError

    @property
    def page_height(self) -> int:
        return self.size.height - (self.header is not None)

    def scroll_to_line(self, line: int) -> None:
        self.top = max(0, min(line, self.line_count - max(1, self.page_height)))
        self.repaint()

    def repaint(self) -> None:
        """Say that the lines may have changed. Many calls make one repaint."""
        if not self._stale:
            self._stale = True
            self.call_later(self._repaint)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.scroll_to_line(self.top + _WHEEL_LINES)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.scroll_to_line(self.top - _WHEEL_LINES)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        offset = event.get_content_offset(self)
        if offset and offset.x == self.size.width - 1 and self.line_count > self.page_height:
            self.capture_mouse()
            self.on_mouse_move(event)

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self.app.mouse_captured is self:
            share = event.get_content_offset_capture(self).y / max(1, self.size.height - 1)
            self.scroll_to_line(round(share * (self.line_count - self.page_height)))

    def on_mouse_up(self) -> None:
        if self.app.mouse_captured is self:
            self.release_mouse()
            self.suppress_click()

    def render_lines(self, crop: Region) -> list[Strip]:
        if (look := (self.size, self.app.theme)) != self._look:
            self._look, self._base, self._strips = look, self.rich_style, {}
            self._on_screen = self._visible()
        elif self._stale:
            self._repaint()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        if y not in self._strips:
            self._strips[y] = self._strip(*self._on_screen[y]) if y < len(self._on_screen) else Strip.blank(0)
        return self._strips[y]

    def _repaint(self) -> None:
        if not self._stale:
            return
        self._stale = False
        before, self._on_screen = self._on_screen, self._visible()
        changed = [y for y, line in enumerate(self._on_screen) if y >= len(before) or line != before[y]]
        for y in changed:
            self._strips.pop(y, None)
        if changed:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def _visible(self) -> list[tuple[Line, bool]]:
        count, height = self.line_count, max(0, self.page_height)
        thumb = range(0)
        if count > height > 0:
            length = max(1, height * height // count)
            start = round(self.top * (height - length) / (count - height))
            thumb = range(start, start + length)
        lines = [
            (self.line_at(self.top + y) if self.top + y < count else BLANK_LINE, y in thumb) for y in range(height)
        ]
        return [(self.header, False), *lines] if self.header else lines

    def _strip(self, line: Line, thumb: bool) -> Strip:
        theme, room = self.app.theme, self.size.width - 1
        base = self._base + Style(bgcolor=colour(theme, line.background)) if line.background else self._base
        segments = [Segment(text, base + tone_style(theme, tone)) for text, tone in line.parts if text]
        spare = room - sum(cell_len(segment.text) for segment in segments)
        if spare < 0:
            return Strip(segments).adjust_cell_length(room + 1, base)
        edge = Segment("▐" if thumb else " ", base + tone_style(theme, "faint"))
        return Strip([*segments, Segment(" " * spare, base), edge], room + 1)
