"""What a chain costs in context: planning figures for agents at work, and the measured size of its files."""

from collections.abc import Iterable

from msgspec import Struct

from tuiapp.core.base.text import half_up
from tuiapp.core.graph.chains import Chain
from tuiapp.core.model.snapshot import Snapshot


class Plan(Struct, frozen=True):
    """Planning figures: tokens as it is, and as one manager with a skill for each agent."""

    current: int
    projected: int

    @property
    def saved(self) -> int:
        return max(0, self.current - self.projected)

    @property
    def reduction(self) -> float:
        return half_up(self.saved / self.current, 2) if self.current else 0.0


def plan(snapshot: Snapshot, chains: Iterable[Chain]) -> Plan:
    """Every chain is a run of its own, so an agent that they share counts in each."""
    settings = snapshot.settings
    sizes = [len(chain.agents) for chain in chains]
    agent = settings.agent_tokens + settings.overhead_tokens
    return Plan(sum(sizes) * agent, len(sizes) * agent + sum(sizes) * settings.skill_tokens)


def measured_files(snapshot: Snapshot, chain: Chain) -> dict[str, int]:
    """Tokens by path, for each agent, the skills that it preloads and the files between agents."""
    keys: list[str | None] = []
    for agent in chain.agents:
        keys.append(agent.id)
        if agent.id and "skills" in snapshot.components[agent.id].frontmatter.fields:
            keys += [call.target for call in snapshot.calls[agent.id] if call.route == "preload"]
    keys += [component.id for edge in chain.edges for component in edge.via]
    return {key: snapshot.components[key].facts.tokens for key in keys if key}


def measured_tokens(snapshot: Snapshot, chains: Iterable[Chain]) -> int:
    return sum(sum(measured_files(snapshot, chain).values()) for chain in chains)
