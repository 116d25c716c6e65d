"""The call graph as text, JSON data, Mermaid and DOT.

In Mermaid and DOT, nodes get generated ids, so a name is only ever a quoted label.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from tuiapp.core.analysis.graph.call_graph import CallGraph, Direction, Extract, Link, LinkKind, Node, calling_phase
from tuiapp.core.base.text import one_line, plural
from tuiapp.core.model.snapshot import grouped
from tuiapp.report.data import SCHEMA, Data
from tuiapp.report.snapshot_data import edge_data, occurrence_data
from tuiapp.report.tables import text_table

_NOUNS: dict[LinkKind, str] = {"possible": "possible call", "mention": "mention"}
_ARROWS = {"call": ("→", "←"), "possible": ("⇢", "⇠"), "mention": ("mentions", "mentioned by")}


def graph_text(graph: CallGraph, part: Extract) -> str:
    kinds = Counter(link.kind for link in part.links)
    components = sum(node.id in graph.snapshot.components for node in part.nodes)
    counts = [plural(components, "component"), plural(kinds["call"], "call"), *_counted_doubts(part.links)]
    lines = [", ".join(counts)]
    direct = {way: graph.neighbours(key, way).values() for way, key in part.starts.items()}
    for way, links in direct.items():
        sure = plural(sum(link.invokes for link in links), f"direct {way.removesuffix('s')}")
        title = ", and ".join([f"{sure} of {_titled(graph, part.starts[way])}", *_counted_doubts(links)])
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


def _counted_doubts(links: Iterable[Link]) -> list[str]:
    kinds = Counter(link.kind for link in links)
    return [plural(kinds[kind], noun) for kind, noun in _NOUNS.items() if kinds[kind]]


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
    arrow = _ARROWS[link.kind][way == "callers"]
    if way == "callers":
        near, far = far, near
    names = [f"{arrow} {graph.name(far.id, near.plugin)}", far.kind]
    remarks = [f"nearest: {far.nearest}" if far.nearest else "", "cycle" if graph.on_cycle(link) else ""]
    remarks.append(_NOUNS["possible"] if link.kind == "possible" else "")
    for call in {(each.source, each.line): each for each in link.calls}.values():
        phase = calling_phase(graph.snapshot, call)
        notes = filter(None, [f"in {phase.title}" if phase else "", *remarks])
        yield [*names, f"{graph.snapshot.scope.shown(call.source)}:{call.line}", "; ".join(notes)]
        names, remarks = ["", ""], []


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


_MERMAID_SHAPES = {"command": "([{}])", "skill": "[{}]", "agent": "[[{}]]", "prompt": "[/{}/]"}
_DOT_SHAPES = {
    "command": "shape=box, style=rounded",
    "skill": "shape=box",
    "agent": "shape=box, peripheries=2",
    "prompt": "shape=note",
    "missing": "shape=octagon, color=red",
}
_MERMAID_LINES = {"call": "-->", "possible": "-. possible .->", "mention": "-.->"}
_DOT_LINES = {"call": "", "possible": " [style=dashed]", "mention": " [style=dotted]"}
_MERMAID_SPECIAL = re.compile(r"[^\w ./()-]", re.ASCII)


def graph_mermaid(graph: CallGraph, part: Extract) -> str:
    ids = _ids(part)
    lines = ["flowchart LR"]
    for node, label in zip(part.nodes, _labels(graph, part), strict=True):
        text = _MERMAID_SPECIAL.sub(_mermaid_escape, label)
        lines.append(f"  {ids[node.id]}" + _MERMAID_SHAPES.get(node.kind, ">{}]").format(f'"{text}"'))
    for link in part.links:
        arrow = "== cycle ==>" if graph.on_cycle(link) else _MERMAID_LINES[link.kind]
        lines.append(f"  {ids[link.source]} {arrow} {ids[link.target]}")
    return "\n".join(lines)


def graph_dot(graph: CallGraph, part: Extract) -> str:
    ids = _ids(part)
    lines = ["digraph calls {", "  rankdir=LR;"]
    for node, label in zip(part.nodes, _labels(graph, part), strict=True):
        text = label.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        lines.append(f'  {ids[node.id]} [label="{text}", {_DOT_SHAPES.get(node.kind, "style=dashed")}];')
    for link in part.links:
        style = ' [label="cycle", style=bold]' if graph.on_cycle(link) else _DOT_LINES[link.kind]
        lines.append(f"  {ids[link.source]} -> {ids[link.target]}{style};")
    return "\n".join([*lines, "}"])


def _mermaid_escape(match: re.Match[str]) -> str:
    """A colon is left alone inside a name, and so is text in any script."""
    character = match[0]
    return character if character == ":" or not character.isascii() else f"#{ord(character)};"


def _ids(part: Extract) -> dict[str, str]:
    return {node.id: f"n{index}" for index, node in enumerate(part.nodes)}


def _labels(graph: CallGraph, part: Extract) -> list[str]:
    """Names have their plugin's prefix only if there are several plugins."""
    plugins = {node.plugin for node in part.nodes if node.plugin}
    home = plugins.pop() if len(plugins) == 1 else None
    labels = []
    for node in part.nodes:
        name = one_line(graph.name(node.id, home))
        labels.append(f"/{name}" if node.kind == "command" else name if node.path else f"{name} ({node.kind})")
    return labels
