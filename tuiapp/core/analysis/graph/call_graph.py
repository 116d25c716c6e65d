"""The call graph: components and the other things that they call, with one link for each pair."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Literal

from msgspec import Struct

from tuiapp.core.analysis.graph.agent_graph import built_in_agent
from tuiapp.core.analysis.graph.traversal import distances, finishing_order, groups
from tuiapp.core.model.calls import Call
from tuiapp.core.model.facts import Heading
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.snapshot import Snapshot, grouped

Direction = Literal["callees", "callers"]
LinkKind = Literal["call", "possible", "unwritten", "mention"]
"""An `unwritten` link is a call that was seen to happen, though no line makes it."""
LINK_KINDS: tuple[LinkKind, ...] = ("call", "possible", "unwritten", "mention")


class Node(Struct, frozen=True, gc=False):
    id: str
    kind: str
    """A component's kind, `prompt` for a prompt file, or the status of a call that leads to no file."""
    name: str
    plugin: str | None = None
    path: str | None = None
    nearest: str = ""
    """For a missing one, the most similar real name."""


class Link(Struct, frozen=True, gc=False):
    source: str
    target: str
    kind: LinkKind
    calls: tuple[Call, ...]
    """The lines of that kind. A call outranks a possible call, and that a mention."""

    @property
    def invokes(self) -> bool:
        return self.kind == "call"


class CallGraph:
    def __init__(self, snapshot: Snapshot, *, mentions: bool = False, possible: bool = False) -> None:
        self.snapshot = snapshot
        self.mentions = mentions
        self.possible = possible
        """Without it, a possible call is just a mention."""
        self.seen: dict[tuple[str, str], int | None] | None = None
        """With usage laid over it, how often each link was seen; None for one that transcripts would not show."""
        self.nodes = {
            key: Node(key, each.kind, each.name, each.plugin, each.path)
            for key, each in snapshot.components.items()
            if each.is_callable
        }
        self.callees: dict[str, dict[str, Link]] = {}
        self.callers: dict[str, dict[str, Link]] = {}
        for source, calls in snapshot.calls.items():
            if calls:
                self._add_links(source, [call for call in calls if mentions or self._kind(call) != "mention"])

    def neighbours(self, key: str, direction: Direction) -> dict[str, Link]:
        return (self.callees if direction == "callees" else self.callers).get(key, {})

    def invoked(self, key: str) -> list[str]:
        """The nodes that it calls, without those that it only mentions."""
        return [each for each, link in self.callees.get(key, {}).items() if link.invokes]

    @cached_property
    def cycles(self) -> dict[str, frozenset[str]]:
        """For each component on a cycle of calls, all that share a cycle with it."""

        def callers(key: str) -> list[str]:
            return [each for each, link in self.callers.get(key, {}).items() if link.invokes]

        # Kosaraju's method: in this order, what reaches a node and is not yet taken shares a cycle with it.
        inner = self.callees.keys() & self.callers.keys()
        order = [key for key in reversed(finishing_order(inner, self.invoked)) if key in inner]
        found = groups(order, lambda key: inner.intersection(callers(key)))
        return {key: group for key, group in found.items() if len(group) > 1}

    def on_cycle(self, link: Link) -> bool:
        return link.invokes and link.target in self.cycles.get(link.source, ())

    @cached_property
    def unreached(self) -> frozenset[str]:
        """The components that no call leads to from anything that a user can type."""
        components = [self.snapshot.components[key] for key in self.nodes if key in self.snapshot.components]
        reached = distances((each.id for each in components if each.can_be_typed), self.invoked)
        return frozenset(each.id for each in components if each.id not in reached)

    def name(self, key: str, home: str | None = None) -> str:
        """A node's name as seen from the plugin `home`: components of other plugins have their prefix."""
        node, component = self.nodes[key], self.snapshot.components.get(key)
        return component.host_name if component and node.plugin != home else node.name

    def add_unwritten(self, source: str, component_id: str | None, name: str) -> str:
        """Note a call that was seen to happen, and give its target's id. A possible call stays what it is."""
        target = component_id or external_id(name)
        self.nodes.setdefault(target, Node(target, "external", name))
        known = self.callees.get(source, {}).get(target)
        if not known or known.kind == "mention":
            self._add(Link(source, target, "unwritten", known.calls if known else ()))
        return target

    def _kind(self, call: Call) -> LinkKind:
        return "call" if call.relation == "invokes" else "possible" if call.possible and self.possible else "mention"

    def _add_links(self, source: str, calls: list[Call]) -> None:
        for target, found in grouped(calls, self.target).items():
            if target != source:
                kind = min(map(self._kind, found), key=LINK_KINDS.index) if found[1:] else self._kind(found[0])
                lines = [call for call in found if self._kind(call) == kind] if found[1:] else found
                self._add(Link(source, target, kind, tuple(lines)))

    def _add(self, link: Link) -> None:
        self.callees.setdefault(link.source, {})[link.target] = link
        self.callers.setdefault(link.target, {})[link.source] = link

    def target(self, call: Call) -> str:
        """The node that a call leads to, which is added if it is new."""
        if call.target and call.target in self.nodes:
            return call.target
        plugin = self.snapshot.components[call.caller].plugin
        if call.target:
            node = Node(call.target, "prompt", call.target.rpartition("/")[2], plugin, call.target)
        elif call.status == "external":
            name = built_in_agent(call) or call.name
            node = Node(external_id(name), "external", name)
        else:
            # What a name lacks depends on where it is written, so plugins do not share these.
            key = f"{call.status}:{self.snapshot.plugins[plugin].name}:{call.name}"
            node = Node(key, call.status, call.name, plugin, nearest=call.nearest)
        return self.nodes.setdefault(node.id, node).id


