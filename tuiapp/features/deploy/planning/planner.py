"""Planning a deploy. Nothing here writes."""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.model.scope import is_within
from tuiapp.features.deploy.install.target import Target
from tuiapp.features.deploy.model.plan import Copy, ListingCost, Note, Plan, Step
from tuiapp.features.deploy.model.request import Mode, Options, Request
from tuiapp.features.deploy.model.stored import ChecksBefore, Entry, Manifest
from tuiapp.features.deploy.planning.comparison import Comparer
from tuiapp.features.deploy.planning.neighbours import Neighbours
from tuiapp.features.deploy.planning.notes import advice_notes, reference_notes
from tuiapp.features.deploy.planning.selection import choose
from tuiapp.features.deploy.rewriting.copies import PreparedCopy
from tuiapp.features.deploy.source.library import Library, Skill
from tuiapp.features.deploy.source.placement import Placement

_BLOCK_BYTES = 4096


def plan_deploy(source: Path, target: Target, manifest: Manifest | None, request: Request) -> Plan:
    """Raises `SkillscapeError` to refuse the run."""
    library = Library(source)
    check_apart(library, target)
    placement = Placement(library, _mode(request.options.mode, manifest))
    plan = _Planner(placement, target, manifest, request.options).plan(request.skip_bad_names)
    _check_space(plan, target)
    neighbours = Neighbours(library, target.root, plan.steps, request.settings)
    cost = neighbours.listing_cost()
    notes = (*_run_notes(plan, cost), *advice_notes(library, plan.steps), *neighbours.duplicate_notes(), *plan.notes)
    return replace(plan, listing=cost, notes=notes)


def check_apart(library: Library, target: Target) -> None:
    if _path_within(library.root, target.root) is not None:
        raise SkillscapeError(f"the source {library.root} lies in the target {target.root}; give another target")
    inside = _path_within(target.root, library.root)
    if inside is not None and (library.holders(inside) or "/." not in f"/{inside}"):
        raise SkillscapeError(
            f"the target {target.root} lies in the source; use a folder outside it, "
            "or a hidden one outside any skill, such as .claude/skills"
        )


def _path_within(path: Path, folder: Path) -> str | None:
    """Folders are compared by identity, since a file system may ignore case."""
    existing = (each for each in (path, *path.parents) if os.path.exists(each) and os.path.exists(folder))
    return next((path.relative_to(each).as_posix() for each in existing if each.samefile(folder)), None)


def _mode(asked: Mode | None, manifest: Manifest | None) -> Mode:
    if not manifest or not (manifest.skills or manifest.standing()):
        return asked or "flat"
    if asked not in (None, manifest.deployment_mode):
        raise SkillscapeError(f"the target keeps the mode of its first deploy, {manifest.deployment_mode}")
    return manifest.deployment_mode


def _check_space(plan: Plan, target: Target) -> None:
    files, size = plan.copied()
    needed = size + (files + len(plan.moves())) * _BLOCK_BYTES
    if files and needed > (free := target.free_bytes()):
        raise SkillscapeError(f"the copies need about {needed:,} bytes, and {target.root} has space for {free:,}")


def _run_notes(plan: Plan, cost: ListingCost) -> Iterator[Note]:
    if plan.mode == "hierarchical":
        yield Note("hierarchical", "Claude Code looks one folder deep, so it may not find nested skills")
    if cost.over_budget:
        excess = f"the skill listing passes its budget by {cost.total - cost.budget:,} characters"
        yield Note("listing", f"{excess}, so the least used skills lose their descriptions; deploy fewer")


