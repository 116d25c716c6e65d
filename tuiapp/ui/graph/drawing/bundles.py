"""Wires that may share a line.

In a bundle every source calls every target. Bundles never touch each other, so whatever a line seems to join, it joins.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from operator import attrgetter

from msgspec import Struct

from tuiapp.core.model.snapshot import grouped
from tuiapp.ui.graph.drawing.shapes import Wire

BEFORE, AFTER = 0, 1
"""The sides of a box. Channel `n` lies after rank `n` and before rank `n + 1`."""

_End = Callable[[Wire], Hashable]
_START, _END = attrgetter("source", "pattern"), attrgetter("target", "head")
"""Wires share a start only if their patterns are alike, and an end only if their heads are."""


class Pin(Struct, frozen=True):
    """Where a bundle meets a box."""

    key: str
    side: int
    is_target: bool


class Bundle(Struct, frozen=True):
    wires: tuple[Wire, ...]
    pins: tuple[Pin, ...]


def bundle_wires(wires: Iterable[Wire], ranks: Mapping[str, int]) -> list[Bundle]:
    def look(wire: Wire) -> tuple[bool, str]:
        return ranks[wire.target] < ranks[wire.source], wire.label

    return [
        Bundle(tuple(group), _pins(group, ranks, backward))
        for (backward, *_), alike in grouped(wires, look).items()
        for group in _complete_groups(alike)
    ]


def _complete_groups(wires: list[Wire]) -> Iterator[list[Wire]]:
    """Greedily, the groups that save the most pins. On a tie a fan-out wins, since it reads best."""
    while wires:
        candidates = [*_fans(wires, _START, _END), *_fans(wires, _END, _START)]
        taken: set[Wire] = set()
        best = max(map(len, candidates))
        for group in candidates:
            if len(group) == best and taken.isdisjoint(group):
                taken.update(group)
                yield group
        wires = [wire for wire in wires if wire not in taken]


def _fans(wires: list[Wire], near: _End, far: _End) -> Iterator[list[Wire]]:
    """The wires of each box at their `near` end. Boxes that have the same far ends go together."""
    fans = grouped(wires, near).values()
    for alike in grouped(fans, lambda fan: frozenset(map(far, fan))).values():
        yield [wire for fan in alike for wire in fan]


def _pins(wires: list[Wire], ranks: Mapping[str, int], backward: bool) -> tuple[Pin, ...]:
    """A wire within one rank leaves and returns on the same side."""
    sources = dict.fromkeys(wire.source for wire in wires)
    first = min(ranks[key] for key in sources)
    targets = dict.fromkeys(wire.target for wire in wires)
    return (
        *(Pin(key, BEFORE if backward else AFTER, False) for key in sources),
        *(Pin(key, BEFORE if ranks[key] > first else AFTER, True) for key in targets),
    )
