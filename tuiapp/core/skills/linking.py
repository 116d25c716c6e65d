"""Phases, joined to the workflow files that they run."""

from tuiapp.core.model.component import Component
from tuiapp.core.model.phase import Phase


def link_phases(component: Component) -> tuple[Phase, ...]:
    return component.facts.phases
