"""Styled text. It is built from spans and never parsed, so users' text cannot become markup."""

from collections.abc import Iterable
from functools import cache

from rich.cells import cell_len, set_cell_size
from rich.style import Style
from textual.content import Content

from tuiapp.core.base.text import compact, printable
from tuiapp.core.model.finding import SEVERITIES, Finding, count_causes
from tuiapp.ui.theme import THEMES

Span = tuple[str, str]
"""Text and its tone: any of `bold`, `italic`, `underline` and `reverse`, and a theme colour or a key of `MEANINGS`."""
Cell = str | Span | list[Span]

MEANINGS = {
    "skill": "primary",
    "agent": "secondary",
    "command": "accent",
    "hook": "warning",
    "mcp": "success",
    "workflow": "accent",
    "lsp": "success",
    "monitor": "warning",
    "channel": "success",
    "output-style": "primary",
    "instructions": "primary",
    "advice": "muted",
    "low": "success",
    "medium": "warning",
    "high": "error",
    "unknown": "muted",
}
GLYPHS = {
    "skill": "◆",
    "agent": "●",
    "command": "/",
    "hook": "↯",
    "mcp": "⇄",
    "workflow": "»",
    "lsp": "λ",
    "monitor": "◎",
    "channel": "≋",
    "output-style": "§",
    "instructions": "¶",
    "error": "✗",
    "warning": "▲",
    "advice": "·",
}
_ATTRIBUTES = frozenset({"bold", "italic", "underline", "reverse"})


def colour(theme: str, name: str) -> str:
    name = MEANINGS.get(name, name)
    return THEMES[theme].variables.get(name) or str(getattr(THEMES[theme], name))


@cache
def tone_style(theme: str, tone: str) -> Style:
    """The Rich style of a tone, for Line API widgets. `theme` is `app.theme`."""
    return Style.parse(" ".join(word if word in _ATTRIBUTES else colour(theme, word) for word in tone.split()))


def spans(cell: Cell) -> list[Span]:
    parts = [(cell, "")] if isinstance(cell, str) else [cell] if isinstance(cell, tuple) else cell
    return [(printable(text), tone) for text, tone in parts]


def plain(cell: Cell) -> str:
    return "".join(text for text, _tone in spans(cell))


def content(cell: Cell) -> Content:
    """For `Static`, `Label` and border titles."""

    def style(tone: str) -> str:
        return " ".join(word if word in _ATTRIBUTES else f"${MEANINGS.get(word, word)}" for word in tone.split())

    return Content.assemble(*((text, style(tone)) for text, tone in spans(cell)))


def slice_spans(parts: list[Span], start: int, end: int) -> list[Span]:
    kept, offset = [], 0
    for text, tone in parts:
        if piece := text[max(0, start - offset) : max(0, end - offset)]:
            kept.append((piece, tone))
        offset += len(text)
    return kept


def elide(parts: list[Span], width: int, middle: bool = False) -> list[Span]:
    """Cut to `width` cells. Names often differ only at their ends, so they lose their `middle`."""
    text = "".join(text for text, _tone in parts)
    if cell_len(text) <= width:
        return parts
    if width < 1:
        return []
    tail_width = (width - 1) // 2 if middle else 0
    head = len(set_cell_size(text[:width], width - 1 - tail_width).rstrip(" "))
    tail = len(set_cell_size(text[::-1][:width], tail_width).rstrip(" "))
    return [*slice_spans(parts, 0, head), ("…", "muted"), *slice_spans(parts, len(text) - tail, len(text))]


def bar(share: float, width: int, tone: str = "primary") -> list[Span]:
    """A bar that is `width` cells wide and filled to `share`. Anything above zero shows."""
    filled = 0 if share <= 0 else max(1, round(min(share, 1) * width))
    return [("━" * filled, tone), ("─" * (width - filled), "faint")]


def count_cell(count: int, tone: str = "") -> Span:
    return (compact(count), tone) if count else ("–", "faint")


def glyph(kind: str) -> Span:
    return f"{GLYPHS[kind]} ", kind


def badges(findings: Iterable[Finding], advice: bool = False) -> list[Span]:
    """Such as `✗ 1  ▲ 2`."""
    counts = count_causes(each for each in findings if advice or each.severity != "advice")
    counted = ((each, counts[each]) for each in SEVERITIES)
    return joined(
        [
            [(f"{count} advice" if each == "advice" else f"{GLYPHS[each]} {count}", each)]
            for each, count in counted
            if count
        ],
        "  ",
    )


def joined(cells: Iterable[Cell], separator: str = " · ") -> list[Span]:
    parts: list[Span] = []
    for cell in filter(None, cells):
        parts += [(separator, "muted"), *spans(cell)] if parts else spans(cell)
    return parts
