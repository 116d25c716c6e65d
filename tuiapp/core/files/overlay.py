"""Unsaved text and planned edits, which lie over the disk."""

from functools import cached_property
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from tuiapp.core.model.scope import is_within, parent


class Entry(Struct, frozen=True):
    """What stands at a path. With no field set, nothing does."""

    source: str | None = None
    """The path on disk that gives whatever the other fields do not."""
    content: bytes | None = None
    mode: int | None = None
    is_folder: bool = False


class Overlay(Struct, frozen=True, eq=False, dict=True):
    """Each change gives a new overlay. Paths are normal, and start at the root."""

    entries: dict[str, Entry] = {}

    @cached_property
    def by_folder(self) -> dict[str, list[str]]:
        """The overlaid paths directly in each folder."""
        found: dict[str, list[str]] = {}
        for path in self.entries:
            found.setdefault(parent(path), []).append(path)
        return found

    def find(self, path: str) -> Entry:
        above = path
        while above not in self.entries and above != ".":
            above = parent(above)
        if above == ".":
            return Entry(path)
        entry = self.entries[above]
        return entry if above == path else Entry(entry.source and entry.source + path.removeprefix(above))

    def write(self, path: str, content: bytes) -> Self:
        return self._put(path, replace(self.find(path), content=content))

    def chmod(self, path: str, mode: int) -> Self:
        return self._put(path, replace(self.find(path), mode=mode))

    def delete(self, path: str) -> Self:
        """Remove a file, or a folder with all that it holds."""
        kept = {each: entry for each, entry in self.entries.items() if not is_within(each, path)}
        return replace(self, entries=kept | {path: Entry()})

    def move(self, old: str, new: str) -> Self:
        """Move a file or a folder."""
        inside = {new + each.removeprefix(old): entry for each, entry in self.entries.items() if is_within(each, old)}
        moved = self.delete(old).delete(new)._put(new, self.find(old))
        return replace(self, entries=moved.entries | inside)

    def _put(self, path: str, entry: Entry) -> Self:
        entries = self.entries | {path: entry}
        while (path := parent(path)) != "." and not path.endswith(".."):
            entries[path] = replace(self.find(path), is_folder=True)
        return replace(self, entries=entries)
