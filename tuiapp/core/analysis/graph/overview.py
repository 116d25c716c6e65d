"""A graph that is too large for one picture, as several."""

from collections.abc import Callable, Container, Iterator, Sequence

import networkx as nx
from msgspec import Struct

from tuiapp.core.analysis.graph.excerpt import Excerpt, Folding, Pair, neighbourhood, whole
from tuiapp.core.model.snapshot import grouped

Fits = Callable[[Excerpt], bool]

_MOST_NODES = 60
_SPARE_LINKS = 8
"""A group stays whole if it has at most this many links more than nodes. Each of them is likely to cross others."""


class Picture(Struct, frozen=True):
    first: str
    excerpt: Excerpt
    is_fan: bool


def is_drawable(nodes: int, links: int) -> bool:
    return nodes <= _MOST_NODES and links <= nodes + _SPARE_LINKS


def pictures(
    pairs: Sequence[Pair], depth: int, folding: Folding, fits: Fits, shared: Container[str] = ()
) -> Iterator[Picture]:
    """Each connected group, largest first: whole or, if that is a tangle or does not fit, as fans around its callers.

    A `shared` target is drawn in each group that calls it, and joins none.
    """
    sets: nx.utils.UnionFind[str] = nx.utils.UnionFind()
    for source, target in pairs:
        if target not in shared:
            sets.union(source, target)
    for group in sorted(grouped(pairs, lambda pair: sets[pair[0]]).values(), key=len, reverse=True):
        yield from _group_pictures(group, depth, folding, fits)


def _group_pictures(pairs: list[Pair], depth: int, folding: Folding, fits: Fits) -> Iterator[Picture]:
    leaving = grouped(pairs, lambda pair: pair[0])
    called = dict.fromkeys(target for _, target in pairs)
    callers = sorted(leaving, key=lambda key: (key in called, -len(leaving[key])))
    nodes = list(dict.fromkeys([*callers, *called]))

    def callees(key: str) -> list[str]:
        return [target for _, target in leaving.get(key, ())]

    if is_drawable(len(nodes), len(pairs)):
        excerpt = whole(nodes, callees)
        if len(callers) == 1 or fits(excerpt):  # one caller's group is a fan already
            yield Picture(callers[0], excerpt, is_fan=False)
            return
    # A caller that only starts one thing, as most commands do, is drawn in the fan of that thing.
    starters = grouped(
        (key for key in callers if key not in called and len(leaving[key]) == 1), lambda key: callees(key)[0]
    )
    absorbed = {key for keys in starters.values() for key in keys}
    hubs = [key for key in dict.fromkeys([*callers, *starters]) if key not in absorbed]
    for hub in sorted(hubs, key=lambda key: -len(leaving.get(key, ())) - len(starters.get(key, ()))):
        yield Picture(hub, neighbourhood(hub, callees, lambda key: starters.get(key, ()), depth, folding), is_fan=True)
