import subprocess
import sys

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import load, page, plugin, write
from tests.call_builders import agents, starts
from tuiapp.core.analysis.chains.search import find_chains, focused_chains
from tuiapp.core.analysis.graph.call_graph import reachable


def names(some):
    return [agent.name for agent in some]


def test_a_branching_chain_holds_every_agent_and_the_first_longest_path(tmp_path):
    (chain,) = find_chains(load(agents(tmp_path, {"aa": ["bb"], "bb": ["dd", "cc"]})))
    assert (chain.id, chain.shape, chain.depth, chain.runnable) == ("aa-chain", "branching", 3, True)
    assert names(chain.agents) == ["aa", "bb", "cc", "dd"]
    assert names(chain.longest_path) == ["aa", "bb", "cc"]


def test_a_chain_past_the_limit_blames_the_call_to_the_first_agent_past_it(tmp_path):
    agents(tmp_path, {"aa": ["bb"], "bb": ["cc"], "cc": ["dd"], "dd": ["ee"]})
    (problem,) = find_chains(load(tmp_path))[0].problems
    assert (problem.kind, problem.agent.name) == ("too_deep", "dd")
    assert (problem.call.source, problem.call.line) == (".claude/agents/cc.md", 5)
    assert find_chains(load(tmp_path, nesting_limit=5))[0].runnable


def test_a_loop_that_nothing_calls_starts_at_its_first_member_and_is_only_a_warning(tmp_path):
    (chain,) = find_chains(load(agents(tmp_path, {"yy": ["xx"], "xx": ["yy", "aa"]})))
    assert (chain.id, chain.shape, chain.depth, chain.runnable) == ("xx-chain", "recursive", 2, True)
    assert [(each.message, each.call.source) for each in chain.loops] == [
        ("xx → yy → xx may never stop", ".claude/agents/yy.md")
    ]


def test_the_route_through_skills_is_the_shortest_and_then_the_first_by_name(tmp_path):
    files = {
        "agents/boss.md": page("boss", "Run Skill(kit:zed).\n\nRun Skill(kit:long).\n\nRun Skill(kit:mid).\n"),
        "agents/hand.md": page("hand"),
        "skills/long/SKILL.md": page("long", "Run Skill(kit:zed).\n"),
        "skills/zed/SKILL.md": page("zed", starts("kit:hand", "kit:boss")),
        "commands/mid.md": page("mid", starts("kit:hand")),
    }
    (chain,) = find_chains(load(plugin(tmp_path, files)))
    (edge,) = chain.edges
    assert (chain.shape, names(chain.agents)) == ("linear", ["kit:boss", "kit:hand"])
    assert ([each.name for each in edge.via], edge.method) == (["mid"], "via command")


def test_only_a_caller_without_the_agent_tool_cannot_run(tmp_path):
    limits = {
        "listed": {"tools": "Read, Grep"},
        "denied": {"disallowedTools": "Task"},
        "older": {"tools": "Read, Task"},
        "narrow": {"tools": "Agent(hand)"},
        "free": {},
    }
    files = {f".claude/agents/{name}.md": page(name, starts("hand"), **fields) for name, fields in limits.items()}
    chains = find_chains(load(write(tmp_path, {**files, ".claude/agents/hand.md": page("hand", tools="Read")})))
    assert [(each.kind, each.agent.name) for chain in chains for each in chain.problems] == [
        ("missing_agent_tool", "denied"),
        ("missing_agent_tool", "listed"),
    ]


def test_a_forked_skill_is_one_agent_with_the_tools_of_the_agent_that_it_names(tmp_path):
    files = {
        "agents/boss.md": page("boss", "Run Skill(kit:audit).\n", tools="Skill"),
        "skills/audit/SKILL.md": page("audit", starts("general-purpose"), context="fork", agent="kit:reader"),
        "agents/reader.md": page("reader", tools="Read"),
    }
    (chain,) = find_chains(load(plugin(tmp_path, files)))
    assert [(agent.name, agent.id) for agent in chain.agents] == [
        ("kit:boss", "agents/boss.md"),
        ("kit:audit", "skills/audit/SKILL.md"),
        ("general-purpose", None),
    ]
    assert [each.message for each in chain.problems] == [
        "kit:audit cannot start general-purpose: it runs as kit:reader, which has no Agent tool"
    ]


