"""Thresholds: the three-step rating, and the continuous score that tells apart phases of one rating."""

import math
from collections.abc import Mapping, Sequence

from tuiapp.core.model.phase import Rating

LIMITS = {
    "conditionals": (1, 4),
    "tool_calls": (2, 4),
    "user_interactions": (1, 3),
    "state_variables": (3, 7),
    "prose_lines": (30, 80),
}
"""The highest count of each measure that is still low, and still medium."""

_POINTS: dict[Rating, int] = {"low": 1, "medium": 2, "unknown": 2, "high": 3}
_WEIGHTS = {
    "conditionals": 1.0,
    "user_interactions": 0.8,
    "state_variables": 0.7,
    "tool_calls": 0.6,
    "prose_lines": 0.25,
}
"""Branching is what prose follows worst, and mere length what it follows best."""
_WORKFLOW_WEIGHT = 0.75
_HALF_WAY = 2.0
"""The weighted load that scores 50."""


def rate(measure: str, count: int) -> Rating:
    low, medium = LIMITS[measure]
    return "low" if count <= low else "medium" if count <= medium else "high"


def mean_rating(ratings: Sequence[Rating]) -> Rating:
    mean = math.fsum(_POINTS[rating] for rating in ratings) / (len(ratings) or 1)
    return "low" if mean < 1.5 else "medium" if mean <= 2.5 else "high"


def tangle_of(loads: Mapping[str, float]) -> tuple[float, str]:
    """The score from 0 to 100, and the measure that adds most to it. It never saturates, so it always sorts."""
    shares = {name: load * _WEIGHTS.get(name, _WORKFLOW_WEIGHT) for name, load in loads.items()}
    if "prose_lines" in loads:
        # Length alone must not put a long, plain reference above a short phase that branches.
        shares["prose_lines"] = math.sqrt(loads["prose_lines"]) * _WEIGHTS["prose_lines"]
    total = math.fsum(shares.values())
    return round(100 * total / (total + _HALF_WAY), 1), max(shares, key=shares.__getitem__) if total else ""
