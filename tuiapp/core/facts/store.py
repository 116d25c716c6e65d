"""The parsed form of every file that a layout needs, kept up to date."""

from collections.abc import Callable, Container, Iterable
from copy import copy

import msgspec

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.facts.cache import DiskCache
from tuiapp.core.facts.parsed import DECODER, FileRole, Parsed, content_key, unreadable
from tuiapp.core.facts.pool import ParserPool
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.facts import Reading
from tuiapp.core.model.scope import parent

Progress = Callable[[int, int], None]
"""Told how many files are done, and of how many. It may raise to stop the work."""

_BYTES_WORTH_PROCESSES = 250_000


class _Entry(msgspec.Struct, gc=False):
    role: FileRole
    stamp: tuple[int, ...]
    key: bytes = b""
    parsed: Parsed = Parsed()


def _by_content(entries: Iterable[_Entry]) -> dict[bytes, Parsed]:
    return {entry.key: entry.parsed for entry in entries if entry.key}


class Store:
    def __init__(self, reader: Reader, reading: Reading, cache: DiskCache | None, pool: ParserPool) -> None:
        self.reading = reading
        self.pool = pool
        self.reader = reader
        self._cache = cache
        self._entries: dict[str, _Entry] = {}

    def fork(self, cache: DiskCache | None = None) -> "Store":
        """A store that starts from what this one has parsed, and leaves it as it is."""
        other = copy(self)
        other._cache = cache
        return other

    def __contains__(self, path: str) -> bool:
        return path in self._entries

    def __getitem__(self, path: str) -> Parsed:
        return self._entries[path].parsed

    def key(self, path: str) -> bytes:
        """It is the same for the same content and role."""
        return self._entries[path].key

    def versions(self) -> list[tuple[str, bytes, tuple[int, ...]]]:
        """Each file, with its content key and its stamp."""
        return [(path, entry.key, entry.stamp) for path, entry in self._entries.items()]

    def hold(
        self, roles: dict[str, FileRole], touched: Container[str], quiet: Container[str], progress: Progress | None
    ) -> set[str]:
        """Hold just these files, and read the new, `touched` and changed ones. Returns those and the dropped ones.

        Nothing changed in the `quiet` folders.
        """
        known, self._entries = self._entries, {}
        wanted = {}
        for path, role in roles.items():
            entry = known.get(path)
            is_same = entry and (parent(path) in quiet or entry.stamp == self.reader.stamp(path))
            if entry and is_same and entry.role == role and path not in touched:
                self._entries[path] = entry
            else:
                wanted[path] = role
        changed = wanted.keys() | (known.keys() - roles.keys())
        self._read(wanted, _by_content(known[path] for path in changed if path in known), progress)
        return changed

    def reread(self, paths: set[str], progress: Progress | None) -> None:
        known = {path: self._entries[path] for path in paths}
        self._read({path: entry.role for path, entry in known.items()}, _by_content(known.values()), progress)

    def stale(self, quiet: Container[str]) -> list[str]:
        entries = (each for each in self._entries.items() if parent(each[0]) not in quiet)
        return [path for path, entry in entries if entry.stamp != self.reader.stamp(path)]

    def _read(self, roles: dict[str, FileRole], by_content: dict[bytes, Parsed], progress: Progress | None) -> None:
        # Only the first load uses the disk cache: a save should not wait for a write.
        cache, self._cache = self._cache, None
        cached = cache.read() if cache else {}
        pending = {}
        for path, role in roles.items():
            entry = self._entries[path] = _Entry(role, self.reader.stamp(path))
            if not ((by_content or cached) and self._recall(path, entry, by_content, cached)):
                pending[path] = entry
        self._parse(pending, progress)
        if cache and pending:
            cache.write(_by_content(self._entries.values()))

    def _recall(self, path: str, entry: _Entry, known: dict[bytes, Parsed], cached: dict[bytes, msgspec.Raw]) -> bool:
        """Fill the entry without parsing, if that can be done."""
        try:
            key = content_key(self.reader.content(path), entry.role)
            entry.key, entry.parsed = key, known.get(key) or DECODER.decode(cached[key])
        except Unreadable as error:
            entry.parsed = unreadable(error)
        except (KeyError, msgspec.DecodeError):
            return False
        return True

    def _parse(self, pending: dict[str, _Entry], progress: Progress | None) -> None:
        if sum(entry.stamp[0] for entry in pending.values()) > _BYTES_WORTH_PROCESSES and len(pending) > 1:
            self.pool.start()
        results = self.pool.parse([(self.reader, path, each.role, self.reading) for path, each in pending.items()])
        try:
            for done, (entry, result) in enumerate(zip(pending.values(), results, strict=True), 1):
                entry.key, entry.parsed = result
                if progress:
                    progress(done, len(pending))
        finally:
            self.pool.close()
