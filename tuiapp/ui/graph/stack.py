"""Stacks painted sections one below the other, and moves the cursor through them."""

from bisect import bisect_right
from collections.abc import Sequence

from msgspec import Struct
from textual.geometry import Region

from tuiapp.ui.graph.drawing.shapes import Room, Section, Wire
from tuiapp.ui.graph.drawing.sheet import Sheet, paint


class Cursor(Struct, frozen=True):
    """On a box or, with `wire`, on one of that box's wires."""

    section: str
    box: str
    wire: Wire | None = None

    @property
    def far_end(self) -> str:
        if not self.wire:
            return self.box
        return self.wire.target if self.wire.source == self.box else self.wire.source


class Stack:
    def __init__(self, sections: Sequence[Section], room: Room) -> None:
        self.room = room
        self.sheets = {section.key: paint(section, room) for section in sections}
        self._order = list(self.sheets.values())
        self.tops: dict[str, int] = {}
        """The row of each sheet. Its title is on the row above."""
        row = 0
        for key, sheet in self.sheets.items():
            self.tops[key] = row + bool(sheet.section.title)
            row = self.tops[key] + sheet.height + 1
        self._starts = [top - 1 for top in self.tops.values()]
        self.height = max(0, row - 1)
        self.width = max((sheet.width for sheet in self._order), default=0)

    def row(self, y: int) -> tuple[Sheet, int]:
        """The sheet at a row, and the row within it: -1 is its title."""
        sheet = self._order[max(0, bisect_right(self._starts, y) - 1)]
        return sheet, y - self.tops[sheet.section.key]

    def region(self, section: str, key: str) -> Region:
        box = self.sheets[section].boxes[key]
        return Region(box.x, box.y + self.tops[section], box.width, box.height)

    def clean_edges(self, section: str) -> set[int]:
        """The columns where a box starts and none is cut."""
        spans = {(each.x, each.x + each.width) for each in self.sheets[section].boxes.values()}
        return {0} | {x for x, _ in spans if not any(start < x < stop for start, stop in spans)}

    def first(self) -> Cursor | None:
        return next((Cursor(key, sheet.section.boxes[0].key) for key, sheet in self.sheets.items()), None)

    def again(self, cursor: Cursor) -> Cursor | None:
        """What is left of a cursor from an earlier stack."""
        sheets = [self.sheets[cursor.section]] if cursor.section in self.sheets else []
        sheet = next((each for each in (*sheets, *self._order) if cursor.box in each.boxes), None)
        if not sheet:
            return None
        ends = cursor.wire and (cursor.wire.source, cursor.wire.target)
        wire = next((each for each in sheet.wires_at(cursor.box) if (each.source, each.target) == ends), None)
        return Cursor(sheet.section.key, cursor.box, wire)

    def at(self, x: int, y: int) -> Cursor | None:
        if not 0 <= y < self.height:
            return None
        sheet, row = self.row(y)
        found = sheet.at(x, row)
        if isinstance(found, Wire):
            return Cursor(sheet.section.key, found.source, found)
        return None if found is None else Cursor(sheet.section.key, found)

    def along(self, cursor: Cursor, step: int) -> Cursor:
        """From a box to its nearest wire on that side, and from a wire to one of its ends."""
        if cursor.wire:
            onwards = self._side(cursor, cursor.wire) == step
            return Cursor(cursor.section, cursor.far_end if onwards else cursor.box)
        _, across = self._position(cursor.section, cursor.box)
        wires = self._wires(cursor, step)
        if wires:
            return min(wires, key=lambda each: abs(self._position(each.section, each.far_end)[1] - across))
        sheet = self.sheets[cursor.section]
        rank = sheet.boxes[cursor.box].box.rank + step
        others = [key for key, each in sheet.boxes.items() if each.box.rank == rank]
        nearest = min(others, key=lambda key: abs(self._position(cursor.section, key)[1] - across), default=cursor.box)
        return Cursor(cursor.section, nearest)

    def across(self, cursor: Cursor, step: int) -> Cursor:
        """To the next wire of the same box, or the next box of the same rank, or else the next sheet."""
        sheet = self.sheets[cursor.section]
        if cursor.wire:
            line = self._wires(cursor, self._side(cursor, cursor.wire))
        else:
            rank = sheet.boxes[cursor.box].box.rank
            line = self._in_line(
                [Cursor(cursor.section, key) for key, each in sheet.boxes.items() if each.box.rank == rank]
            )
        if 0 <= (index := line.index(cursor) + step) < len(line):
            return line[index]
        if cursor.wire or not 0 <= (index := self._order.index(sheet) + step) < len(self._order):
            return cursor
        other = self._order[index]
        rank = min(sheet.boxes[cursor.box].box.rank, max(each.box.rank for each in other.boxes.values()))
        line = self._in_line(
            [Cursor(other.section.key, key) for key, each in other.boxes.items() if each.box.rank == rank]
        )
        return line[0 if step > 0 else -1]

    def near(self, x: int, y: int) -> Cursor:
        """The box nearest to a cell."""
        sheet, row = self.row(min(max(0, y), self.height - 1))
        nearest = min(sheet.boxes.values(), key=lambda each: 3 * abs(each.y - row) + abs(each.x - x))
        return Cursor(sheet.section.key, nearest.box.key)

    def _wires(self, cursor: Cursor, side: int) -> list[Cursor]:
        wires = self.sheets[cursor.section].wires_at(cursor.box)
        return self._in_line(
            [Cursor(cursor.section, cursor.box, each) for each in wires if self._side(cursor, each) == side]
        )

    def _in_line(self, cursors: list[Cursor]) -> list[Cursor]:
        return sorted(cursors, key=lambda each: self._position(each.section, each.far_end)[::-1])

    def _side(self, cursor: Cursor, wire: Wire) -> int:
        """-1 if the wire meets the cursor's box from before, and 1 if from after."""
        sheet = self.sheets[cursor.section]
        (x, y), box = sheet.end(wire, cursor.box), sheet.boxes[cursor.box]
        other = sheet.boxes[wire.target if wire.source == cursor.box else wire.source]
        if other.box.rank > box.box.rank:  # a tucked caller's wire leaves it backwards, but leads on
            return 1
        return -1 if x < box.x or y < box.y else 1

    def _position(self, section: str, key: str) -> tuple[int, int]:
        """A box's middle, along and across."""
        box = self.sheets[section].boxes[key]
        x, y = box.x + box.width // 2, box.y + (box.height - 1) // 2
        return (y, x) if self.room.downwards else (x, y)
