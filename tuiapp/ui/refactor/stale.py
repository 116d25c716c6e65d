"""The panel of places that still name a component which was renamed or deleted by hand."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial
from typing import ClassVar

from textual import work
from textual.binding import Binding, BindingType

from tuiapp.core.base.text import plural
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ide.stale import Departure, Stale, find_stale
from tuiapp.ui.refactor.rows import OCCURRENCE_COLUMNS, occurrence_cells
from tuiapp.ui.selection import Place
from tuiapp.ui.tones import Cell, glyph
from tuiapp.ui.widgets.row_layout import Row
from tuiapp.ui.widgets.rows import RowList

_SECONDS_BETWEEN_LOOKS = 1
_SECONDS_BEFORE_SEARCH = 0.15


class StalePanel(RowList):
    """It lies under every tab, and shows only while something is stale."""

    DEFAULT_CSS = "StalePanel { height: auto; max-height: 30%; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("x,delete,backspace", "forget", "leave them", tooltip="Leave the stale names as they are")
    ]

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(*OCCURRENCE_COLUMNS, id="stale", classes="panel quiet")
        self.display = False
        self.departures: list[Departure] = []
        self.stale: list[Stale] = []
        self._snapshot = snapshot
        self._stamps: dict[str, object] = {}
        self._clean: set[object] = set()
        """The departures that left nothing behind."""
        self._searching = asyncio.Lock()
        self._is_due = False

    def on_mount(self) -> None:
        self._timer = self.set_interval(_SECONDS_BETWEEN_LOOKS, self._look_again, pause=True)

    def present(self, snapshot: Snapshot, departures: list[Departure]) -> None:
        # Each departure holds a whole snapshot. Of the clean ones, only the latest may be a rename that goes on.
        kept = [each for each in departures[:-1] if _key(each) not in self._clean]
        self._snapshot, self.departures = snapshot, kept + departures[-1:]
        self._clean &= set(map(_key, self.departures))
        if not self._is_due:
            self._is_due = True
            self._search()

    def action_forget(self) -> None:
        self.present(self._snapshot, [])

    def _look_again(self) -> None:
        """Saving a README gives no new snapshot."""
        if self._stamps != self._stamp():
            self.present(self._snapshot, self.departures)

    def _stamp(self) -> dict[str, object]:
        reader = Reader(self._snapshot.scope)
        return {path: reader.stamp(path) for path in {each.path for one in self.stale for each in one.occurrences}}

    @work
    async def _search(self) -> None:
        """Each search reads every file. So it lets the save reach the screen first, and only one runs at a time."""
        async with self._searching:
            self._is_due = False
            departures, found = self.departures, []
            for each in departures:
                if _key(each) not in self._clean and departures is self.departures:
                    await asyncio.sleep(_SECONDS_BEFORE_SEARCH)
                    found.append(await asyncio.to_thread(find_stale, each, self._snapshot))
                    if not found[-1].occurrences:
                        self._clean.add(_key(each))
            if departures is self.departures:
                self._found(found)

    def _found(self, found: list[Stale]) -> None:
        self.stale = stale = [each for each in found if each.occurrences]
        self._stamps = self._stamp()
        places = plural(sum(len(each.occurrences) for each in stale), "stale place")
        hint = "M mends them" if any(each.mend for each in stale) else "M goes to them"
        self.set_title([glyph("warning"), (f"{places}: {_summary(stale[0])}" if len(stale) == 1 else places, "")], hint)
        self.show(list(self._rows(stale)))
        if not stale and self.has_focus:
            self.screen.focus_next()
        self.display = bool(stale)
        (self._timer.resume if stale else self._timer.pause)()
        self.refresh(layout=True)

    def _rows(self, stale: Sequence[Stale]) -> Iterator[Row]:
        cells = occurrence_cells(self._snapshot)
        for one in stale:
            if len(stale) > 1 or one.refusal:
                title: Cell = [(_summary(one), "bold"), (f"  {one.refusal}", "warning")]
                yield Row([title])
            for each in sorted(one.occurrences, key=lambda each: not each.sure):
                yield Row(partial(cells, each), (each.target, each.path, each.span), Place(each.path, each.span.line))


def _key(departure: Departure) -> object:
    was, now = departure.was, departure.now
    return was.id, was.name, now and (now.id, now.name)


def _summary(stale: Stale) -> str:
    was, now = stale.departure.was, stale.departure.now
    if not now:
        return f"{was.name} was deleted"
    return f"{was.name} is now {now.name}" if now.name != was.name else f"{was.name} moved to {now.path}"
