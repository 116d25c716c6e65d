"""Chains of agents that cannot run, or may never stop."""

from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.analysis.chains.search import Chain, Problem, find_chains
from tuiapp.core.analysis.graph.agent_graph import Edge, built_in_agent
from tuiapp.core.checks.rule import Rule
from tuiapp.core.checks.rules.calls.targets import CANNOT_COMPLY, EXACT_ROUTES, IDLE_REDIRECT, MISSING_TOOL
from tuiapp.core.model.calls import REDIRECT, Call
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
    "The chain is too deep, loops or lacks a tool, but only if the model follows a redirect in a list of forbidden "
    "work, or a suggestion in prose through a skill or command to another agent. `skillscape chains` shows the route.",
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
            if (key := (problem.kind, problem.call.source, problem.agent.name)) not in seen:
                seen.add(key)
                yield _finding(_at_an_order(problem, snapshot), chain, snapshot)


def _finding(problem: Problem, chain: Chain, snapshot: Snapshot) -> Finding:
    call, rule = problem.call, _rule(problem, chain, snapshot)
    wording = "{}, so it can only name that agent in its answer" if rule is IDLE_REDIRECT else _WORDING[problem.kind]
    finding = rule.at(call.source, call.span, wording.format(problem.message), f"{problem.kind} {problem.agent.name}")
    return replace(finding, component=call.caller, plugin=snapshot.components[call.caller].plugin)


def _at_an_order(problem: Problem, snapshot: Snapshot) -> Problem:
    """The lack of a tool is blamed on a redirect only if the agent has no order to start another."""
    if problem.kind == "missing_agent_tool" and problem.call.rule == REDIRECT:
        for call in _orders(problem.call.caller, snapshot):
            target = snapshot.components.get(call.target or "")
            if built_in_agent(call) or (target and target.kind == "agent" and call.route != "read"):
                message = f"{problem.agent.name} cannot start {call.name}: it has no Agent tool"
                return replace(problem, message=message, edge=replace(problem.edge, calls=(call,), via=()))
    return problem


def _orders(caller: str, snapshot: Snapshot) -> Iterator[Call]:
    return (call for call in snapshot.calls[caller] if call.relation == "invokes" and call.rule != REDIRECT)


def _rule(problem: Problem, chain: Chain, snapshot: Snapshot) -> Rule:
    if problem.kind == "too_deep":
        return CHAIN_TOO_DEEP if all(_is_firm(edge, snapshot) for edge in chain.longest_route) else POSSIBLE_CHAIN
    if not _is_firm(problem.edge, snapshot):
        return POSSIBLE_CHAIN if problem.kind == "loop" or problem.edge.via else IDLE_REDIRECT
    if problem.kind == "missing_agent_tool":
        return MISSING_TOOL if problem.call.route == "agent-tool" else CANNOT_COMPLY
    # An agent that cannot start another ends the loop, and has its own finding.
    toolless = {each.agent for each in chain.problems if each.kind == "missing_agent_tool"}
    return CHAIN_LOOP if toolless.isdisjoint((problem.agent, problem.edge.caller)) else POSSIBLE_CHAIN


def _is_firm(edge: Edge, snapshot: Snapshot) -> bool:
    if edge.via:
        return all(call.route in EXACT_ROUTES for call in edge.calls)
    first = edge.calls[0]
    return first.rule != REDIRECT or any(call.target == first.target for call in _orders(first.caller, snapshot))
