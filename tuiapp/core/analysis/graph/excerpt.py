"""As much of a directed graph as one diagram can hold, with a rank for each node. It knows nothing of components."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from tuiapp.core.analysis.graph.traversal import Neighbours, finishing_order

Pair = tuple[str, str]

_FEW_CROSS_LINKS, _MOST_CROSS_LINKS = 6, 16
"""Links between nodes that are drawn anyway. Of more than a few, only some that lead to the next rank are kept."""


class Excerpt(Struct, frozen=True):
    ranks: dict[str, int]
    """For nodes and folds. Links mostly lead to higher ranks."""
    pairs: list[Pair]
    folds: dict[str, list[str]] = {}
    """The nodes that each fold stands for."""
    undrawn: int = 0
    """Links that were left out, though both their ends are there."""


class Folding(Struct, frozen=True):
    room: int
    """How many nodes a rank may have before it folds."""
    opened: Mapping[str, int] = {}
    """How many more the user asked for, by fold."""
    urgent: Callable[[str], bool] = lambda key: False
    """Which nodes are the last to be folded away."""


def whole(nodes: Sequence[str], callees: Neighbours) -> Excerpt:
    """All of `nodes`, each past the longest path that leads to it. A cycle is cut where it turns back."""
    callers: dict[str, list[str]] = {key: [] for key in nodes}
    inner = {key: [other for other in callees(key) if other in callers and other != key] for key in nodes}
    pairs = [(key, other) for key in nodes for other in inner[key]]
    for key, other in pairs:
        callers[other].append(key)
    ranks: dict[str, int] = {}
    for key in reversed(finishing_order(nodes, inner.__getitem__)):
        ranks[key] = max((ranks[other] + 1 for other in callers[key] if other in ranks), default=0)
    for key in nodes[1:]:
        if not callers[key]:  # a further start goes next to what it leads to, which keeps its links short
            ranks[key] = min((ranks[other] - 1 for other in inner[key]), default=0)
    return Excerpt({key: ranks[key] for key in nodes}, pairs)


def neighbourhood(centre: str, callees: Neighbours, callers: Neighbours, depth: int, folding: Folding) -> Excerpt:
    """What is within `depth` links of the centre. A node's rank is its distance, which is negative for callers."""
    walk = _Walk(centre, folding)
    below, above = [centre], [centre]
    for distance in range(1, depth + 1):
        below, above = walk.step(below, callees, distance), walk.step(above, callers, -distance)
        if not below and not above:
            break
    return walk.excerpt()


class _Walk:
    def __init__(self, centre: str, folding: Folding) -> None:
        self._centre = centre
        self._folding = folding
        self._ranks = {centre: 0}
        self._drawn_as = {centre: centre}
        self._folds: dict[str, list[str]] = {}
        self._followed = {True: {centre}, False: {centre}}
        self._needed: set[Pair] = set()
        self._pairs: dict[Pair, None] = {}

    def step(self, keys: list[str], neighbours: Neighbours, rank: int) -> list[str]:
        """Place the neighbours of `keys`, and give those to go on from."""
        found = [(key, other) for key in keys for other in neighbours(key) if other != key]
        self._place(list(dict.fromkeys(other for _, other in found if other not in self._drawn_as)), rank)
        followed, onward = self._followed[rank > 0], []
        for key, other in found:
            end = self._drawn_as[other]
            pair = (key, end) if rank > 0 else (end, key)
            self._pairs[pair] = None
            if end not in followed:
                followed.add(end)
                self._needed.add(pair)
                onward.append(end)
        return [key for key in onward if key not in self._folds]

    def excerpt(self) -> Excerpt:
        cross = [pair for pair in self._pairs if pair not in self._needed]
        if len(cross) > _FEW_CROSS_LINKS:
            cross = [pair for pair in cross if self._ranks[pair[1]] == self._ranks[pair[0]] + 1][:_MOST_CROSS_LINKS]
        kept = self._needed.union(cross)
        pairs = [pair for pair in self._pairs if pair in kept]
        return Excerpt(self._ranks, pairs, self._folds, len(self._pairs) - len(pairs))

    def _place(self, fresh: list[str], rank: int) -> None:
        fold = f"more:{rank}:{self._centre}"
        room = self._folding.room + self._folding.opened.get(fold, 0)
        kept = set(sorted(fresh, key=self._folding.urgent, reverse=True)[: room - 1] if len(fresh) > room else fresh)
        self._drawn_as |= {key: key if key in kept else fold for key in fresh}
        self._ranks |= {key: rank for key in fresh if key in kept}
        if len(kept) < len(fresh):
            self._ranks[fold] = rank
            self._folds[fold] = [key for key in fresh if key not in kept]
