"""Fields, phases, calls, tokens and problems, before and after."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from tuiapp.core.analysis.changes.fields import FieldChange, changed_fields
from tuiapp.core.analysis.changes.findings import FileVersions, unmatched
from tuiapp.core.analysis.context.cost import cost_of
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding, by_cause
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.snapshot import Snapshot, grouped, unshared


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
    invoked_tokens: int = 0
    """The growth of what loads when it is invoked."""
    supporting_tokens: int = 0
    """The part of `tokens` that is in supporting files."""
    fields_changed: tuple[FieldChange, ...] = ()
    phases_added: tuple[Phase, ...] = ()
    phases_removed: tuple[Phase, ...] = ()
    phases_changed: tuple[tuple[Phase, Phase], ...] = ()
    """Before and after, where the title, the level or the complexity differs."""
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
        return _alarms(self.new_findings)

    @property
    def fixed_alarms(self) -> list[Finding]:
        return _alarms(self.fixed_findings)


def _alarms(findings: Iterable[Finding]) -> list[Finding]:
    """One for each cause, as problems are counted everywhere."""
    return [places[0] for places in by_cause(findings) if places[0].severity != "advice"]


def compare(before: Snapshot, after: Snapshot) -> Changes:
    changes = []
    for was, now in _versions(_differing(before, after), _differing(after, before)):
        change = _component_change(before, after, was, now)
        if _was_edited(was, now) or change.calls_added or change.calls_removed:
            changes.append(change)
    # Only an overlay still holds the earlier text of the files.
    versions = FileVersions(before, after) if before.scope.overlay else None
    # Dismissing a finding does not fix it, and bringing it back does not make it new.
    old, now_found = (side.focused_findings + side.focused_dismissed for side in (before, after))
    fixed, new = (tuple(each for each in side if not each.is_dismissed) for side in unmatched(old, now_found, versions))
    return Changes(tuple(changes), new, fixed)


def _differing(side: Snapshot, other: Snapshot) -> list[Component]:
    """Its focused components that the other does not share, with their calls."""
    keys = {*unshared(side.components, other.components), *unshared(side.calls, other.calls)}
    return [each for key, each in side.components.items() if key in keys and side.is_focused(each)]


def _versions(before: list[Component], after: list[Component]) -> Iterator[tuple[Component | None, Component | None]]:
    """Each component as it was and as it is."""
    old, new = ({each.id: each for each in side if each.kind != "hook"} for side in (before, after))
    yield from ((old.get(key), new.get(key)) for key in {**new, **old})
    gone, fresh = ({each.id: each for each in side if each.kind == "hook"} for side in (before, after))
    # A hook's id shifts when its matcher changes or another is put before it, so hooks are paired by likeness.
    likenesses: tuple[Callable[[Component], Hashable], ...] = (
        lambda hook: (hook.path, repr(_declared(hook))),
        lambda hook: (hook.path, hook.name, hook.description),
        lambda hook: (hook.path, hook.description),
        lambda hook: (hook.path, hook.name),
    )
    for likeness in likenesses:
        alike = grouped(gone.values(), likeness)
        for hook in list(fresh.values()):
            if partners := alike.get(likeness(hook)):
                yield gone.pop(partners.pop(0).id), fresh.pop(hook.id)
    yield from ((None, hook) for hook in fresh.values())
    yield from ((hook, None) for hook in gone.values())


def _declared(component: Component) -> dict[str, object]:
    return {key: node.plain() for key, node in component.frontmatter.fields.items()}


def _was_edited(was: Component | None, now: Component | None) -> bool:
    if was and now and not now.is_markdown:  # a hook that only moved lines is the same hook
        return (_declared(was), was.loads) != (_declared(now), now.loads)
    return was != now


def _component_change(
    before: Snapshot, after: Snapshot, was: Component | None, now: Component | None
) -> ComponentChange:
    component = now or was
    assert component
    old_calls, new_calls = _callees(before, was), _callees(after, now)
    broken = {each.call.name.rpartition(":")[2] for each in new_calls.values() if each.call.status == "missing"}
    pairs = match_phases(was.real_phases if was else (), now.real_phases if now else ())
    return ComponentChange(
        component=component,
        status="changed" if was and now else "added" if now else "removed",
        renamed_from=was.name if was and was.name != component.name and was.kind != "hook" else "",
        tokens=_tokens(now) - _tokens(was),
        invoked_tokens=_invoked_tokens(after, now) - _invoked_tokens(before, was),
        supporting_tokens=_tokens(now, skip=1) - _tokens(was, skip=1),
        fields_changed=changed_fields(was, now) if was and now else (),
        phases_added=tuple(new for old, new in pairs if new and not old),
        phases_removed=tuple(old for old, new in pairs if old and not new),
        phases_changed=tuple(
            (a, b) for a, b in pairs if a and b and (a.title, a.level, a.complexity) != (b.title, b.level, b.complexity)
        ),
        calls_added=tuple(callee for key, callee in new_calls.items() if key not in old_calls),
        calls_removed=tuple(
            callee for key, callee in old_calls.items() if key not in new_calls and callee.name not in broken
        ),
        loads=now.loads if was and now and was.loads != now.loads else None,
    )


def _tokens(component: Component | None, skip: int = 0) -> int:
    return sum(facts.tokens for _path, facts in component.documents()[skip:]) if component else 0


def _invoked_tokens(snapshot: Snapshot, component: Component | None) -> int:
    return cost_of(snapshot, component).on_invocation if component else 0


def _callees(snapshot: Snapshot, component: Component | None) -> dict[str, Callee]:
    callees: dict[str, Callee] = {}
    for call in snapshot.calls.get(component.id, ()) if component else ():
        if call.relation == "invokes":
            target = snapshot.components.get(call.target or "")
            name = target.name if target else f"{call.name} (missing)" if call.status == "missing" else call.name
            callees.setdefault(call.target or call.name, Callee(name, call))
    return callees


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
