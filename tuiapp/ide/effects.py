"""What an edit changes in findings, calls and tokens."""

import threading
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from tuiapp.core.base.settings import Settings
from tuiapp.core.files.edits import Step, overlaid
from tuiapp.core.model.calls import Call
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.scope import moved_path
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.core.workspace import Workspace

T = TypeVar("T")


class Effects(Struct, frozen=True):
    """What only moved or took another name is the same finding or call."""

    new_findings: list[Finding]
    fixed_findings: list[Finding]
    calls_added: list[Call]
    calls_removed: list[Call]
    tokens: int
    """The growth of the bodies, which load on invocation."""


class Previewer:
    """Works out effects in a workspace of its own, for a front end whose workspace is busy following saves."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        """Hold it while asking."""
        self._workspace: Workspace | None = None
        self._settings: Settings | None = None

    def effects(self, before: Snapshot, steps: Sequence[Step]) -> Effects:
        # Lists, such as dismissed findings, come from the settings file, which the edit may change.
        flags = {key: value for key, value in asdict(before.settings).items() if not isinstance(value, tuple)}
        if not self._workspace or self._settings != before.settings:
            self._settings = before.settings
            self._workspace = Workspace(before.scope, flags, cached=True)
            self._workspace.complete()
        return preview_effects(self._workspace, before, steps)


def preview_effects(workspace: Workspace, before: Snapshot, steps: Sequence[Step]) -> Effects:
    return effects(before, workspace.preview(overlaid(workspace.overlay, steps)), steps)


def effects(before: Snapshot, after: Snapshot, steps: Sequence[Step]) -> Effects:
    moves = [each for each in steps if each.moved_to]

    def moved(path: str) -> str:
        for step in moves:
            path = moved_path(path, step.path, step.moved_to)
        return path

    fixed, new = _unmatched(
        before.findings,
        after.findings,
        lambda each, place: (each.rule, place(each.path), each.subject),
        moved,
    )
    # A subject may hold the name that changed, or the finding may have gone to a reference file with its line.
    fixed, new = _unmatched(fixed, new, lambda each, place: (each.rule, place(each.component or each.path)), moved)
    if moves:  # a finding about several components, such as a loop, lies with the one whose name comes first
        fixed, new = _unmatched(fixed, new, lambda each, _place: (each.rule, each.plugin), moved)
    removed, added = _unmatched(
        _edges(before), _edges(after), lambda each, place: (place(each.caller), place(each.target or each.name)), moved
    )
    old_tokens, new_tokens = (sum(each.facts.tokens for each in state.components.values()) for state in (before, after))
    return Effects(new, fixed, added, removed, new_tokens - old_tokens)


def _edges(snapshot: Snapshot) -> Iterable[Call]:
    return {(each.caller, each.target or each.name): each for each in reversed(snapshot.invocations)}.values()


def _unmatched(
    old: Iterable[T], new: Iterable[T], key: Callable[[T, Callable[[str], str]], Hashable], moved: Callable[[str], str]
) -> tuple[list[T], list[T]]:
    """Those of each side that the other lacks."""
    sides = [(key(each, moved), each) for each in old], [(key(each, str), each) for each in new]
    found: tuple[list[T], list[T]] = [], []
    for side in (0, 1):
        others = Counter(identity for identity, _each in sides[1 - side])
        for identity, each in sides[side]:
            others[identity] -= 1
            found[side].extend([each] if others[identity] < 0 else [])
    return found
