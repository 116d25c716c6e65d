"""The one reader of a plugin's files: the disk, with the overlay over it."""

import os
import stat
from pathlib import Path

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.files.content import check_size, decode, read_bytes, split_lines, stamp
from tuiapp.core.files.overlay import Entry
from tuiapp.core.files.walk import Listing, list_folder
from tuiapp.core.model.scope import Scope, join

_NOT_THERE = "no such file or directory"


class Reader:
    """Paths start at the root. `Reader(snapshot.scope)` sees the unsaved text that the snapshot was made from."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.root = scope.root
        self._prefix = f"{scope.root}/"

    def content(self, path: str) -> bytes:
        """Raises `Unreadable` with the cause, as `text` and `lines` do."""
        entry = self._find(path)
        if entry.content is not None:
            check_size(len(entry.content))
            return entry.content
        if entry.source is None:
            raise Unreadable(_NOT_THERE)
        return read_bytes(f"{self._prefix}{entry.source}")

    def text(self, path: str) -> str:
        return decode(self.content(path))

    def lines(self, path: str) -> list[str]:
        return split_lines(self.text(path))

    def stamp(self, path: str) -> tuple[int, ...]:
        """The size, and whatever else changes when the file does."""
        entry = self._find(path)
        if entry.content is not None:
            return len(entry.content), hash(entry.content)
        return stamp(f"{self._prefix}{entry.source}") if entry.source else (0,)

    def mode(self, path: str) -> int | None:
        entry = self._find(path)
        try:
            mode = os.stat(f"{self._prefix}{entry.source}").st_mode if entry.source else None
        except (OSError, ValueError):
            mode = None
        mode = mode or (stat.S_IFDIR | 0o755 if entry.is_folder else None)
        mode = mode or (None if entry.content is None else stat.S_IFREG | 0o644)
        return mode if mode is None or entry.mode is None else stat.S_IFMT(mode) | entry.mode

    def real(self, path: str) -> str:
        return os.path.realpath(f"{self._prefix}{path}")

    def link_target(self, path: str) -> str:
        """The real path of what a listed link leads to."""
        return self.real(self._find(path).source or path)

    def scan(self, folder: str) -> Listing:
        """What the folder holds now."""
        entry = self._find(folder)
        listing = list_folder(f"{self._prefix}{entry.source}") if entry.source else Listing(problem=_NOT_THERE)
        overlaid = self.scope.overlay.by_folder.get(folder) if self.scope.overlay else None
        if not overlaid:
            return listing
        files, folders, links = set(listing.files), set(listing.folders), set(listing.links)
        for path in overlaid:
            name, source, mode = path.rpartition("/")[2], self._find(path).source, Reader.mode(self, path)
            files, folders, links = files - {name}, folders - {name}, links - {name}
            if source and os.path.islink(f"{self._prefix}{source}"):
                links.add(name)
            if mode or name in links:
                (folders if stat.S_ISDIR(mode or 0) else files).add(name)
        return Listing(tuple(sorted(files)), tuple(sorted(folders)), tuple(sorted(links)))

    def _find(self, path: str) -> Entry:
        return self.scope.overlay.find(join(".", path)) if self.scope.overlay else Entry(path)


def reader_at(root: Path) -> Reader:
    return Reader(Scope(root=root, boundary=root))
