"""Load a root, apply changed paths, give a snapshot. An update gives exactly what a cold load gives."""

import os
from collections.abc import Container, Iterable, Mapping
from pathlib import Path

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.settings import SETTINGS_FILE
from tuiapp.core.checks.engine import Checker
from tuiapp.core.discovery.layout import discover
from tuiapp.core.discovery.locate import LOOKED_FOR
from tuiapp.core.facts.cache import DiskCache
from tuiapp.core.facts.store import Progress, Store
from tuiapp.core.files.settings import read_settings
from tuiapp.core.link.linker import Linker
from tuiapp.core.link.sketch import sketch
from tuiapp.core.model.facts import Reading
from tuiapp.core.model.scope import Scope, is_within, parent
from tuiapp.core.model.snapshot import Snapshot

_COMPONENTS_WORTH_PROCESSES = 30


class Workspace:
    """Use it from one thread at a time. Its snapshots may go anywhere."""

    def __init__(
        self,
        scope: Scope,
        overrides: Mapping[str, object] | None = None,
        *,
        cached: bool = False,
        all_phases: bool = True,
    ) -> None:
        self.scope = scope
        self.settings_problem = ""
        """Set while an edit has broken the settings file; the last good settings then stay."""
        self._all_phases = all_phases
        self._overrides = overrides or {}
        self._settings = read_settings(self.scope, self._overrides)
        self._store = self._new_store(cached)
        self._snapshot: Snapshot | None = None
        self._scan()

    def outline(self) -> Snapshot:
        """A partial snapshot, quickly. `complete` may then run on another thread."""
        partial = self._required(sketch(self.scope, self._layout, self._settings))
        if len(self._layout.sites) > _COMPONENTS_WORTH_PROCESSES:
            self._store.pool.start(background=True)
        return partial

    def load(self, progress: Progress | None = None) -> Snapshot:
        """The complete snapshot. Raises `SkillscapeError` if there is nothing to show."""
        return self._required(self.complete(progress))

    def complete(self, progress: Progress | None = None, touched: Container[str] = ()) -> Snapshot:
        self._linker = Linker(self.tree, self._layout, self._store, self._settings)
        self._store.hold(self._linker.roles(), touched, progress)
        self._checker = Checker(self.tree, self._layout)
        self._snapshot = self._checker.check(self._linker.link(self._snapshot))
        return self._snapshot

    def apply(self, changed: Iterable[str], progress: Progress | None = None) -> Snapshot:
        """The snapshot after something happened at these absolute paths. What happened is read from the disk."""
        assert self._snapshot
        paths = {path for absolute in changed for path in self._own_paths(absolute)}
        if any(self._moves_layout(path) for path in paths):
            return self.reload(paths, progress)
        if edited := {path for path in paths if path in self._store}:
            self._store.reread(edited, progress)
            self._snapshot = self._checker.check(*self._linker.relink(edited, self._snapshot))
        return self._snapshot

    def reload(self, touched: Iterable[str] = (), progress: Progress | None = None) -> Snapshot:
        """Look at the whole disk again. Files that did not change are not parsed again."""
        try:
            settings, self.settings_problem = read_settings(self.scope, self._overrides), ""
        except SkillscapeError as error:
            settings, self.settings_problem = self._settings, str(error)
        self._settings = settings
        if settings.tokenizer != self._store.reading.tokenizer:
            self._store = self._new_store(cached=False)
        self._scan()
        return self.complete(progress, set(touched))

    def missed_changes(self) -> set[str]:
        """The absolute paths that changed since they were read, found without file events."""
        return {f"{self.scope.root}/{path}" for path in (*self.tree.stale(), *self._store.stale())}

    def close(self) -> None:
        """Stop work that other processes are doing for it."""
        self._store.pool.close()

    def watched_folders(self) -> list[str]:
        """The folders whose changes matter. Links are silent, so their targets are watched too."""
        root = str(self.scope.root)
        if self.tree.truncated:
            folders = {self.tree.real(plugin.path) for plugin in self._layout.plugins if plugin.path != "."}
        else:
            folders = {root}
        folders |= {self.tree.real(plugin.path) for plugin in self._layout.plugins if plugin.path.startswith("..")}
        for link, target in self.tree.symlinks.items():
            if link in self.tree.listings or link in self._store:
                folders.add(target if link in self.tree.listings else os.path.dirname(target))
        existing = {folder for folder in folders if os.path.isdir(folder)}
        return sorted(
            each for each in existing if not any(each != other and is_within(each, other) for other in existing)
        )

    def _new_store(self, cached: bool) -> Store:
        reading = Reading(self._settings.tokenizer, self._all_phases)
        cache = DiskCache(self.scope.root, reading) if cached else None
        return Store(str(self.scope.root), reading, cache)

    def _scan(self) -> None:
        self.tree, self._layout = discover(self.scope)
        self.tree.consult(SETTINGS_FILE)

    def _required(self, snapshot: Snapshot) -> Snapshot:
        configs = [each.file.path for each in snapshot.marketplaces]
        for plugin in snapshot.plugins.values():
            configs += [each.path for each in (plugin.manifest, *plugin.declarations) if each]
        if snapshot.focused or any(map(self.scope.covers, configs)):
            return snapshot
        cut_short = " (the search stopped at its limit; give a folder nearer to them)" if self.tree.truncated else ""
        path = self.scope.root / self.scope.focus
        raise SkillscapeError(f"no skills, agents or commands in {path}: looked for {LOOKED_FOR}{cut_short}")

    def _own_paths(self, absolute: str) -> set[str]:
        """The paths from the root that mean this one, through symlinks too."""
        paths = {Path(os.path.relpath(absolute, self.scope.root)).as_posix()}
        if self.tree.symlinks:
            real = os.path.realpath(absolute)
            paths.add(Path(os.path.relpath(real, self.scope.root)).as_posix())
            for link, target in self.tree.symlinks.items():
                if is_within(real, target):
                    paths.add(link + real.removeprefix(target))
        return paths

    def _moves_layout(self, path: str) -> bool:
        """Whether the change is more than new content in a file that was there before."""
        tree, absolute = self.tree, f"{self.scope.root}/{path}"
        if path in tree.consulted or path in tree.listings:
            return True
        listing = tree.listings.get(parent(path))
        if listing is None:
            return any(is_within(each, path) for each in tree.consulted)
        name = path.rpartition("/")[2]
        if name == ".git":
            return False
        if not os.path.lexists(absolute):
            return name in listing.files or name in listing.folders
        target = os.path.realpath(absolute) if os.path.islink(absolute) else None
        return target != tree.symlinks.get(path) or name not in (
            listing.folders if os.path.isdir(absolute) else listing.files
        )
