"""Which files of a skill's folder are copied."""

import os
import posixpath
import stat
from pathlib import Path

from tuiapp.core.base import limits
from tuiapp.core.base.errors import Unreadable, cause
from tuiapp.core.discovery.sites import SKILL_FILE
from tuiapp.core.model.scope import join
from tuiapp.features.deploy.contents import is_clutter
from tuiapp.features.deploy.plan import Note, SourceFile

MOST_FILES = 20_000
"""Links between folders can multiply a few files without end."""


class Gathered:
    """A skill's files and folders by path from its own, with links inside the source made real."""

    def __init__(self, source: Path, skill: str) -> None:
        self.files: dict[str, SourceFile] = {}
        self.folders: dict[str, SourceFile] = {}
        self.notes: list[Note] = []
        self.problem = ""
        """Why the skill cannot be copied."""
        self._source = source
        self._skill = skill
        try:
            self._add(".", os.path.normpath(f"{source}/{skill}"), ())
            if SKILL_FILE not in self.files:
                raise Unreadable(f"its {SKILL_FILE} leads out of the source, or is not a regular file")
        except Unreadable as error:
            self.problem = str(error)

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    def _add(self, path: str, origin: str, above: tuple[str, ...]) -> None:
        if len(self.files) + len(self.folders) > MOST_FILES or len(above) > limits.FOLDER_DEPTH:
            raise Unreadable(f"it passes the limit of {MOST_FILES:,} files or {limits.FOLDER_DEPTH} levels")
        try:
            status = os.lstat(origin)
            if stat.S_ISLNK(status.st_mode):
                self._add_link(path, origin, above)
            elif stat.S_ISDIR(status.st_mode):
                self.folders[path] = SourceFile(origin, status.st_mode, status.st_mtime_ns)
                self._add_children(path, origin, (*above, origin))
            elif stat.S_ISREG(status.st_mode):
                self.files[path] = SourceFile(origin, status.st_mode, status.st_mtime_ns)
            else:
                self._leave_out(path, "it is not a regular file")
        except OSError as error:
            raise Unreadable(f"{path} cannot be read: {cause(error)}") from error

    def _add_children(self, folder: str, origin: str, above: tuple[str, ...]) -> None:
        for name in sorted(os.listdir(origin)):
            path = name if folder == "." else f"{folder}/{name}"
            if is_clutter(name):
                continue
            if name.startswith("."):
                self._leave_out(path, "hidden files may hold secrets")
            elif name == "node_modules":
                self._leave_out(path, "installed packages are not copied")
            else:
                self._add(path, posixpath.join(origin, name), above)

    def _add_link(self, path: str, origin: str, above: tuple[str, ...]) -> None:
        if not os.path.exists(origin):
            raise Unreadable(f"the link {path} is broken or loops")
        real = Path(os.path.realpath(origin))
        if not real.is_relative_to(self._source):
            self._leave_out(path, "it is a link that leaves the source")
        elif any(Path(folder).is_relative_to(real) for folder in above):
            raise Unreadable(f"the link {path} loops")
        else:
            self._add(path, str(real), above)

    def _leave_out(self, path: str, why: str) -> None:
        self.notes.append(Note("left-out", f"left out: {why}", join(self._skill, path)))