def test_a_preloaded_skill_calls_for_its_agent_and_an_unknown_name_makes_no_edge(tmp_path):
    files = {
        "agents/boss.md": page("boss", starts("kit:nobody"), skills="[pack]"),
        "skills/pack/SKILL.md": page("pack", 'Run Task(subagent_type="kit:hand") with `order_data`.\n'),
        "agents/hand.md": page("hand"),
    }
    (chain,) = find_chains(load(plugin(tmp_path, files)))
    assert [(edge.callee.name, edge.method, edge.data_passed) for edge in chain.edges] == [
        ("kit:hand", "via skill", ("order_data",))
    ]


def test_a_chain_longer_than_the_recursion_limit(tmp_path):
    (chain,) = find_chains(load(agents(tmp_path, {f"n{index}": [f"n{index + 1}"] for index in range(1100)})))
    assert (chain.depth, chain.shape) == (1101, "linear")


def test_agents_of_one_name_stay_apart(tmp_path):
    files = {
        "agents/audit.md": page("audit", starts("kit:hand")),
        "skills/audit/SKILL.md": page("audit", starts("kit:hand"), context="fork"),
        "agents/hand.md": page("hand"),
    }
    assert [chain.entry_point.name for chain in find_chains(load(plugin(tmp_path, files)))] == [
        "kit:audit (agents/audit.md)",
        "kit:audit (skills/audit/SKILL.md)",
    ]


def test_one_file_gets_the_chains_that_pass_through_it(tmp_path):
    agents(tmp_path, {"aa": ["bb"], "cc": ["dd"]})
    assert [chain.id for chain in focused_chains(load(tmp_path / ".claude/agents/dd.md"))] == ["cc-chain"]


def test_reach_is_nearest_first_and_leaves_out_the_start(tmp_path):
    snapshot = load(agents(tmp_path, {"aa": ["bb", "dd"], "bb": ["cc"], "cc": ["aa"], "ee": ["aa"]}))
    assert reachable(snapshot, ".claude/agents/aa.md") == [f".claude/agents/{name}.md" for name in ("bb", "dd", "cc")]


def test_finding_chains_does_not_load_networkx(tmp_path):
    script = (
        "import sys; from tests.builders import load; from tuiapp.core.analysis.chains.search import find_chains;"
        "print(len(find_chains(load(sys.argv[1]))), 'networkx' in sys.modules)"
    )
    command = [sys.executable, "-c", script, agents(tmp_path, {"aa": ["bb"], "bb": ["aa"]})]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "1 False\n"


@given(pairs=st.sets(st.tuples(st.integers(0, 6), st.integers(0, 6)).filter(lambda pair: pair[0] != pair[1])))
def test_chains_agree_with_networkx(tmp_path_factory, pairs):
    graph = nx.DiGraph((f"n{caller}", f"n{callee}") for caller, callee in pairs)
    chains = find_chains(load(agents(tmp_path_factory.mktemp("project"), {"idle": [], **graph.adj})))
    assert {agent.name for chain in chains for agent in chain.agents} == set(graph)
    loops = nx.condensation(graph)
    entries = [min(loops.nodes[loop]["members"]) for loop in loops if not loops.in_degree(loop)]
    assert [chain.entry_point.name for chain in chains] == sorted(entries)
    for chain in chains:
        part = graph.subgraph(names(chain.agents))
        assert set(part) == {chain.entry_point.name} | nx.descendants(graph, chain.entry_point.name)
        assert nx.is_simple_path(part, names(chain.longest_path))
        assert (chain.shape != "recursive") == nx.is_directed_acyclic_graph(part)
        if chain.shape != "recursive":
            assert chain.depth == nx.dag_longest_path_length(part) + 1
