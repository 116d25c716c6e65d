"""A workflow file as boxes and wires."""

from tuiapp.core.analysis.graph.excerpt import Excerpt, Folding, Pair, neighbourhood, whole
from tuiapp.core.base.text import one_line
from tuiapp.core.model.snapshot import grouped
from tuiapp.core.model.workflow import Workflow, WorkflowEdge
from tuiapp.ui.graph.boxes import CYCLE, fold_box
from tuiapp.ui.graph.drawing.shapes import Box, Section, Wire, WireTone
from tuiapp.ui.tones import GLYPHS, Span, elide, plain

NODE_GLYPHS: dict[str, Span] = {
    "action": ("■", "primary"),
    "conditional": ("◇", "accent"),
    "user_prompt": ("?", "secondary"),
    "reference": ("¶", "primary"),
    "validation_gate": ("≡", "accent"),
}
ENDING = "◉"
_MOST_NODES, _MOST_EDGES = 150, 300
"""Past these, only the part around one node is drawn."""
_DEPTH, _ROOM, _LABEL_CELLS = 8, 8, 16


class WorkflowScene:
    def __init__(self, workflow: Workflow) -> None:
        self.workflow = workflow
        self.nodes = {node.id: node for node in (*workflow.endings, *workflow.nodes)}
        self.routes = grouped(workflow.edges, lambda edge: (edge.source, edge.target))
        self.leaving = grouped(workflow.edges, lambda edge: edge.source)
        self.arriving = grouped(workflow.edges, lambda edge: edge.target)
        self.faults = grouped(workflow.anti_patterns, lambda pattern: pattern.node)
        self.is_whole = len(self.nodes) <= _MOST_NODES and len(self.routes) <= _MOST_EDGES
        self.folds: dict[str, list[str]] = {}
        self._endings = {node.id for node in workflow.endings}
        start = [workflow.start_node] if workflow.start_node in self.nodes else []
        named = (node.id for node in (*workflow.nodes, *workflow.endings))
        self.keys = list(dict.fromkeys([*start, *named, *self.arriving]))

    def sections(self, centre: str | None) -> list[Section]:
        if not self.keys:
            return []
        excerpt = self._excerpt(centre if centre in self.nodes and centre else self.keys[0])
        self.folds = excerpt.folds
        boxes = tuple(self._box(key, rank) for key, rank in excerpt.ranks.items())
        return [Section("workflow", "", boxes, tuple(self._wire(pair, excerpt) for pair in excerpt.pairs))]

    def edges(self, wire: Wire) -> list[WorkflowEdge]:
        sources, targets = (self.folds.get(key, [key]) for key in (wire.source, wire.target))
        return [edge for source in sources for target in targets for edge in self.routes.get((source, target), ())]

    def glyph(self, key: str) -> Span:
        if key not in self.nodes:
            return ("?", "warning") if self.arriving[key][0].dynamic else ("✗", "error")
        kind = self.nodes[key].type
        if key in self._endings:
            return ENDING, "success" if kind == "success" else "muted"
        return NODE_GLYPHS.get(kind, ("□", "muted"))

    def _excerpt(self, centre: str) -> Excerpt:
        def targets(key: str) -> list[str]:
            return [edge.target for edge in self.leaving.get(key, ())]

        def sources(key: str) -> list[str]:
            return [edge.source for edge in self.arriving.get(key, ())] if key == centre else []

        return (
            whole(self.keys, targets)
            if self.is_whole
            else neighbourhood(centre, targets, sources, _DEPTH, Folding(_ROOM))
        )

    def _box(self, key: str, rank: int) -> Box:
        if key in self.folds:
            return fold_box(key, rank, len(self.folds[key]))
        glyph, tone = self.glyph(key)
        worst = min((each.severity for each in self.faults.get(key, ())), default="")
        marks = [GLYPHS.get(worst, ""), CYCLE * ((key, key) in self.routes)]
        return Box(
            key=key,
            rank=rank,
            name=key,
            glyph=glyph,
            tone=tone,
            frame_tone=worst or tone,
            mark=" ".join(filter(None, marks)),
            mark_tone=worst or "warning",
            note="start" if key == self.workflow.start_node else "",
            frame="always",
        )

    def _wire(self, pair: Pair, excerpt: Excerpt) -> Wire:
        source, target = pair
        labels = list(dict.fromkeys(edge.label for edge in self.routes.get(pair, ())))
        tone: WireTone = "dashed" if labels == ["failure"] else "solid"
        if pair in self.routes and target not in self.nodes and not self.routes[pair][0].dynamic:
            tone = "broken"
        elif self.is_whole and excerpt.ranks[target] < excerpt.ranks[source]:
            tone = "cycle"
        # The usual way on needs no label.
        text = "" if labels in (["success"], ["next"]) else one_line(",".join(labels))
        return Wire(source, target, tone, plain(elide([(text, "")], _LABEL_CELLS)))
