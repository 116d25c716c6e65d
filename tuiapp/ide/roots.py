"""The plugins that an editor has open, kept up to date with its unsaved text and with the disk."""

import os
import threading
from collections.abc import Callable, Container, Iterable
from pathlib import Path

from msgspec.structs import replace

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.settings import SETTINGS_FILE
from tuiapp.core.discovery.locate import locate
from tuiapp.core.facts.store import Progress
from tuiapp.core.files.overlay import Overlay
from tuiapp.core.files.settings import find_settings_file
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.scope import Scope, parent
from tuiapp.core.model.snapshot import Snapshot, grouped
from tuiapp.core.workspace import Workspace


class _SharedWorkspace(Workspace):
    """A workspace that is typed into on one thread while `follow` runs on another."""

    def __init__(self, scope: Scope) -> None:
        self._lock = threading.RLock()
        super().__init__(scope, cached=True)

    def apply(self, changed: Iterable[str], progress: Progress | None = None) -> Snapshot:
        with self._lock:
            return super().apply(changed, progress)

    def set_unsaved(self, absolute: str, text: str | None) -> Snapshot:
        with self._lock:
            return super().set_unsaved(absolute, text)

    def reload(self, touched: Iterable[str] = (), progress: Progress | None = None) -> Snapshot:
        with self._lock:
            return super().reload(touched, progress)

    def missed_changes(self, quiet: Container[str] = ()) -> set[str]:
        with self._lock:
            return super().missed_changes(quiet)

    def _watched_folders(self) -> list[str]:
        with self._lock:
            return super()._watched_folders()


def _load(scope: Scope) -> Workspace:
    """Broken settings do not stop it: it starts with the defaults, as if an edit had just broken them."""
    try:
        workspace = _SharedWorkspace(scope)
    except SkillscapeError:
        if not (file := find_settings_file(scope)):
            raise
        empty = Overlay().write(Path(os.path.relpath(file, scope.root)).as_posix(), b"")
        workspace = _SharedWorkspace(replace(scope, overlay=empty))
        workspace.complete()
        workspace.set_unsaved(str(file), None)
        workspace.reload()
    else:
        workspace.complete()
    return workspace


class Root:
    """One workspace, which a thread of its own keeps in step with the disk."""

    def __init__(self, scope: Scope, folder: Path) -> None:
        self.folder = folder
        """The root as the editor spells it, which may be through a symlink."""
        self._scope = scope
        self._workspace = _load(scope)
        self._stop = threading.Event()
        self._watcher: threading.Thread | None = None

    @property
    def snapshot(self) -> Snapshot:
        return self._workspace.apply(())

    def watch(self, on_change: Callable[[], object]) -> None:
        def follow() -> None:
            for _snapshot in self._workspace.follow(self._stop):
                on_change()

        self._watcher = threading.Thread(target=follow, daemon=True)
        self._watcher.start()

    def close(self) -> None:
        self._stop.set()
        if self._watcher:
            self._watcher.join(timeout=2)

    def relative(self, file: Path) -> str | None:
        """The path from the root, for a file below it and for a settings file above it."""
        root = self._scope.root
        for path, top in ((file, self.folder), (Path(os.path.realpath(file)), root)):
            if path.is_relative_to(top) or (path.name == SETTINGS_FILE and path.parent in top.parents):
                return Path(os.path.relpath(path, top)).as_posix()
        return None

    def absolute(self, path: str) -> Path:
        return Path(os.path.normpath(self.folder / path))

    def searched(self, file: Path) -> bool:
        """Whether the search for components reaches the file's folder, or will once that exists."""
        if (path := self.relative(file)) is None:
            return False
        listed = self._workspace.tree.listings
        unlisted = [self._scope.root / each for each in Path(path).parents if each.as_posix() not in listed]
        if not unlisted or not os.path.exists(unlisted[-1]):
            return True
        self._workspace.apply([str(unlisted[-1])])  # it may be newer than the last file event
        return parent(path) in self._workspace.tree.listings

    def set_unsaved(self, file: Path, text: str | None) -> None:
        if (path := self.relative(file)) is not None:
            self._workspace.set_unsaved(os.path.normpath(self._scope.root / path), text)
            if path.startswith("../"):
                self._workspace.reload()

    def reload(self) -> None:
        self._workspace.reload()

    def findings(self) -> list[Finding]:
        """Those of `check`. Settings that `check` would refuse are one more."""
        snapshot, problem = self.snapshot, self._workspace.settings_problem
        if not problem or not (file := find_settings_file(snapshot.scope)):
            return snapshot.focused_findings
        path, message = Path(os.path.relpath(file, self._scope.root)).as_posix(), problem.removeprefix(f"{file}: ")
        return [
            Finding(rule="settings", severity="error", path=path, line=1, message=message),
            *snapshot.focused_findings,
        ]