def external_id(name: str) -> str:
    return f"external:{name}"


def calling_phase(snapshot: Snapshot, call: Call) -> Phase | None:
    """The phase that makes the call. A call in a supporting file belongs to the phase that first points to the file."""
    component = snapshot.components[call.caller]
    line = call.line
    if call.source != component.path:
        links = snapshot.occurrences.links(component.id, component.path)
        line = next((link.line for link, target in links if target == call.source), 0)
    phases = (each for each in component.phases if not each.is_whole_body)
    phase = next((each for each in phases if each.line <= line <= each.end_line), None)
    if not phase:
        return None
    nested = (each for each in phase.children if each.line <= line <= each.end_line)
    return next((each for each in (phase, *nested) if _is_under(component.facts.headings, each, line)), None)


def _is_under(headings: Sequence[Heading], phase: Phase, line: int) -> bool:
    """A phase runs to the next phase, so it may take in later sections that are no part of it."""
    first, last = (bisect_right(headings, each, key=lambda heading: heading.line) for each in (phase.line, line))
    return not first or all(each.level > headings[first - 1].level for each in headings[first:last])


def reachable(snapshot: Snapshot, component_id: str) -> list[str]:
    """The ids of the components, and the paths of the prompt files, that its calls lead to, nearest first.

    The component itself is left out, even if a loop leads back to it.
    """

    def callees(key: str) -> list[str]:
        return [call.target for call in snapshot.calls.get(key, ()) if call.relation == "invokes" and call.target]

    return list(distances([component_id], callees))[1:]


class Extract(Struct, frozen=True):
    nodes: list[Node]
    links: list[Link]
    cycles: list[list[str]]
    unreached: list[str]
    starts: dict[Direction, str]


def extract(graph: CallGraph, starts: dict[Direction, str], depth: int | None = None) -> Extract:
    """What leads from or to `starts`, or else the components that the user asked about with their links."""
    walks = [([key], direction, depth) for direction, key in starts.items()]
    if not walks:
        focused = [each.id for each in graph.snapshot.focused if each.is_callable]
        walks = [(focused, "callees", 1), (focused, "callers", 1)]
    nodes: dict[str, Node] = {}
    links: dict[tuple[str, str], Link] = {}
    for keys, direction, limit in walks:
        for key, distance in distances(keys, partial(graph.neighbours, direction=direction), limit).items():
            nodes[key] = graph.nodes[key]
            if distance != limit:
                links.update(((link.source, link.target), link) for link in graph.neighbours(key, direction).values())
    cycles = {graph.cycles[key] for key in nodes if key in graph.cycles}
    return Extract(
        list(nodes.values()),
        list(links.values()),
        sorted(sorted(each) for each in cycles),
        [key for key in nodes if key in graph.unreached],
        starts,
    )
