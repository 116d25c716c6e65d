"""Agent chains: one for each entry point, with its depth, its shape and what stops it from running."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain as joined
from typing import Literal

from msgspec import Struct

from tuiapp.core.analysis.graph.agent_graph import Agent, AgentGraph, Edge, agent_graph, needs_agent_tool, tool_owners
from tuiapp.core.analysis.graph.traversal import distances
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.core.model.snapshot import Snapshot

Shape = Literal["linear", "branching", "recursive"]

_NAMES_IN_MESSAGE = 6


class Problem(Struct, frozen=True, gc=False):
    kind: Literal["too_deep", "missing_agent_tool", "loop"]
    agent: Agent
    message: str
    edge: Edge
    """For a loop, the edge that closes it."""

    @property
    def call(self) -> Call:
        """The line to blame."""
        return self.edge.calls[0]


class Chain(Struct, frozen=True, kw_only=True, dict=True):
    id: str
    agents: tuple[Agent, ...]
    """In order of first visit, so the entry point is first."""
    edges: tuple[Edge, ...]
    shape: Shape
    longest_route: tuple[Edge, ...]
    problems: tuple[Problem, ...]
    """Why it cannot run."""
    loops: tuple[Problem, ...]
    """One for each agent that a loop leads back to. A loop may have an exit, so it is only a warning."""

    @property
    def entry_point(self) -> Agent:
        return self.agents[0]

    @property
    def longest_path(self) -> tuple[Agent, ...]:
        return self.entry_point, *(edge.callee for edge in self.longest_route)

    @property
    def depth(self) -> int:
        return len(self.longest_route) + 1

    @property
    def runnable(self) -> bool:
        return not self.problems

    @cached_property
    def component_ids(self) -> set[str]:
        """Its agents, and the skills and commands between them."""
        via = {component.id for edge in self.edges for component in edge.via}
        return via | {agent.id for agent in self.agents if agent.id}


_latest: tuple[object, tuple[Chain, ...]] = (None, ())


def find_chains(snapshot: Snapshot) -> tuple[Chain, ...]:
    """Every chain, by id. The checks and the views of one save share a result, since they share its `calls`."""
    global _latest
    calls, chains = _latest
    if calls is not snapshot.calls:
        chains = _all_chains(snapshot)
        _latest = snapshot.calls, chains
    return chains


def focused_chains(snapshot: Snapshot) -> tuple[Chain, ...]:
    """The chains that pass through what the user asked about."""
    return chains_through(snapshot, snapshot.focused)


def chains_through(snapshot: Snapshot, components: Iterable[Component]) -> tuple[Chain, ...]:
    ids = {component.id for component in components}
    return tuple(chain for chain in find_chains(snapshot) if not ids.isdisjoint(chain.component_ids))


def _all_chains(snapshot: Snapshot) -> tuple[Chain, ...]:
    graph = agent_graph(snapshot)
    toolless = {name: problem for name, edges in graph.items() if (problem := _missing_tool(edges, snapshot))}
    limit = snapshot.settings.nesting_limit
    chains = (_chain(name, graph, toolless, limit) for name in _entry_points(graph))
    return tuple(sorted(chains, key=lambda chain: chain.id))


def _entry_points(graph: AgentGraph) -> list[str]:
    """The agents that nothing calls, and the first member of each loop that nothing outside it calls.

    No earlier name reaches one of these, and nor does a later one that is left after that. Two sweeps thus find them
    without networkx, which takes longer to load than a cached `check` has to spare.
    """
    return _unreached_in_turn(graph, reversed(_unreached_in_turn(graph, sorted(graph))))


def _unreached_in_turn(graph: AgentGraph, names: Iterable[str]) -> list[str]:
    found = []
    reached: set[str] = set()

    def fresh_callees(caller: str) -> list[str]:
        return [edge.callee.name for edge in graph[caller] if edge.callee.name not in reached]

    for name in (each for each in names if each not in reached):
        found.append(name)
        reached.update(distances([name], fresh_callees))
    return found


def _chain(entry: str, graph: AgentGraph, toolless: dict[str, Problem], limit: int) -> Chain:
    search = _Search(graph, graph[entry][0].caller)
    path = list(search.longest_route())
    problems = [_too_deep(path, limit)] if len(path) >= limit else []
    problems += [toolless[name] for name in search.agents if name in toolless]
    branches = any(len(graph[name]) > 1 for name in search.agents)
    return Chain(
        id=f"{entry}-chain",
        agents=tuple(search.agents.values()),
        edges=tuple(joined.from_iterable(graph[name] for name in search.agents)),
        shape="recursive" if search.loops else "branching" if branches else "linear",
        longest_route=tuple(path),
        problems=tuple(problems),
        loops=tuple(search.loops.values()),
    )


class _Search:
    """One depth-first search. It follows each edge once, so it never lists paths."""

    def __init__(self, graph: AgentGraph, entry: Agent) -> None:
        self._graph = graph
        self._entry = entry
        self._heights: dict[str, int] = {}
        self._onward: dict[str, Edge] = {}
        self.agents = {entry.name: entry}
        self.loops: dict[str, Problem] = {}
        self._run()

    def longest_route(self) -> Iterator[Edge]:
        name = self._entry.name
        while edge := self._onward.get(name):
            yield edge
            name = edge.callee.name

    def _run(self) -> None:
        path = [self._entry.name]
        pending = [iter(self._graph[self._entry.name])]
        while pending:
            for edge in pending[-1]:
                name = edge.callee.name
                if name not in self.agents:
                    self.agents[name] = edge.callee
                    path.append(name)
                    pending.append(iter(self._graph[name]))
                    break
                if name not in self._heights and name not in self.loops:
                    route = abridged([*path[path.index(name) :], name])
                    self.loops[name] = Problem("loop", edge.callee, f"{route} may never stop", edge)
            else:
                pending.pop()
                self._finish(path.pop())

    def _finish(self, name: str) -> None:
        """A callee without a height is still on the current path, so the edge to it is skipped."""
        tallest = 0
        for edge in self._graph[name]:
            if (height := self._heights.get(edge.callee.name, 0)) > tallest:
                tallest, self._onward[name] = height, edge
        self._heights[name] = tallest + 1


def _too_deep(path: list[Edge], limit: int) -> Problem:
    edge = path[limit - 1]
    route = abridged([path[0].caller.name, *(each.callee.name for each in path[:limit])])
    message = f"{edge.callee.name} would start at level {limit + 1}, past the nesting limit of {limit}: {route}"
    return Problem("too_deep", edge.callee, message, edge)


def _missing_tool(edges: tuple[Edge, ...], snapshot: Snapshot) -> Problem | None:
    owners = tool_owners(edges[0].calls[0].caller, snapshot) if edges else []
    owner = next((each for each in owners if not each.has_tool("Agent")), None)
    if not owner or not (edge := next((each for each in edges if needs_agent_tool(each, snapshot)), None)):
        return None
    whose = "it has" if owner.id == edge.caller.id else f"it runs as {owner.host_name}, which has"
    message = f"{edge.caller.name} cannot start {edge.callee.name}: {whose} no Agent tool"
    return Problem("missing_agent_tool", edge.caller, message, edge)


def abridged(names: list[str]) -> str:
    """A path of agents, without its middle if it is long."""
    return " → ".join(names if len(names) <= _NAMES_IN_MESSAGE else [*names[:3], "…", *names[-2:]])
