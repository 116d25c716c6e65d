"""Containers that cost next to nothing to paint. Textual paints each one in every frame, even where it is covered."""

from textual.containers import Container
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget


def background_lines(widget: Widget, crop: Region) -> list[Strip]:
    """As Textual's `BLANK` gives, but through the filters, so that NO_COLOR holds."""
    line = Strip.blank(crop.width, widget.visual_style.rich_style)
    for each in widget.app.get_line_filters():
        line = line.apply_filter(each, widget.background_colors[1])
    return [line] * crop.height


class Group(Container):
    """It only places its children, and cannot have a border."""

    def render_lines(self, crop: Region) -> list[Strip]:
        return background_lines(self, crop)
