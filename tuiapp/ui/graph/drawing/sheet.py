"""A section, painted: its cells at rest, and the cells that change when something is selected."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from rich.cells import cell_len

from tuiapp.core.model.snapshot import grouped
from tuiapp.ui.graph.drawing.labels import label
from tuiapp.ui.graph.drawing.layout import Placed, lay_out
from tuiapp.ui.graph.drawing.shapes import Room, Section, Wire
from tuiapp.ui.graph.drawing.strokes import DOUBLE, HEAVY, LEVEL, LIGHT, Point, Stroke, junction
from tuiapp.ui.graph.drawing.tree import lay_out_tree

Run = tuple[str, str]
"""Text and its tone."""
Cells = dict[int, dict[int, Run]]
"""Runs by their row and first column."""
Emphasis = Literal["none", "lit", "end", "cursor"]

_WARNINGS = ("cycle", "broken")
_HEADS = {"seen": {}, "unseen": str.maketrans("▲▶▼◀", "△▷▽◁"), "unknown": str.maketrans("▲▶▼◀", "^>v<")}
_FRAMES = {"none": LIGHT, "lit": HEAVY, "end": DOUBLE, "cursor": DOUBLE}


class Sheet:
    def __init__(self, section: Section, room: Room) -> None:
        layout = (lay_out_tree if section.is_tree else lay_out)(section, room)
        self.section = section
        self.boxes = layout.boxes
        self.strokes = layout.strokes
        self._bundle_of = {wire: index for index, (bundle, _) in enumerate(self.strokes) for wire in bundle.wires}
        self._wires_at = (
            grouped(section.wires, lambda wire: wire.source),
            grouped(section.wires, lambda wire: wire.target),
        )
        self._owners: dict[Point, int] = {}
        for index, (_, stroke) in enumerate(self.strokes):
            # Where two lines cross, the upright one is drawn unbroken, so that a crossing never looks like a junction.
            self._owners |= {at: index for at, arms in stroke.arms.items() if arms != LEVEL or at not in self._owners}
        self.cells: Cells = {}
        for index, (bundle, _) in enumerate(self.strokes):
            self._paint_bundle(self.cells, index, bundle.wires)
        for placed in self.boxes.values():
            _paint_box(self.cells, placed, "lit" if placed.box.lit else "none")
        self.height = max(self.cells) + 1
        self.width = max((x := max(row)) + cell_len(row[x][0]) for row in self.cells.values())

    def wires_at(self, key: str) -> list[Wire]:
        return [*self._wires_at[0].get(key, ()), *self._wires_at[1].get(key, ())]

    def end(self, wire: Wire, key: str) -> Point:
        """The cell where the wire meets one of its boxes."""
        return self.strokes[self._bundle_of[wire]][1].ends[key]

    def at(self, x: int, y: int) -> str | Wire | None:
        """The box at a cell, or the wire: of those that share the cell, the one whose ends are nearest."""
        for key, box in self.boxes.items():
            if 0 <= x - box.x < box.width and 0 <= y - box.y < box.height:
                return key
        if (index := self._owners.get((x, y))) is None:
            return None
        bundle, stroke = self.strokes[index]
        distances = {key: abs(end[0] - x) + abs(end[1] - y) for key, end in stroke.ends.items()}
        return min(bundle.wires, key=lambda wire: distances[wire.source] + distances[wire.target])

    def highlight(self, selected: str | Wire, active: bool = True) -> Cells:
        """Thick lines show a selected wire; else the lit wires; else, while `active`, those of the selected box."""
        cells: Cells = {}
        if isinstance(selected, Wire):
            self._stress(cells, [selected], "selected")
            for key in (selected.source, selected.target):
                _paint_box(cells, self.boxes[key], "end")
            return cells
        if lit := [wire for wire in self.section.wires if wire.lit]:
            self._stress(cells, lit, "lit")
        elif active:
            self._stress(cells, self.wires_at(selected), "selected")
        _paint_box(cells, self.boxes[selected], "cursor")
        return cells

    def _stress(self, cells: Cells, wires: list[Wire], tone: str) -> None:
        for index, group in grouped(wires, self._bundle_of.__getitem__).items():
            self._paint_bundle(cells, index, group, tone)

    def _paint_bundle(self, cells: Cells, index: int, wires: Sequence[Wire], stress: str = "") -> None:
        """A wire that warns has its colour only where it runs alone. A stressed wire passes over those it crosses."""
        bundle, stroke = self.strokes[index]
        looks = grouped(
            wires, lambda wire: (wire.tone if wire.tone in _WARNINGS else stress or wire.tone, wire.pattern)
        )
        is_whole = len(looks) == 1 and len(wires) == len(bundle.wires)
        heads = {stroke.ends[wire.target]: wire.head for wire in wires if wire.head != "plain"}
        thick: dict[Point, int] = {}
        for tone, pattern in sorted(looks, key=lambda each: (not each[1], each[0] not in _WARNINGS)):
            for (x, y), used in (stroke.arms if is_whole else _way(stroke, looks[tone, pattern])).items():
                thick[x, y] = thick.get((x, y), 0) | (used if stress else 0)
                if self._owners[x, y] == index or (stress and x not in cells.get(y, ())):
                    run = stroke.arrows.get((x, y)) or _junction(stroke.arms[x, y], thick[x, y], pattern), tone
                    if head := heads.get((x, y)):
                        run = run[0].translate(_HEADS[head]), "seen" if head == "seen" else tone
                    cells.setdefault(y, {})[x] = run


paint = lru_cache(maxsize=128)(Sheet)
"""A save that leaves a picture as it was does not draw it again."""
_junction = lru_cache(maxsize=None)(junction)


def _way(stroke: Stroke, wires: list[Wire]) -> dict[Point, int]:
    """The arms of a stroke that some of its wires use."""
    fans = [grouped(wires, lambda wire: wire.source), grouped(wires, lambda wire: wire.target)]
    found: dict[Point, int] = {}
    for key, fan in min(fans, key=len).items():
        others = (wire.target if wire.source == key else wire.source for wire in fan)
        for point, arms in stroke.between(key, others).items():
            found[point] = found.get(point, 0) | arms
    return found


def _paint_box(cells: Cells, placed: Placed, emphasis: Emphasis) -> None:
    pieces = label(placed.box)
    if emphasis != "none":
        strong = {"cursor": "cursor", "end": "selected", "lit": "strong"}[emphasis]
        pieces = [(text, strong if tone == "" or emphasis == "cursor" else tone) for text, tone in pieces]
    if placed.framed:
        _paint_frame(cells, placed, emphasis)
        pieces.append((" " * (placed.width - 2 - sum(cell_len(text) for text, _ in pieces)), pieces[-1][1]))
    x, row = placed.x + placed.framed, cells.setdefault(placed.y + (placed.height - 1) // 2, {})
    for text, tone in pieces:
        if text:
            row[x] = text, tone
            x += cell_len(text)


def _paint_frame(cells: Cells, placed: Placed, emphasis: Emphasis) -> None:
    frame = _FRAMES[emphasis]
    tone = {"none": placed.box.frame_tone, "lit": "lit"}.get(emphasis, "selected")
    left, right, bottom = placed.x, placed.x + placed.width - 1, placed.y + placed.height - 1
    for y in range(placed.y + 1, bottom):
        cells.setdefault(y, {}).update({left: (frame.side, tone), right: (frame.side, tone)})
    for y, (first, middle, last) in ((placed.y, tuple(frame.top)), (bottom, tuple(frame.bottom))):
        row = cells.setdefault(y, {})
        row.update(dict.fromkeys(range(left, right), (middle, tone)) | {left: (first, tone), right: (last, tone)})
    for each in placed.exits:
        x, y = each.point
        cells[y][x] = frame.exits[each.direction], tone
        if each.label:
            for covered in range(x + 1, x + 1 + cell_len(each.label)):
                del cells[y][covered]
            cells[y][x + 1] = each.label, "muted"
