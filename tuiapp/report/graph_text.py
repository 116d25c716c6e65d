"""The call graph as text: each caller with its calls, and the line and phase of each."""

from tuiapp.core.graph.call_graph import CallGraph, Link, calling_phase
from tuiapp.core.graph.extract import Extract
from tuiapp.core.model.snapshot import grouped
from tuiapp.core.text import one_line, plural
from tuiapp.report.tables import text_table


def graph_text(graph: CallGraph, part: Extract) -> str:
    calls = sum(link.invokes for link in part.links)
    components = sum(node.id in graph.snapshot.components for node in part.nodes)
    counts = [plural(components, "component"), plural(calls, "call")]
    if mentions := len(part.links) - calls:
        counts.append(plural(mentions, "mention"))
    lines = [", ".join(counts)]
    for source, links in grouped(part.links, lambda link: link.source).items():
        lines += ["", _titled(graph, source), *text_table((_row(graph, link) for link in links), indent="  ")]
    if part.cycles:
        lines += ["", "Cycles"]
        lines += ["  " + ", ".join(_titled(graph, key) for key in cycle) for cycle in part.cycles]
    if part.unreached:
        lines += ["", "Not reached from any command or skill that a user can type"]
        lines += [f"  {_titled(graph, key)}" for key in part.unreached]
    return "\n".join(lines)


def _titled(graph: CallGraph, key: str) -> str:
    return f"{one_line(graph.name(key))} ({graph.nodes[key].kind})"


def _row(graph: CallGraph, link: Link) -> list[str]:
    call, target = link.calls[0], graph.nodes[link.target]
    notes = [f"in {phase.title}"] if (phase := calling_phase(graph.snapshot, call)) else []
    if len(link.calls) > 1:
        notes.append(f"+{plural(len(link.calls) - 1, 'line')}")
    if target.nearest:
        notes.append(f"nearest: {target.nearest}")
    if graph.on_cycle(link):
        notes.append("cycle")
    return [
        f"{'→' if link.invokes else 'mentions'} {graph.name(link.target, graph.nodes[link.source].plugin)}",
        target.kind,
        f"{graph.snapshot.scope.shown(call.source)}:{call.line}",
        "; ".join(notes),
    ]
