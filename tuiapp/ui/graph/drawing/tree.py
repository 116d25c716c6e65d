"""A section laid out as an indented tree: a row for each box, under the box that leads to it."""

from msgspec.structs import replace

from tuiapp.core.model.snapshot import grouped
from tuiapp.ui.graph.drawing.bundles import Bundle
from tuiapp.ui.graph.drawing.labels import label_width, shortened
from tuiapp.ui.graph.drawing.layout import Placed, SectionLayout
from tuiapp.ui.graph.drawing.shapes import Room, Section
from tuiapp.ui.graph.drawing.strokes import ARROWS, RIGHT, UP, Stroke

_INDENT = 4


def lay_out_tree(section: Section, room: Room) -> SectionLayout:
    """The boxes come in reading order, with their depths as ranks. All get one rank, so that up and down go by row."""
    boxes = {}
    for row, box in enumerate(section.boxes):
        x = box.rank * _INDENT
        spare = room.width - x - label_width(shortened(box, note=0)) - 1
        box = replace(shortened(box, note=max(0, spare)), rank=0)
        boxes[box.key] = Placed(box, x, row, label_width(box), 1, False)
    strokes = []
    for key, wires in grouped(section.wires, lambda wire: wire.source).items():
        stroke = Stroke()
        start = stroke.ends[key] = boxes[key].x + 1, boxes[key].y + 1
        stroke.add(start, UP)
        corner = start
        for wire in wires:
            end = stroke.ends[wire.target] = boxes[wire.target].x - 1, boxes[wire.target].y
            stroke.line(corner, corner := (start[0], end[1]))
            stroke.line(corner, end)
            stroke.add(end, RIGHT)
            stroke.arrows[end] = ARROWS[RIGHT]
        strokes.append((Bundle(tuple(wires), ()), stroke))
    return SectionLayout(boxes, strokes)
