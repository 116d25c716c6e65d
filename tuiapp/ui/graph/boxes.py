"""How each kind of node looks. Every kind has a glyph of its own, so none depends on colour."""

from msgspec.structs import replace

from tuiapp.core.analysis.graph.call_graph import CallGraph
from tuiapp.core.model.layout import Plugin
from tuiapp.ui.graph.drawing.shapes import Box
from tuiapp.ui.tones import GLYPHS, Span

CYCLE = "↻"
MARKS = {CYCLE: "on a cycle", "⊘": "does not load"}
_OTHERS = {
    "prompt": ("¶", "success", "prompt file"),
    "missing": ("✗", "error", "not found"),
    "external": ("○", "muted", "external"),
    "dynamic": ("?", "warning", "dynamic"),
}
"""The glyph, tone and note of what is not a component."""


def node_glyph(kind: str) -> Span:
    mark, tone, _ = _OTHERS.get(kind) or (GLYPHS[kind], kind, "")
    return f"{mark} ", tone


def short_name(graph: CallGraph, key: str, home: str | None) -> str:
    name, component = graph.name(key, home), graph.snapshot.components.get(key)
    if component and name.endswith(component.name):
        return name.removesuffix(component.name) + graph.snapshot.short_name(component)
    return name


def named(graph: CallGraph, key: str, home: str | None) -> str:
    """With its glyph, since a command and a skill often share a name."""
    return node_glyph(graph.nodes[key].kind)[0].replace("/ ", "/") + short_name(graph, key, home)


def node_box(graph: CallGraph, key: str, rank: int, home: str | None) -> Box:
    node, name = graph.nodes[key], short_name(graph, key, home)
    if node.kind in _OTHERS:
        glyph, tone, note = _OTHERS[node.kind]
        note = f"{note} · did you mean {node.nearest.rpartition(':')[2]}?" if node.nearest else note
        return Box(key=key, rank=rank, name=name, glyph=glyph, tone=tone, note=note, frame="rarely")
    marks = ["⊘" * (not graph.snapshot.components[key].loads), CYCLE * (key in graph.cycles)]
    return Box(
        key=key,
        rank=rank,
        name=name,
        glyph=GLYPHS[node.kind],
        tone=node.kind,
        frame_tone=node.kind,
        mark=" ".join(filter(None, marks)),
        mark_tone="warning" if key in graph.cycles else "muted",
    )


def with_notes(box: Box, *notes: str) -> Box:
    return replace(box, note=" · ".join(filter(None, (box.note, *notes))))


def fold_box(key: str, rank: int, count: int, noun: str = "") -> Box:
    return Box(key=key, rank=rank, name=f"+{count:,} more {noun}", tone="italic accent", frame="rarely", last=True)


def plugin_box(key: str, rank: int, plugin: Plugin) -> Box:
    return Box(key=key, rank=rank, name=plugin.name, glyph="■", tone="muted")
