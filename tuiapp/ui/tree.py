"""The tree pane."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from msgspec.structs import replace
from textual import events
from textual.binding import Binding, BindingType

from tuiapp.core.analysis.changes.compare import same_phase
from tuiapp.core.base.text import plural
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ui.selection import Selection
from tuiapp.ui.tones import Cell, elide
from tuiapp.ui.tree_nodes import ROOT, TreeNodes, node_of, phase_at
from tuiapp.ui.widgets.row_layout import Column, Row, column_widths
from tuiapp.ui.widgets.rows import RowList

_ROOMY = 32
_FEW_PLUGINS = 4


class PluginTree(RowList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l", "unfold", "unfold, or go in", show=False),
        Binding("left,h", "fold", "fold, or go up", show=False),
        Binding("space", "flip", "fold", show=False),
    ]

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(Column(middle=True), Column(width=5, right=True, needs=_ROOMY - 4), Column(width=1), id="tree")
        self.nodes = TreeNodes(snapshot)
        self.filter = ""
        self._flipped: set[Selection] = set()
        """The branches that the user opened or closed, against their default."""
        self._matches: set[Selection] | None = None
        self._rebuild()

    @property
    def selection(self) -> Selection:
        return node if self.current and isinstance(node := self.current.key, Selection) else ROOT

    def present(self, snapshot: Snapshot) -> None:
        wanted = self._carried_over(self.selection, snapshot)
        self.nodes = TreeNodes(snapshot)
        self._rebuild()
        if wanted != self.selection:
            self.select(wanted)

    def set_filter(self, text: str) -> None:
        wanted, self.filter = self.selection, text.strip()
        self._rebuild()
        hits = [row.key for row in self.rows if isinstance(row.key, Selection) and row.key.component]
        if not self.filter:
            self.reveal(wanted)
        elif hits:
            self.select(min(hits, key=self._distance))

    def reveal(self, node: Selection) -> None:
        """Select the node, opening the branches above it."""
        for above in self._ancestors(node):
            if not self._is_open(above):
                self._flipped ^= {above}
        self._rebuild()
        for each in (node, *self._ancestors(node)):
            if self.select(each):
                return

    def hides(self, node: Selection) -> bool:
        """Whether the filter keeps the node out."""
        return self._matches is not None and replace(node, phase=None, file=None) not in self._matches

    def action_flip(self) -> None:
        if self.selection != ROOT and self.nodes.is_branch(self.selection):
            self._flipped ^= {self.selection}
            self._rebuild()

    def action_unfold(self) -> None:
        if not self.nodes.is_branch(self.selection):
            self.action_open()
        elif self._is_open(self.selection):
            self.action_move(1)
        else:
            self.action_flip()

    def action_fold(self) -> None:
        if self.selection != ROOT and self._is_open(self.selection) and self.nodes.is_branch(self.selection):
            self.action_flip()
        elif above := self.nodes.parent(self.selection):
            self.return_to(above)

    def action_open(self) -> None:
        if self._is_open(self.selection) or not self.nodes.is_branch(self.selection):
            super().action_open()
            return
        self.action_flip()
        if self.selection.component and self.selection.file is None:
            super().action_open()

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        super().on_click(event)
        depth = self.current.value if self.current else 0
        if event.chain == 1 and isinstance(depth, int) and event.x - 2 - self._indent(depth) in (0, 1):
            self.action_flip()

    def _ancestors(self, node: Selection) -> Iterator[Selection]:
        while above := self.nodes.parent(node):
            yield (node := above)

    def _is_open(self, node: Selection) -> bool:
        if node == ROOT or (self._matches is not None and not node.component):
            return True
        by_default = node.component is None and node.kind in ("skill", "agent", "command", "workflow")
        if node.component is None and node.kind is None:  # a plugin or a marketplace
            by_default = len(self.nodes.plugins) <= _FEW_PLUGINS
        return by_default != (node in self._flipped)

    def _rebuild(self) -> None:
        self._matches = self._find_matches() if self.filter else None
        self.show(list(self._flatten(ROOT, 0)))
        hits = sum(bool(node.component) for node in self._matches or ())
        self.set_title(
            "Plugins" if len(self.nodes.plugins) > 1 else "Plugin",
            plural(hits, "match", "matches") if self.filter else "",
        )

    def _find_matches(self) -> set[Selection]:
        snapshot, words = self.nodes.snapshot, self.filter.casefold().split()
        matches = {ROOT}
        groups: set[Selection] = set()
        for each in snapshot.focused:
            plugin = snapshot.plugins[each.plugin].name if len(self.nodes.plugins) > 1 else ""
            text = f"{plugin}:{each.name}".casefold()
            if all(word in text or word.rstrip("s") == each.kind.rstrip("s") for word in words):
                matches.add(node_of(each))
                groups.add(Selection(plugin=each.plugin, kind=each.kind))
        return matches | groups | {above for group in groups for above in self._ancestors(group)}

    def _distance(self, node: Selection) -> int:
        name, wanted = self.nodes.snapshot.components[node.component or ""].name.casefold(), self.filter.casefold()
        return (name != wanted) + (not name.startswith(wanted)) + (wanted not in name)

    def _flatten(self, node: Selection, depth: int) -> Iterator[Row]:
        yield Row(partial(self._cells, node, depth), node, depth)
        if self._is_open(node):
            for below in self.nodes.children(node):
                if self._matches is None or node.component or below in self._matches:
                    yield from self._flatten(below, depth + 1)

    def _indent(self, depth: int) -> int:
        return max(0, depth - 1) * (2 if self.size.width >= _ROOMY + 6 else 1)

    def _cells(self, node: Selection, depth: int) -> list[Cell]:
        name, figure = self.nodes.label(node)
        arrow = (
            "" if node == ROOT else "  " if not self.nodes.is_branch(node) else "▾ " if self._is_open(node) else "▸ "
        )
        label = [(" " * self._indent(depth) + arrow, "muted"), *name]
        if node.phase:  # a title is a sentence, so its start says more than its end
            label = elide(label, column_widths(self.columns, self._width)[0])
        return [label, figure, self.nodes.badge(node)]

    def _carried_over(self, node: Selection, snapshot: Snapshot) -> Selection:
        """The same node after a save, also if its phase got another title."""
        before, after = node.of(self.nodes.snapshot), node.of(snapshot)
        if before and after and node.phase and not phase_at(after, node.phase):
            phase = same_phase(node.phase.partition("/")[0], before.phases, after.phases)
            return replace(node, phase=phase.id if phase and not phase.is_whole_body else None)
        return node
