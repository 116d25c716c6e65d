"""Agent chains as JSON data and as text. `docs/graph.md` describes the data."""

from collections.abc import Sequence

from tuiapp.core.analysis.chains.estimates import difficulty, measured_files, measured_tokens, plan
from tuiapp.core.analysis.chains.search import Chain, Problem, abridged
from tuiapp.core.base.text import half_up, one_line, plural
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.report.data import SCHEMA, Data

NO_CHAINS = "No agent calls another agent."


def chains_data(snapshot: Snapshot, chains: Sequence[Chain]) -> Data:
    return {
        "schema": SCHEMA,
        "detect": detect_data(snapshot, chains),
        "depth": depth_data(snapshot, chains),
        "dependencies": dependency_data(snapshot, chains),
        "context": context_data(snapshot, chains),
    }


def detect_data(snapshot: Snapshot, chains: Sequence[Chain]) -> Data:
    found: Data = {
        "chains_detected": bool(chains),
        "chain_count": len(chains),
        "chains": [chain_data(snapshot, chain) for chain in chains],
    }
    if not chains:
        return _success(snapshot, found | {"message": NO_CHAINS})
    found["total_agents_in_chains"] = len({agent for chain in chains for agent in chain.agents})
    found["max_chain_depth"] = max(chain.depth for chain in chains)
    return _success(snapshot, found)


def chain_data(snapshot: Snapshot, chain: Chain) -> Data:
    methods = {edge.method for edge in chain.edges}
    return {
        "chain_id": chain.id,
        "entry_point": chain.entry_point.name,
        "agents": [agent.name for agent in chain.agents],
        "depth": chain.depth,
        "locations": [agent.id and snapshot.scope.shown(agent.id) for agent in chain.agents],
        "invocation_pattern": methods.pop() if len(methods) == 1 else "mixed",
        "context_estimate": len(chain.agents) * snapshot.settings.agent_tokens,
        "shape": chain.shape,
        "longest_path": [agent.name for agent in chain.longest_path],
        "runnable": chain.runnable,
        "problems": [{"kind": each.kind, "agent": each.agent.name, "message": each.message} for each in chain.problems],
    }


def depth_data(snapshot: Snapshot, chains: Sequence[Chain]) -> Data:
    deepest = max(chains, key=lambda chain: chain.depth, default=None)
    found: Data = {
        "depth_analysis": [_depth_entry(snapshot, chain) for chain in chains],
        "average_depth": half_up(sum(chain.depth for chain in chains) / (len(chains) or 1), 2),
        "deepest_chain": deepest and {"chain_id": deepest.id, "depth": deepest.depth},
    }
    return _success(snapshot, found)


def dependency_data(snapshot: Snapshot, chains: Sequence[Chain]) -> Data:
    from tuiapp.core.analysis.chains.dependencies import map_chains  # loads networkx

    merged = map_chains(chains)
    edges = [
        {
            "from": edge.caller.name,
            "to": edge.callee.name,
            "data_passed": list(edge.data_passed),
            "invocation_method": edge.method,
            "via": [component.host_name for component in edge.via],
        }
        for edge in merged.edges
    ]
    found: Data = {
        "dependency_graph": {
            "nodes": [{"id": name, "type": role} for name, role in merged.roles.items()],
            "edges": edges,
        },
        "data_flow": [
            f"{item} ({edge.caller.name} → {edge.callee.name})" for edge in merged.edges for item in edge.data_passed
        ],
        "parallelization_opportunities": list(merged.hints),
    }
    return _success(snapshot, found)


def context_data(snapshot: Snapshot, chains: Sequence[Chain]) -> Data:
    total = plan(snapshot, chains)
    found: Data = {
        "context_estimates": [_context_entry(snapshot, chain) for chain in chains],
        "total_current_context": total.current,
        "total_projected_context": total.projected,
        "total_reduction": total.reduction,
    }
    return _success(snapshot, found)


def unread_files(snapshot: Snapshot) -> list[str]:
    """A line for each file that had to be skipped."""
    problems = (problem for component in snapshot.focused for problem in component.read_problems)
    return list(dict.fromkeys(f"{snapshot.scope.shown(each.path)}: {each.message}" for each in problems))


def _success(snapshot: Snapshot, fields: Data) -> Data:
    warnings = unread_files(snapshot)
    return {"status": "success", **fields, **({"warnings": warnings} if warnings else {})}


