"""Carrying out a plan: stage, journal, swap, record. The caller holds the lock."""

import os
import shutil
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from tuiapp.core.base.errors import SkillscapeError, cause
from tuiapp.features.deploy.install import system
from tuiapp.features.deploy.install.moves import MovePaths, incoming_path
from tuiapp.features.deploy.install.recovery import clear_staging, record_journal
from tuiapp.features.deploy.install.target import Target
from tuiapp.features.deploy.model.contents import differing, hash_at, read_contents
from tuiapp.features.deploy.model.plan import Action, Copy, Outcome, Plan, Progress, SourceFile, Step
from tuiapp.features.deploy.model.stored import WORK_VERSION, ChecksAfter, Journal, Move, Run, Validation


def apply_plan(plan: Plan, target: Target, report: Callable[[Progress], None]) -> Outcome:
    if not plan.moves():
        return Outcome(plan=plan)
    try:
        return _Application(plan, target, report).carry_out()
    finally:
        clear_staging(target)


class _Application:
    def __init__(self, plan: Plan, target: Target, report: Callable[[Progress], None]) -> None:
        self._plan = plan
        self._target = target
        self._report = report
        self._steps = {step.name: step for step in plan.steps}
        self._checks = ChecksAfter()
        now = time.gmtime()
        self._run = Run(
            id=self._new_id(time.strftime("%Y%m%dT%H%M%SZ", now)),
            at=time.strftime("%Y-%m-%dT%H:%M:%SZ", now),
            action=plan.action,
            options=plan.options,
            undoes=plan.undoes,
        )

    def _new_id(self, stamp: str) -> str:
        manifest = self._target.manifest()
        number = len(manifest.history) + 1 if manifest else 1
        while os.path.lexists(self._target.backups / f"{number:04}-{stamp}"):
            number += 1
        return f"{number:04}-{stamp}"

    def carry_out(self) -> Outcome:
        try:
            self._stage()
            moves = tuple(self._current().moves())
            self._target.write(self._target.journal_file, self._journal(moves))
        except OSError as error:
            for move in self._current().moves():
                self._give_up(move.name, "fail", f"the run could not start: {cause(error)}")
            return Outcome(plan=self._current())
        try:
            for done, move in enumerate(moves):
                self._report(Progress("installing", done, len(moves), move.name))
                if move.before != move.after:
                    self._install(MovePaths.of(self._target, self._run, move))
            self._report(Progress("installing", len(moves), len(moves)))
        finally:  # Ctrl+C too leaves the target settled
            outcome = self._record(moves)
        return outcome

    def _current(self) -> Plan:
        """Skipped steps never change, and are the only ones that may share a name."""
        steps = (step if step.action == "skip" else self._steps[step.name] for step in self._plan.steps)
        return replace(self._plan, steps=tuple(steps))

    def _give_up(self, name: str, action: Action, reason: str) -> None:
        self._steps[name] = replace(self._steps[name], action=action, reason=reason, differing=())

    def _stage(self) -> None:
        copies = [(step, step.copy) for step in self._plan.steps if step.copy and step.installs]
        written: list[str] = []
        for done, (step, copy) in enumerate(copies):
            self._report(Progress("copying", done, len(copies), step.name))
            folder = incoming_path(self._target, self._run, step.name)
            try:
                paths = build_copy(copy, folder)
                if self._verified(step, folder, "the copy"):
                    written += paths
            except OSError as error:
                self._give_up(step.name, "fail", f"it could not be copied: {cause(error)}")
                shutil.rmtree(folder, ignore_errors=True)
        system.flush(written)

    def _verified(self, step: Step, folder: Path, subject: str) -> bool:
        found = read_contents(folder)
        if found and found.hash == step.wanted:
            return True
        files, wanted = found.files if found else {}, step.copy.contents.files if step.copy else {}
        missing = (f"{step.name}/{path}" for path in wanted if path not in files)
        self._checks = ChecksAfter(0, "failed", (*self._checks.missing_files, *missing))
        reason = f"{subject} differs from the plan"
        self._steps[step.name] = replace(
            step, action="fail", reason=reason, differing=differing(files, wanted or files)
        )
        return False

    def _install(self, paths: MovePaths) -> None:
        name = paths.move.name
        try:
            if hash_at(paths.live) != paths.move.before:
                self._give_up(name, "skip", "edited during the run")
                return
            paths.make()
            if paths.move.after and not self._verified(self._steps[name], paths.live, "the installed folder"):
                paths.reject()
        except OSError as error:
            self._give_up(name, "fail", f"it could not be moved: {cause(error)}")

    def _journal(self, moves: tuple[Move, ...]) -> Journal:
        planned = [step.name for step in self._plan.steps if step.state != "gone" and step.action != "prune"]
        return Journal(
            version=WORK_VERSION,
            run=self._run,
            source=self._plan.source,
            mode=self._plan.mode,
            total=len(planned),
            skipped=sum(self._steps[name].action in ("keep", "skip") for name in planned),
            validation=Validation(self._plan.checks, self._checks),
            moves=moves,
        )

    def _record(self, moves: tuple[Move, ...]) -> Outcome:
        try:
            run = record_journal(self._target, self._journal(moves))
        except (OSError, SkillscapeError) as error:
            why = cause(error) if isinstance(error, OSError) else str(error)
            return Outcome(plan=self._current(), problem=f"the run is not recorded yet ({why}); the next run does it")
        backup = self._target.root / run.backup if run and run.backup else None
        return Outcome(plan=self._current(), run=run.id if run else None, backup=backup)


_PERMISSIONS = 0o777


def build_copy(copy: Copy, folder: Path) -> list[str]:
    """Returns the paths that it wrote. Raises `OSError`."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    folders = {os.path.normpath(f"{folder}/{path}"): each for path, each in copy.folders.items()}
    files = {f"{folder}/{path}": each for path, each in copy.files.items()}
    for path in folders:
        os.mkdir(path, stat.S_IRWXU)
    for path, file in files.items():
        with open(path, "xb") as written:
            if file.content is not None:
                written.write(file.content)
            else:
                with open(file.origin, "rb") as original:
                    shutil.copyfileobj(original, written)
        _stamp(path, file, file.mode)
    for path, each in folders.items():
        # A folder that its owner cannot write to could not be moved, updated or rolled back.
        _stamp(path, each, each.mode | stat.S_IRWXU)
    return [*files, *folders]


def _stamp(path: str, original: SourceFile, mode: int) -> None:
    # Windows drives refuse both. The check that follows catches a run bit that is really lost.
    with suppress(PermissionError):
        os.chmod(path, mode & _PERMISSIONS)
    with suppress(PermissionError):
        os.utime(path, ns=(original.modified_ns, original.modified_ns))
