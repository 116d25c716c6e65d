"""The order of each rank, and where each box and pin lies across the diagram."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from statistics import fmean, median_low

from tuiapp.ui.graph.drawing.bundles import AFTER, BEFORE, Bundle
from tuiapp.ui.graph.drawing.shapes import Box

_SWEEPS = (BEFORE, AFTER, BEFORE, AFTER, BEFORE)
"""The side that each sweep looks at."""


@dataclass(eq=False)
class Slot:
    """A box, or without one the passage of a bundle through a rank."""

    box: Box | None
    ports: tuple[list[Port], list[Port]] = field(default_factory=lambda: ([], []))
    """By side."""
    framed: bool = False
    size: int = 1
    start: int = 0


@dataclass(eq=False)
class Port:
    slot: Slot
    net: Net
    side: int
    is_target: bool = False
    span: int = 1
    offset: int = 0

    @property
    def across(self) -> int:
        return self.slot.start + self.offset


@dataclass(eq=False)
class Net:
    """The part of a bundle in one channel."""

    bundle: int
    channel: int
    ports: tuple[list[Port], list[Port]] = field(default_factory=lambda: ([], []))
    """By the side of their slots, so those at `AFTER` belong to the earlier rank."""


def connect(boxes: list[Box], bundles: list[Bundle]) -> tuple[list[list[Slot]], list[Net]]:
    """The slots of each rank, and the nets between them. Ranks count from 0."""
    slots = {box.key: Slot(box) for box in boxes}
    rank_of = {box.key: box.rank for box in boxes}
    ranks: list[list[Slot]] = [[] for _ in range(max(rank_of.values()) + 1)]
    for box in boxes:
        ranks[box.rank].append(slots[box.key])
    nets: list[Net] = []
    for index, bundle in enumerate(bundles):
        channels = [rank_of[pin.key] - (pin.side == BEFORE) for pin in bundle.pins]
        own = {channel: Net(index, channel) for channel in range(min(channels), max(channels) + 1)}
        for pin, channel in zip(bundle.pins, channels, strict=True):
            _attach(Port(slots[pin.key], own[channel], pin.side, pin.is_target))
        for rank in list(own)[1:]:
            ranks[rank].append(passage := Slot(None))
            _attach(Port(passage, own[rank - 1], BEFORE))
            _attach(Port(passage, own[rank], AFTER))
        nets += own.values()
    return ranks, nets


def _attach(port: Port) -> None:
    port.slot.ports[port.side].append(port)
    port.net.ports[port.side].append(port)


def order(ranks: list[list[Slot]]) -> None:
    """Sort each rank by where its neighbours are, which takes out most crossings. `start` is then the place in line."""
    for rank in ranks:
        _number(rank)
    for side in _SWEEPS:
        for rank in ranks if side == BEFORE else reversed(ranks):
            pulls = {slot: fmean(each for _, each in found) for slot, found in _pulls(rank, side).items()}
            moved = iter(sorted(pulls, key=pulls.__getitem__))
            rank[:] = [next(moved) if slot in pulls else slot for slot in rank]
            rank.sort(key=lambda slot: bool(slot.box and slot.box.last))
            _number(rank)


def _number(rank: list[Slot]) -> None:
    for index, slot in enumerate(rank):
        slot.start = index


def spread(ranks: list[list[Slot]], gap: int, extent: int) -> None:
    """Give each slot its `start` and each port its `offset`, keeping wires as straight as order and `extent` allow."""
    for rank in ranks:
        _pack(rank, {}, gap, 0)
    for side in _SWEEPS:
        for rank in ranks if side == BEFORE else reversed(ranks):
            for slot in rank:
                _arrange_ports(slot)
            wishes = {
                slot: median_low(across - port.offset for port, across in found)
                for slot, found in _pulls(rank, side).items()
            }
            _pack(rank, wishes, gap, extent)
    least = min(rank[0].start for rank in ranks)
    for slot in (slot for rank in ranks for slot in rank):
        slot.start -= least


def _pulls(rank: list[Slot], side: int) -> dict[Slot, list[tuple[Port, int]]]:
    """For each slot's ports on one side, the middle of what each is wired to in the next rank."""
    middles: dict[Net, int] = {}
    pulls = defaultdict(list)
    for port in (port for slot in rank for port in slot.ports[side]):
        if far := port.net.ports[1 - side]:
            if port.net not in middles:
                middles[port.net] = median_low(each.across for each in far)
            pulls[port.slot].append((port, middles[port.net]))
    return pulls


def _arrange_ports(slot: Slot) -> None:
    def heading(port: Port) -> float:
        return fmean(each.across for each in port.net.ports[1 - port.side] or port.net.ports[port.side])

    for ports in slot.ports:
        if len(ports) > 1:
            ports.sort(key=heading)
        spans = [port.span for port in ports]
        # A lone port goes in the middle if its label allows, so that a run of boxes makes a straight line.
        offset = min((slot.size - 1) // 2, slot.size - slot.framed - sum(spans))
        if len(ports) > 1:
            offset = (slot.size - sum(spans)) // 2
        for port in ports:
            port.offset = offset
            offset += port.span


def _weight(slot: Slot) -> int:
    """How hard it pulls to keep its wires straight. A dead end gives way to what leads on."""
    return 100 if not all(slot.ports) else 400 if slot.box else 800


def _pack(rank: list[Slot], wishes: dict[Slot, int], gap: int, extent: int) -> None:
    """The starts nearest to the wishes that keep the order. Slots that collide pool, and move as one."""
    pools: list[list[int]] = []
    taken = 0
    for slot in rank:
        weight = _weight(slot) if slot in wishes else 1
        pool = [(wishes.get(slot, slot.start) - taken) * weight, weight, 1]
        while pools and pools[-1][0] * pool[1] > pool[0] * pools[-1][1]:
            pool = [earlier + later for earlier, later in zip(pools.pop(), pool, strict=True)]
        pools.append(pool)
        taken += slot.size + gap
    slack = max(0, extent - taken)
    least = -(taken + slack) // 2
    shifts = (
        min(max(round(total / weight), least), least + slack) for total, weight, count in pools for _ in range(count)
    )
    taken = 0
    for slot, shift in zip(rank, shifts, strict=True):
        slot.start = taken + shift
        taken += slot.size + gap