def _depth_entry(snapshot: Snapshot, chain: Chain) -> Data:
    found = difficulty(snapshot, chain)
    return {
        "chain_id": chain.id,
        "depth": chain.depth,
        "complexity_score": found.score,
        "complexity_factors": list(found.factors),
        "migration_complexity": found.rating,
        "estimated_refactor_days": found.days,
    }


def _context_entry(snapshot: Snapshot, chain: Chain) -> Data:
    settings, count = snapshot.settings, len(chain.agents)
    cost, files = plan(snapshot, [chain]), measured_files(snapshot, chain)
    change = f"{_thousands(cost.current)} → {_thousands(cost.projected)}"
    return {
        "chain_id": chain.id,
        "current_context": {
            "agents": count,
            "tokens_per_agent": settings.agent_tokens,
            "total_tokens": count * settings.agent_tokens,
            "overhead_tokens": count * settings.overhead_tokens,
            "grand_total": cost.current,
        },
        "projected_context": {
            "manager_agent": settings.agent_tokens,
            "skills": count,
            "tokens_per_skill": settings.skill_tokens,
            "skills_total": count * settings.skill_tokens,
            "overhead_tokens": settings.overhead_tokens,
            "grand_total": cost.projected,
        },
        "reduction": {
            "tokens_saved": cost.saved,
            "percentage": cost.reduction,
            "description": f"{cost.reduction:.0%} context reduction ({change})",
        },
        "measured_context": {
            "total_tokens": sum(files.values()),
            "files": [{"path": snapshot.scope.shown(path), "tokens": tokens} for path, tokens in files.items()],
        },
    }


def _thousands(tokens: int) -> str:
    return f"{half_up(tokens / 1000):.0f}K" if tokens >= 1000 else str(tokens)


_MOST_LINES = 5
"""Of each list under a chain. The JSON has them all."""


def chains_text(snapshot: Snapshot, chains: Sequence[Chain], project: str) -> str:
    lines = [f"Agent chains in {project}"]
    if chains:
        lines += _summary(snapshot, chains)
        lines += [line for chain in chains for line in ("", *_details(snapshot, chain))]
        lines += _hints(chains)
    else:
        lines += [_row("Chains found", "0"), NO_CHAINS]
    return "\n".join(lines + [f"Skipped {each}" for each in unread_files(snapshot)])


def _summary(snapshot: Snapshot, chains: Sequence[Chain]) -> list[str]:
    total = plan(snapshot, chains)
    blocked = sum(not chain.runnable for chain in chains)
    deepest = max(chain.depth for chain in chains)
    return [
        _row("Chains found", f"{len(chains):,}" + (f" ({blocked:,} cannot run)" if blocked else "")),
        _row("Greatest depth", f"{deepest} agents (limit {snapshot.settings.nesting_limit})"),
        _row("Context", f"{total.current:,} tokens (planning figure)"),
        _row("Possible saving", f"{total.reduction:.0%}, {total.saved:,} tokens (planning figure)"),
        _row("Measured files", f"{measured_tokens(snapshot, chains):,} tokens"),
    ]


def _details(snapshot: Snapshot, chain: Chain) -> list[str]:
    cost, effort = plan(snapshot, [chain]), difficulty(snapshot, chain)
    return [
        f"{one_line(chain.id)}: {chain.shape}, {plural(len(chain.agents), 'agent')}, depth {chain.depth}",
        _row("  Longest path", abridged([agent.name for agent in chain.longest_path])),
        _row(
            "  Complexity", f"{effort.score:.2f} {effort.rating}, about {effort.days} days to refactor (rule of thumb)"
        ),
        _row("  Context", f"{cost.current:,} now, {cost.projected:,} under one manager (planning figures)"),
        _row("  Measured", f"{measured_tokens(snapshot, [chain]):,} tokens"),
        *_problems(snapshot, "  cannot run", chain.problems),
        *_problems(snapshot, "  loop", chain.loops),
    ]


def _problems(snapshot: Snapshot, label: str, problems: Sequence[Problem]) -> list[str]:
    lines = [
        _row(label, f"{each.message} ({snapshot.scope.shown(each.call.source)}:{each.call.line})")
        for each in problems[:_MOST_LINES]
    ]
    return lines + ([_row("", f"and {len(problems) - _MOST_LINES:,} more")] if len(problems) > _MOST_LINES else [])


def _hints(chains: Sequence[Chain]) -> list[str]:
    from tuiapp.core.analysis.chains.dependencies import map_chains  # loads networkx

    hints = map_chains(chains).hints
    return ["", "Hints", *(f"  {one_line(hint)}" for hint in hints)] if hints else []


def _row(label: str, text: str) -> str:
    return f"{label:<18}{one_line(text)}"
