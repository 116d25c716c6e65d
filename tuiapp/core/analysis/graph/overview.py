"""A graph that is too large for one picture, as one picture for each connected group."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence

from msgspec import Struct

from tuiapp.core.analysis.graph.excerpt import Excerpt, Pair, whole
from tuiapp.core.analysis.graph.traversal import finishing_order, groups
from tuiapp.core.model.snapshot import grouped

Fits = Callable[[Excerpt], bool]

_MOST_NODES = 60
_SPARE_LINKS = 8
"""A group stays whole if it has at most this many links more than nodes. Each of them is likely to cross others."""


class Picture(Struct, frozen=True):
    first: str
    excerpt: Excerpt
    is_tree: bool = False
    """A tree has its nodes in reading order, and their depths as ranks."""
    others: dict[str, list[str]] = {}
    """For each node of a tree, the callees that stand elsewhere in it."""


def is_drawable(nodes: int, links: int) -> bool:
    return nodes <= _MOST_NODES and links <= nodes + _SPARE_LINKS


def pictures(
    pairs: Sequence[Pair], fits: Fits, shared: Container[str] = (), weak: Container[Pair] = ()
) -> Iterator[Picture]:
    """Each connected group, largest first: whole or, if that is a tangle or does not fit, as a tree.

    A `shared` target is drawn in each group that calls it, and joins none. A tree uses `weak` links last.
    """
    adjacent: dict[str, list[str]] = defaultdict(list)
    for source, target in pairs:
        if target not in shared:
            adjacent[source].append(target)
            adjacent[target].append(source)
    group_of = groups((source for source, _ in pairs), adjacent.__getitem__)
    for group in sorted(grouped(pairs, lambda pair: group_of[pair[0]]).values(), key=len, reverse=True):
        yield _picture(group, fits, weak)


def _picture(pairs: list[Pair], fits: Fits, weak: Container[Pair]) -> Picture:
    callees = {key: [target for _, target in own] for key, own in grouped(pairs, lambda pair: pair[0]).items()}
    called = dict.fromkeys(target for _, target in pairs)
    callers = sorted(callees, key=lambda key: (key in called, -len(callees[key])))
    nodes = list(dict.fromkeys([*callers, *called]))
    callees |= {key: [] for key in nodes if key not in callees}
    if is_drawable(len(nodes), len(pairs)) and fits(excerpt := whole(nodes, callees.__getitem__)):
        return Picture(callers[0], excerpt)
    parents = _parents([key for key in callers if key not in called], callers, callees, weak)
    children = grouped(parents, parents.__getitem__)
    roots = sorted(children[None], key=lambda key: key not in children)
    depths: dict[str, int] = {}
    # Finishing order, mirrored and then reversed, is reading order.
    for key in reversed(finishing_order(reversed(roots), lambda key: reversed(children.get(key, [])))):
        depths[key] = 0 if (parent := parents[key]) is None else depths[parent] + 1
    branches = [(parent, key) for key in depths if (parent := parents[key]) is not None]
    others = {key: [each for each in callees[key] if parents[each] != key] for key in depths}
    return Picture(roots[0], Excerpt(depths, branches), is_tree=True, others=others)


def _parents(
    roots: list[str], callers: list[str], callees: dict[str, list[str]], weak: Container[Pair]
) -> dict[str, str | None]:
    """Each node under the caller that is nearest to a root. A cycle that no root reaches gets a root of its own."""
    parents: dict[str, str | None] = {}
    for starts in (roots, *([key] for key in callers)):
        queue = [key for key in starts if key not in parents]
        parents |= dict.fromkeys(queue)
        while queue:
            put_off = []
            for key in queue:
                for other in (each for each in callees[key] if each not in parents):
                    if (key, other) in weak:
                        put_off.append((key, other))
                    else:
                        parents[other] = key
                        queue.append(other)
            queue = [other for key, other in put_off if other not in parents and parents.setdefault(other, key)]
    return parents
