"""How hard a chain is to turn into one manager with skills. The score and the days are rules of thumb."""

from typing import Literal

from msgspec import Struct

from tuiapp.core.facts.traits import HANDLES_ERRORS, KEEPS_STATE
from tuiapp.core.graph.chains import Chain
from tuiapp.core.model.snapshot import Snapshot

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
