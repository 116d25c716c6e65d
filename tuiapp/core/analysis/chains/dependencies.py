"""All chains as one graph, and the agents in it that could run side by side."""

from collections.abc import Iterator, Sequence
from typing import Literal

import networkx as nx
from msgspec import Struct

from tuiapp.core.analysis.chains.search import Chain
from tuiapp.core.analysis.graph.agent_graph import Edge

Role = Literal["entry_point", "intermediate", "terminal"]


class ChainMap(Struct, frozen=True):
    roles: dict[str, Role]
    """By the agent's name."""
    edges: tuple[Edge, ...]
    hints: tuple[str, ...]


def map_chains(chains: Sequence[Chain]) -> ChainMap:
    edges: list[Edge] = []
    graph: nx.DiGraph[str] = nx.DiGraph()
    for chain in chains:
        if fresh := {agent.name for agent in chain.agents if agent.name not in graph}:
            edges += [edge for edge in chain.edges if edge.caller.name in fresh]
            graph.add_nodes_from(agent.name for agent in chain.agents)
    graph.add_edges_from((edge.caller.name, edge.callee.name) for edge in edges)
    entries = {chain.entry_point.name for chain in chains}
    roles: dict[str, Role] = {
        name: "entry_point" if name in entries else "intermediate" if graph[name] else "terminal" for name in graph
    }
    hints = [f"{_listed(names)} could run in parallel" for names in _independent_callees(graph)]
    hints += [
        f"{chain.agents[1].name} and {chain.agents[2].name} might run in parallel under one manager"
        for chain in chains
        if chain.shape == "linear" and chain.depth >= 4
    ]
    return ChainMap(roles, tuple(edges), tuple(dict.fromkeys(hints)))


def _independent_callees(graph: "nx.DiGraph[str]") -> Iterator[list[str]]:
    """For each agent, those of its callees that neither reach another of them nor are reached by one."""
    bits = {name: 1 << index for index, name in enumerate(graph)}
    related = _relatives(graph, bits)
    for name in graph:
        callees = sum(bits[each] for each in graph[name])
        free = [each for each in graph[name] if related[each] & callees == bits[each]]
        if len(free) > 1:
            yield free


def _relatives(graph: "nx.DiGraph[str]", bits: dict[str, int]) -> dict[str, int]:
    """Each agent with all that it reaches or is reached by, as a set of bits: sets of names would take cubic time."""
    loops = nx.condensation(graph)
    order = list(nx.topological_sort(loops))
    above = {loop: sum(bits[name] for name in loops.nodes[loop]["members"]) for loop in order}
    below = dict(above)
    for loop in order:
        for later in loops[loop]:
            above[later] |= above[loop]
    for loop in reversed(order):
        for later in loops[loop]:
            below[loop] |= below[later]
    return {name: above[loop] | below[loop] for name, loop in loops.graph["mapping"].items()}


def _listed(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}"