class Roots:
    """A root for each of the editor's folders, and for the plugin around each open file that those leave out."""

    def __init__(self, on_change: Callable[[], object]) -> None:
        self._on_change = on_change
        """Called on another thread, after a change on disk."""
        self._roots: dict[Path, Root] = {}
        self._unsaved: dict[Path, str] = {}

    @property
    def all(self) -> list[Root]:
        return list(self._roots.values())

    def arrange(self, folders: Iterable[Path], files: Iterable[Path]) -> None:
        """Load the roots that these folders and open files need, and drop the others."""
        known, self._roots = self._roots, {}
        for folder in folders:
            self._add(folder, known, is_chosen=True)
        for file in files:
            if not any(each.searched(file) for each in self._roots.values()):
                self._add(file, known, is_chosen=False)
        for key in known.keys() - self._roots.keys():
            known[key].close()

    def set_unsaved(self, file: Path, text: str | None) -> None:
        if self._unsaved.get(file) != text:
            self._unsaved.pop(file, None)
            self._unsaved |= {} if text is None else {file: text}
            for root in self._roots.values():
                root.set_unsaved(file, text)

    def find(self, file: Path) -> tuple[Root, str] | None:
        """The innermost root around a file, and the file's path from there."""
        found = [(root, path) for root in self._roots.values() if (path := root.relative(file)) is not None]
        return min(found, key=lambda each: (each[1].startswith("../"), len(each[1])), default=None)

    def findings(self) -> dict[Path, list[Finding]]:
        """By file. Where roots overlap, the innermost speaks."""
        found: dict[Path, list[Finding]] = {}
        for root in self._roots.values():
            inner = [each.folder for each in self._roots.values() if root.folder in each.folder.parents]
            for path, findings in grouped(root.findings(), lambda each: each.path).items():
                if not any(map((file := root.absolute(path)).is_relative_to, inner)):
                    found[file] = findings
        return found

    def _add(self, path: Path, known: dict[Path, Root], is_chosen: bool) -> None:
        there = next((each for each in (path, *path.parents) if os.path.exists(each)), path)
        try:
            scope = locate(there)
        except SkillscapeError:
            return
        # A lone file is in no plugin, nor is a new file whose folder has nothing around it to show one.
        is_bare = scope.focus == "." and not os.path.exists(there / ".claude-plugin")
        if not scope.tops or scope.root in self._roots or (there != path and (is_chosen or is_bare)):
            return
        if scope.root in known:
            self._roots[scope.root] = known[scope.root]
            return
        depth = len(Path(scope.focus).parts)
        root = Root(replace(scope, focus=".", base="."), there.parents[depth - 1] if depth else there)
        if is_chosen or _is_plugin(root.snapshot):
            self._roots[scope.root] = root
            for file, text in self._unsaved.items():
                root.set_unsaved(file, text)
            root.watch(self._on_change)


def _is_plugin(snapshot: Snapshot) -> bool:
    """False where only a folder's name suggests one, as `docs/commands/` does."""
    if snapshot.marketplaces or any(
        each.manifest or each.declarations or each.layout == "project" for each in snapshot.plugins.values()
    ):
        return True
    return any(each.kind == "skill" or each.frontmatter.text("description") for each in snapshot.components.values())
