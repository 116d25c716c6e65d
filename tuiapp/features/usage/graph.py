"""The call graph with usage laid over it."""

from tuiapp.core.analysis.graph.call_graph import CallGraph
from tuiapp.features.usage.overlay import Overlay


def lay_over(graph: CallGraph, overlay: Overlay) -> None:
    """Count how often each link was seen, and add a link for each call that happened without one."""
    graph.seen = {}
    for source, calls in graph.snapshot.calls.items():
        for call, count in overlay.edges(source) if calls else ():
            graph.seen[source, graph.target(call)] = count
        for target, link in graph.callees.get(source, {}).items():
            if link.kind == "possible":
                graph.seen[source, target] = overlay.times_seen(link.calls[0])
        for party, count in overlay.calls_without_edge(source):
            if party.id != source:
                graph.seen[source, graph.add_unwritten(source, party.id, party.name)] = count
