"""Searches of graphs that are given as a function from a node to its neighbours.

They stand in for networkx, which takes longer to load than a key press may last.
"""

from collections.abc import Callable, Iterable, Iterator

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


def finishing_order(starts: Iterable[str], neighbours: Neighbours) -> list[str]:
    """The nodes as a depth-first search leaves them."""
    order: list[str] = []
    seen: set[str] = set()
    stack: list[tuple[str, Iterator[str]]] = [("", iter(starts))]
    while stack:
        key = next((each for each in stack[-1][1] if each not in seen), None)
        if key is None:
            order.append(stack.pop()[0])
        else:
            seen.add(key)
            stack.append((key, iter(neighbours(key))))
    return order[:-1]


def groups(starts: Iterable[str], neighbours: Neighbours) -> dict[str, frozenset[str]]:
    """The group of each node: all that one of the starts reaches, less what an earlier start has taken."""
    found: dict[str, frozenset[str]] = {}

    def fresh(key: str) -> Iterator[str]:
        return (each for each in neighbours(key) if each not in found)

    for start in (each for each in starts if each not in found):
        group = frozenset(distances([start], fresh))
        found.update(dict.fromkeys(group, group))
    return found
