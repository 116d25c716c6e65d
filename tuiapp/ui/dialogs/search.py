"""Find text in every file."""

from functools import partial

from textual import work
from textual.worker import get_current_worker

from tuiapp.core.analysis.search import Hit, TextSearch
from tuiapp.core.base.text import plural
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ui.dialogs.picker import Picker
from tuiapp.ui.selection import Place
from tuiapp.ui.tones import Cell
from tuiapp.ui.widgets.row_layout import Column, Row

_MOST_HITS = 500
_NAME_WIDTH = 26


class Search(Picker):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__("Search", "text to find in every file", Column(width=_NAME_WIDTH, middle=True), Column())
        self._search = TextSearch(snapshot)
        self._answered = ""
        self._pick_when_answered = False

    def ask(self, text: str) -> None:
        if text:
            self._find(text)
        else:
            self.workers.cancel_group(self, "search")
            self._answered = ""
            self.offer([], empty="Type to search. Capitals make it case-sensitive.")

    def pick(self) -> None:
        self._pick_when_answered = self._answered != self.input.value.strip()
        if not self._pick_when_answered:
            super().pick()

    @work(thread=True, exclusive=True, group="search")
    def _find(self, text: str) -> None:
        worker = get_current_worker()
        hits = self._search.find(text, _MOST_HITS, lambda: worker.is_cancelled)
        if not worker.is_cancelled:
            self.call_later(self._found, text, hits)

    def _found(self, text: str, hits: list[Hit]) -> None:
        if text == self.input.value.strip():
            self._answered = text
            rows = [
                Row(
                    partial(_cells, hit, len(text), self.list.size.width - _NAME_WIDTH - 3),
                    index,
                    Place(hit.path, hit.line),
                )
                for index, hit in enumerate(hits)
            ]
            self.offer(rows, ("the first " if len(hits) == _MOST_HITS else "") + plural(len(hits), "line"))
            if self._pick_when_answered:
                self.pick()


def _cells(hit: Hit, length: int, room: int) -> list[Cell]:
    before, end = hit.text[: hit.column].lstrip(), hit.column + length
    lead = before if len(before) + length <= room * 0.8 else f"…{before[-max(1, room // 3) :]}"
    parts = hit.path.split("/")[-2:]
    name = parts[0] if parts[-1] == "SKILL.md" else "/".join(parts)
    return [
        (f"{name}:{hit.line}", "muted"),
        [(lead, ""), (hit.text[hit.column : end], "bold warning"), (hit.text[end : end + 300], "")],
    ]
