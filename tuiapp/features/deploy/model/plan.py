"""The plan: a plain value that the dry run, the explorer and the real run share."""

from collections import Counter
from pathlib import Path
from typing import Literal

from msgspec import Struct

from tuiapp.features.deploy.model.contents import Contents
from tuiapp.features.deploy.model.request import Mode, Options
from tuiapp.features.deploy.model.stored import ChecksBefore, Entry, Move, RunKind

State = Literal["new", "changed", "unchanged", "edited", "conflict", "gone", "broken"]
Action = Literal["add", "update", "keep", "skip", "prune", "fail", "leave"]
COUNTED: dict[Action, str] = {
    "add": "added",
    "update": "updated",
    "keep": "unchanged",
    "skip": "skipped",
    "prune": "pruned",
    "fail": "failed",
}
"""`leave` is not counted: it only reports a skill that has left the source."""

Resolution = Literal["relative-path", "source-path", "name", "matched-by-name"]
ReferenceProblem = Literal["unresolved", "ambiguous", "outside", "dead", "left-out", "unmendable"]


class Note(Struct, frozen=True):
    """A warning. `path` starts at the source, and is empty if the warning is about the whole run."""

    kind: str
    message: str
    path: str = ""
    line: int | None = None


class SkillReference(Struct, frozen=True, kw_only=True):
    """A string in a skill that names a skill, or a file that is not in the skill's own copy."""

    kind: Literal["related_skills", "requires", "link", "path", "name"]
    file: str
    """From the skill's folder."""
    line: int
    written: str
    status: Resolution | ReferenceProblem
    skill: str = ""
    """The source path of the skill that it leads to."""
    replacement: str = ""
    """What it must say in the target, if that is something else."""

    @property
    def breaks(self) -> bool:
        """Whether it works in the source, and not in an exact copy."""
        return self.kind != "name" and (bool(self.replacement) or self.status in ("outside", "left-out", "unmendable"))


class SourceFile(Struct, frozen=True, gc=False):
    origin: str
    mode: int
    modified_ns: int
    content: bytes | None = None
    """Set if references in it were mended."""


class Copy(Struct, frozen=True, kw_only=True):
    """A skill as it is wanted in the target."""

    files: dict[str, SourceFile]
    folders: dict[str, SourceFile]
    """Parents come first; the skill's own folder is `.`."""
    contents: Contents


class Step(Struct, frozen=True, kw_only=True):
    name: str
    """The skill's path in the target."""
    source_path: str = ""
    state: State
    action: Action
    reason: str = ""
    differing: tuple[str, ...] = ()
    """The files that the user edited, or else those that an update changes."""
    found: str | None = None
    wanted: str | None = None
    recorded: Entry | None = None
    entry: Entry | None = None
    """What the manifest will say."""
    copy: Copy | None = None
    references: tuple[SkillReference, ...] = ()
    needed_by: str = ""
    """For a dependency, the skill that brought it in."""

    @property
    def installs(self) -> bool:
        return self.action in ("add", "update") and self.wanted not in (None, self.found)

    def move(self) -> Move | None:
        """What it changes. An unchanged skill has a move only if its entry is out of date."""
        action = self.action
        if action == "skip" or action == "fail" or action == "leave":
            return None
        if action == "keep" and self.entry == self.recorded:
            return None
        return Move(
            name=self.name,
            action=action,
            before=self.found,
            after=self.wanted,
            previous=self.recorded,
            entry=self.entry,
        )


class ListingCost(Struct, frozen=True, kw_only=True):
    """Characters in the host's skill listing after the run."""

    deployed: int
    unlisted: int
    """How many of the deployed skills cost nothing, since only the user can invoke them."""
    others: int
    """Of all else that the host lists beside the target's skills."""
    built_in: int
    budget: int

    @property
    def total(self) -> int:
        return self.deployed + self.others + self.built_in

    @property
    def over_budget(self) -> bool:
        return self.total > self.budget


class Plan(Struct, frozen=True, kw_only=True):
    action: RunKind
    source: str
    target: Path
    mode: Mode
    options: Options
    steps: tuple[Step, ...]
    notes: tuple[Note, ...] = ()
    checks: ChecksBefore = ChecksBefore()
    listing: ListingCost | None = None
    undoes: str | None = None

    @property
    def mends(self) -> bool:
        return self.options.fix_references and self.mode == "flat"

    @property
    def interrupted(self) -> bool:
        """Whether an earlier run is still to be settled, which is work even if there are no moves."""
        return any(note.kind == "interrupted" for note in self.notes)

    def counts(self) -> dict[str, int]:
        actions = Counter(step.action for step in self.steps)
        return {word: actions[action] for action, word in COUNTED.items()}

    def moves(self) -> list[Move]:
        return [move for step in self.steps if (move := step.move())]

    def copied(self) -> tuple[int, int]:
        """The number of files to copy, and their bytes."""
        copies = (step.copy for step in self.steps if step.copy and step.installs)
        sizes = [file.size for copy in copies for file in copy.contents.files.values()]
        return len(sizes), sum(sizes)

    def reference_counts(self) -> tuple[int, int, int]:
        """How many strings are rewritten, how many references break, and how many of those could be mended."""
        references = [each for step in self.steps for each in step.references]
        mendable = [each for each in references if each.replacement]
        breaking = sum(each.breaks for each in references)
        curable = sum(each.breaks for each in mendable)
        return (len(mendable), breaking - curable, 0) if self.mends else (0, breaking, curable)


class Outcome(Struct, frozen=True, kw_only=True):
    plan: Plan
    """After a real run, its steps say what happened."""
    dry_run: bool = False
    run: str | None = None
    backup: Path | None = None
    problem: str = ""
    """Why the run could not be recorded. The next run records it."""

    @property
    def complete(self) -> bool:
        return not self.problem and not any(step.action in ("skip", "fail") for step in self.plan.steps)


class Progress(Struct, frozen=True):
    stage: Literal["waiting", "copying", "installing"]
    done: int = 0
    total: int = 0
    name: str = ""
