"""Results that last as long as their component is unchanged."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from tuiapp.core.model.component import Component

R = TypeVar("R")


def per_component(compute: Callable[..., R]) -> Callable[..., R]:
    """Remember the latest result for each component id, so that a save recomputes one row of a large table."""
    latest: dict[str, tuple[Component, tuple[Hashable, ...], R]] = {}

    def remembered(component: Component, *arguments: Hashable) -> R:
        known = latest.get(component.id)
        if known is None or known[0] is not component or known[1] != arguments:
            known = latest[component.id] = component, arguments, compute(component, *arguments)
        return known[2]

    return remembered
