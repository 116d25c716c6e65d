"""Breadth-first search, for graphs that are given as a function from a node to its neighbours."""

from collections.abc import Callable, Iterable

Neighbours = Callable[[str], Iterable[str]]


def distances(starts: Iterable[str], neighbours: Neighbours, depth: int | None = None) -> dict[str, int]:
    """How many links away each node is, nearest first, up to `depth`."""
    found = dict.fromkeys(starts, 0)
    queue = list(found)
    for key in queue:
        if found[key] == depth:
            break
        for other in neighbours(key):
            if other not in found:
                found[other] = found[key] + 1
                queue.append(other)
    return found
