"""Decides which files of each skill are copied, and where they land in the target."""

import os
import posixpath
import stat
from collections.abc import Iterable
from pathlib import Path

from tuiapp.core.base import limits
from tuiapp.core.base.errors import Unreadable, cause
from tuiapp.core.host.paths import SKILL_FILE
from tuiapp.core.model.scope import join
from tuiapp.core.model.snapshot import grouped
from tuiapp.features.deploy.model.contents import is_clutter
from tuiapp.features.deploy.model.names import folded, name_fault
from tuiapp.features.deploy.model.plan import Note, ReferenceProblem, SourceFile
from tuiapp.features.deploy.model.request import Mode
from tuiapp.features.deploy.source.library import Library, Skill

MOST_FILES = 20_000
"""Links between folders can multiply a few files without end."""


class SkillFiles:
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


class Placement:
    def __init__(self, library: Library, mode: Mode) -> None:
        self.library = library
        self.mode = mode
        self._skill_files: dict[str, SkillFiles] = {}

    def name(self, skill: Skill) -> str:
        return skill.flat_name if self.mode == "flat" else skill.nested_name

    def carrier(self, skill: Skill) -> Skill:
        """The skill that is copied for it. In a hierarchy, a nested skill has no copy but its parent's."""
        return skill if self.mode == "flat" else self.library.holders(skill.path)[0]

    def carriers(self, skills: Iterable[Skill]) -> list[Skill]:
        return sorted({self.carrier(skill) for skill in skills}, key=lambda skill: skill.path)

    def skill_files(self, skill: Skill) -> SkillFiles:
        if skill.path not in self._skill_files:
            self._skill_files[skill.path] = SkillFiles(self.library.root, skill.path)
        return self._skill_files[skill.path]

    def place(self, path: str, seen_from: Skill) -> tuple[Skill, str] | None:
        """The skill whose copy holds a path of the source, and the path in the target. Its own copy comes first."""
        holders = self.library.holders(path)
        if not holders:
            return None
        holder = seen_from if seen_from in holders else self.carrier(holders[-1])
        inner = "." if path == holder.path else path.removeprefix(f"{holder.path}/")
        return (holder, join(self.name(holder), inner)) if inner in self.skill_files(holder) else None

    def loss(self, path: str) -> ReferenceProblem:
        """Why a path of the source has no place in the target."""
        if not os.path.exists(f"{self.library.root}/{path}"):
            return "dead"
        return "left-out" if self.library.holders(path) else "outside"

    def name_problems(self, chosen: Iterable[Skill]) -> dict[Skill, str]:
        """Names that cannot be folders or that collide. An invented suffix would not be stable."""
        rivals = grouped(self.carriers(self.library.skills.values()), lambda skill: folded(self.name(skill)))
        problems = {}
        for skill in chosen:
            name = self.name(skill)
            if fault := name_fault(name):
                problems[skill] = f"{skill.path} cannot be deployed: the name '{name}' {fault}; rename it"
            elif len(same := rivals[folded(name)]) > 1:
                paths = " and ".join(each.path for each in same)
                problems[skill] = f"{paths} would both be deployed as '{name}'; rename one"
        return problems
