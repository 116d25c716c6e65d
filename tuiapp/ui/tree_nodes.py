"""The nodes of the tree: marketplace, plugin, kind, component, phase."""

from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.base.text import compact
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import KIND_NOUNS, KINDS
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ui.selection import Selection
from tuiapp.ui.tones import GLYPHS, Span

ROOT = Selection()
KIND_TITLES = {kind: f"{noun[0].upper()}{noun[1:]}s" for kind, noun in KIND_NOUNS.items()}


def phase_at(component: Component, key: str | None) -> Phase | None:
    """The phase or sub-step with a key of the form `phase` or `phase/step`."""
    phases, found = component.phases, None
    for part in key.split("/") if key else ():
        found = next((each for each in phases if each.id == part), None)
        phases = found.children if found else ()
    return found


def node_of(component: Component) -> Selection:
    return Selection(plugin=component.plugin, kind=component.kind, component=component.id)


class TreeNodes:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        covered = {key for key, plugin in snapshot.plugins.items() if snapshot.scope.covers(plugin.path)}
        shown = covered | snapshot.focused_by_plugin.keys()
        self.plugins = sorted((snapshot.plugins[key] for key in shown), key=lambda each: (each.name.lower(), each.id))
        self._markets = (
            {each.file.path: each for each in snapshot.marketplaces} if len(snapshot.marketplaces) > 1 else {}
        )

    def children(self, node: Selection) -> list[Selection]:
        if component := node.of(self.snapshot):
            return list(self._inside(node, component))
        if node.kind:
            members = sorted(node.components(self.snapshot), key=lambda each: (each.name.lower(), each.id))
            return [node_of(each) for each in members]
        if node.plugin or len(self.plugins) == 1:
            plugin = node.plugin or self.plugins[0].id
            kinds = {each.kind for each in self.snapshot.focused_by_plugin.get(plugin, ())}
            return [Selection(plugin=plugin, kind=kind) for kind in KINDS if kind in kinds]
        if node.marketplace:
            return [Selection(plugin=each.id) for each in self.plugins if each.marketplace == node.marketplace]
        loose = [Selection(plugin=each.id) for each in self.plugins if each.marketplace not in self._markets]
        return [*(Selection(marketplace=path) for path in self._markets), *loose]

    def _inside(self, node: Selection, component: Component) -> Iterator[Selection]:
        if node.file == "":
            yield from (replace(node, file=path) for path in component.files)
        elif phase := phase_at(component, node.phase):
            yield from (replace(node, phase=f"{node.phase}/{step.id}") for step in phase.children)
        elif node.file is None and node.phase is None:
            yield from (replace(node, phase=phase.id) for phase in component.real_phases)
            if component.files:
                yield replace(node, file="")

    def is_branch(self, node: Selection) -> bool:
        component = node.of(self.snapshot)
        return next(self._inside(node, component), None) is not None if component else True

    def parent(self, node: Selection) -> Selection | None:
        if node.file is not None:
            return replace(node, file="" if node.file else None)
        if node.phase:
            return replace(node, phase=node.phase.rpartition("/")[0] or None)
        if node.component:
            return replace(node, component=None)
        if node.kind:
            return replace(node, kind=None) if len(self.plugins) > 1 else ROOT
        plugin = self.snapshot.plugins.get(node.plugin or "")
        if plugin and plugin.marketplace in self._markets:
            return Selection(marketplace=plugin.marketplace)
        return None if node == ROOT else ROOT

    def label(self, node: Selection) -> tuple[list[Span], Span]:
        """The name, and the figure at the right."""
        if component := node.of(self.snapshot):
            return self._component_label(node, component)
        count = (str(len(node.components(self.snapshot))), "muted")
        if node.kind:
            return [(KIND_TITLES[node.kind], f"bold {node.kind}")], count
        if plugin := self.snapshot.plugins.get(node.plugin or ""):
            return [(plugin.name, "" if plugin.obstacle is None else "italic muted")], count
        market = self._markets.get(node.marketplace or "")
        return [((market.name or market.path) if market else self.snapshot.title, "bold")], count

    def _component_label(self, node: Selection, component: Component) -> tuple[list[Span], Span]:
        if node.file == "":
            return [("files", "muted")], (str(len(component.files)), "muted")
        if node.file:
            tokens = next((compact(page.facts.tokens) for page in component.support if page.path == node.file), "")
            return [(node.file.removeprefix(f"{component.folder}/"), "")], (tokens, "muted")
        if phase := phase_at(component, node.phase):
            return [(f"{phase.number} ", phase.level or "muted"), (phase.caption, "")], ("", "")
        tokens = compact(component.facts.tokens) if component.facts.tokens else ""
        by_design = self.snapshot.plugins[component.plugin].layout == "library" and not component.retired
        return [(self.snapshot.short_name(component), "" if component.loads or by_design else "italic muted")], (
            tokens,
            "muted",
        )

    def badge(self, node: Selection) -> Span:
        """The worst problem at or below the node."""
        if node.phase or node.file == "" or node == ROOT:
            return "", ""
        severities = {each.severity for each in node.findings(self.snapshot) if node.file in (None, each.path)}
        worst = next((each for each in ("error", "warning") if each in severities), None)
        subject = node.of(self.snapshot) or (None if node.kind else self.snapshot.plugins.get(node.plugin or ""))
        if subject and subject.obstacle and not node.file:
            return "⊘", worst or "muted"
        return (GLYPHS[worst], worst) if worst else ("", "")
