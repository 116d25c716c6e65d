"""The scenes of a single picture: a node's neighbourhood, and a chain."""

from functools import partial

from msgspec.structs import replace

from tuiapp.core.analysis.chains.excerpt import chain_excerpt, node_id
from tuiapp.core.analysis.chains.search import Chain
from tuiapp.core.analysis.graph.call_graph import Direction, calling_phase
from tuiapp.core.analysis.graph.excerpt import Pair, neighbourhood
from tuiapp.core.model.phase import Phase
from tuiapp.ui.graph.drawing.shapes import Section
from tuiapp.ui.graph.scene import Scene


def add_neighbourhood(scene: Scene, centre: str, phase: Phase | None) -> None:
    """The callers and callees of a node. The calls that `phase` makes are lit."""
    graph = scene.graph

    def neighbours(direction: Direction, key: str) -> list[str]:
        # Mentions come last, so that they are the first to fold.
        links = graph.neighbours(key, direction)
        admitted = (each for each in links if each == centre or scene.admits(each))
        return sorted(admitted, key=lambda each: not links[each].invokes)

    walks = partial(neighbours, "callees"), partial(neighbours, "callers")
    section = scene.section(centre, neighbourhood(centre, *walks, scene.lens.depth, scene.folding), to_depth=True)
    links = graph.callees.get(centre, {})
    boxes = [replace(section.boxes[0], frame="always")]
    for box in section.boxes[1:]:
        has_room = box.key in links and scene.lens.depth == 1 and not box.note
        caller = calling_phase(graph.snapshot, links[box.key].calls[0]) if has_room else None
        boxes.append(replace(box, note=f"in {caller.title}") if caller else box)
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
