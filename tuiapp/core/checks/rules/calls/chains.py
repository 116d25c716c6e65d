"""Chains of agents that cannot run, or may never stop."""

from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.analysis.chains.search import Chain, Problem, find_chains
from tuiapp.core.analysis.graph.agent_graph import Edge, built_in_agent, needs_agent_tool, tool_owners
from tuiapp.core.checks.rule import Rule, graded
from tuiapp.core.checks.rules.calls.firmness import is_exact, is_own_step
from tuiapp.core.checks.rules.calls.targets import IDLE_REDIRECT, MISSING_TOOL, by_firmness
from tuiapp.core.model.calls import Call
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.snapshot import Snapshot, grouped

CHAIN_TOO_DEEP = Rule(
    "chain-too-deep",
    "error",
    "Agents nested past the limit",
    "Subagents nest three deep by default; the setting `nesting_limit` changes what Skillscape assumes. The agent past "
    "the limit never starts. Let one manager call each step, or turn a step into a skill. If a step is an "
    "order in prose rather than a tool call, it is a warning.",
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
    "The chain is too deep, loops or lacks a tool, but only if the model takes a roster, a hand-off or a suggestion "
    "for an order, or if an agent without the Agent tool could start another. `skillscape chains` shows the route.",
)
RULES = (CHAIN_TOO_DEEP, CHAIN_LOOP, POSSIBLE_CHAIN)

_WORDING = {
    "too_deep": "the chain is too deep: {}; let one agent call each step",
    "missing_agent_tool": "{}; add Agent (or Task) to its tools",
    "loop": "the agents call each other in a loop (a cycle): {}; have one return its result",
}


def check_chains(snapshot: Snapshot) -> Iterator[Finding]:
    """An agent in several chains has its problem in each, and gets one finding."""
    orders = _Orders(snapshot)
    found: dict[object, Finding] = {}
    for chain in find_chains(snapshot):
        for problem in (*chain.problems, *chain.loops):
            key = problem.kind, problem.call.source, problem.agent.name
            if key not in found or (problem.kind == "too_deep" and found[key].severity == "advice"):
                found[key] = _finding(_at_an_order(problem, orders), chain, orders)
    yield from found.values()


class _Orders:
    """Which steps of the chains will surely be taken."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._known: dict[Call, bool] = {}
        self._calls: dict[str, dict[str, list[Call]]] = {}
        """By caller and target."""
        self._edges: dict[str, dict[str, list[Edge]]] = {}
        """By chain and caller."""

    def is_order(self, call: Call) -> bool:
        if call.relation != "invokes" or call.evidence == "prose":
            return False
        if call not in self._known:
            self._known[call] = is_own_step(call, self.snapshot.components[call.caller])
        return self._known[call]

    def of(self, edge: Edge) -> list[Call]:
        """The orders behind an edge, exact ones first. Through a skill, only a route of exact calls counts."""
        first = edge.calls[0]
        if edge.via:
            is_sure = all(is_exact(each) and each.route != "preload" and self.is_order(each) for each in edge.calls)
            return [first] if is_sure else []
        if first.caller not in self._calls:
            self._calls[first.caller] = grouped(
                self.snapshot.calls[first.caller], lambda each: each.target or each.name
            )
        same = self._calls[first.caller][first.target or first.name]
        return sorted(filter(self.is_order, same), key=is_exact, reverse=True)

    def edges_from(self, name: str, chain: Chain) -> list[Edge]:
        if chain.id not in self._edges:
            self._edges[chain.id] = grouped(chain.edges, lambda edge: edge.caller.name)
        return self._edges[chain.id].get(name, [])

    def is_taken(self, edge: Edge) -> bool:
        owners = tool_owners(edge.calls[0].caller, self.snapshot)
        is_able = not needs_agent_tool(edge, self.snapshot) or all(each.has_tool("Agent") for each in owners)
        return is_able and bool(self.of(edge))


def _finding(problem: Problem, chain: Chain, orders: _Orders) -> Finding:
    call, rule = problem.call, _rule(problem, chain, orders)
    wording = "{}, so it can only name that agent in its answer" if rule is IDLE_REDIRECT else _WORDING[problem.kind]
    finding = rule.at(call.source, call.span, wording.format(problem.message), f"{problem.kind} {problem.agent.name}")
    if rule is CHAIN_TOO_DEEP and not all(is_exact(orders.of(edge)[0]) for edge in _to_the_limit(chain, orders)):
        finding = graded(finding, "warning")
    return replace(finding, component=call.caller, plugin=orders.snapshot.components[call.caller].plugin)


def _at_an_order(problem: Problem, orders: _Orders) -> Problem:
    """The lack of a tool is blamed on the agent's plainest order to start another."""
    if problem.kind != "missing_agent_tool":
        return problem
    snapshot = orders.snapshot
    for call in sorted(snapshot.calls[problem.call.caller], key=is_exact, reverse=True):
        target = snapshot.components.get(call.target or "")
        starts_agent = built_in_agent(call) or (target and target.kind == "agent" and call.route != "read")
        if starts_agent and call.route != "fork" and orders.is_order(call):
            if call == problem.call:
                break
            callee = target.host_name if target else call.name
            message = problem.message.replace(f"start {problem.edge.callee.name}:", f"start {callee}:")
            return replace(problem, message=message, edge=replace(problem.edge, calls=(call,), via=()))
    return problem


def _rule(problem: Problem, chain: Chain, orders: _Orders) -> Rule:
    if problem.kind == "too_deep":
        return CHAIN_TOO_DEEP if all(map(orders.is_taken, _to_the_limit(chain, orders))) else POSSIBLE_CHAIN
    if problem.kind == "loop":
        return CHAIN_LOOP if orders.is_taken(problem.edge) and _leads_back(problem, chain, orders) else POSSIBLE_CHAIN
    if problem.edge.via and not orders.of(problem.edge):
        return POSSIBLE_CHAIN
    return by_firmness(problem.call, orders.snapshot.components[problem.call.caller], MISSING_TOOL)


def _to_the_limit(chain: Chain, orders: _Orders) -> tuple[Edge, ...]:
    return chain.longest_route[: orders.snapshot.settings.nesting_limit]


def _leads_back(problem: Problem, chain: Chain, orders: _Orders) -> bool:
    """Whether sure steps lead from the agent to the caller that closes its loop."""
    goal, queue = problem.edge.caller.name, [problem.agent.name]
    seen = set(queue)
    for name in queue:
        # Judging a step is slow, so the one that would end the search is tried first.
        for edge in sorted(orders.edges_from(name, chain), key=lambda edge: edge.callee.name != goal):
            if edge.callee.name not in seen and orders.is_taken(edge):
                if edge.callee.name == goal:
                    return True
                seen.add(edge.callee.name)
                queue.append(edge.callee.name)
    return goal in seen
