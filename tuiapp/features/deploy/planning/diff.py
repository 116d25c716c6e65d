"""How a skill in the target differs from what a run would put there."""

import difflib
from collections.abc import Iterator
from pathlib import Path

from tuiapp.core.base.errors import Unreadable, cause
from tuiapp.core.files.content import decode, read_bytes
from tuiapp.features.deploy.install.target import Target
from tuiapp.features.deploy.model.contents import ITSELF, FileState, differing, read_contents
from tuiapp.features.deploy.model.plan import Plan, Step

_MOST_LINES = 5_000
"""difflib takes quadratic time at worst."""


def skill_diff(plan: Plan, step: Step) -> list[str]:
    """A unified diff from the target's folder to the wanted one, as lines. Each file starts with `=== path`."""
    try:
        return list(_diff(plan, step))
    except OSError as error:
        return [f"It cannot be compared: {cause(error)}."]


def _diff(plan: Plan, step: Step) -> Iterator[str]:
    target = Target(plan.target)
    live, kept = target.root / step.name, target.backups / (plan.undoes or "") / step.name
    found = None if target.obstacle(live) else read_contents(live)
    wanted = step.copy.contents if step.copy else read_contents(kept) if plan.undoes and step.wanted else None
    before, after = (side.files if side else {} for side in (found, wanted))
    for path in differing(before, after):
        old, new = before.get(path), after.get(path)
        yield f"=== {step.name if path == ITSELF else path}: {_change(old, new)}"
        if not (old and new and old.digest == new.digest):
            file = step.copy.files.get(path) if step.copy else None
            source = (file.content or Path(file.origin)) if file else kept / path
            yield from _text_diff(old, live / path, new, source)


def _change(old: FileState | None, new: FileState | None) -> str:
    if not old or not new:
        return "removed" if old else "added"
    return "changed" if old.digest != new.digest else f"run bit {'set' if new.executable else 'cleared'}"


def _text_diff(old: FileState | None, live: Path, new: FileState | None, source: Path | bytes) -> list[str]:
    try:
        before, after = _lines(old, live), _lines(new, source)
    except Unreadable:
        return ["  (binary, or too large to show)"]
    return list(difflib.unified_diff(before, after, lineterm=""))[2:] or ["  (no visible text differs)"]


def _lines(state: FileState | None, source: Path | bytes) -> list[str]:
    if not state:
        return []
    if state.digest.startswith("link:"):
        return [f"a link to {state.digest.removeprefix('link:')}"]
    lines = decode(source if isinstance(source, bytes) else read_bytes(source)).splitlines()
    if len(lines) > _MOST_LINES:
        raise Unreadable("it is too long")
    return lines
