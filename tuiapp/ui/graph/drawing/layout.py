"""A section, laid out in cells."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace
from rich.cells import cell_len

from tuiapp.core.model.snapshot import grouped
from tuiapp.ui.graph.drawing.bundles import AFTER, BEFORE, Bundle, bundle_wires
from tuiapp.ui.graph.drawing.channels import Trunk, route
from tuiapp.ui.graph.drawing.labels import fitted, label_width, shortened
from tuiapp.ui.graph.drawing.placement import Net, Port, Slot, connect, order, spread
from tuiapp.ui.graph.drawing.shapes import Box, Room, Section, Wire
from tuiapp.ui.graph.drawing.strokes import ARROWS, DOWN, LEFT, RIGHT, UP, Point, Stroke

STACKED_ROWS = 14
"""The rows that a picture may spend on frames when it is one of several."""
_LIST_GAP = 2
_LEAST_COLUMN = 7
_TUCK_MARGIN = 2
"""The line that leads from tucked callers to their callee, and its arrow."""


class Exit(Struct, frozen=True):
    """Where a wire leaves a frame."""

    point: Point
    direction: int
    label: str


class Placed(Struct, frozen=True):
    box: Box
    x: int
    y: int
    width: int
    height: int
    framed: bool
    exits: tuple[Exit, ...] = ()


class SectionLayout(Struct, frozen=True):
    boxes: dict[str, Placed]
    strokes: list[tuple[Bundle, Stroke]]

    @property
    def width(self) -> int:
        edges = [each.x + each.width for each in self.boxes.values()]
        return max(edges + [max(stroke.arms)[0] + 1 for _, stroke in self.strokes])


class _Channel(Struct, frozen=True):
    lead: int
    """The cells before its first track."""
    pitch: int
    length: int


def lay_out(section: Section, room: Room) -> SectionLayout:
    return _lay_out(Section("", "", section.boxes, section.wires), room)


@lru_cache(maxsize=128)
def _lay_out(section: Section, room: Room) -> SectionLayout:
    """Cached, since a picture is laid out first to see whether it fits, and then to be painted."""
    ranks = {rank: index for index, rank in enumerate(sorted({box.rank for box in section.boxes}))}
    boxes = [replace(shortened(box), rank=ranks[box.rank]) for box in section.boxes]
    if not section.wires and all(box.frame != "always" for box in boxes):
        return _as_list(boxes, room)
    bundles = bundle_wires(section.wires, {box.key: box.rank for box in boxes})
    layout = _Builder(boxes, bundles, room).build()
    if room.downwards or len(ranks) < 3 or layout.width <= room.width or not (inlet := _inlet(boxes, bundles)):
        return layout
    rest = [replace(box, rank=box.rank - 1) for box in boxes if box.rank]
    callers = [replace(box, rank=-1) for box in boxes if not box.rank]
    return _Builder(rest, [each for each in bundles if each is not inlet], replace(room, rows=0), callers).build(inlet)


def fits(boxes: tuple[Box, ...], wires: tuple[Wire, ...], width: int) -> bool:
    if len({box.rank for box in boxes}) * _LEAST_COLUMN > width:
        return False
    return any(lay_out(Section("", "", boxes, wires), Room(width, rows)).width <= width for rows in (STACKED_ROWS, 0))


def _inlet(boxes: list[Box], bundles: list[Bundle]) -> Bundle | None:
    """The line from all of the first rank to the lone box of the second, if the first rank has no other."""
    first, second = ({box.key for box in boxes if box.rank == rank} for rank in (0, 1))
    lines = [each for each in bundles if any(pin.key in first for pin in each.pins)]
    pins = {(key, False) for key in first} | {(key, True) for key in second}
    is_plain = len(second) == len(lines) == 1 and {(pin.key, pin.is_target) for pin in lines[0].pins} == pins
    return lines[0] if is_plain else None


def _as_list(boxes: list[Box], room: Room) -> SectionLayout:
    """Boxes without wires fill as many columns as fit."""
    width = max(map(label_width, boxes)) + _LIST_GAP
    rows = -(-len(boxes) // max(1, room.width // width))
    placed = (
        Placed(replace(box, rank=index // rows), index // rows * width, index % rows, label_width(box), 1, False)
        for index, box in enumerate(boxes)
    )
    return SectionLayout({each.box.key: each for each in placed}, [])


class _Builder:
    def __init__(self, boxes: list[Box], bundles: list[Bundle], room: Room, tucked: Sequence[Box] = ()) -> None:
        """The `tucked` boxes call the lone box of the first rank. They lie above and below it, to save a column."""
        self._tucked = tucked
        self._margin = _TUCK_MARGIN if tucked else 0
        self._room = room
        self._bundles = bundles
        self._ranks, self._nets = connect(boxes, bundles)
        self._extents: dict[Slot, tuple[int, int]] = {}
        """Where each slot starts along the diagram, and where the next cell is."""

    def build(self, inlet: Bundle | None = None) -> SectionLayout:
        order(self._ranks)
        for rank in self._ranks:
            self._size_across(rank)
        if self._room.downwards:
            spread(self._ranks, gap=1, extent=self._room.width)
        else:
            tallest = max(sum(slot.size for slot in rank) for rank in self._ranks)
            spread(self._ranks, gap=0, extent=max(tallest, self._room.rows))
        above = (len(self._tucked) + 1) // 2
        lift = max(0, above - self._ranks[0][0].start)
        for slot in (slot for rank in self._ranks for slot in rank):
            slot.start += lift
        nets = grouped(self._nets, lambda net: net.channel)
        trunks = [route(nets.get(channel, [])) for channel in range(len(self._ranks))]
        channels = self._size_channels(nets, trunks)
        lengths = [each.length for each in channels]
        depths = self._size_along(sum(lengths))
        starts = list(accumulate(map(sum, zip(depths, lengths, strict=True)), initial=self._margin))
        for rank, start, depth in zip(self._ranks, starts, depths, strict=False):
            self._extend(rank, start, depth)
        strokes = [Stroke() for _ in self._bundles]
        by_net = grouped((trunk for channel in trunks for trunk in channel), lambda trunk: trunk.net)
        for net in self._nets:
            channel, own = channels[net.channel], by_net.get(net, [])
            first = starts[net.channel] + depths[net.channel] + channel.lead
            tracks = [first + trunk.track * channel.pitch for trunk in own] or [first]
            self._draw_net(strokes[net.bundle], net, own, tracks)
        boxes = {slot.box.key: self._placed(slot, slot.box) for rank in self._ranks for slot in rank if slot.box}
        layout = SectionLayout(boxes, list(zip(self._bundles, strokes, strict=True)))
        return self._tuck(layout, inlet, above) if inlet else layout

    def _tuck(self, layout: SectionLayout, inlet: Bundle, above: int) -> SectionLayout:
        callee = next(each for each in layout.boxes.values() if each.box.rank == 0)
        rows = (callee.y + step + callee.height * (step >= 0) for step in range(-above, len(self._tucked) - above))
        callers = [
            Placed(box, callee.x, y, label_width(box), 1, False) for box, y in zip(self._tucked, rows, strict=True)
        ]
        stroke = Stroke()
        for each in (*callers, callee):
            end = stroke.ends[each.box.key] = each.x - 1, each.y + (each.height - 1) // 2
            stroke.line((0, callers[0].y), (0, end[1]))
            stroke.line((0, end[1]), end)
            stroke.add(end, RIGHT)
        stroke.arrows[stroke.ends[callee.box.key]] = ARROWS[RIGHT]
        return SectionLayout(
            layout.boxes | {each.box.key: each for each in callers}, [*layout.strokes, (inlet, stroke)]
        )

    def _size_across(self, rank: list[Slot]) -> None:
        rows = sum(max(1, *map(len, slot.ports)) + 2 * bool(slot.box and slot.box.frame != "rarely") for slot in rank)
        roomy = rows <= self._room.rows
        for slot in rank:
            if slot.box and self._room.downwards:
                for port in (*slot.ports[BEFORE], *slot.ports[AFTER]):
                    port.span = 2 + cell_len(self._label(port))
                spans = (sum(port.span for port in ports) for ports in slot.ports)
                slot.framed, slot.size = True, 2 + max(label_width(slot.box), *spans)
            elif slot.box:
                most = max(1, *map(len, slot.ports))
                slot.framed = most > 1 or slot.box.frame == "always" or (roomy and slot.box.frame == "roomy")
                slot.size = most + 2 * slot.framed

    def _size_channels(self, nets: dict[int, list[Net]], trunks: list[list[Trunk]]) -> list[_Channel]:
        """An arrow needs a cell of its own, at either end of a channel."""
        tracks = [max((trunk.track + 1 for trunk in channel), default=0) for channel in trunks]
        if self._room.downwards:
            ports = ([port for net in nets.get(index, []) for port in net.ports[AFTER]] for index in range(len(trunks)))
            leads = [int(any(port.is_target for port in channel)) for channel in ports]
            return [_Channel(lead, 1, lead + count + 1) for lead, count in zip(leads, tracks, strict=True)]
        widths = (max(label_width(slot.box) + 2 for slot in rank if slot.box) for rank in self._ranks)
        spacious = not self._tucked and sum(widths) + 2 * sum(tracks) + 4 * len(nets) <= self._room.width
        pitches = (1 + (spacious or count > 1) for count in tracks)
        return [
            _Channel(1 + spacious, pitch, (count * pitch + 2 + 2 * spacious) * (index in nets))
            for index, (count, pitch) in enumerate(zip(tracks, pitches, strict=True))
        ]

    def _size_along(self, channels: int) -> list[int]:
        if self._room.downwards:
            return [3] * len(self._ranks)
        frames = sum(2 * any(slot.framed for slot in rank) for rank in self._ranks)
        boxes = [[slot.box for slot in rank if slot.box] for rank in self._ranks]
        boxes[0] += self._tucked
        cut = {box.key: box for box in fitted(boxes, self._room.width - self._margin - channels - frames)}
        self._tucked = [cut[box.key] for box in self._tucked]
        for slot in (slot for rank in self._ranks for slot in rank):
            slot.box = slot.box and cut[slot.box.key]
        depths = [max(label_width(slot.box) + 2 * slot.framed for slot in rank if slot.box) for rank in self._ranks]
        return [max([depths[0], *map(label_width, self._tucked)]), *depths[1:]]

    def _extend(self, rank: list[Slot], start: int, depth: int) -> None:
        """The frames of a rank line up at both ends."""
        widths = {slot: label_width(slot.box) for slot in rank if slot.box}
        framed = max((width + 2 for slot, width in widths.items() if slot.framed), default=0)
        for slot in rank:
            length = depth if self._room.downwards or not slot.box else framed if slot.framed else widths[slot]
            self._extents[slot] = start, start + length

    def _draw_net(self, stroke: Stroke, net: Net, trunks: list[Trunk], tracks: list[int]) -> None:
        for trunk, track in zip(trunks, tracks, strict=False):
            stroke.line(self._point(track, trunk.low), self._point(track, trunk.high))
        if trunks and (jog := trunks[0].jog) is not None:
            stroke.line(self._point(tracks[0], jog), self._point(tracks[1], jog))
        for port in (*net.ports[AFTER], *net.ports[BEFORE]):
            start, stop = self._extents[port.slot]
            end = self._point(stop if port.side == AFTER else start - 1, port.across)
            stroke.line(end, self._point(tracks[0] if port.side == AFTER else tracks[-1], port.across))
            if port.slot.box:
                inwards = self._direction(1 - port.side)
                stroke.add(end, inwards)
                stroke.ends[port.slot.box.key] = end
                if port.is_target:
                    stroke.arrows[end] = ARROWS[inwards]
            elif port.side == AFTER:
                stroke.line(self._point(start - 1, port.across), end)

    def _placed(self, slot: Slot, box: Box) -> Placed:
        start, stop = self._extents[slot]
        exits = tuple(
            Exit(self._point(along, port.across), self._direction(side), self._label(port))
            for side, along in ((BEFORE, start), (AFTER, stop - 1))
            for port in slot.ports[side]
            if not port.is_target
        )
        return Placed(box, *self._point(start, slot.start), *self._point(stop - start, slot.size), slot.framed, exits)

    def _label(self, port: Port) -> str:
        return self._bundles[port.net.bundle].wires[0].label if self._room.downwards and not port.is_target else ""

    def _point(self, along: int, across: int) -> Point:
        return (across, along) if self._room.downwards else (along, across)

    def _direction(self, side: int) -> int:
        return ((UP, DOWN) if self._room.downwards else (LEFT, RIGHT))[side]
