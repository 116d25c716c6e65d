"""The keys, from the bindings themselves."""

from collections.abc import Iterable, Iterator
from typing import Any

from textual.binding import Binding
from textual.screen import Screen

from tuiapp.core.model.snapshot import grouped
from tuiapp.ui.dialogs.sheet import Sheet
from tuiapp.ui.keys import commands_of, commands_within
from tuiapp.ui.tones import GLYPHS, glyph, joined
from tuiapp.ui.widgets.row_layout import BLANK, Column, Row, heading, paragraph


def help_sheet(screen: Screen[Any]) -> Sheet:
    return Sheet("Keys", list(_rows(screen)), Column(width=16, right=True), Column())


def _rows(screen: Screen[Any]) -> Iterator[Row]:
    app = screen.app
    for title, commands in (("Here", commands_within(screen)), ("Everywhere", commands_of(app))):
        yield heading(title)
        for each in commands:
            yield _row(screen, Binding.make_bindings([each.binding]), each.binding.tooltip)
        yield BLANK
    yield heading("Moving about")
    moves = (each.binding for each in screen.active_bindings.values() if not each.binding.tooltip)
    ours = (each for each in moves if each.description[:1].islower())  # Textual's own are capitalised
    for description, same in grouped(ours, lambda each: each.description).items():
        yield _row(screen, same, description.capitalize())
    yield BLANK
    yield heading("Marks")
    yield paragraph(joined(([glyph(kind), (kind, "")] for kind in GLYPHS), "   "))
    yield paragraph("⊘ the host would not load it   ▶ a phase starts   → a call   ⇢ a possible call")
    yield paragraph(("Token figures are approximate.", "muted"))


def _row(screen: Screen[Any], bindings: Iterable[Binding], title: str) -> Row:
    return Row([(" ".join(map(screen.app.get_key_display, bindings)), "bold primary"), f" {title}"])
