"""The part of the call graph that an export holds."""

from msgspec import Struct

from tuiapp.core.analysis.graph.call_graph import CallGraph, Direction, Link, Node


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
        focused = [each.id for each in graph.snapshot.focused if each.is_markdown]
        walks = [(focused, "callees", 1), (focused, "callers", 1)]
    nodes: dict[str, Node] = {}
    links: dict[tuple[str, str], Link] = {}
    for keys, direction, limit in walks:
        for key, distance in graph.distances(keys, direction, limit).items():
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
