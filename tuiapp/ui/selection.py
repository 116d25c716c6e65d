"""What is selected, and how views ask to go somewhere."""

from dataclasses import dataclass

from msgspec import Struct
from textual.message import Message
from textual.widget import Widget

from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import KIND_NOUNS, Kind
from tuiapp.core.model.snapshot import Snapshot


class Selection(Struct, frozen=True, kw_only=True):
    """A node of the tree. With no field set it is the root."""

    marketplace: str | None = None
    plugin: str | None = None
    kind: Kind | None = None
    component: str | None = None
    phase: str | None = None
    file: str | None = None
    """A supporting file, or "" for the branch that holds them."""

    def of(self, snapshot: Snapshot) -> Component | None:
        """The selected component."""
        return snapshot.components.get(self.component or "")

    def components(self, snapshot: Snapshot) -> list[Component]:
        """Every component at or below the selection."""
        if self.component:
            return [component] if (component := self.of(snapshot)) else []
        if self.marketplace:
            plugins = (key for key, plugin in snapshot.plugins.items() if plugin.marketplace == self.marketplace)
            return [each for key in plugins for each in snapshot.focused_by_plugin.get(key, ())]
        found = snapshot.focused_by_plugin.get(self.plugin, []) if self.plugin else snapshot.focused
        return [each for each in found if each.kind == self.kind] if self.kind else found

    def findings(self, snapshot: Snapshot) -> list[Finding]:
        if self.component or self.kind or self.marketplace:
            by_component = snapshot.findings_by_component
            return [finding for each in self.components(snapshot) for finding in by_component.get(each.id, ())]
        return snapshot.findings_by_plugin.get(self.plugin, []) if self.plugin else snapshot.focused_findings

    def title(self, snapshot: Snapshot) -> str:
        if component := self.of(snapshot):
            return component.name
        plugin = snapshot.plugins.get(self.plugin or "")
        name = plugin.name if plugin else snapshot.title
        return f"{name} · {KIND_NOUNS[self.kind]}s" if self.kind else name


class Place(Struct, frozen=True):
    """Somewhere to go: a line of a file, which opens in Source, or a component or plugin, in `view`."""

    path: str | None = None
    """From the snapshot's root, or absolute."""
    line: int = 1
    component: str | None = None
    plugin: str | None = None
    phase: str | None = None
    view: str | None = None


@dataclass
class Go(Message):
    """Go to a place. Esc comes back."""

    place: Place


@dataclass
class Drill(Message):
    """Move the focus one level down, to another panel of the view. Esc comes back."""

    widget: Widget
