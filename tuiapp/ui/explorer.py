"""The main screen: the tree, the tabs that show its selection, and the history that Esc goes back through."""

from __future__ import annotations

import asyncio
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, cast

from msgspec import Struct
from msgspec.structs import replace
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input

from tuiapp.core.model.snapshot import Snapshot, unshared
from tuiapp.ui.base import FeatureScreen, View
from tuiapp.ui.keys import commands_within
from tuiapp.ui.selection import Drill, Place, Selection
from tuiapp.ui.tree import PluginTree
from tuiapp.ui.tree_nodes import ROOT, node_of
from tuiapp.ui.views.registry import OVERVIEW, VIEWS, Entry
from tuiapp.ui.views.source import SourceView, place_of
from tuiapp.ui.widgets.bars import Bar, KeyBar, Tabs, demo_tip
from tuiapp.ui.widgets.filter import FilterInput
from tuiapp.ui.widgets.group import Group, background_lines
from tuiapp.ui.widgets.rows import RowList

if TYPE_CHECKING:
    from tuiapp.ui.app import Skillscape
    from tuiapp.ui.refactor.actions import Refactorings

_MOST_STEPS_BACK = 100


class Stop(Struct, frozen=True):
    """Where the user was."""

    selection: Selection
    view: str
    focused: Widget | None
    row: object
    source: Place | None
    screen: FeatureScreen | None


