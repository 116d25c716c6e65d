"""The method's three-step rating of a phase, from its five measures."""

import math
from collections.abc import Sequence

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


def rate(measure: str, count: int) -> Rating:
    low, medium = LIMITS[measure]
    return "low" if count <= low else "medium" if count <= medium else "high"


def mean_rating(ratings: Sequence[Rating]) -> Rating:
    mean = math.fsum(_POINTS[rating] for rating in ratings) / (len(ratings) or 1)
    return "low" if mean < 1.5 else "medium" if mean <= 2.5 else "high"
