"""The skills that chosen ones call, link to or require. Only `--with-dependencies` pays for this analysis."""

import os
from collections import defaultdict, deque
from collections.abc import Iterator, Set

from tuiapp.core.discovery.locate import locate
from tuiapp.core.workspace import Workspace
from tuiapp.features.deploy.model.plan import Note
from tuiapp.features.deploy.rewriting.copies import PreparedCopy
from tuiapp.features.deploy.source.library import Library, Skill
from tuiapp.features.deploy.source.placement import Placement


def dependencies_of(placement: Placement, chosen: Set[Skill]) -> tuple[dict[Skill, Skill], list[Note]]:
    """Each further skill that is needed, however indirectly, with the first skill that needs it."""
    called, uncopied = _calls(placement.library)
    needed_by: dict[Skill, Skill] = {}
    notes = []
    pending = deque(sorted(chosen, key=lambda skill: skill.path))
    while pending:
        skill = pending.popleft()
        notes += uncopied[skill]
        for other in (*called[skill], *_referred(placement, skill)):
            if other not in chosen and other not in needed_by:
                needed_by[other] = skill
                pending.append(other)
    return needed_by, notes


def _referred(placement: Placement, skill: Skill) -> Iterator[Skill]:
    for reference in PreparedCopy(placement, placement.carrier(skill)).references:
        if reference.skill and reference.kind != "related_skills":
            yield placement.library.skills[reference.skill]


def _calls(library: Library) -> tuple[defaultdict[Skill, list[Skill]], defaultdict[Skill, list[Note]]]:
    """By caller: the skills that it invokes, and a warning for each call to something that is not copied."""
    snapshot = Workspace(locate(library.root)).load()

    def from_source(path: str) -> str:
        return os.path.relpath(snapshot.scope.root / path, library.root)

    components = (each for each in snapshot.components.values() if each.kind == "skill")
    skills = {each.id: library.skills.get(from_source(each.folder)) for each in components}
    called, uncopied = defaultdict(list), defaultdict(list)
    for call in snapshot.invocations:
        caller, target = skills.get(call.caller), snapshot.components.get(call.target or "")
        if caller and target and (skill := skills.get(target.id)):
            called[caller].append(skill)
        elif caller and target:
            message = f"calls the {target.kind} {target.name}, which is not deployed with it"
            uncopied[caller].append(Note("dependency", message, from_source(call.source), call.line))
    return called, uncopied
