"""A graph that is too large for one picture, as several."""

from collections.abc import Container, Iterator, Sequence

import networkx as nx
from msgspec import Struct

from tuiapp.core.graph.excerpt import Excerpt, Folding, Pair, neighbourhood, whole
from tuiapp.core.model.snapshot import grouped

_MOST_NODES = 60
_SPARE_LINKS = 8
"""A group stays whole if it has at most this many links more than nodes. Each of them is likely to cross others."""


class Picture(Struct, frozen=True):
    first: str
    excerpt: Excerpt
    is_fan: bool


def is_drawable(nodes: int, links: int) -> bool:
    return nodes <= _MOST_NODES and links <= nodes + _SPARE_LINKS


def pictures(pairs: Sequence[Pair], depth: int, folding: Folding, shared: Container[str] = ()) -> Iterator[Picture]:
    """Each connected group, largest first: whole or, if that would be a tangle, as a fan for each caller.

    A `shared` target is drawn in each group that calls it, and joins none.
    """
    sets: nx.utils.UnionFind[str] = nx.utils.UnionFind()
    for source, target in pairs:
        if target not in shared:
            sets.union(source, target)
    for group in sorted(grouped(pairs, lambda pair: sets[pair[0]]).values(), key=len, reverse=True):
        yield from _group_pictures(group, depth, folding)


def _group_pictures(pairs: list[Pair], depth: int, folding: Folding) -> Iterator[Picture]:
    leaving = grouped(pairs, lambda pair: pair[0])
    called = dict.fromkeys(target for _, target in pairs)
    callers = sorted(leaving, key=lambda key: (key in called, -len(leaving[key])))
    nodes = list(dict.fromkeys([*callers, *called]))

    def callees(key: str) -> list[str]:
        return [target for _, target in leaving.get(key, ())]

    if is_drawable(len(nodes), len(pairs)):
        yield Picture(callers[0], whole(nodes, callees), is_fan=False)
    else:
        for key in callers:
            yield Picture(key, neighbourhood(key, callees, lambda _: (), depth, folding), is_fan=True)
