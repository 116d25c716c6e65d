import random

import networkx as nx

from tests.builders import load
from tests.call_builders import agents
from tuiapp.core.analysis.graph.call_graph import CallGraph
from tuiapp.core.analysis.graph.overview import pictures


def tangles():
    chance = random.Random(5)
    names = [f"n{index}" for index in range(14)]
    for _ in range(8):
        yield {name: sorted(set(chance.sample(names, chance.choice([0, 1, 1, 3]))) - {name}) for name in names}


def test_cycles_agree_with_networkx(tmp_path):
    for index, calls in enumerate(tangles()):
        graph = CallGraph(load(agents(tmp_path / str(index), calls)))
        found = {frozenset(graph.nodes[key].name for key in group) for group in graph.cycles.values()}
        assert found == {
            frozenset(each) for each in nx.strongly_connected_components(nx.DiGraph(calls)) if len(each) > 1
        }


def test_trees_hold_each_node_once_and_every_link():
    for calls in tangles():
        pairs = [(key, other) for key, others in calls.items() for other in others]
        trees = list(pictures(pairs, lambda excerpt: False, weak=pairs[::3]))
        assert sorted(key for tree in trees for key in tree.excerpt.ranks) == sorted({key for p in pairs for key in p})
        named = [(key, other) for tree in trees for key, others in tree.others.items() for other in others]
        assert sorted(named + [pair for tree in trees for pair in tree.excerpt.pairs]) == sorted(pairs)