class ExplorerScreen(Screen[None]):
    AUTO_FOCUS = "#tree"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (34, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "back"),
        Binding("slash", "filter", "filter", priority=True, tooltip="Filter the tree or the list"),
        Binding("g", "view('graph', True)", "go to the graph", show=False, tooltip="Go to the graph"),
        Binding("z", "zoom", "hide or show the tree", show=False, tooltip="Hide or show the tree"),
    ]

    view: View
    """The one on screen, which is a moment behind the tree's cursor."""

    def __init__(self, snapshot: Snapshot, is_demo: bool = False) -> None:
        super().__init__()
        self._is_demo = is_demo
        self.snapshot = snapshot
        self.view_name = "phases"
        self.outline = PluginTree(snapshot)
        self.title_bar = Bar("title")
        self.status_bar = Bar("status")
        self._tabs = Tabs()
        self._filter = FilterInput(self.outline)
        self._stage = Group(id="stage")
        self._views: dict[Entry, View] = {}
        self._history: list[Stop] = []
        self._mounting = asyncio.Lock()

    def compose(self) -> ComposeResult:
        yield self.title_bar
        yield self._tabs
        with Group(id="panes"):
            yield Group(self.outline, self._filter, id="side")
            yield self._stage
        if self._is_demo:
            yield demo_tip()
        yield self.status_bar
        yield KeyBar()

    def render_lines(self, crop: Region) -> list[Strip]:
        return background_lines(self, crop)

    async def on_mount(self) -> None:
        self._select_lone_component()
        await self._follow()

    @property
    def selection(self) -> Selection:
        return self.outline.selection

    @property
    def place(self) -> Place | None:
        """What `e` edits."""
        in_view = self.view.place if self.view_name == "source" or not self.outline.has_focus else None
        return in_view or place_of(self.snapshot, self.selection)

    @property
    def _entry(self) -> Entry:
        return OVERVIEW if self.view_name == "phases" and not self.selection.component else VIEWS[self.view_name]

    @cached_property
    def refactorings(self) -> Refactorings:
        from tuiapp.ui.refactor.actions import Refactorings

        return Refactorings(cast("Skillscape", self.app))

    async def on_key(self, event: events.Key) -> None:
        """The view's keys work from the tree too, since the view's hints name them."""
        if self.outline.has_focus and event.key not in self.active_bindings and hasattr(self, "view"):
            for command in commands_within(self.view):
                if event.key in command.binding.key.split(","):
                    event.stop()
                    self.view.enter()
                    await command.run()
                    return

    async def present(self, snapshot: Snapshot) -> None:
        before, self.snapshot = self.snapshot, snapshot
        self.outline.present(snapshot)
        await self._follow()
        was, now = before.components, snapshot.components
        lost = (key not in now or now[key].name != was[key].name for key in unshared(was, now))
        # An ordinary save does not wait for their import.
        if before.complete and ("refactorings" in vars(self) or any(lost)):
            await self.refactorings.follow(before, snapshot)

    async def go(self, place: Place, origin: FeatureScreen | None = None) -> None:
        self._remember(origin)
        if node := self._node_for(place):
            self._reveal(node)
        self.view_name = place.view or ("source" if place.path else "phases")
        await self._follow()
        if place.path and isinstance(self.view, SourceView):
            self.view.open(place)
        self.view.enter()

    async def action_view(self, name: str, enter: bool = False) -> None:
        self.view_name = name
        await self._follow()
        if enter:
            self.view.enter()

    async def action_back(self) -> None:
        if self._history:
            await self._return_to(self._history.pop())
        elif not self.outline.has_focus:
            self.remove_class("-zoomed")
            self.set_focus(self.outline)
        else:
            self._filter.action_cancel()

    def action_filter(self) -> None:
        """Filter the view, if it has the focus and a filter; else the tree."""
        own = self.view.query(FilterInput)
        if own and not self.outline.has_focus:
            own.first().open()
        else:
            self.remove_class("-zoomed")
            self._filter.open()

    def action_zoom(self) -> None:
        self.toggle_class("-zoomed")
        if self.has_class("-zoomed"):
            self.view.enter()

    @on(Input.Changed, "#side FilterInput")
    async def _filter_changed(self, event: Input.Changed) -> None:
        if event.value.strip() != self.outline.filter:
            self.outline.set_filter(event.value)
            await self._follow()

    @on(RowList.Moved, "#tree")
    async def _selection_moved(self) -> None:
        self._history.clear()
        await self._follow()

    @on(RowList.Opened, "#tree")
    async def _selection_opened(self) -> None:
        self._remember()
        if self.selection.file:
            self.view_name = "source"
        await self._follow()
        self.view.enter()

    def on_drill(self, event: Drill) -> None:
        self._remember()
        self.set_focus(event.widget)

    def _select_lone_component(self) -> None:
        if len(self.snapshot.focused) != 1:
            return
        component, focus = self.snapshot.focused[0], self.snapshot.scope.focus
        if focus in component.files:
            self.outline.reveal(replace(node_of(component), file=focus))
            self.view_name = "source"
        else:
            self.outline.reveal(node_of(component))
            self.outline.action_flip()

    def _node_for(self, place: Place) -> Selection | None:
        components = self.snapshot.components
        component = components.get(place.path or "") or components.get(place.component or "")
        if place.path and not component:
            component = next((each for each in components.values() if place.path in each.files), None)
        if component:
            in_files = place.path in component.files
            return replace(node_of(component), phase=place.phase, file=place.path if in_files else None)
        if place.plugin:
            return Selection(plugin=place.plugin) if len(self.outline.nodes.plugins) > 1 else ROOT
        return None

    def _reveal(self, node: Selection) -> None:
        if self.outline.hides(node):
            self._filter.action_cancel()
            self.outline.set_filter("")
        self.outline.reveal(node)

    def _remember(self, screen: FeatureScreen | None = None) -> None:
        row = self.focused.current if isinstance(self.focused, RowList) else None
        source = self.view.place if self.view_name == "source" else None
        stop = Stop(self.selection, self.view_name, self.focused, row and row.key, source, screen)
        self._history = [*self._history[-_MOST_STEPS_BACK:], stop]

    async def _return_to(self, stop: Stop) -> None:
        self._reveal(stop.selection)
        self.view_name = stop.view
        await self._follow()
        if stop.source and isinstance(self.view, SourceView):
            self.view.open(stop.source)
        if stop.focused is self.outline:
            self.remove_class("-zoomed")
        elif isinstance(stop.focused, RowList):
            stop.focused.return_to(stop.row)
        self.set_focus(stop.focused if stop.focused and stop.focused.display else self.outline)
        if stop.screen:
            await self.app.push_screen(stop.screen.reopened(self.snapshot))

    async def _follow(self) -> None:
        """Show the current tab for the current selection."""
        had_focus = self.focused is not None and self._stage in self.focused.ancestors
        async with self._mounting:  # saves and keys both lead here
            while (entry := self._entry) not in self._views and self.is_attached:
                self._views[entry] = entry.load()()
                with self.app.batch_update():  # or a frame is painted in which two views share the stage
                    await self._stage.mount(self._views[entry])
        if not self.is_attached:  # keys and saves still come after `q`, when Textual mounts nothing
            return
        self.view = self._views[entry]
        for view in self._views.values():
            view.display = view is self.view
        self.view.present(self.snapshot, self.selection)
        if had_focus and not (self.focused and self.view in self.focused.ancestors):
            self.view.enter()
        self._tabs.light(entry, bool(self.selection.component))
