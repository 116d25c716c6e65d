"""The folders and files under a root, listed once, and what else was asked of the disk."""

from __future__ import annotations

import hashlib
import os
import stat
from collections import deque
from collections.abc import Collection, Container, Iterable, Iterator
from copy import copy
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from tuiapp.core.base import limits
from tuiapp.core.base.errors import Unreadable
from tuiapp.core.files.memo import EVERYTHING, Memo, Noted, differing
from tuiapp.core.files.reader import Reader
from tuiapp.core.files.walk import Listing
from tuiapp.core.host.others import OTHER_HOST_FOLDERS
from tuiapp.core.host.paths import COMPONENT_FOLDERS, REGISTRY
from tuiapp.core.model.scope import Scope, is_within, join, parent
from tuiapp.core.model.snapshot import grouped

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_SEARCHED_HIDDEN = frozenset({".claude", ".claude-plugin"})
_NEVER_SEARCHED = frozenset({"node_modules", "__pycache__", "site-packages"})
_SEARCHED_IN_CLAUDE = COMPONENT_FOLDERS | {"skill", "agent", "command", "hooks", "rules", "workflows", "output-styles"}
_MOST_LINK_HOPS = 3
_MOST_PATHS_FOLLOWED = 200
"""After a change to more paths than this, every folder is listed again."""


class _Visit(Struct, frozen=True, gc=False):
    folder: str
    ignores: tuple[tuple[str, GitIgnoreSpec], ...] = ()
    hops: tuple[str, ...] = ()
    """The targets of the symlinks that led here."""


def child(folder: str, name: str) -> str:
    return name if folder == "." else f"{folder}/{name}"


def _anywhere(folder: str) -> str:
    """What stands in the memo for all folders of this one's name."""
    return f"**/{folder.rpartition('/')[2]}"


