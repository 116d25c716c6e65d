"""Text search over the files of a snapshot."""

from collections.abc import Callable, Iterator
from itertools import islice

from msgspec import Struct

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.files.content import decode
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.scope import is_within
from tuiapp.core.model.snapshot import Snapshot


class Hit(Struct, frozen=True):
    path: str
    line: int
    column: int
    text: str


class TextSearch:
    """It reads the disk each time, which is quick enough and keeps no text in memory."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def find(self, wanted: str, most: int, cancelled: Callable[[], bool] = lambda: False) -> list[Hit]:
        """Lower-case text matches in any case. Components come before their supporting files."""
        hits = (hit for path in self._paths() if not cancelled() for hit in self._in_file(path, wanted))
        return list(islice(hits, most))

    def _paths(self) -> Iterator[str]:
        snapshot, scope = self._snapshot, self._snapshot.scope
        configs = [
            *(each.manifest for each in snapshot.plugins.values()),
            *(each.file for each in snapshot.marketplaces),
        ]
        yield from dict.fromkeys([*(each.path for each in snapshot.focused), *(each.path for each in configs if each)])
        for each in snapshot.focused:
            home = str((scope.root / each.folder).resolve()) if each.files else ""
            for path in each.files:
                file = scope.root / path
                if not file.is_symlink() or any(
                    is_within(str(file.resolve()), top) for top in (home, str(scope.boundary))
                ):
                    yield path

    def _in_file(self, path: str, wanted: str) -> Iterator[Hit]:
        any_case = wanted.islower()
        try:
            content = Reader(self._snapshot.scope).content(path)
            if wanted.isascii() and wanted.encode() not in (content.lower() if any_case else content):
                return
            lines = decode(content).split("\n")
        except Unreadable:
            return
        for number, line in enumerate(lines, 1):
            if (column := (line.lower() if any_case else line).find(wanted)) >= 0:
                yield Hit(path, number, column, line)
