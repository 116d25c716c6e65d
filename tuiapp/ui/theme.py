"""The two themes. All colour comes from here."""

from functools import lru_cache

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import Theme

DARK = Theme(
    name="dark",
    dark=True,
    primary="#7aa7f7",
    secondary="#bd9cf5",
    accent="#5fd0c5",
    success="#93cd78",
    warning="#e6b566",
    error="#f5808f",
    foreground="#d3d9e8",
    background="#14161f",
    surface="#1b1e2b",
    panel="#232739",
    variables={
        "muted": "#8891ab",
        "faint": "#454c66",
        "cursor": "#2f4170",
        "cursor-blurred": "#252a3d",
        "input-cursor-text-style": "reverse",
        "input-cursor-background": "#232739",
        "input-cursor-foreground": "#d3d9e8",
        "scrollbar": "#454c66",
        "scrollbar-background": "#14161f",
    },
)
LIGHT = Theme(
    name="light",
    dark=False,
    primary="#2459c4",
    secondary="#7b3fc4",
    accent="#0b7671",
    success="#2e7524",
    warning="#935d00",
    error="#c2283f",
    foreground="#252a3a",
    background="#fafaf7",
    surface="#f0f0ec",
    panel="#e4e6ea",
    variables={
        "muted": "#626a80",
        "faint": "#b9becb",
        "cursor": "#cbdbfb",
        "cursor-blurred": "#e7e9ee",
        "input-cursor-text-style": "reverse",
        "input-cursor-background": "#e4e6ea",
        "input-cursor-foreground": "#252a3a",
        "scrollbar": "#b9becb",
        "scrollbar-background": "#fafaf7",
    },
)
THEMES = {theme.name: theme for theme in (DARK, LIGHT)}

_CURSORS = {
    theme.variables[name]: style
    for theme in THEMES.values()
    for name, style in (("cursor", Style(reverse=True)), ("cursor-blurred", Style(underline=True)))
}


class Colourless(LineFilter):
    """For NO_COLOR: the terminal's own colours, where Textual would paint greys. Cursors become attributes."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text, style and _colourless(style), control) for text, style, control in segments]


@lru_cache(maxsize=1024)
def _colourless(style: Style) -> Style:
    cursor = _CURSORS.get(style.bgcolor.get_truecolor().hex) if style.bgcolor else None
    return Style.combine([style.without_color, Style(color="default", bgcolor="default", dim=False), cursor or Style()])