class FileTree(Reader):
    """Ask the disk through this, so that the workspace knows which changes matter."""

    def __init__(
        self, scope: Scope, tops: Iterable[str], earlier: FileTree | None = None, touched: Collection[str] | None = None
    ) -> None:
        """It takes over what still holds of `earlier`. With `touched`, only the folders there are listed again."""
        super().__init__(scope)
        self.memo: Memo = Memo(earlier.memo if earlier else None)
        """What was worked out from this tree."""
        self._listings: dict[str, Listing] = {}
        self.listings = Noted(self._listings, self.memo)
        self.symlinks: dict[str, str] = {}
        """The real path of each link."""
        self.consulted: dict[str, tuple[int, ...]] = {}
        """Paths whose content, mode or presence outside the listings decided something."""
        self.digests: dict[str, bytes] = {}
        """Of each file that was read. It is empty if the file was unreadable."""
        self._takes_digests = True
        self.locked: list[str] = []
        """Folders that could not be listed."""
        self.too_deep: list[str] = []
        """Folders at the limit of depth, whose subfolders were not searched."""
        self.dangling: set[str] = set()
        """The links that lead to nothing."""
        self.truncated = False
        self._entries = 0
        self._linked_folders: set[str] = set()
        self._by_name: dict[str, list[str]] = {}
        self.untouched: dict[str, Listing] = earlier._untouched(touched) if earlier and touched is not None else {}
        """The folders that were not listed again, since nothing happened in them."""
        self._walk(tops, self.untouched)
        if earlier:
            self._forget_changes(earlier, touched or ())

    def consult(self, path: str) -> None:
        """Note that the path is about to be read."""
        self.memo.asked.add(path)
        if path not in self.consulted:
            self.consulted[path] = self.stamp(path)

    def for_searching(self) -> FileTree:
        """A copy that keeps the overlay of this moment. It may long outlive this tree, so it holds no results."""
        other = copy(self)
        other.memo, other.digests, other._takes_digests = Memo(), {}, False
        other.listings = Noted(self._listings, other.memo)
        return other

    def shape(self) -> object:
        """All that the search of the folders found."""
        return self._listings, self.symlinks, sorted(self.dangling), self.locked, self.too_deep, self.truncated

    def stale(self, quiet: Container[str] = ()) -> Iterator[str]:
        """The paths that have come, gone or changed since they were listed or consulted, outside `quiet` folders."""
        stamped = (each for each in self.consulted.items() if parent(each[0]) not in quiet)
        yield from (path for path, known in stamped if known != self.stamp(path))
        for folder, listing in self.listings.items():
            if folder not in quiet and (now := self.scan(folder)) != listing:
                names = {*now.files} ^ {*listing.files} | {*now.folders} ^ {*listing.folders}
                yield from (child(folder, name) for name in names) if not now.problem else [folder]
        yield from (link for link, target in self.symlinks.items() if self.link_target(link) != target)
        yield from self.revived()

    def revived(self) -> list[str]:
        """The dangling links whose targets have appeared. No watch reports those."""
        return [link for link in self.dangling if Reader.mode(self, link) is not None]

    def is_as_listed(self, path: str) -> bool:
        """Whether a path in a listed folder is still the file, folder, link or nothing that it was."""
        name, then, now = path.rpartition("/")[2], self.listing(parent(path)), self.scan(parent(path))
        target = self.link_target(path) if name in now.links else None
        was, is_now = ((name in each.files, name in each.folders) for each in (then, now))
        dangles = target is not None and Reader.mode(self, path) is None
        return was == is_now and target == self.symlinks.get(path) and dangles == (path in self.dangling)

    def listing(self, folder: str) -> Listing:
        self.memo.asked.add(folder)
        return self._listings.get(folder, _EMPTY)

    def files_below(self, folder: str) -> Iterator[str]:
        listing = self.listing(folder)
        for name in listing.files:
            yield child(folder, name)
        for name in listing.folders:
            yield from self.files_below(child(folder, name))

    def folders_below(self, top: str) -> list[str]:
        """The listed folders from `top` down, nearest first."""
        found = [top] if top in self.listings else []
        for folder in found:
            found += (path for name in self.listing(folder).folders if (path := child(folder, name)) in self.listings)
        return found

    def folders_named(self, name: str) -> list[str]:
        self.memo.asked.add(_anywhere(name))
        if not self._by_name:
            self._by_name = grouped(self._listings, _anywhere)
        return self._by_name.get(_anywhere(name), [])

    def kind(self, path: str) -> Literal["file", "folder"] | None:
        """What is at a normal path. Letter case counts, also on a disk that ignores it."""
        folder, _, name = path.rpartition("/")
        if path in self.listings:
            return "folder"
        if (listing := self.listings.get(folder or ".")) is not None and name != "..":
            return "file" if name in listing.files else "folder" if name in listing.folders else None
        above, _, holder = folder.rpartition("/")
        if holder not in ("", "..") and (listing := self.listings.get(above or ".")) and holder not in listing.folders:
            return None
        mode = self.mode(path)
        return None if mode is None else "folder" if stat.S_ISDIR(mode) else "file"

    def mode(self, path: str) -> int | None:
        self.consult(path)
        return super().mode(path)

    def content(self, path: str) -> bytes:
        self.memo.asked.add(path)
        if not self._takes_digests:
            return super().content(path)
        self.digests.setdefault(path, b"")
        content = super().content(path)
        self.digests[path] = self.digests[path] or hashlib.sha256(content).digest()
        return content

    def read(self, path: str) -> bytes:
        """Raises `Unreadable`. It is not consulted, so what is read here must not be kept across saves."""
        if not self.within_boundary(path):
            raise Unreadable("it lies outside the repository")
        return self.content(path)

    def peek(self, path: str) -> bytes:
        """The first bytes of a file; none if it is unreadable or beyond the boundary."""
        self.consult(path)
        try:
            return self.read(path)[:4096]
        except Unreadable:
            return b""

    def within_boundary(self, path: str) -> bool:
        if self.scope.installed or (parent(path) in self.listings and path[:2] != ".." and not self.is_linked(path)):
            return True
        return is_within(self.real(path), str(self.scope.boundary).rstrip("/"))

    def is_linked(self, path: str) -> bool:
        """Whether a listed path is a symlink, or lies in a linked folder."""
        return path in self.symlinks or parent(path) in self._linked_folders

    def include(self, folder: str) -> None:
        """Search a folder that the walk passed over, because a manifest names it."""
        if folder not in self.listings and self.kind(folder) == "folder" and self.within_boundary(folder):
            known = set(self._listings)
            self._walk([folder], {})
            self._by_name, new = {}, self._listings.keys() - known
            self.memo.forget([*new, *map(_anywhere, new)])
            self.memo.asked.add(EVERYTHING)  # so that whoever asked for it asks the next tree too

    def _untouched(self, touched: Collection[str]) -> dict[str, Listing]:
        """The listings that a change at these paths leaves as they are. A link may change without an event."""
        if len(touched) > _MOST_PATHS_FOLLOWED or "." in touched:
            return {}
        below = tuple(f"{path}/" for path in touched)
        moved = {*touched, *map(parent, touched), *self._linked_folders}
        return {
            folder: listing
            for folder, listing in self._listings.items()
            if not (folder in moved or listing.links or listing.locked or folder.startswith(below))
        }

    def _forget_changes(self, earlier: FileTree, touched: Iterable[str]) -> None:
        for path, known in earlier.consulted.items():
            is_quiet = parent(path) in self.untouched and (path in self.untouched or path not in self._listings)
            if path not in self.consulted:
                self.consulted[path] = known if is_quiet else self.stamp(path)
        changed = {*touched, *differing(earlier._listings, self._listings)}
        changed.update(map(_anywhere, earlier._listings.keys() ^ self._listings.keys()))
        changed.update(path for path, known in earlier.consulted.items() if known != self.consulted[path])
        # A stamp does not show the mode that an overlay gives.
        for overlay in filter(None, (earlier.scope.overlay, self.scope.overlay)):
            changed.update(path for path, entry in overlay.entries.items() if entry.mode is not None)
        self.memo.forget(changed)
        if (earlier.symlinks, earlier.dangling) != (self.symlinks, self.dangling):
            self.memo.clear()

    def _walk(self, tops: Iterable[str], known: dict[str, Listing]) -> None:
        # Breadth first, with links last, so that a limit cuts off what is least likely to matter.
        queue = deque(self._top(top) for top in tops)
        linked: deque[_Visit] = deque()
        while queue or linked:
            visit = (queue or linked).popleft()
            if self._entries > limits.TREE_ENTRIES:
                self.truncated = True
                return
            if visit.folder not in self._listings:
                if visit.hops:
                    self._linked_folders.add(visit.folder)
                listing = self._list(visit.folder, None if visit.hops else known.get(visit.folder))
                for below in self._descents(visit, listing) if listing.folders else ():
                    (linked if below.hops else queue).append(below)
        if "." not in self.listings:
            self._list(".")

    def _top(self, folder: str) -> _Visit:
        real = self.real(folder)
        if real == os.path.normpath(f"{self.root}/{folder}"):
            return _Visit(folder)
        self.symlinks[folder] = real
        return _Visit(folder, hops=(real,))

    def _list(self, folder: str, known: Listing | None = None) -> Listing:
        listing = known or self.scan(folder)
        if listing.locked:
            self.locked.append(folder)
        elif listing.problem:
            self.consult(folder)
            return listing
        for name in listing.links:
            link = child(folder, name)
            self.symlinks[link] = self.link_target(link)
            if Reader.mode(self, link) is None:
                self.dangling.add(link)
        self._entries += len(listing.files) + len(listing.folders)
        self._listings[folder] = listing
        return listing

    def _descents(self, visit: _Visit, listing: Listing) -> Iterator[_Visit]:
        folder = visit.folder
        if "pyvenv.cfg" in listing.files:
            return
        if folder.count("/") >= limits.FOLDER_DEPTH:
            self.too_deep.append(folder)
            return
        ignores = visit.ignores + (self._ignore_rules(folder) if ".gitignore" in listing.files else ())
        only = self._searched_in(folder)
        for name in listing.folders:
            path = child(folder, name)
            if name in _SEARCHED_HIDDEN:
                inherited = () if name == ".claude" else ignores  # the host loads .claude/ even if git ignores it
            elif (
                (name[0] == "." and not self._holds_foreign_skills(path))
                or name in _NEVER_SEARCHED
                or (only and name.lower() not in only)
                or (ignores and any(rules.match_file(f"{path.removeprefix(base)}/") for base, rules in ignores))
            ):
                continue
            else:
                inherited = ignores
            if path not in self.symlinks:
                yield _Visit(path, inherited, visit.hops)
            elif self._follows(path, visit.hops):
                yield _Visit(path, inherited, (*visit.hops, self.symlinks[path]))

    def _searched_in(self, folder: str) -> frozenset[str] | None:
        """The only subfolders to search in a host's own folder, which holds much else."""
        if folder.rpartition("/")[2] in OTHER_HOST_FOLDERS:
            return frozenset({"skills"})
        if not self.is_claude_folder(folder):
            return None
        # With a registry, plugins/ is the host's cache, and holds old versions too.
        is_cache = self.scope.installed or Reader.mode(self, child(folder, REGISTRY)) is not None
        return _SEARCHED_IN_CLAUDE if is_cache else _SEARCHED_IN_CLAUDE | {"plugins"}

    def _holds_foreign_skills(self, folder: str) -> bool:
        is_foreign = folder.rpartition("/")[2] in OTHER_HOST_FOLDERS and not self.scope.installed
        return is_foreign and self.kind(child(folder, "skills")) == "folder"

    def is_claude_folder(self, folder: str) -> bool:
        if folder == ".":
            return self.scope.installed or self.root.name == ".claude"
        return folder.rpartition("/")[2] == ".claude"

    def _follows(self, link: str, hops: tuple[str, ...]) -> bool:
        """Follow a link to components, unless it leads back to where we came from."""
        target = self.symlinks[link]
        if len(hops) >= _MOST_LINK_HOPS or target in hops or is_within(self.real(parent(link)), target.rstrip("/")):
            return False
        if is_within(str(self.root), target.rstrip("/")):
            return False
        near_components = not (COMPONENT_FOLDERS | _SEARCHED_HIDDEN).isdisjoint(link.split("/"))
        return near_components or any(self.kind(join(link, name)) for name in ("SKILL.md", ".claude-plugin"))

    def _ignore_rules(self, folder: str) -> tuple[tuple[str, GitIgnoreSpec], ...]:
        path = child(folder, ".gitignore")
        self.consult(path)
        try:
            text = self.text(path)
            if not text.strip():
                return ()
            from pathspec import GitIgnoreSpec

            return (("" if folder == "." else f"{folder}/", GitIgnoreSpec.from_lines(text.split("\n"))),)
        except (Unreadable, ValueError):
            return ()


_EMPTY = Listing()
