"""Go to any component or plugin, or run any action."""

from collections.abc import Iterator
from functools import partial

from tuiapp.core.base.text import nearest
from tuiapp.core.model.component import Component
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ui.base import Action
from tuiapp.ui.dialogs.picker import Picker
from tuiapp.ui.selection import Place
from tuiapp.ui.tones import Cell, glyph
from tuiapp.ui.widgets.row_layout import Column, Row

_MOST_SHOWN = 300


class Palette(Picker):
    def __init__(self, snapshot: Snapshot, actions: list[Action]) -> None:
        super().__init__("Go to", "a skill, agent, command, plugin or action", Column(), Column(width=26, middle=True))
        self._snapshot = snapshot
        self._choices = list(self._all_choices(actions))

    def ask(self, text: str) -> None:
        wanted = text.casefold()
        words = wanted.split()
        hits = [each for each in self._choices if all(word in each[1] for word in words)]
        if text:
            hits.sort(key=lambda each: (each[0] != wanted, not each[0].startswith(wanted), wanted not in each[0]))
        if not hits:
            near = nearest(wanted, (name for name, _text, _row in self._choices), count=8)
            hits = sorted((each for each in self._choices if each[0] in near), key=lambda each: near.index(each[0]))
        self.offer([row for _name, _text, row in hits[:_MOST_SHOWN]])

    def _all_choices(self, actions: list[Action]) -> Iterator[tuple[str, str, Row]]:
        """The name, the text to search and the row."""
        for title, run in actions:
            yield title.casefold(), title.casefold(), Row([[("› ", "muted"), (title, "")], ""], title, run)
        for each in self._snapshot.focused:
            text = f"{self._snapshot.plugins[each.plugin].name}:{each.name} {each.kind}".casefold()
            yield each.name.casefold(), text, Row(partial(self._cells, each), each.id, Place(component=each.id))
        for plugin in self._snapshot.plugins.values():
            row = Row(
                [[("▣ ", "muted"), (plugin.name, "")], ("plugin", "muted")], (plugin.id,), Place(plugin=plugin.id)
            )
            yield plugin.name.casefold(), f"{plugin.name.casefold()} plugin", row

    def _cells(self, component: Component) -> list[Cell]:
        return [[glyph(component.kind), (component.name, "")], (self._snapshot.plugins[component.plugin].name, "muted")]
