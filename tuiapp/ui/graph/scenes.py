"""What the Graph view draws: a component's neighbourhood, a chain, or a whole plugin."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from tuiapp.core.graph.call_graph import CallGraph, Direction, Link, calling_phase, external_id
from tuiapp.core.graph.chains import Chain
from tuiapp.core.graph.excerpt import Excerpt, Folding, Neighbours, Pair, neighbourhood, whole
from tuiapp.core.graph.overview import groups, is_drawable, pictures
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.snapshot import grouped
from tuiapp.ui.graph.boxes import fold_box, node_box, plugin_box
from tuiapp.ui.graph.drawing.shapes import Section, Wire, WireTone

PLUGIN = "plugin:"
"""The start of the key of a box that stands for a plugin."""
_PICTURES, _LISTED = 20, 60
"""How many an overview shows before it folds."""


class Lens(Struct, frozen=True, kw_only=True):
    """What the user chose to see."""

    depth: int = 1
    kind: str | None = None
    mentions: bool = False
    room: int = 12
    opened: Mapping[str, int] = {}


class Scene:
    """Its methods each add sections."""

    def __init__(self, graph: CallGraph, lens: Lens, home: str | None) -> None:
        self.graph = graph
        self.sections: list[Section] = []
        self.members: dict[str, list[str]] = {}
        """The nodes behind each fold and each plugin."""
        self.undrawn = 0
        self.goes_deeper = False
        self._lens = lens
        self.home = home
        self._folding = Folding(lens.room, lens.opened, self._is_missing)

    def links(self, source: str, target: str) -> list[Link]:
        """The links behind a wire."""
        targets = set(self.members.get(target, [target]))
        found = (self.graph.callees.get(key, {}) for key in self.members.get(source, [source]))
        return [
            links[key]
            for links in found
            for key in (links if len(targets) > 1 else targets)
            if key in targets and key in links
        ]

    def around(self, centre: str, phase: Phase | None = None) -> None:
        """The callers and callees of a node. The calls of `phase` are lit."""
        walks = (self._neighbours(way, centre) for way in ("callees", "callers"))
        excerpt = neighbourhood(centre, next(walks), next(walks), self._lens.depth, self._folding)
        section = self._section(centre, "", excerpt, counted=True)
        calls = {key: link.calls for key, link in self.graph.callees.get(centre, {}).items()}
        made = {
            key
            for key, found in calls.items()
            if phase and any(call.source == centre and phase.line <= call.line <= phase.end_line for call in found)
        }
        boxes = [replace(section.boxes[0], frame="always")]
        for box in section.boxes[1:]:
            caller = calling_phase(self.graph.snapshot, calls[box.key][0]) if box.key in calls else None
            note = box.note or (f"in {caller.title}" if caller and self._lens.depth == 1 else "")
            boxes.append(replace(box, note=note, lit=box.key in made))
        wires = (replace(wire, lit=wire.source == centre and wire.target in made) for wire in section.wires)
        self.sections.append(replace(section, boxes=tuple(boxes), wires=tuple(wires)))

    def chain(self, chain: Chain) -> None:
        """A chain, lit, with whatever starts it."""
        entry, nodes = chain.entry_point.id or "", self.graph.nodes
        inside = chain.component_ids | {external_id(agent.name) for agent in chain.agents if not agent.id}

        def callees(key: str) -> Iterator[str]:
            links = self.graph.callees.get(key, {}).items()
            return (each for each, link in links if link.invokes and (each in inside or nodes[each].kind == "prompt"))

        def callers(key: str) -> list[str]:
            return [each for each in self.graph.callers.get(key, ()) if each not in inside] if key == entry else []

        excerpt = neighbourhood(
            entry, callees, callers, len(inside), replace(self._folding, room=max(self._lens.room, 12))
        )
        outside = {key for key, rank in excerpt.ranks.items() if rank < 0}
        if is_drawable(len(excerpt.ranks), len(excerpt.pairs)):
            onward = grouped(excerpt.pairs, lambda pair: pair[0])
            ranks = whole(list(excerpt.ranks), lambda key: (target for _, target in onward.get(key, ()))).ranks
            excerpt = replace(excerpt, ranks=ranks)
        section = self._section(entry, "", excerpt)
        blamed = {problem.agent.id or external_id(problem.agent.name) for problem in chain.problems}
        boxes = (replace(box, mark="✗", mark_tone="error") if box.key in blamed else box for box in section.boxes)
        self.sections.append(
            replace(
                section,
                boxes=tuple(replace(box, lit=box.key not in outside) for box in boxes),
                wires=tuple(replace(wire, lit=wire.source not in outside) for wire in section.wires),
            )
        )

    def overview(self, keys: Sequence[str]) -> None:
        """Every link of these nodes, and then those that have none."""
        keys = [key for key in keys if self._admits(key)]
        links = (self.graph.neighbours(key, way) for key in keys for way in ("callees", "callers"))
        found = dict.fromkeys((link.source, link.target) for each in links for link in each.values())
        pairs = [pair for pair in found if self._admits(pair[0]) and self._admits(pair[1])]
        if self.home is None:
            self._between_plugins(pairs)
        self._groups(pairs)
        self.unreached(keys)
        linked = {key for pair in pairs for key in pair}
        alone = [key for key in keys if key not in linked and key not in self.graph.unreached]
        self._list("alone", "On their own", alone)

    def unreached(self, keys: Sequence[str]) -> None:
        found = [key for key in keys if key in self.graph.unreached and self._admits(key)]
        self._list("unreached", "Nothing reaches these", found)

    def _groups(self, pairs: list[Pair]) -> None:
        shared = {target for _, target in pairs if self.graph.nodes[target].kind == "external"}
        found = (each for group in groups(pairs, shared) for each in pictures(group, self._lens.depth, self._folding))
        fold, plugin = "more:pictures", self.home
        for first, excerpt in islice(found, _PICTURES + self._lens.opened.get(fold, 0)):
            own = self.graph.nodes[first].plugin
            title = self.graph.snapshot.plugins[own].name if own and own != plugin and self.home is None else ""
            plugin = own
            self.goes_deeper = True
            self.sections.append(self._section(first, title, excerpt, home=self.home or own))
        if next(found, None):
            drawn = {wire.source for section in self.sections for wire in section.wires}
            self.members[fold] = list(dict.fromkeys(source for source, _ in pairs if source not in drawn))
            self.sections.append(Section(fold, "", (fold_box(fold, 0, len(self.members[fold]), "callers"),)))

    def _between_plugins(self, pairs: list[Pair]) -> None:
        nodes, snapshot = self.graph.nodes, self.graph.snapshot
        ends = dict.fromkeys((nodes[source].plugin, nodes[target].plugin) for source, target in pairs)
        across = [(PLUGIN + one, PLUGIN + other) for one, other in ends if one and other and one != other]
        title = "Between plugins"
        found = (each for group in groups(across) for each in pictures(group, 1, Folding(len(across))))
        for first, excerpt in islice(found, _PICTURES):
            boxes = []
            for key, rank in excerpt.ranks.items():
                plugin = snapshot.plugins[key.removeprefix(PLUGIN)]
                self.members[key] = [each.id for each in snapshot.components_by_plugin[plugin.id] if each.is_markdown]
                boxes.append(plugin_box(key, rank, plugin))
            self.sections.append(Section(first, title, tuple(boxes), tuple(Wire(*pair) for pair in excerpt.pairs)))
            title = ""

    def _list(self, name: str, title: str, keys: list[str]) -> None:
        fold = f"more:{name}"
        count = _LISTED + self._lens.opened.get(fold, 0)
        boxes = [node_box(self.graph, key, 0, self.home) for key in keys[:count]]
        if keys[count:]:
            self.members[fold] = keys[count:]
            boxes.append(fold_box(fold, 0, len(keys) - count))
        if boxes:
            self.sections.append(Section(name, f"{title} · {len(keys):,}", tuple(boxes)))

    def _section(
        self, key: str, title: str, excerpt: Excerpt, home: str | None = None, counted: bool = False
    ) -> Section:
        self.members |= excerpt.folds
        self.undrawn += excerpt.undrawn
        boxes = (
            fold_box(each, rank, len(excerpt.folds[each]))
            if each in excerpt.folds
            else node_box(self.graph, each, rank, home or self.home, self._beyond(each, rank) if counted else 0)
            for each, rank in excerpt.ranks.items()
        )
        return Section(key, title, tuple(boxes), tuple(Wire(*pair, self._tone(*pair)) for pair in excerpt.pairs))

    def _beyond(self, key: str, rank: int) -> int:
        """How many links one more level of depth would add to a node."""
        if abs(rank) < self._lens.depth:
            return 0
        count = sum(map(self._admits, self.graph.neighbours(key, "callees" if rank > 0 else "callers")))
        self.goes_deeper |= count > 0
        return count

    def _tone(self, source: str, target: str) -> WireTone:
        links = self.links(source, target)
        if not any(link.invokes for link in links):
            return "dashed"
        return "broken" if self._is_missing(target) else "cycle" if all(map(self.graph.on_cycle, links)) else "solid"

    def _neighbours(self, direction: Direction, centre: str) -> Neighbours:
        """Calls come before mentions, so that mentions are the first to fold."""

        def of(key: str) -> Iterable[str]:
            links = self.graph.neighbours(key, direction)
            admitted = (each for each in links if each == centre or self._admits(each))
            return sorted(admitted, key=lambda each: not links[each].invokes)

        return of

    def _admits(self, key: str) -> bool:
        return self._lens.kind in (None, self.graph.nodes[key].kind)

    def _is_missing(self, key: str) -> bool:
        return key in self.graph.nodes and self.graph.nodes[key].kind == "missing"
