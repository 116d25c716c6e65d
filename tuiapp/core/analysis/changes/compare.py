"""Phases, complexity, calls, tokens and problems, before and after."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.snapshot import Snapshot


class Callee(Struct, frozen=True):
    name: str
    call: Call


class ComponentChange(Struct, frozen=True, kw_only=True):
    component: Component
    """As it is now; as it was, if it is gone."""
    status: Literal["added", "removed", "changed"]
    renamed_from: str = ""
    tokens: int = 0
    """The growth of its body and the supporting files that it refers to."""
    phases_added: tuple[Phase, ...] = ()
    phases_removed: tuple[Phase, ...] = ()
    phases_changed: tuple[tuple[Phase, Phase], ...] = ()
    """Before and after, where the title or the complexity differs."""
    calls_added: tuple[Callee, ...] = ()
    calls_removed: tuple[Callee, ...] = ()
    loads: bool | None = None
    """Set if it began or ceased to load."""


class Changes(Struct, frozen=True):
    components: tuple[ComponentChange, ...]
    new_findings: tuple[Finding, ...]
    fixed_findings: tuple[Finding, ...]

    def __bool__(self) -> bool:
        return bool(self.components or self.new_findings or self.fixed_findings)

    @property
    def new_alarms(self) -> list[Finding]:
        return [each for each in self.new_findings if each.severity != "advice"]

    @property
    def fixed_alarms(self) -> list[Finding]:
        return [each for each in self.fixed_findings if each.severity != "advice"]


def compare(before: Snapshot, after: Snapshot) -> Changes:
    old, new = ({each.id: each for each in snapshot.focused} for snapshot in (before, after))
    changes = []
    for key in {**new, **old}:
        was, now = old.get(key), new.get(key)
        if was is not now or before.calls.get(key) is not after.calls.get(key):
            change = _component_change(was, now, _callees(before, key), _callees(after, key))
            if _was_edited(was, now) or change.calls_added or change.calls_removed:
                changes.append(change)
    return Changes(
        tuple(changes),
        _only_in(after.focused_findings, before.focused_findings),
        _only_in(before.focused_findings, after.focused_findings),
    )


def _was_edited(was: Component | None, now: Component | None) -> bool:
    if was and now and not now.is_markdown:  # a hook that only moved lines is the same hook
        return (was.description, was.loads) != (now.description, now.loads)
    return was != now


def _component_change(
    was: Component | None, now: Component | None, old_calls: dict[str, Callee], new_calls: dict[str, Callee]
) -> ComponentChange:
    component = now or was
    assert component
    broken = {each.call.name.rpartition(":")[2] for each in new_calls.values() if each.call.status == "missing"}
    pairs = match_phases(was.real_phases if was else (), now.real_phases if now else ())
    return ComponentChange(
        component=component,
        status="changed" if was and now else "added" if now else "removed",
        renamed_from=was.name if was and was.name != component.name else "",
        tokens=_tokens(now) - _tokens(was),
        phases_added=tuple(new for old, new in pairs if new and not old),
        phases_removed=tuple(old for old, new in pairs if old and not new),
        phases_changed=tuple(
            (a, b) for a, b in pairs if a and b and (a.title, a.complexity) != (b.title, b.complexity)
        ),
        calls_added=tuple(callee for key, callee in new_calls.items() if key not in old_calls),
        calls_removed=tuple(
            callee for key, callee in old_calls.items() if key not in new_calls and callee.name not in broken
        ),
        loads=now.loads if was and now and was.loads != now.loads else None,
    )


def _tokens(component: Component | None) -> int:
    return sum(facts.tokens for _path, facts in component.documents()) if component else 0


def _callees(snapshot: Snapshot, key: str) -> dict[str, Callee]:
    callees: dict[str, Callee] = {}
    for call in snapshot.calls.get(key, ()):
        if call.relation == "invokes":
            target = snapshot.components.get(call.target or "")
            name = target.name if target else f"{call.name} (missing)" if call.status == "missing" else call.name
            callees.setdefault(call.target or call.name, Callee(name, call))
    return callees


def _only_in(findings: Iterable[Finding], others: Iterable[Finding]) -> tuple[Finding, ...]:
    """Those that `others` lacks. A second finding of the same identity counts too."""
    known = Counter(each.identity for each in others)
    extra = []
    for each in findings:
        known[each.identity] -= 1
        if known[each.identity] < 0:
            extra.append(each)
    return tuple(extra)


def match_phases(before: Sequence[Phase], after: Sequence[Phase]) -> list[tuple[Phase | None, Phase | None]]:
    """Pair phases by title, else by position. A phase without a partner is new or gone."""
    old_ids, new = {phase.id for phase in before}, {phase.id: phase for phase in after}
    partners = {phase.id: new.get(phase.id) for phase in before}
    for old, at_same_place in zip(before, after, strict=False):
        if partners[old.id] is None and at_same_place.id not in old_ids:
            partners[old.id] = at_same_place
    taken = {phase.id for phase in partners.values() if phase}
    return [*((old, partners[old.id]) for old in before), *((None, phase) for phase in after if phase.id not in taken)]


def same_phase(phase_id: str, before: Sequence[Phase], after: Sequence[Phase]) -> Phase | None:
    return next((new for old, new in match_phases(before, after) if old and old.id == phase_id), None)
