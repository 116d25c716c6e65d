"""What a chain costs in context: planning figures for agents at work, and the measured size of its files."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from tuiapp.core.analysis.chains.search import Chain
from tuiapp.core.base.text import half_up
from tuiapp.core.facts.traits import HANDLES_ERRORS, KEEPS_STATE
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


# Points are hundredths, so that the limits between ratings are exact.
_DEPTHS = {2: (15, "Short"), 3: (30, "Medium"), 4: (40, "Deep"), 5: (50, "Deep")}
_LACKS = {HANDLES_ERRORS: (20, "No error handling between agents"), KEEPS_STATE: (15, "No state persistence")}
_SHAPES = {
    "linear": (10, "Sequential only (no parallelism)"),
    "branching": (15, "Branching calls"),
    "recursive": (30, "Recursive calls (may never stop)"),
}


class Difficulty(Struct, frozen=True, kw_only=True):
    score: float
    factors: tuple[str, ...]
    rating: Literal["low", "medium", "high"]
    days: int


def difficulty(snapshot: Snapshot, chain: Chain) -> Difficulty:
    traits = {trait for agent in chain.agents if agent.id for trait in snapshot.components[agent.id].facts.traits}
    depth_points, length = _DEPTHS[min(chain.depth, max(_DEPTHS))]
    parts = [
        (depth_points, f"{length} chain ({chain.depth} agents)"),
        *(part for trait, part in _LACKS.items() if trait not in traits),
        _SHAPES[chain.shape],
    ]
    points = min(100, sum(each for each, _ in parts))
    is_high = points >= 80
    return Difficulty(
        score=points / 100,
        factors=tuple(label for _, label in parts),
        rating="high" if is_high else "low" if points <= 40 else "medium",
        days=10 + 2 * max(0, chain.depth - 3) + 3 * is_high,
    )
