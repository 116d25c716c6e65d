"""Previewing and carrying out deploys and rollbacks."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from tuiapp.core.base.errors import SkillscapeError, cause
from tuiapp.features.deploy.install.apply import apply_plan
from tuiapp.features.deploy.install.recovery import clear_staging, record_journal, recovered_manifest
from tuiapp.features.deploy.install.target import Target
from tuiapp.features.deploy.model.plan import Note, Outcome, Plan, Progress
from tuiapp.features.deploy.model.request import Request
from tuiapp.features.deploy.model.stored import Journal, Manifest
from tuiapp.features.deploy.planning.planner import plan_deploy
from tuiapp.features.deploy.planning.rollback import plan_rollback


def preview(request: Request) -> Plan:
    """The plan, with nothing written and no lock taken. Raises `SkillscapeError` to refuse the run."""
    with _refusing():
        target = Target(request.target)
        target.check()
        return _plan(request, target, recovered_manifest(target), target.journal())


def carry_out(
    request: Request, report: Callable[[Progress], None] = lambda _progress: None, confirmed: Plan | None = None
) -> Outcome:
    """Plan under the lock, and apply. If the plan is no longer the `confirmed` one, the run is refused."""
    with _refusing():
        target = Target(request.target)
        target.check()
        # Taking the lock makes folders, and a refused run must leave no trace.
        plan = None if os.path.lexists(target.lock_file) else preview(request)
        if plan and not plan.moves() and not os.path.lexists(target.work):
            return Outcome(plan=plan)
        with target.locked(on_wait=lambda: report(Progress("waiting"))):
            if interrupted := target.journal():
                record_journal(target, interrupted)
            clear_staging(target)
            manifest = target.manifest()
            if not plan or manifest or interrupted or target.runs_every_file():
                plan = _plan(request, target, manifest, interrupted)
            if confirmed and _effect(plan) != _effect(confirmed):
                raise SkillscapeError("the source or the target changed after the plan was made; nothing was written")
            return apply_plan(plan, target, report)


def _plan(request: Request, target: Target, manifest: Manifest | None, interrupted: Journal | None) -> Plan:
    if request.source:
        plan = plan_deploy(request.source, target, manifest, request)
    else:
        # Repeating a rollback that was killed finishes it, and does not also step further back.
        plan = plan_rollback(target, manifest, request.options, interrupted.run.undoes if interrupted else None)
    if not interrupted:
        return plan
    message = f"{interrupted.run.action} {interrupted.run.id} did not finish; this run goes on from where it stopped"
    return replace(plan, notes=(Note("interrupted", message), *plan.notes))


def _effect(plan: Plan) -> list[object]:
    return [plan.undoes, *((move.name, move.before, move.after) for move in plan.moves())]


@contextmanager
def _refusing() -> Iterator[None]:
    """Once a run has begun to change things it reports its own errors, so one that gets here is a refusal."""
    try:
        yield
    except OSError as error:
        raise SkillscapeError(f"{error.filename or 'the target'}: {cause(error)}") from error
