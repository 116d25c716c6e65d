"""A graph that is too large for one picture, as several."""

from collections.abc import Container, Iterator, Sequence

import networkx as nx

from tuiapp.core.graph.excerpt import Excerpt, Folding, Pair, neighbourhood, no_neighbours, whole
from tuiapp.core.model.snapshot import grouped

_MOST_NODES = 60
_SPARE_LINKS = 8
"""A group stays whole if it has at most this many links more than nodes. Each of them is likely to cross others."""


def groups(pairs: Sequence[Pair], shared: Container[str] = ()) -> list[list[Pair]]:
    """The links of each connected group, largest first. A `shared` target is drawn in each group and joins none."""
    sets: nx.utils.UnionFind[str] = nx.utils.UnionFind()
    for source, target in pairs:
        if target not in shared:
            sets.union(source, target)
    return sorted(grouped(pairs, lambda pair: sets[pair[0]]).values(), key=len, reverse=True)


def is_drawable(nodes: int, links: int) -> bool:
    return nodes <= _MOST_NODES and links <= nodes + _SPARE_LINKS


def pictures(pairs: Sequence[Pair], depth: int, folding: Folding) -> Iterator[tuple[str, Excerpt]]:
    """One group as a whole or, if that would be a tangle, as a fan for each caller. Each comes with its first node."""
    callees = {key: [target for _, target in found] for key, found in grouped(pairs, lambda pair: pair[0]).items()}
    called = dict.fromkeys(target for _, target in pairs)
    callers = sorted(callees, key=lambda key: (key in called, -len(callees[key])))
    nodes = list(dict.fromkeys([*callers, *called]))
    if is_drawable(len(nodes), len(pairs)):
        yield callers[0], whole(nodes, lambda key: callees.get(key, ()))
    else:
        for caller in callers:
            yield caller, neighbourhood(caller, lambda key: callees.get(key, ()), no_neighbours, depth, folding)
