"""Agent chains as text: the summary, then each chain."""

from collections.abc import Sequence

from tuiapp.core.analysis.chains.planning import difficulty, measured_tokens, plan
from tuiapp.core.analysis.chains.search import Chain, Problem, abridged
from tuiapp.core.base.text import one_line, plural
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.report.chain_data import NO_CHAINS, unread_files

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
