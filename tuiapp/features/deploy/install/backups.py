"""Records what a run replaced, and deletes old backups."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.features.deploy.install import system
from tuiapp.features.deploy.install.target import Target
from tuiapp.features.deploy.model.contents import read_contents
from tuiapp.features.deploy.model.names import folders_above
from tuiapp.features.deploy.model.stored import WORK_VERSION, Backup, Manifest, Move

KEPT_RUNS = 10


def record_backup(target: Target, run: str, made: Sequence[Move]) -> None:
    """Even a run that displaced nothing has a record, which is what a rollback reads."""
    file = target.backup_file(run)
    file.parent.mkdir(parents=True, exist_ok=True)
    target.write(file, Backup(version=WORK_VERSION, keep=_holds_user_files(file, made), moves=tuple(made)))


def trim_backups(target: Target, manifest: Manifest) -> None:
    """Move old backups to staging, to be deleted. Rollbacks count apart, so they push out nothing still to undo."""
    present = set(os.listdir(target.backups)) if target.backups.is_dir() else set()
    for action in ("deploy", "rollback"):
        runs = [run.id for run in manifest.history if run.action == action]
        for run in present.intersection(runs[:-KEPT_RUNS]):
            with suppress(OSError, SkillscapeError):  # what cannot be judged stays
                _trim(target, run)


def _trim(target: Target, run: str) -> None:
    file = target.backup_file(run)
    backup = None if target.obstacle(file) else target.backup(run)
    if not backup or backup.keep:
        return
    if _holds_user_files(file, backup.moves):
        target.write(file, replace(backup, keep=True))
    else:
        system.move(file.parent, target.staging / run)


def _holds_user_files(record: Path, moves: Sequence[Move]) -> bool:
    """Whether the backup holds anything but folders exactly as a deploy wrote them."""
    written = {move.name: move.previous.hash for move in moves if move.previous}
    above = {folder for move in moves for folder in folders_above(move.name)}
    pending = [name for name in os.listdir(record.parent) if name != record.name]
    while pending:
        name = pending.pop()
        path = record.parent / name
        if name in above and path.is_dir() and not path.is_symlink():
            pending += (f"{name}/{child}" for child in os.listdir(path))
        elif name != ".DS_Store" and not _is_as_written(path, written.get(name)):
            return True
    return False


def _is_as_written(path: Path, written: str | None) -> bool:
    with suppress(OSError):
        found = read_contents(path) if written else None
        return found is not None and found.hash == written and not found.has_repository
    return False
