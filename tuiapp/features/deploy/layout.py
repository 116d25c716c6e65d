"""Where each skill of a library lands in the target, and with which files."""

import os
from collections.abc import Iterable

from tuiapp.core.model.scope import join
from tuiapp.core.model.snapshot import grouped
from tuiapp.features.deploy.gathering import Gathered
from tuiapp.features.deploy.library import Library, Skill
from tuiapp.features.deploy.names import folded, name_fault
from tuiapp.features.deploy.plan import Trouble
from tuiapp.features.deploy.request import Mode


class Layout:
    def __init__(self, library: Library, mode: Mode) -> None:
        self.library = library
        self.mode = mode
        self._gathered: dict[str, Gathered] = {}

    def name(self, skill: Skill) -> str:
        return skill.flat_name if self.mode == "flat" else skill.nested_name

    def carrier(self, skill: Skill) -> Skill:
        """The skill that is copied for it. In a hierarchy, a nested skill has no copy but its parent's."""
        return skill if self.mode == "flat" else self.library.holders(skill.path)[0]

    def carriers(self, skills: Iterable[Skill]) -> list[Skill]:
        return sorted({self.carrier(skill) for skill in skills}, key=lambda skill: skill.path)

    def gathered(self, skill: Skill) -> Gathered:
        if skill.path not in self._gathered:
            self._gathered[skill.path] = Gathered(self.library.root, skill.path)
        return self._gathered[skill.path]

    def place(self, path: str, seen_from: Skill) -> tuple[Skill, str] | None:
        """The skill whose copy holds a path of the source, and the path in the target. Its own copy comes first."""
        holders = self.library.holders(path)
        if not holders:
            return None
        holder = seen_from if seen_from in holders else self.carrier(holders[-1])
        inner = "." if path == holder.path else path.removeprefix(f"{holder.path}/")
        return (holder, join(self.name(holder), inner)) if inner in self.gathered(holder) else None

    def loss(self, path: str) -> Trouble:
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
