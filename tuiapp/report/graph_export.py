"""The call graph as Mermaid and as DOT. Nodes get generated ids, so a name is only ever a quoted label."""

import re

from tuiapp.core.analysis.graph.call_graph import CallGraph
from tuiapp.core.analysis.graph.export import Extract
from tuiapp.core.base.text import one_line

_MERMAID_SHAPES = {"command": "([{}])", "skill": "[{}]", "agent": "[[{}]]", "prompt": "[/{}/]"}
_DOT_SHAPES = {
    "command": "shape=box, style=rounded",
    "skill": "shape=box",
    "agent": "shape=box, peripheries=2",
    "prompt": "shape=note",
    "missing": "shape=octagon, color=red",
}
_MERMAID_SPECIAL = re.compile(r"[^\w ./()-]", re.ASCII)


def graph_mermaid(graph: CallGraph, part: Extract) -> str:
    ids = _ids(part)
    lines = ["flowchart LR"]
    for node, label in zip(part.nodes, _labels(graph, part), strict=True):
        text = _MERMAID_SPECIAL.sub(_mermaid_escape, label)
        lines.append(f"  {ids[node.id]}" + _MERMAID_SHAPES.get(node.kind, ">{}]").format(f'"{text}"'))
    for link in part.links:
        arrow = "== cycle ==>" if graph.on_cycle(link) else "-->" if link.invokes else "-.->"
        lines.append(f"  {ids[link.source]} {arrow} {ids[link.target]}")
    return "\n".join(lines)


def graph_dot(graph: CallGraph, part: Extract) -> str:
    ids = _ids(part)
    lines = ["digraph calls {", "  rankdir=LR;"]
    for node, label in zip(part.nodes, _labels(graph, part), strict=True):
        text = label.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        lines.append(f'  {ids[node.id]} [label="{text}", {_DOT_SHAPES.get(node.kind, "style=dashed")}];')
    for link in part.links:
        style = ' [label="cycle", style=bold]' if graph.on_cycle(link) else "" if link.invokes else " [style=dotted]"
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
