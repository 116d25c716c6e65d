"""Go to any component, file or plugin, or run any action."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING

from msgspec import Struct

from tuiapp.core.base.text import nearest
from tuiapp.core.model.component import Component
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ui.dialogs.picker import Picker
from tuiapp.ui.keys import commands_of, commands_within
from tuiapp.ui.selection import Place
from tuiapp.ui.skill_actions import skill_actions
from tuiapp.ui.tones import Cell, glyph
from tuiapp.ui.widgets.row_layout import Column, Row

if TYPE_CHECKING:
    from tuiapp.ui.app import Skillscape

_MOST_SHOWN = 300

Entry = tuple[str, str, Callable[[], object]]
"""An action's title, its key, and what it does."""


def actions(app: "Skillscape") -> Iterator[Entry]:
    """Those of the screen on top, then those that work everywhere."""
    for command in (*commands_within(app.screen), *commands_of(app)):
        yield command.binding.tooltip, command.first_key, command.run
    for title, run in skill_actions(app, app.snapshot, app.explorer.selection):
        yield title, "", run


class _Choice(Struct, frozen=True, gc=False):
    name: str
    text: str
    """All that is searched."""
    row: Row
    alias: str = ""
    """Another exact name: a component's with its prefix, or a file's without its ending."""
    is_file: bool = False


def _rank(wanted: str, choice: _Choice) -> tuple[bool, bool, bool, bool, int]:
    """An exact name is first. Otherwise files come last, and short names that start with the text come first."""
    wanted, name = wanted.removeprefix("/"), choice.name
    starts = name.startswith(wanted)
    return wanted not in (name, choice.alias), choice.is_file, not starts, wanted not in name, len(name) * starts


class Palette(Picker):
    def __init__(self, snapshot: Snapshot, actions: list[Entry]) -> None:
        super().__init__(
            "Go to", "a skill, agent, command, file, plugin or action", Column(), Column(width=22, middle=True)
        )
        self._snapshot = snapshot
        self._choices = list(self._all_choices(actions))

    def ask(self, text: str) -> None:
        wanted = text.casefold()
        words = wanted.split()
        hits = [each for each in self._choices if all(word in each.text for word in words)]
        if text:
            hits += [each for each in self._files if all(word in each.text for word in words)]
            hits.sort(key=partial(_rank, wanted))
        if not hits:
            near = nearest(wanted, (each.name for each in self._choices), count=8)
            hits = sorted((each for each in self._choices if each.name in near), key=lambda each: near.index(each.name))
        self.offer([each.row for each in hits[:_MOST_SHOWN]])

    def on_unmount(self) -> None:
        self._choices = self._files = []  # large, and the dialog itself waits for a collection

    def _all_choices(self, actions: list[Entry]) -> Iterator[_Choice]:
        for title, key, run in actions:
            row = Row([[("› ", "muted"), (title, "")], (key, "bold primary")], title, run)
            yield _Choice(title.casefold(), title.casefold(), row)
        for each in self._snapshot.focused:
            full = f"{self._snapshot.plugins[each.plugin].name}:{each.name}".casefold()
            row = Row(partial(self._cells, each), each.id, Place(component=each.id))
            yield _Choice(each.name.casefold(), f"{full} {each.kind} /{each.name.casefold()} /{full}", row, full)
        for plugin in self._snapshot.plugins.values():
            row = Row(
                [[("▣ ", "muted"), (plugin.name, "")], ("plugin", "muted")], (plugin.id,), Place(plugin=plugin.id)
            )
            yield _Choice(plugin.name.casefold(), f"{plugin.name.casefold()} plugin", row)

    @cached_property
    def _files(self) -> list[_Choice]:
        """The files in skills' folders. They are listed only once something is typed."""
        found = []
        for skill in self._snapshot.focused:
            for path in skill.files:
                within = path.removeprefix(f"{skill.folder}/")
                cells: list[Cell] = [[("¶ ", "muted"), (within, "")], (skill.name, "muted")]
                row = Row(cells, (skill.id, path), Place(path, component=skill.id))
                text, file = f"{skill.name}/{within} {path}".casefold(), within.rpartition("/")[2].casefold()
                found.append(_Choice(file, text, row, file.rpartition(".")[0], is_file=True))
        return found

    def _cells(self, component: Component) -> list[Cell]:
        return [[glyph(component.kind), (component.name, "")], (self._snapshot.plugins[component.plugin].name, "muted")]
