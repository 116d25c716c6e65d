"""A row of painted cells, in the theme's colours."""

from functools import lru_cache

from msgspec import Struct
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from tuiapp.ui.graph.drawing.sheet import Run
from tuiapp.ui.tones import colour, tone_style

_TONES = {
    "frame": "faint",
    "solid": "muted",
    "dashed": "muted",
    "dotted": "muted",
    "seen": "bold success",
    "cycle": "warning",
    "broken": "error",
    "selected": "bold primary",
    "lit": "accent",
    "strong": "bold",
    "cursor": "bold reverse primary",
}


class Window(Struct, frozen=True):
    """What all rows of one repaint share."""

    left: int
    """The picture's column at the left edge. It is negative where there is a margin."""
    width: int
    theme: str
    base: Style
    focused: bool


@lru_cache(maxsize=256)
def row_strip(runs: tuple[tuple[int, Run], ...], window: Window, corner: str) -> Strip:
    """The outer cells show where the row goes on past them, unless `corner` has a mark for the last."""
    segments, column = [], min(0, window.left)
    for x, (text, tone) in sorted(runs):
        if x > column:
            segments.append(Segment(" " * (x - column), window.base))
        segments.append(Segment(text, _style(tone, window)))
        column = x + cell_len(text)
    start = max(0, window.left)
    inner = Strip(Segment.simplify(segments)).crop_extend(start + 1, start + window.width - 1, window.base)
    before = "«" if runs and min(runs)[0] <= window.left else " "
    after = corner or ("»" if column >= window.left + window.width else " ")
    style = _style("bold accent", window)
    return Strip([Segment(before, style), *inner, Segment(after, style)])


def _style(tone: str, window: Window) -> Style:
    if tone == "cursor" and not window.focused:
        return window.base + Style(bold=True, bgcolor=colour(window.theme, "cursor-blurred"))
    return window.base + tone_style(window.theme, _TONES.get(tone, tone))
