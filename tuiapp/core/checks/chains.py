"""Chains of agents that cannot run, or may never stop."""

from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.checks.calls import CANNOT_COMPLY, EXACT_ROUTES, MISSING_TOOL
from tuiapp.core.checks.rule import Rule
from tuiapp.core.graph.agent_graph import Edge
from tuiapp.core.graph.chains import Chain, Problem, find_chains
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.snapshot import Snapshot

CHAIN_TOO_DEEP = Rule(
    "chain-too-deep",
    "error",
    "Agents nested past the limit",
    "Subagents nest three deep by default; the setting `nesting_limit` changes what Skillscape assumes. The agent past "
    "the limit never starts. Let one manager call each step, or turn a step into a skill.",
)
CHAIN_LOOP = Rule(
    "chain-loop",
    "warning",
    "Agents that call each other in a loop",
    "Unless the loop has an exit, it runs until it meets the nesting limit. Have the callee return its result instead.",
)
POSSIBLE_CHAIN = Rule(
    "possible-chain",
    "advice",
    "A fault in a chain that may never form",
    "The chain is too deep, loops or lacks a tool, but only if the model follows a suggestion in prose through a skill "
    "or command to another agent. `skillscape chains` shows the route.",
)
RULES = (CHAIN_TOO_DEEP, CHAIN_LOOP, POSSIBLE_CHAIN)

_WORDING = {
    "too_deep": "the chain is too deep: {}; let one agent call each step",
    "missing_agent_tool": "{}; add Agent (or Task) to its tools",
    "loop": "the agents call each other in a loop (a cycle): {}; have one return its result",
}


def check_chains(snapshot: Snapshot) -> Iterator[Finding]:
    """An agent in several chains has its problem in each, and gets one finding."""
    seen = set()
    for chain in find_chains(snapshot):
        for problem in (*chain.problems, *chain.loops):
            call = problem.call
            if (key := (problem.kind, call.source, problem.agent.name)) not in seen:
                seen.add(key)
                message, subject = (
                    _WORDING[problem.kind].format(problem.message),
                    f"{problem.kind} {problem.agent.name}",
                )
                finding = _rule(problem, chain).at(call.source, call.line, message, subject)
                yield replace(finding, component=call.caller, plugin=snapshot.components[call.caller].plugin)


def _rule(problem: Problem, chain: Chain) -> Rule:
    if problem.kind == "too_deep":
        return CHAIN_TOO_DEEP if all(map(_is_firm, chain.longest_route)) else POSSIBLE_CHAIN
    if not _is_firm(problem.edge):
        return POSSIBLE_CHAIN
    if problem.kind == "missing_agent_tool":
        return MISSING_TOOL if problem.call.route == "agent-tool" else CANNOT_COMPLY
    # An agent that cannot start another ends the loop, and has its own finding.
    toolless = {each.agent for each in chain.problems if each.kind == "missing_agent_tool"}
    return CHAIN_LOOP if toolless.isdisjoint((problem.agent, problem.edge.caller)) else POSSIBLE_CHAIN


def _is_firm(edge: Edge) -> bool:
    return not edge.via or all(call.route in EXACT_ROUTES for call in edge.calls)
