"""Tracks for the nets between two ranks, such that different nets only ever cross at right angles."""

from dataclasses import dataclass
from itertools import count

from tuiapp.ui.graph.drawing.bundles import AFTER, BEFORE
from tuiapp.ui.graph.drawing.placement import Net


@dataclass(eq=False)
class Trunk:
    """A line across the channel, with branches to the earlier rank and to the later one."""

    net: Net
    earlier: set[int]
    later: set[int]
    jog: int | None = None
    """Where the two halves of a split net meet."""
    track: int = 0

    def __post_init__(self) -> None:
        self.low, self.high = min(self.earlier | self.later), max(self.earlier | self.later)

    def crossings_before(self, other: "Trunk") -> int:
        """How many branches would cross a trunk if this one came first."""
        own = sum(other.low <= each <= other.high for each in self.later)
        return own + sum(self.low <= each <= self.high for each in other.earlier)


def route(nets: list[Net]) -> list[Trunk]:
    """The trunks of one channel, each with its track. A net that runs straight needs none."""
    trunks = [Trunk(net, _rows(net, AFTER), _rows(net, BEFORE)) for net in nets]
    used = {across for trunk in trunks for across in trunk.earlier | trunk.later}
    waiting = [trunk for trunk in trunks if trunk.low < trunk.high]
    eagerness = {trunk: _eagerness(trunk, waiting) for trunk in waiting}
    waiting.sort(key=eagerness.__getitem__, reverse=True)
    placed: list[Trunk] = []
    while waiting:
        # Two branches in one row would run into each other unless the one from the earlier rank turns off first.
        entering = {across: trunk for trunk in waiting for across in trunk.earlier}
        trunk = next((each for each in waiting if all(entering.get(at, each) is each for at in each.later)), None)
        if trunk is None:
            trunk = _split(waiting, used)
        else:
            waiting.remove(trunk)
        trunk.track = max((each.track + 1 for each in placed if _overlap(each, trunk)), default=0)
        placed.append(trunk)
    return placed


def _rows(net: Net, side: int) -> set[int]:
    return {port.across for port in net.ports[side]}


def _overlap(one: Trunk, other: Trunk) -> bool:
    return one.low <= other.high and other.low <= one.high


def _eagerness(trunk: Trunk, trunks: list[Trunk]) -> float:
    """How many of the trunks beside it it should come before, less those that it should follow."""
    beside = [other for other in trunks if other is not trunk and _overlap(trunk, other)]
    gains = (other.crossings_before(trunk) - trunk.crossings_before(other) for other in beside)
    return sum((gain > 0) - (gain < 0) for gain in gains)


def _split(waiting: list[Trunk], used: set[int]) -> Trunk:
    """When nets wait for each other in a ring, cut one in two halves that meet in a free row. Gives the first half."""
    whole = next(each for each in waiting if each.jog is None and each.earlier and each.later)
    middle = (whole.low + whole.high) // 2
    jog = next(at for step in count() for at in (middle + step, middle - step) if at >= 0 and at not in used)
    used.add(jog)
    waiting[waiting.index(whole)] = Trunk(whole.net, {jog}, whole.later, jog)
    return Trunk(whole.net, whole.earlier, {jog}, jog)
