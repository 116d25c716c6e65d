"""The three stored formats: the manifest, the journal and a backup's record."""

import json
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Struct

from tuiapp.core.base.errors import SkillscapeError, cause
from tuiapp.features.deploy.model.names import name_fault
from tuiapp.features.deploy.model.request import Mode, Options

MANIFEST_VERSION = "1.0.0"
WORK_VERSION = 1
BACKUPS = ".skillscape/backups"

RunId = Annotated[str, msgspec.Meta(pattern=r"\A[0-9A-Za-z][0-9A-Za-z-]{0,63}\Z")]
RunKind = Literal["deploy", "rollback"]


def _require_inside(name: str) -> None:
    if name_fault(name):
        raise ValueError(f"{name!r} is not a skill's path inside the target")


class Entry(Struct, frozen=True, kw_only=True):
    name: str
    source_repository: str
    source_path: str
    deployed_path: str
    is_example: bool
    has_references: bool
    references_count: int
    files_copied: int
    size_bytes: int
    deployed_at: str
    hash: str
    file_hashes: dict[str, str]

    def __post_init__(self) -> None:
        _require_inside(self.deployed_path)
        if self.name != self.deployed_path:
            raise ValueError(f"{self.name!r} is recorded at another path, {self.deployed_path!r}")
        if outside := [path for path in self.file_hashes if path.startswith("/") or ".." in path.split("/")]:
            raise ValueError(f"{outside[0]!r} is not a path inside the skill")


class Run(Struct, frozen=True, kw_only=True):
    id: RunId
    at: str
    action: RunKind
    options: Options
    added: tuple[str, ...] = ()
    updated: tuple[str, ...] = ()
    pruned: tuple[str, ...] = ()
    backup: str | None = None
    undoes: RunId | None = None

    def __post_init__(self) -> None:
        if self.backup not in (None, f"{BACKUPS}/{self.id}"):
            raise ValueError(f"{self.backup!r} is not this run's backup inside the target")

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.added, *self.updated, *self.pruned)


class ChecksBefore(Struct, frozen=True):
    source_skills_found: int = 0
    source_skills_valid: int = 0
    naming_conflicts: int = 0


class ChecksAfter(Struct, frozen=True):
    skills_verified: int = 0
    integrity_check: Literal["passed", "failed"] = "passed"
    missing_files: tuple[str, ...] = ()


class Validation(Struct, frozen=True):
    pre_deployment: ChecksBefore = ChecksBefore()
    post_deployment: ChecksAfter = ChecksAfter()


class Manifest(Struct, frozen=True, kw_only=True):
    deployment_version: str
    deployed_at: str
    source_repository: str
    target_directory: str
    deployment_mode: Mode
    skills_total: int
    skills_deployed: int
    skills_skipped: int
    skills_failed: int
    skills: tuple[Entry, ...]
    validation: Validation
    history: tuple[Run, ...]

    def __post_init__(self) -> None:
        if len(self.entries()) < len(self.skills):
            raise ValueError("a skill is recorded twice")

    def entries(self) -> dict[str, Entry]:
        return {entry.name: entry for entry in self.skills}

    def standing(self) -> dict[str, set[str]]:
        """For each deploy that is not wholly undone, oldest first: the skills still to undo."""
        left = {run.id: set(run.names) for run in self.history if run.action == "deploy"}
        for run in self.history:
            left.get(run.undoes or "", set()).difference_update(run.names)
        return {run: names for run, names in left.items() if names}


class Move(Struct, frozen=True, kw_only=True):
    """One skill's change. A hash of None stands for no folder; with equal hashes, only the manifest changes."""

    name: str
    action: Literal["add", "update", "prune", "keep"]
    before: str | None
    after: str | None
    previous: Entry | None
    entry: Entry | None

    def __post_init__(self) -> None:
        _require_inside(self.name)
        if any(each and each.name != self.name for each in (self.previous, self.entry)):
            raise ValueError(f"{self.name!r} carries another skill's entry")

    @property
    def displaces(self) -> bool:
        """Whether it sends something to the backup."""
        return self.before not in (None, self.after)


class Journal(Struct, frozen=True, kw_only=True):
    version: int
    run: Run
    """Its lists are filled in once it is known which moves were made."""
    source: str
    mode: Mode
    total: int
    skipped: int
    validation: Validation
    moves: tuple[Move, ...]


class Backup(Struct, frozen=True, kw_only=True):
    version: int
    keep: bool
    """Whether it holds something of the user's own."""
    moves: tuple[Move, ...]


Stored = TypeVar("Stored", Manifest, Journal, Backup)


def read_stored(path: Path, kind: type[Stored], remedy: str) -> Stored | None:
    """None if there is no such file. Raises `SkillscapeError` for a damaged or newer one."""
    if path.is_symlink() or (path.exists() and not path.is_file()):
        raise SkillscapeError(f"{path} is not a regular file; {remedy}")
    try:
        data = json.loads(path.read_bytes())
        _refuse_newer(path, data)
        return msgspec.convert(data, kind)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise SkillscapeError(f"{path} cannot be read: {cause(error)}") from error
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise SkillscapeError(f"{path} is damaged ({error}); {remedy}") from error


def _refuse_newer(path: Path, data: object) -> None:
    fields = data if isinstance(data, dict) else {}
    for key, known in (("deployment_version", MANIFEST_VERSION), ("version", WORK_VERSION)):
        if key in fields and _numbers(fields[key]) > _numbers(known):
            raise SkillscapeError(f"{path} has version {fields[key]}, and this skillscape reads {known}; upgrade it")


def _numbers(version: object) -> list[int]:
    return [int(part) for part in str(version).split(".")]


def encoded(value: Manifest | Journal | Backup) -> bytes:
    # The standard encoder, because file names need not be valid Unicode.
    return f"{json.dumps(msgspec.to_builtins(value), indent=2)}\n".encode()
