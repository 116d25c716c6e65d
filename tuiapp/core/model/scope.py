"""The part of the disk that a run is about."""

import os
import posixpath
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from tuiapp.core.files.overlay import Overlay


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it. Both are normal paths from the root."""
    if folder == ".":
        return path != ".." and not path.startswith(("../", "/"))
    return path == folder or path.startswith(folder + "/")


def join(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def parent(path: str) -> str:
    return path.rpartition("/")[0] or "."


def moved_path(path: str, old: str, new: str) -> str:
    """Where `path` is once the file or folder `old` has moved to `new`."""
    return new + path.removeprefix(old) if old != "." and is_within(path, old) else path


class Scope(Struct, frozen=True, kw_only=True):
    """Paths in a snapshot start at `root`, with forward slashes. Reports turn them with `shown`."""

    root: Path
    """PATH, or the plugin or project around it."""
    boundary: Path
    """The repository around the root, or else the root. No link makes us read beyond it."""
    focus: str = "."
    """PATH, from the root."""
    base: str = "."
    """PATH, or its folder if it is a file."""
    tops: tuple[str, ...] = (".",)
    """The folders to search."""
    installed: bool = False
    overlay: "Overlay | None" = None
    """Unsaved text and planned edits."""

    def covers(self, path: str) -> bool:
        """Whether the path is part of what the user asked about."""
        return self.installed or is_within(path, self.focus)

    def shown(self, path: str) -> str:
        """The path as reports give it: from PATH."""
        if self.base == ".":
            return path
        return Path(os.path.relpath(self.root / path, self.root / self.base)).as_posix()
