"""Running the rules."""

from collections.abc import Iterable

from tuiapp.core.checks.surroundings import Surroundings
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import SEVERITIES, Finding
from tuiapp.core.model.layout import Layout
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.core.settings import Settings


def check_layout(layout: Layout, around: Surroundings) -> tuple[Finding, ...]:
    """Manifests, marketplaces, hooks and servers. Runs again when the layout or a name changes."""
    return tuple(
        Finding(
            rule="manifest", severity="error", path=fault.path, line=fault.line, message=fault.message, plugin=plugin.id
        )
        for plugin in layout.plugins
        for fault in plugin.faults
    )


def check_component(component: Component, calls: tuple[Call, ...], around: Surroundings) -> tuple[Finding, ...]:
    """One skill, agent or command. Runs again when one of its files is saved."""
    return tuple(
        Finding(
            rule="unreadable",
            severity="error",
            path=each.path,
            line=each.line,
            message=each.message,
            component=component.id,
            plugin=component.plugin,
        )
        for each in component.read_problems
    )


def check_whole(snapshot: Snapshot) -> tuple[Finding, ...]:
    """What rests on many bodies, such as chains. Runs on every save, so it must be cheap."""
    return ()


def settle(findings: Iterable[Finding], settings: Settings) -> tuple[Finding, ...]:
    """Without the ignored ones, worst first."""
    return tuple(sorted(findings, key=lambda each: (SEVERITIES.index(each.severity), each.path, each.line, each.rule)))
