"""Choose a skill that has results, or type a path."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from textual import work

from tuiapp.core.base.text import plural
from tuiapp.features.evals.disk import Disk
from tuiapp.features.evals.owners import Skill, results_by_skill
from tuiapp.ui.dialogs.picker import Picker
from tuiapp.ui.tones import Cell, glyph, plain
from tuiapp.ui.widgets.row_layout import Column, Row

_MOST_FOLDERS = 200


class ResultsPicker(Picker):
    """Dismissed with a `Skill` or an absolute path."""

    def __init__(self, skills: Sequence[Skill], root: Path) -> None:
        columns = Column(most=32, middle=True), Column(middle=True), Column(width=14, right=True)
        super().__init__("Eval results", "a skill's name, or the path of any results", *columns)
        self._skills, self._root = skills, root
        self._found: list[tuple[str, Row]] | None = None

    def on_mount(self) -> None:
        self._search()

    def ask(self, text: str) -> None:
        rows = [row for words, row in self._found or () if text.casefold() in words]
        rows += self._paths(text.strip("'\"")) if text else ()
        if self._found is None:
            self.offer(rows, "searching…", "Looking in and beside each skill.")
        else:
            empty = "No such skill or path." if text else "No skill here has results. Type the path of some."
            self.offer(rows, plural(len(self._found), "set of results", "sets of results"), empty)

    @work(thread=True)
    def _search(self) -> None:
        found = []
        for skill, sets in results_by_skill(Disk(), self._skills, self._skills).items():
            for results in sets:
                name = [glyph("skill"), (skill.name, "")] if skill else [("  unknown skill", "muted")]
                folder = os.path.relpath(results.folder, self._root)
                cells: list[Cell] = [name, (folder, "muted"), (plural(len(results.names), "iteration"), "muted")]
                value = skill if skill and len(sets) == 1 else results.folder
                found.append((f"{plain(name)} {folder}".casefold(), Row(cells, (skill, folder), value)))
        self._found = found
        self.call_later(lambda: self.ask(self.input.value.strip()))

    def _paths(self, text: str) -> Iterator[Row]:
        """What was typed, if it exists, and the folders that it may be the start of."""
        if "\0" in text:
            return
        typed, start = os.path.split(text)
        for base in dict.fromkeys(os.path.join(each, os.path.expanduser(typed)) for each in (self._root, os.getcwd())):
            names = [start] if os.path.exists(os.path.join(base, os.path.expanduser(start))) else []
            names += [name for name in Disk().listing(base).folders if name.startswith(start) and name != start]
            for name in names[:_MOST_FOLDERS]:
                path = os.path.abspath(os.path.join(base, os.path.expanduser(name)))
                yield Row([[("open ", "muted"), (os.path.join(typed, name), "")]], path, path)
            if names:
                return
