"""Cells that several views show alike."""

from typing import get_args

from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.phase import Level
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ui.selection import Place
from tuiapp.ui.tones import Span, glyph


def named(component: Component) -> list[Span]:
    return [glyph(component.kind), (component.name, "")]


def level_cell(level: Level | None) -> list[Span]:
    """One to three blocks, so that it reads without colour. `n/m` is "not measured"."""
    if level is None:
        return [("n/m", "muted")]
    filled = get_args(Level).index(level) + 1
    return [("▰" * filled, level), ("▱" * (3 - filled), "faint")]


def place_of_finding(finding: Finding) -> Place:
    return Place(finding.path, finding.line, finding.component, finding.plugin)


def owner_of(snapshot: Snapshot, finding: Finding) -> str:
    """A short name for where a finding is."""
    component = snapshot.components.get(finding.component or "")
    if component and component.is_markdown:
        return (
            component.name if component.path == finding.path else f"{component.name}/{finding.path.rpartition('/')[2]}"
        )
    plugin = snapshot.plugins.get(finding.plugin or "") if len(snapshot.plugins) > 1 else None
    return (f"{plugin.name}/" if plugin else "") + finding.path.rpartition("/")[2]
