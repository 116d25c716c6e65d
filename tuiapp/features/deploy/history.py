"""A target's past runs."""

from pathlib import Path

from msgspec import Struct

from tuiapp.features.deploy.settling import settled_manifest
from tuiapp.features.deploy.stored import Run
from tuiapp.features.deploy.target import Target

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
    if not (manifest := settled_manifest(target)):
        return []
    standing = list(manifest.standing())
    states = dict.fromkeys(standing, "") | dict.fromkeys(standing[-1:], NEXT_TO_UNDO)
    runs = []
    for run in reversed(manifest.history):
        kept = any((target.backups / run.id).glob("[!.]*"))
        state = states.get(run.id, "undone") if run.action == "deploy" else ""
        runs.append(PastRun(run, state, target.backups / run.id if kept else None))
    return runs