class _Planner:
    def __init__(self, placement: Placement, target: Target, manifest: Manifest | None, options: Options) -> None:
        self._placement = placement
        self._library = placement.library
        self._source = str(placement.library.root)
        self._target = target
        self._options = options
        self._entries = manifest.entries() if manifest else {}
        self._comparer = Comparer(target, self._entries, options)
        self._mends = options.fix_references and placement.mode == "flat"
        self._all_executable = target.runs_every_file()
        self._notes = list(placement.library.notes)

    def plan(self, skip_bad_names: bool) -> Plan:
        chosen = choose(self._placement, self._options.selection)
        problems = self._placement.name_problems(chosen.skills)
        if problems and not skip_bad_names:
            raise SkillscapeError(next(iter(problems.values())))
        steps = [self._step(skill, chosen.needed_by.get(skill), problems.get(skill)) for skill in chosen.skills]
        broken = sum(not step.copy for step in steps)
        steps += map(self._comparer.gone, self._departed())
        notes = [*chosen.notes, *self._notes, *self._repository_notes(steps)]
        notes += reference_notes(steps, self._present(steps), self._mends)
        return Plan(
            action="deploy",
            source=self._source,
            target=self._target.root,
            mode=self._placement.mode,
            options=self._options,
            steps=tuple(steps),
            notes=tuple(sorted(notes, key=lambda note: (note.path, note.line or 0))),
            checks=ChecksBefore(len(self._library.skills), len(self._library.skills) - broken),
        )

    def _step(self, skill: Skill, needed_by: Skill | None, name_problem: str | None) -> Step:
        name = self._placement.name(skill)
        if name_problem:
            return Step(name=name, source_path=skill.path, state="conflict", action="skip", reason=name_problem)
        wanted = PreparedCopy(self._placement, skill, mend=self._mends, all_executable=self._all_executable)
        self._notes += wanted.notes
        step = Step(name=name, source_path=skill.path, state="new", action="add", recorded=self._entries.get(name))
        step = replace(step, needed_by=self._placement.name(needed_by) if needed_by else "")
        if not (copy := wanted.copy):
            return replace(step, state="broken", action="fail", reason=wanted.problem)
        step = replace(step, copy=copy, wanted=copy.contents.hash, entry=self._entry(skill, copy))
        return self._comparer.wanted(replace(step, references=tuple(wanted.references)))

    def _entry(self, skill: Skill, copy: Copy) -> Entry:
        files = copy.contents.files
        references = sum(path.startswith("references/") for path in files)
        return Entry(
            name=self._placement.name(skill),
            source_repository=self._source,
            source_path=skill.path,
            deployed_path=self._placement.name(skill),
            is_example=skill.path.startswith("examples/"),
            has_references=references > 0,
            references_count=references,
            files_copied=len(files),
            size_bytes=sum(file.size for file in files.values()),
            deployed_at="",  # set when the run is recorded
            hash=copy.contents.hash,
            file_hashes={path: file.digest for path, file in files.items()},
        )

    def _repository_notes(self, steps: list[Step]) -> Iterator[Note]:
        """A `.git` counts as no edit, so nothing else would say that it leaves the target."""
        for step in steps:
            if step.action in ("update", "prune") and os.path.lexists(self._target.root / step.name / ".git"):
                message = f"{step.name}/.git in the target goes to the backup with the old folder, and is kept there"
                yield Note("repository", message, step.source_path)

    def _own_entries(self) -> list[Entry]:
        return [entry for entry in self._entries.values() if entry.source_repository == self._source]

    def _departed(self) -> Iterator[Entry]:
        names = {self._placement.name(skill) for skill in self._placement.carriers(self._library.skills.values())}
        for entry in self._own_entries():
            if entry.name not in names and not any(is_within(entry.source_path, f) for f in self._library.unsearched):
                yield entry

    def _present(self, steps: list[Step]) -> set[str]:
        """The source paths of the skills that the target will hold."""
        earlier = (entry for entry in self._own_entries() if os.path.lexists(self._target.root / entry.name))
        carried = {entry.source_path for entry in earlier}
        carried |= {step.source_path for step in steps if step.action in ("add", "update")}
        return {path for path, skill in self._library.skills.items() if self._placement.carrier(skill).path in carried}
