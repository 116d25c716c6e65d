"""The call graph as the plain data of `graph --format json`."""

from tuiapp.core.analysis.graph.call_graph import CallGraph, Node, calling_phase
from tuiapp.core.analysis.graph.export import Extract
from tuiapp.report.data import SCHEMA, Data
from tuiapp.report.edge_data import edge_data, occurrence_data


def graph_data(graph: CallGraph, part: Extract) -> Data:
    snapshot = graph.snapshot
    ids = {key: snapshot.scope.shown(node.path) if node.path else key for key, node in graph.nodes.items()}
    edges = [
        edge_data(snapshot, call)
        | {
            "from": ids[link.source],
            "to": ids[link.target],
            "phase": (phase := calling_phase(snapshot, call)) and phase.id,
            "cycle": graph.on_cycle(link),
        }
        for link in part.links
        for call in link.calls
    ]
    data: Data = {
        "schema": SCHEMA,
        "nodes": [_node_data(graph, node, ids[node.id]) for node in part.nodes],
        "edges": edges,
        "cycles": [[ids[key] for key in cycle] for cycle in part.cycles],
        "unreached": [ids[key] for key in part.unreached],
    }
    if callee := part.starts.get("callers"):
        data["occurrences"] = [occurrence_data(snapshot, each) for each in snapshot.occurrences.to(callee)]
    return data


def _node_data(graph: CallGraph, node: Node, shown_id: str) -> Data:
    return {
        "id": shown_id,
        "kind": node.kind,
        "name": node.name,
        "plugin": graph.snapshot.plugins[node.plugin].name if node.plugin and node.path else None,
        "path": shown_id if node.path else None,
        "nearest": node.nearest or None,
    }
