"""Rounding as people do it: halves go up."""

import math


def half_up(value: float, digits: int = 0) -> float:
    scale = 10.0**digits
    # The inner rounding absorbs binary noise, so that 0.285 counts as a half.
    return math.floor(round(value * scale, 6) + 0.5) / scale
