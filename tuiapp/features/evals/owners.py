"""Which results belong to which skill."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.base.text import slug
from tuiapp.core.host.paths import SKILL_FILE
from tuiapp.core.model.component import Component
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.features.evals.benchmark import BENCHMARK, stated_skill
from tuiapp.features.evals.disk import Disk
from tuiapp.features.evals.search import RESULT_WORDS, Results, find_iterations, is_named_iteration, results_of

_SUFFIX = re.compile(r"[-_.](?:evals?[-_])?(?:workspace|evals?|results|benchmarks?)$", re.IGNORECASE)
_LEVELS_UP = 5


class Skill(Struct, frozen=True):
    name: str
    file: str
    """Absolute."""
    id: str = ""
    """Its component's, when it comes from a snapshot."""

    @property
    def folder(self) -> str:
        return os.path.dirname(self.file)


def skills_of(snapshot: Snapshot, components: Iterable[Component] | None = None) -> list[Skill]:
    """Those among `components`, or all."""
    among = snapshot.components.values() if components is None else components
    skills = (each for each in among if each.kind == "skill")
    return [Skill(each.name, os.path.normpath(snapshot.scope.root / each.path), each.id) for each in skills]


def results_by_skill(disk: Disk, skills: Sequence[Skill], wanted: Iterable[Skill]) -> dict[Skill | None, list[Results]]:
    """The results in and beside each wanted skill, nearest first, and under None those that no skill owns.

    `skills` are all that could own them.
    """
    owners, wanted = _Owners(disk, skills), list(wanted)
    owned: dict[Skill | None, list[str]] = {skill: [] for skill in (*wanted, None)}
    # A linked skill is usually tested where it really lies.
    homes = dict.fromkeys(folder for skill in wanted for folder in (skill.folder, os.path.realpath(skill.folder)))
    around = dict.fromkeys(folder for home in homes for folder in _around(home))
    beside = [os.path.join(up, name) for up in around for name in disk.listing(up).folders if RESULT_WORDS.search(name)]
    for up in dict.fromkeys(map(os.path.dirname, homes)):
        siblings = (name for name in disk.listing(up).folders if _SUFFIX.search(name))
        beside += [os.path.join(up, name) for name in siblings if os.path.join(up, _SUFFIX.sub("", name)) in homes]
    iterations = (path for folder in dict.fromkeys([*homes, *beside]) for path in find_iterations(disk, folder))
    for path in {os.path.realpath(path): path for path in iterations}.values():
        if (owner := owners.of(path)) in owned:
            owned[owner].append(path)
    return {skill: results_of(paths) for skill, paths in owned.items() if paths}


def skill_file_for(iteration: str, stated_name: str) -> str | None:
    """The file of the skill that an iteration tests, if it lies near."""
    path = Path(iteration)
    names = [_SUFFIX.sub("", part) for part in path.parts[-_LEVELS_UP:][::-1] if _SUFFIX.search(part)]
    names = [name for name in (*names, stated_name, path.parent.name) if name and os.path.basename(name) == name]
    places = ("", "skills", ".claude/skills")
    for folder in map(str, _up_to_project(path)):
        named = (os.path.join(folder, place, name) for name in names if name != ".." for place in places)
        for candidate in (*named, folder, f"{folder}/skill"):
            if os.path.isfile(file := os.path.join(candidate, SKILL_FILE)):
                return file
    return None


def folder_name(results: Results) -> str:
    """What to call a skill that its results do not name: its workspace, or the only iteration if that has a name."""
    first, *others = results.names
    name = os.path.basename(results.folder) if others or is_named_iteration(first) else first
    return _SUFFIX.sub("", name) or first


def _up_to_project(path: Path) -> list[Path]:
    """The folders above the path, as far as its repository or project."""
    chain = []
    for folder in path.parents[:_LEVELS_UP]:
        chain.append(folder)
        if _is_project(folder):
            break
    return chain


def _is_project(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in (".git", ".claude"))


def _around(skill_folder: str) -> list[str]:
    """The folders above a skill that are part of its project. Those further up may hold anything."""
    chain = [] if _is_project(Path(skill_folder)) else _up_to_project(Path(skill_folder))
    chain = [folder for folder in chain if folder != Path.home()]
    while chain and not (_is_project(chain[-1]) or _holds_skills(chain)):
        chain.pop()
    return list(map(str, chain))


def _holds_skills(chain: list[Path]) -> bool:
    return "skills" in (folder.name for folder in chain[-2:]) or os.path.isdir(chain[-1] / ".claude-plugin")


class _Owners:
    def __init__(self, disk: Disk, skills: Sequence[Skill]) -> None:
        self._disk, self._skills = disk, skills
        self._by_folder = {folder: each for each in skills for folder in (os.path.realpath(each.folder), each.folder)}
        self._by_name: dict[str, list[Skill]] = {}
        for each in skills:
            for name in {slug(each.name), slug(os.path.basename(each.folder))}:
                self._by_name.setdefault(name, []).append(each)

    def of(self, iteration: str) -> Skill | None:
        """By the nearest folder that is a skill's or is named after one, else by the name in a benchmark."""
        is_claimed = False
        for folder in (Path(iteration), *Path(iteration).parents):
            name = _SUFFIX.sub("", folder.name)
            if skill := self._by_folder.get(str(folder)) or self._by_folder.get(str(folder.parent / name)):
                return skill
            is_workspace = name != folder.name
            if (is_workspace or RESULT_WORDS.search(folder.parent.name)) and (skill := self._named(name, iteration)):
                return skill
            if _is_project(folder):
                break
            is_claimed |= is_workspace and not RESULT_WORDS.search(name)
        if stated := self._stated(iteration):
            return self._named(stated, iteration)
        return self._skills[0] if len(self._skills) == 1 and not is_claimed else None

    def _named(self, name: str, iteration: str) -> Skill | None:
        """Of several skills with one name, the nearest."""
        namesakes = self._by_name.get(slug(name.rpartition(":")[2]), []) if name else []
        return max(namesakes, key=lambda each: len(os.path.commonpath([each.folder, iteration])), default=None)

    def _stated(self, iteration: str) -> str:
        """The name in its own benchmark, or else in that of a neighbour: its own may not be written yet."""
        home = os.path.dirname(iteration)
        neighbours = [os.path.join(home, name) for name in self._disk.listing(home).folders if is_named_iteration(name)]
        for folder in (iteration, *reversed(neighbours)):
            try:
                if BENCHMARK in self._disk.listing(folder).files and (
                    name := stated_skill(self._disk.json(f"{folder}/{BENCHMARK}"))
                ):
                    return name
            except Unreadable:
                continue
        return ""
