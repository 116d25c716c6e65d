"""The call graph as text: each caller with its calls, and the line and phase of each."""

from collections.abc import Iterable, Iterator

from tuiapp.core.analysis.graph.call_graph import CallGraph, Direction, Link, calling_phase
from tuiapp.core.analysis.graph.export import Extract
from tuiapp.core.base.text import one_line, plural
from tuiapp.core.model.snapshot import grouped
from tuiapp.report.tables import text_table


def graph_text(graph: CallGraph, part: Extract) -> str:
    calls = sum(link.invokes for link in part.links)
    components = sum(node.id in graph.snapshot.components for node in part.nodes)
    counts = [plural(components, "component"), plural(calls, "call")]
    if mentions := len(part.links) - calls:
        counts.append(plural(mentions, "mention"))
    lines = [", ".join(counts)]
    direct = {way: graph.neighbours(key, way).values() for way, key in part.starts.items()}
    for way, links in direct.items():
        title = f"{plural(len(links), 'direct ' + way.removesuffix('s'))} of {_titled(graph, part.starts[way])}"
        lines += ["", title, *_table(graph, links, way)]
    shown = {(link.source, link.target) for links in direct.values() for link in links}
    further = [link for link in part.links if (link.source, link.target) not in shown]
    if direct and further:
        lines += ["", "Further away (--depth 1 leaves these out)"]
    for source, own in grouped(further, lambda link: link.source).items():
        lines += ["", _titled(graph, source), *_table(graph, own, "callees")]
    if part.cycles:
        lines += ["", "Cycles"]
        lines += ["  " + ", ".join(_titled(graph, key) for key in cycle) for cycle in part.cycles]
    if part.unreached:
        lines += ["", "Not reached from any command or skill that a user can type"]
        lines += [f"  {_titled(graph, key)}" for key in part.unreached]
    if callee := part.starts.get("callers"):
        lines += _occurrences(graph, callee)
    return "\n".join(lines)


def _occurrences(graph: CallGraph, key: str) -> list[str]:
    found, shown = graph.snapshot.occurrences.to(key), graph.snapshot.scope.shown
    rows = (
        [f"{shown(each.path)}:{each.span.line}:{each.span.column}", each.form if each.sure else "doubtful", each.text]
        for each in found
    )
    return ["", f"Named in {plural(len(found), 'place')}", *text_table(rows, indent="  ")]


def _titled(graph: CallGraph, key: str) -> str:
    return f"{one_line(graph.name(key))} ({graph.nodes[key].kind})"


def _table(graph: CallGraph, links: Iterable[Link], way: Direction) -> list[str]:
    return text_table((row for link in links for row in _rows(graph, link, way)), indent="  ")


def _rows(graph: CallGraph, link: Link, way: Direction) -> Iterator[list[str]]:
    """One for each line. The first names the link's far end."""
    near, far = (graph.nodes[key] for key in (link.source, link.target))
    arrow = "→" if link.invokes else "mentions"
    if way == "callers":
        near, far, arrow = far, near, "←" if link.invokes else "mentioned by"
    names = [f"{arrow} {graph.name(far.id, near.plugin)}", far.kind]
    remarks = [f"nearest: {far.nearest}" if far.nearest else "", "cycle" if graph.on_cycle(link) else ""]
    for call in {(each.source, each.line): each for each in link.calls}.values():
        phase = calling_phase(graph.snapshot, call)
        notes = filter(None, [f"in {phase.title}" if phase else "", *remarks])
        yield [*names, f"{graph.snapshot.scope.shown(call.source)}:{call.line}", "; ".join(notes)]
        names, remarks = ["", ""], []
