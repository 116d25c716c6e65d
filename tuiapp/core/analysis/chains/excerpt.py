"""The part of the call graph that shows one chain."""

from itertools import pairwise

from msgspec.structs import replace

from tuiapp.core.analysis.chains.search import Chain
from tuiapp.core.analysis.graph.agent_graph import Agent
from tuiapp.core.analysis.graph.call_graph import CallGraph, external_id
from tuiapp.core.analysis.graph.excerpt import Excerpt, Folding, Pair, neighbourhood, whole
from tuiapp.core.analysis.graph.overview import is_drawable

_MOST_RANKS = 40


def node_id(agent: Agent) -> str:
    return agent.id or external_id(agent.name)


def chain_excerpt(graph: CallGraph, chain: Chain, folding: Folding) -> tuple[Excerpt, set[Pair]]:
    """The chain with what starts it, and the links to light.

    A tangled chain keeps only its longest path, which is then what is lit, and one link to each of its other nodes.
    """
    entry = node_id(chain.entry_point)
    callees = _inner_links(graph, chain)
    count = sum(map(len, callees.values()))
    starters = [key for key, link in graph.callers.get(entry, {}).items() if link.invokes and key not in callees]
    spine = [entry, *(graph.target(call) for edge in chain.longest_route for call in edge.calls)]
    drawn = _spanning_tree(spine, callees)
    folding = replace(folding, urgent=set(spine).__contains__)
    if is_drawable(len(callees), count):
        outer = neighbourhood(entry, lambda _: (), lambda _: starters, 1, folding)
        callees |= {key: [entry] for key in outer.ranks if key != entry}
        excerpt = replace(whole(list(dict.fromkeys([*outer.ranks, *drawn])), callees.__getitem__), folds=outer.folds)
        return excerpt, set(excerpt.pairs) - set(outer.pairs)
    excerpt = neighbourhood(entry, drawn.__getitem__, lambda key: starters * (key == entry), _MOST_RANKS, folding)
    inner = {pair for pair in excerpt.pairs if excerpt.ranks[pair[0]] >= 0}
    return replace(excerpt, undrawn=count - len(inner)), inner & set(pairwise(spine))


def _inner_links(graph: CallGraph, chain: Chain) -> dict[str, list[str]]:
    inside = chain.component_ids | set(map(node_id, chain.agents))
    inside |= {each for key in inside for each in graph.callees.get(key, ()) if graph.nodes[each].kind == "prompt"}
    return {key: [each for each in graph.invoked(key) if each in inside] for key in inside}


def _spanning_tree(spine: list[str], callees: dict[str, list[str]]) -> dict[str, list[str]]:
    tree: dict[str, list[str]] = {key: [] for key in spine}
    for source, target in pairwise(spine):
        tree[source].append(target)
    queue = list(tree)
    for key in queue:
        fresh = [each for each in callees[key] if each not in tree]
        tree[key] += fresh
        tree |= {each: [] for each in fresh}
        queue += fresh
    return tree
