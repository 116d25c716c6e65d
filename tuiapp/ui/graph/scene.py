"""A part of the call graph as sections to draw, and the way back from their boxes and wires to calls."""

from collections.abc import Mapping

from msgspec import Struct

from tuiapp.core.analysis.graph.call_graph import CallGraph, Link
from tuiapp.core.analysis.graph.excerpt import Excerpt, Folding, Pair
from tuiapp.ui.graph.boxes import fold_box, node_box
from tuiapp.ui.graph.drawing.layout import fits
from tuiapp.ui.graph.drawing.shapes import Box, Section, Wire, WireTone


class Lens(Struct, frozen=True, kw_only=True):
    """What the user chose to see."""

    depth: int = 1
    kind: str | None = None
    mentions: bool = False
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
        """Whether a group is drawn in parts for want of width."""

    def keeps_whole(self, boxes: tuple[Box, ...], pairs: list[Pair]) -> bool:
        """A group that is too wide is drawn in parts, until the user asks for more depth."""
        if self.lens.depth > 1:
            self.has_depth = True
            return True
        if fits(boxes, tuple(Wire(*pair, self._tone(*pair)) for pair in pairs), self.lens.width):
            return True
        self.is_split = self.has_depth = self.goes_deeper = True
        return False

    def admits(self, key: str) -> bool:
        return self.lens.kind in (None, self.graph.nodes[key].kind)

    def links(self, source: str, target: str) -> list[Link]:
        """The links behind a wire."""
        found = (self.graph.callees.get(key, {}) for key in self.members.get(source, [source]))
        return [links[key] for links in found for key in self.members.get(target, [target]) if key in links]

    def section(self, key: str, excerpt: Excerpt, *, home: str | None = None, to_depth: bool = False) -> Section:
        """`to_depth` says that the excerpt ends at the lens's depth."""
        self.members |= excerpt.folds
        self.undrawn += excerpt.undrawn
        self.has_depth |= to_depth
        boxes = (
            fold_box(each, rank, len(excerpt.folds[each]))
            if each in excerpt.folds
            else node_box(self.graph, each, rank, home or self.home, self._beyond(each, rank) if to_depth else 0)
            for each, rank in excerpt.ranks.items()
        )
        return Section(key, "", tuple(boxes), tuple(Wire(*pair, self._tone(*pair)) for pair in excerpt.pairs))

    def _beyond(self, key: str, rank: int) -> int:
        """How many links one more level of depth would add to a node."""
        if abs(rank) < self.lens.depth:
            return 0
        count = sum(map(self.admits, self.graph.neighbours(key, "callees" if rank > 0 else "callers")))
        self.goes_deeper |= count > 0
        return count

    def _tone(self, source: str, target: str) -> WireTone:
        links = self.links(source, target)
        if links and not any(link.invokes for link in links):
            return "dashed"
        return "broken" if self._is_missing(target) else "cycle" if all(map(self.graph.on_cycle, links)) else "solid"

    def _is_missing(self, key: str) -> bool:
        return key in self.graph.nodes and self.graph.nodes[key].kind == "missing"
