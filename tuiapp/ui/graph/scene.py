"""Turns a part of the call graph into sections to draw, and maps their boxes and wires back to calls."""

from collections.abc import Mapping
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from tuiapp.core.analysis.chains.excerpt import chain_excerpt, node_id
from tuiapp.core.analysis.chains.search import Chain
from tuiapp.core.analysis.graph.call_graph import LINK_KINDS, CallGraph, Direction, Link, LinkKind, calling_phase
from tuiapp.core.analysis.graph.excerpt import Excerpt, Folding, Pair, neighbourhood
from tuiapp.core.base.text import plural
from tuiapp.core.model.phase import Phase
from tuiapp.ui.graph.boxes import MARKS, fold_box, node_box, with_notes
from tuiapp.ui.graph.drawing.layout import fits
from tuiapp.ui.graph.drawing.shapes import Box, Head, Section, Wire, WireTone

_VERBS = {"call": "calls", "possible": "may call", "unwritten": "was seen to call", "mention": "mentions"}
_LEGEND = {
    "seen": "▶ seen",
    "unseen": "▷ not seen",
    "unwritten": "┈▶ seen, not written",
    "possible": "╌ possible",
    "mention": "┈ mention",
    "unknown": "> not recorded",
}


class Lens(Struct, frozen=True, kw_only=True):
    """What the user chose to see."""

    depth: int = 1
    kind: str | None = None
    mentions: bool = False
    possible: bool = True
    room: int = 12
    width: int = 0
    """The cells that a picture may take; 0 until the view has a size."""
    opened: Mapping[str, int] = {}


class Scene:
    def __init__(self, graph: CallGraph, lens: Lens, home: str | None) -> None:
        self.graph = graph
        self.lens = lens
        self.home = home
        """The plugin whose names need no prefix."""
        self.folding = Folding(lens.room, lens.opened, self._is_missing)
        self.sections: list[Section] = []
        self.members: dict[str, list[str]] = {}
        """The nodes behind each fold and each plugin."""
        self.undrawn = 0
        self.has_depth = self.goes_deeper = False
        self.is_split = False
        """Whether a group is drawn as a tree for want of width."""

    def keeps_whole(self, boxes: tuple[Box, ...], pairs: list[Pair]) -> bool:
        """A group that is too wide is drawn as a tree, until the user asks for more depth."""
        if self.lens.depth > 1:
            self.has_depth = True
            return True
        if fits(boxes, tuple(self.wire(*pair) for pair in pairs), self.lens.width):
            return True
        self.is_split = self.has_depth = self.goes_deeper = True
        return False

    def admits(self, key: str) -> bool:
        return self.lens.kind in (None, self.graph.nodes[key].kind)

    def links(self, source: str, target: str) -> list[Link]:
        """The links behind a wire."""
        found = (self.graph.callees.get(key, {}) for key in self.members.get(source, [source]))
        return [links[key] for links in found for key in self.members.get(target, [target]) if key in links]

    def section(self, key: str, excerpt: Excerpt, *, home: str | None = None) -> Section:
        self.members |= excerpt.folds
        self.undrawn += excerpt.undrawn
        boxes = (
            fold_box(each, rank, len(excerpt.folds[each]))
            if each in excerpt.folds
            else node_box(self.graph, each, rank, home or self.home)
            for each, rank in excerpt.ranks.items()
        )
        return Section(key, "", tuple(boxes), tuple(self.wire(*pair) for pair in excerpt.pairs))

    def beyond(self, box: Box) -> str:
        """What one more level of depth would add to a box, in words."""
        if abs(box.rank) < self.lens.depth:
            return ""
        count = sum(map(self.admits, self.graph.neighbours(box.key, "callees" if box.rank > 0 else "callers")))
        self.goes_deeper |= count > 0
        return "" if not count else f"calls {count:,} more" if box.rank > 0 else f"has {plural(count, 'caller')}"

    def legend(self) -> list[str]:
        """The meaning of each kind of line and mark that is drawn."""
        wires = [wire for section in self.sections for wire in section.wires]
        drawn = {wire.head for wire in wires} | {self._kind(wire.source, wire.target) for wire in wires}
        marks = {mark for section in self.sections for box in section.boxes for mark in box.mark}
        return [
            *(["possible calls hidden"] if not self.lens.possible else []),
            *(meaning for key, meaning in _LEGEND.items() if key in drawn),
            *(f"{mark} {meaning}" for mark, meaning in MARKS.items() if mark in marks),
        ]

    def verb(self, source: str, target: str) -> str:
        return _VERBS[self._kind(source, target)]

    def wire(self, source: str, target: str) -> Wire:
        links = self.links(source, target)
        tone: WireTone = "broken" if self._is_missing(target) else "solid"
        if (kind := self._kind(source, target)) != "call":
            tone = "dashed" if kind == "possible" else "dotted"
        elif links and all(map(self.graph.on_cycle, links)):
            tone = "cycle"
        return Wire(source, target, tone, head="plain" if kind == "mention" else self._head(links))

    def _head(self, links: list[Link]) -> Head:
        if self.graph.seen is None:
            return "plain"
        counts = [self.graph.seen.get((link.source, link.target)) for link in links]
        return "seen" if any(counts) else "unseen" if 0 in counts else "unknown"

    def _kind(self, source: str, target: str) -> LinkKind:
        return min((link.kind for link in self.links(source, target)), key=LINK_KINDS.index, default="call")

    def _is_missing(self, key: str) -> bool:
        return key in self.graph.nodes and self.graph.nodes[key].kind == "missing"


