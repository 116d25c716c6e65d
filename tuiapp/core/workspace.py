"""Load a root, apply changed paths, give a snapshot. An update gives exactly what a cold load gives."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from copy import copy
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.settings import SETTINGS_FILE
from tuiapp.core.discovery.layout import discover
from tuiapp.core.discovery.locate import LOOKED_FOR
from tuiapp.core.facts.cache import DiskCache
from tuiapp.core.facts.pool import ParserPool
from tuiapp.core.facts.store import Progress, Store
from tuiapp.core.files.overlay import Overlay
from tuiapp.core.files.reader import Reader
from tuiapp.core.files.settings import read_settings, settings_places
from tuiapp.core.files.tree import FileTree
from tuiapp.core.link.sketch import sketch
from tuiapp.core.model.facts import Reading
from tuiapp.core.model.scope import Scope, is_within, parent
from tuiapp.core.model.snapshot import Snapshot

if TYPE_CHECKING:
    from tuiapp.core.checks.engine import Checker
    from tuiapp.core.link.linker import Linker

_COMPONENTS_WORTH_PROCESSES = 30


def _import_later_stages() -> None:
    import_module("tuiapp.core.link.calls")
    import_module("tuiapp.core.checks.engine")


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
        self._unsaved: dict[str, bytes] = {}
        self._settings = read_settings(self.scope, self._overrides)
        above = settings_places(scope)[1:]
        self._settings_above = [Path(os.path.relpath(each, scope.root)).as_posix() for each in above]
        self._cached = cached
        self._store = self._new_store(cached)
        self._snapshot: Snapshot | None = None
        self._linker: Linker | None = None
        self._checker: Checker | None = None
        self._scan()

    def outline(self) -> Snapshot:
        """A partial snapshot, quickly. `complete` may then run on another thread."""
        partial = sketch(self.scope, self._layout, self._settings)
        if self.scope.focus != self.scope.base:  # a folder may fill later, but a file is what it is
            self._required(partial)
        if len(self._layout.sites) > _COMPONENTS_WORTH_PROCESSES:
            self._store.pool.start(background=True)
        return partial

    def load(self, progress: Progress | None = None) -> Snapshot:
        """The complete snapshot. Raises `SkillscapeError` if there is nothing to show."""
        return self._required(self.complete(progress))

    def complete(self, progress: Progress | None = None, touched: Container[str] = ()) -> Snapshot:
        from tuiapp.core.link.linker import Linker  # the outline does not need it, and so is on screen sooner

        previous = self._snapshot
        self._linker = linker = Linker(self.tree, self._layout, self._store, self._settings, self._linker)
        self.tree.memo.forget(self._store.hold(linker.roles(), touched, self.tree.untouched, progress))
        cache = DiskCache(self.scope.root, "calls") if self._cached and not previous else None
        linked = linker.link(previous, cache)
        # The explorer needs a checker that is ready for the first save. Corrections and overlays read past the tree.
        if cache and not (self._all_phases or linked.corrections or self.scope.overlay or self.scope.installed):
            from tuiapp.core.checks.kept_findings import KeptFindings

            kept = KeptFindings(self.tree, self._store, linked)
            self._snapshot = kept.recall()
            if not self._snapshot:
                self._snapshot = self._check(linked, None)
                kept.keep(self._snapshot)
        else:
            self._snapshot = self._check(linked, previous)
        return self._snapshot

    def apply(self, changed: Iterable[str], progress: Progress | None = None) -> Snapshot:
        """The snapshot after something happened at these absolute paths. What happened is read from the disk."""
        assert self._snapshot and self._linker
        paths = {path for absolute in changed for path in self._own_paths(absolute)}
        if any(self._moves_layout(path) for path in paths):
            return self._load_again(paths, paths, progress)
        edited = {path for path in paths if path in self._store}
        if edited or self._snapshot.scope is not self.scope:
            if not self._checker:  # the findings came from the cache
                return self._load_again(paths, paths, progress)
            self._store.reread(edited, progress)
            self.tree.memo.forget(edited)
            self._snapshot = self._checker.check(*self._linker.relink(edited, self._snapshot), self._snapshot)
        return self._snapshot

    def set_unsaved(self, absolute: str, text: str | None) -> Snapshot:
        """The snapshot with an editor's text in place of a file, which need not exist. None drops the text."""
        for path in self._own_paths(absolute):
            if text is None:
                self._unsaved.pop(path, None)
            else:
                self._unsaved[path] = text.encode(errors="replace")
        overlay = Overlay()
        for path, content in self._unsaved.items():
            overlay = overlay.write(path, content)
        self._lay(overlay)
        self.tree.scope = self.scope
        # Unsaved text may be all that makes a folder exist, so the folders above it may come and go too.
        above = (str(each) for each in Path(absolute).parents if not each.exists())
        return self.apply([absolute, *above])

    @property
    def overlay(self) -> Overlay:
        """The unsaved text, on which to plan a preview."""
        return self.scope.overlay or Overlay()

    def preview(self, planned: Overlay) -> Snapshot:
        """The snapshot under another overlay. This workspace stays as it is, and lends what it has parsed."""
        return self._trial(planned).reload()

    def at_commit(self, reference: str) -> Snapshot:
        """The snapshot at a commit, by today's settings. Raises `SkillscapeError` if git does not know it."""
        from tuiapp.core.files.revision import read_revision

        return self.at(read_revision(self.scope, reference).overlay)

    def at(self, commit: Overlay) -> Snapshot:
        """The snapshot under a revision's overlay. Its files have a cache of their own."""
        cache = DiskCache(self.scope.root, f"{self._store.reading} at a commit") if self._cached else None
        trial = self._trial(commit, cache)
        trial._scan(self.tree)
        return trial.complete()

    def follow(
        self,
        stop: threading.Event,
        on_watch: Callable[[str], None] = lambda refusal: None,
        progress: Progress | None = None,
        chores: Iterable[None] = (),
    ) -> Iterator[Snapshot]:
        """Yield each new snapshot, until `stop` is set. At each quiet moment, take one step of `chores`.

        `on_watch` is told "" once the watch stands, or else why there is none; the disk is then polled.
        """
        from tuiapp.core.files.watch import watch

        told, steps = None, iter(chores)

        def tell(refusal: str) -> None:
            nonlocal told
            if refusal != told:
                on_watch(told := refusal)

        while not stop.is_set():
            folders, catch_up = self._watched_folders(), False
            for batch in watch(folders, stop, tell):
                batch = None if batch is None else batch | self._changed_settings()
                snapshot, tree = self._snapshot, self.tree
                if batch is None:
                    paths = self.missed_changes()
                else:
                    paths = batch | (self.missed_changes(tree.untouched) if catch_up else set())
                paths |= {f"{self.scope.root}/{link}" for link in tree.revived()}
                if not paths:
                    next(steps, None)
                elif (latest := self.apply(paths, progress)) is not snapshot:
                    yield latest
                # Nothing reports the first files in a new folder.
                catch_up = tree is not self.tree
                if tree is not self.tree and self._watched_folders() != folders:
                    break

    def reload(self, touched: Iterable[str] = (), progress: Progress | None = None) -> Snapshot:
        """Look at the whole disk again. Files that did not change are not parsed again."""
        return self._load_again(set(touched), None, progress)

    def missed_changes(self, quiet: Container[str] = ()) -> set[str]:
        """The absolute paths that changed since they were read, found without file events. It skips `quiet` folders."""
        return {f"{self.scope.root}/{path}" for path in (*self.tree.stale(quiet), *self._store.stale(quiet))}

    def close(self) -> None:
        """Stop work that other processes are doing for it."""
        self._store.pool.close()

    def _check(self, linked: Snapshot, previous: Snapshot | None) -> Snapshot:
        from tuiapp.core.checks.engine import Checker

        self._checker = Checker(self.tree, self._layout)
        return self._checker.check(linked, None, previous)

    def _load_again(self, touched: set[str], only: set[str] | None, progress: Progress | None) -> Snapshot:
        """`only` are the paths at which folders may have changed; None means anywhere."""
        try:
            settings, self.settings_problem = read_settings(self.scope, self._overrides), ""
        except SkillscapeError as error:
            settings, self.settings_problem = self._settings, str(error)
        self._settings = settings
        if settings.tokenizer != self._store.reading.tokenizer:
            self._store = self._new_store(cached=False)
        self._scan(self.tree, only)
        return self.complete(progress, touched)

    def _trial(self, overlay: Overlay, cache: DiskCache | None = None) -> Workspace:
        trial = copy(self)
        trial._store = self._store.fork(cache)
        trial._lay(overlay)
        return trial

    def _changed_settings(self) -> set[str]:
        """The settings above the root, where there is no watch, if they have changed."""
        known = self.tree.consulted
        paths = (path for path in self._settings_above if path in known)
        return {f"{self.scope.root}/{path}" for path in paths if known[path] != self.tree.stamp(path)}

    def _watched_folders(self) -> list[str]:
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
        existing = {folder for folder in folders if folder == root or os.path.isdir(folder)}
        return sorted(
            each for each in existing if not any(each != other and is_within(each, other) for other in existing)
        )

    def _new_store(self, cached: bool) -> Store:
        reading = Reading(self._settings.tokenizer, self._all_phases)
        cache = DiskCache(self.scope.root, reading) if cached else None
        return Store(Reader(self.scope), reading, cache, ParserPool(_import_later_stages))

    def _lay(self, overlay: Overlay) -> None:
        self.scope = replace(self.scope, overlay=overlay if overlay.entries else None)
        self._store.reader = Reader(self.scope)

    def _scan(self, earlier: FileTree | None = None, touched: set[str] | None = None) -> None:
        self.tree, self._layout = discover(self.scope, earlier, touched)
        self.tree.consult(SETTINGS_FILE)

    def _required(self, snapshot: Snapshot) -> Snapshot:
        configs = [each.file.path for each in snapshot.marketplaces]
        for plugin in snapshot.plugins.values():
            configs += [each.path for each in (plugin.manifest, *plugin.declarations) if each]
        if snapshot.focused or any(map(self.scope.covers, configs)):
            return snapshot
        cut_short = " (the search stopped at its limit; give a folder nearer to them)" if self.tree.truncated else ""
        path = self.scope.root / self.scope.focus
        if samples := self._layout.samples:
            first = self.scope.shown(samples[0])
            raise SkillscapeError(
                f"{path} has only samples or templates, such as {first}; name one to check it{cut_short}"
            )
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
        tree = self.tree
        if path in tree.consulted or path in tree.listings:
            return True
        if parent(path) not in tree.listings:
            return any(is_within(each, path) for each in tree.consulted)
        return path.rpartition("/")[2] != ".git" and not tree.is_as_listed(path)
