"""Planning a rollback. Nothing here writes."""

from msgspec.structs import replace

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.features.deploy.install.backups import KEPT_RUNS
from tuiapp.features.deploy.install.target import Target
from tuiapp.features.deploy.model.contents import hash_at
from tuiapp.features.deploy.model.plan import Action, Plan, State, Step
from tuiapp.features.deploy.model.request import Options
from tuiapp.features.deploy.model.stored import Manifest, Move
from tuiapp.features.deploy.planning.comparison import edited_files, inspect_target

_OPPOSITE: dict[str, tuple[State, Action]] = {
    "add": ("gone", "prune"),
    "update": ("changed", "update"),
    "prune": ("new", "add"),
}


def plan_rollback(target: Target, manifest: Manifest | None, options: Options, undoing: str | None = None) -> Plan:
    """Undo the latest deploy that still stands, or what is left of the deploy `undoing`."""
    standing = manifest.standing() if manifest else {}
    if not manifest or not (standing or undoing):
        raise SkillscapeError(f"there is no deploy to undo in {target.root}")
    run = undoing or list(standing)[-1]
    steps = []
    if run in standing:
        backup = None if target.obstacle(target.backup_file(run)) else target.backup(run)
        if not backup:
            raise SkillscapeError(f"deploy {run} cannot be undone: its backup is gone (the last {KEPT_RUNS} are kept)")
        entries = manifest.entries()
        moves = (move for move in backup.moves if move.name in standing[run] and move.action in _OPPOSITE)
        steps = [replace(_undo(target, run, move, options.force), recorded=entries.get(move.name)) for move in moves]
    return Plan(
        action="rollback",
        source=manifest.source_repository,
        target=target.root,
        mode=manifest.deployment_mode,
        options=options,
        steps=tuple(steps),
        checks=manifest.validation.pre_deployment,
        undoes=run,
    )


def _undo(target: Target, run: str, move: Move, force: bool) -> Step:
    state, action = _OPPOSITE[move.action]
    known = move.entry or move.previous
    step = Step(name=move.name, source_path=known.source_path if known else "", state=state, action=action)
    step, found = inspect_target(target, replace(step, entry=move.previous))
    if step.action != action:
        return step
    if move.before == move.after or step.found == move.before:
        return replace(step, wanted=step.found)  # the folder is as it was; only the entry goes back
    if move.before:
        kept = target.backups / run / move.name
        step = replace(step, wanted=None if target.obstacle(kept) else hash_at(kept))
        if not step.wanted and force:
            return replace(step, wanted=step.found, entry=move.entry, reason="left as it is: its backup is gone")
        if not step.wanted:
            return replace(step, state="broken", action="fail", reason=f"{kept} is gone; --force passes over it")
    if found and found.hash != move.after:
        edited = edited_files(found, move.entry)
        return replace(step, state="edited", action=action if force else "skip", reason="edited", differing=edited)
    return step
