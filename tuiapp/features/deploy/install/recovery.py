"""Turns a run's journal into the manifest, and lists past runs.

A run that ends well and one that was killed are recorded by the same code.
"""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.features.deploy.install import system
from tuiapp.features.deploy.install.backups import record_backup, trim_backups
from tuiapp.features.deploy.install.moves import MovePaths
from tuiapp.features.deploy.install.target import Target
from tuiapp.features.deploy.model.stored import BACKUPS, MANIFEST_VERSION, Journal, Manifest, Move, Run


def record_journal(target: Target, journal: Journal) -> Run | None:
    """Restore what was half moved, record what was moved, and end the journal. It may be killed and repeated."""
    manifest = target.manifest()
    if obstacle := target.obstacle(target.backup_file(journal.run.id)):
        raise SkillscapeError(f"{target.root / obstacle} is a link or a file; move it away")
    if not _recorded_run(manifest, journal) and (made := _finish_moves(target, journal)):
        if undoable := [move for move in made if move.action != "keep"]:
            record_backup(target, journal.run.id, undoable)
        manifest = _manifest_after(target, manifest, journal, made)
        target.write(target.manifest_file, manifest)
    with suppress(OSError):
        (target.backups / journal.run.id).rmdir()  # if nothing came of the run
    if manifest:
        trim_backups(target, manifest)
    target.journal_file.unlink()
    return _recorded_run(manifest, journal)


def clear_staging(target: Target) -> None:
    """While there is a journal, staged copies are the evidence of moves not made."""
    if os.path.lexists(target.staging) and not os.path.lexists(target.journal_file):
        with suppress(OSError):
            system.flush([target.work])
        shutil.rmtree(target.staging, ignore_errors=True)


def recovered_manifest(target: Target) -> Manifest | None:
    """The manifest as it will be once any journal is settled. Writes nothing."""
    manifest, journal = target.manifest(), target.journal()
    if not journal or _recorded_run(manifest, journal):
        return manifest
    made = [move for move in journal.moves if MovePaths.of(target, journal.run, move).was_made()]
    return _manifest_after(target, manifest, journal, made) if made else manifest


def _recorded_run(manifest: Manifest | None, journal: Journal) -> Run | None:
    return next((run for run in manifest.history if run.id == journal.run.id), None) if manifest else None


def _finish_moves(target: Target, journal: Journal) -> list[Move]:
    made = []
    touched = set()
    for move in journal.moves:
        paths = MovePaths.of(target, journal.run, move)
        if paths.was_made():
            made.append(move)
        else:
            paths.restore()
        paths.tidy()
        touched |= {paths.live.parent, paths.backup.parent}
    system.flush(folder for folder in touched if folder.is_dir())
    return made


def _manifest_after(target: Target, manifest: Manifest | None, journal: Journal, made: Sequence[Move]) -> Manifest:
    entries = manifest.entries() if manifest else {}
    for move in made:
        if not move.entry:
            entries.pop(move.name, None)
        else:
            entries[move.name] = replace(move.entry, deployed_at=move.entry.deployed_at or journal.run.at)
    added, updated, pruned = (
        tuple(move.name for move in made if move.action == action) for action in ("add", "update", "prune")
    )
    backup = f"{BACKUPS}/{journal.run.id}" if any(move.displaces for move in made) else None
    run = replace(journal.run, added=added, updated=updated, pruned=pruned, backup=backup)
    deployed = len(added) + len(updated)
    after = replace(journal.validation.post_deployment, skills_verified=deployed)
    return Manifest(
        deployment_version=MANIFEST_VERSION,
        deployed_at=run.at,
        source_repository=journal.source,
        target_directory=str(target.root),
        deployment_mode=journal.mode,
        skills_total=journal.total,
        skills_deployed=deployed,
        skills_skipped=journal.skipped,
        skills_failed=journal.total - journal.skipped - deployed,
        skills=tuple(entries[name] for name in sorted(entries)),
        validation=replace(journal.validation, post_deployment=after),
        history=(*(manifest.history if manifest else ()), *([run] if run.names else [])),
    )


NEXT_TO_UNDO = "next to undo"


class PastRun(Struct, frozen=True):
    run: Run
    standing: str
    """For a deploy: `next to undo`, `undone`, or nothing."""
    backup: Path | None
    """If it displaced something, and that is still kept."""


def past_runs(given: Path) -> list[PastRun]:
    """Newest first. Raises `SkillscapeError` if the manifest is damaged."""
    target = Target(given)
    if not (manifest := recovered_manifest(target)):
        return []
    standing = list(manifest.standing())
    states = dict.fromkeys(standing, "") | dict.fromkeys(standing[-1:], NEXT_TO_UNDO)
    runs = []
    for run in reversed(manifest.history):
        kept = any((target.backups / run.id).glob("[!.]*"))
        state = states.get(run.id, "undone") if run.action == "deploy" else ""
        runs.append(PastRun(run, state, target.backups / run.id if kept else None))
    return runs
