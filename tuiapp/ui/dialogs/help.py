"""The keys, from the bindings themselves."""

from collections.abc import Iterator
from typing import Any

from textual.screen import Screen

from tuiapp.core.model.snapshot import grouped
from tuiapp.ui.dialogs.sheet import Sheet
from tuiapp.ui.tones import GLYPHS, glyph, joined
from tuiapp.ui.widgets.row_layout import BLANK, Column, Row, heading, paragraph


def help_sheet(screen: Screen[Any]) -> Sheet:
    return Sheet("Keys", list(_rows(screen)), Column(width=16, right=True), Column())


def _rows(screen: Screen[Any]) -> Iterator[Row]:
    app = screen.app
    described = [
        each for each in screen.active_bindings.values() if each.binding.description and not each.binding.system
    ]
    ours = [each for each in described if each.binding.description[0].islower()]  # Textual's own are capitalised
    sections = grouped(
        ours,
        lambda each: "Everywhere" if each.node is app else "On this screen" if each.node is screen else "In this pane",
    )
    for title, bindings in sections.items():
        yield heading(title)
        for description, same in grouped(bindings, lambda each: each.binding.description).items():
            yield Row(
                [(" ".join(app.get_key_display(each.binding) for each in same), "bold primary"), f" {description}"]
            )
        yield BLANK
    yield heading("Marks")
    yield paragraph(joined(([glyph(kind), (kind, "")] for kind in GLYPHS), "   "))
    yield paragraph("⊘ the host would not load it   ▶ a phase starts   → a call   ⇢ a possible call")
    yield paragraph(("Token figures are approximate.", "muted"))