def add_neighbourhood(scene: Scene, centre: str, phase: Phase | None) -> None:
    """The callers and callees of a node. The calls that `phase` makes are lit."""
    graph = scene.graph

    def neighbours(direction: Direction, key: str) -> list[str]:
        # Possible calls and mentions come last, so that they are the first to fold.
        links = graph.neighbours(key, direction)
        admitted = (each for each in links if each == centre or scene.admits(each))
        return sorted(admitted, key=lambda each: LINK_KINDS.index(links[each].kind))

    walks = partial(neighbours, "callees"), partial(neighbours, "callers")
    section = scene.section(centre, neighbourhood(centre, *walks, scene.lens.depth, scene.folding))
    scene.has_depth = True
    links = graph.callees.get(centre, {})
    boxes = [replace(section.boxes[0], frame="always")]
    for box in section.boxes[1:]:
        has_room = box.key in links and links[box.key].calls and scene.lens.depth == 1 and not box.note
        caller = calling_phase(graph.snapshot, links[box.key].calls[0]) if has_room else None
        seen = (graph.seen or {}).get((centre, box.key) if box.rank > 0 else (box.key, centre))
        boxes.append(
            with_notes(
                box,
                f"seen {seen:,}×" if seen else "",
                f"from step {caller.number}" if caller else "",
                scene.beyond(box),
            )
        )
    own = ((key, call.line) for key, link in links.items() for call in link.calls if call.source == centre)
    made = {(centre, key) for key, line in own if phase and phase.line <= line <= phase.end_line}
    scene.sections.append(_lit(replace(section, boxes=tuple(boxes)), made))


def add_chain(scene: Scene, chain: Chain) -> None:
    """A chain, lit, with a mark on each agent that keeps it from running."""
    excerpt, lit = chain_excerpt(scene.graph, chain, scene.folding)
    section = scene.section(chain.id, excerpt)
    blamed = {node_id(problem.agent) for problem in chain.problems}
    boxes = (replace(box, mark="✗", mark_tone="error") if box.key in blamed else box for box in section.boxes)
    scene.sections.append(_lit(replace(section, boxes=tuple(boxes)), lit))


def _lit(section: Section, pairs: set[Pair]) -> Section:
    keys = {key for pair in pairs for key in pair}
    return replace(
        section,
        boxes=tuple(replace(box, lit=box.key in keys) for box in section.boxes),
        wires=tuple(replace(wire, lit=(wire.source, wire.target) in pairs) for wire in section.wires),
    )
