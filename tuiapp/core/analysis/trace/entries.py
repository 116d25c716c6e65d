"""Where a run can begin."""

from collections.abc import Iterable

from msgspec import Struct

from tuiapp.core.model.component import Component
from tuiapp.core.model.snapshot import Snapshot, grouped

_MOST_FOLLOWED = 8


class EntryPoint(Struct, frozen=True, gc=False):
    component: Component
    leads_to: tuple[Component, ...]
    """What it calls, in order, and then what those call."""
    direct: int
    """How many of them it calls itself."""


def entry_points(snapshot: Snapshot, components: Iterable[Component]) -> list[EntryPoint]:
    """The commands, and the skills and agents that nothing calls. Those that lead furthest come first."""
    written = [each for each in components if each.is_markdown and not each.frontmatter.bars_everyone]
    usable = [each for each in written if each.loads] or written
    called = snapshot.invocations_by_target
    starts = [each for each in usable if each.id not in called or each.kind == "command" or each.user_only] or usable
    callers = {call.caller for call in snapshot.invocations}
    callees: dict[str, list[Component]] = {}

    def callees_of(component: Component) -> list[Component]:
        if component.id not in callees:
            calls = snapshot.calls.get(component.id, ())
            targets = dict.fromkeys(call.target for call in calls if call.relation == "invokes")
            callees[component.id] = [snapshot.components[key] for key in targets if key in snapshot.components]
        return callees[component.id]

    def entry(start: Component) -> EntryPoint:
        if start.id not in callers:
            return EntryPoint(start, (), 0)
        reached = {each.id: each for each in callees_of(start)}
        for callee in callees_of(start)[:_MOST_FOLLOWED]:
            reached |= {each.id: each for each in callees_of(callee)[:_MOST_FOLLOWED] if each is not start}
        return EntryPoint(start, tuple(reached.values()), len(callees_of(start)))

    return sorted(map(entry, starts), key=_rank)


def self_starting(components: Iterable[Component]) -> list[tuple[str, list[Component]]]:
    """Each server that loads, and then the hooks by event, which are often too many to show."""
    loading = [each for each in components if each.loads]
    hooks = grouped((each for each in loading if each.kind == "hook"), lambda each: each.frontmatter.text("event"))
    return [*((each.name, [each]) for each in loading if each.kind == "mcp"), *hooks.items()]


def _rank(entry: EntryPoint) -> tuple[bool, int, int]:
    """A user cannot type an agent's name as a command, so agents come last."""
    return entry.component.kind == "agent", -len(entry.leads_to), -len(entry.component.phases)
