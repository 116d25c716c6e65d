"""The base classes of views and screens."""

from typing import TYPE_CHECKING, ClassVar, cast

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget

from tuiapp.core.model.component import Component
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ui.selection import Place, Selection
from tuiapp.ui.usage import Usage
from tuiapp.ui.views.registry import SCREENS
from tuiapp.ui.widgets.bars import Bar, KeyBar, Tabs
from tuiapp.ui.widgets.group import background_lines

if TYPE_CHECKING:
    from tuiapp.features.usage.overlay import Overlay
    from tuiapp.ui.app import Skillscape


class View(Widget):
    """A tab beside the tree. It is mounted when first shown, and updated only while it is visible."""

    SHOWS_USAGE: ClassVar[bool] = False
    """Set it in a view that draws `overlay`, and `show` is called again as the transcripts grow."""

    snapshot: Snapshot
    selection: Selection | None = None
    _usage_shown: object = None

    @property
    def usage(self) -> Usage:
        return cast("Skillscape", self.app).usage

    @property
    def overlay(self) -> "Overlay | None":
        """What the transcripts say of the snapshot, once the user has asked for that."""
        return self.usage.overlay(self.snapshot)

    @property
    def component(self) -> Component | None:
        return self.selection.of(self.snapshot) if self.selection else None

    def present(self, snapshot: Snapshot, selection: Selection) -> None:
        usage = self.usage.latest if self.SHOWS_USAGE else None
        if selection != self.selection or snapshot is not self.snapshot or usage is not self._usage_shown:
            same = selection == self.selection
            self.snapshot, self.selection, self._usage_shown = snapshot, selection, usage
            self.show(snapshot, selection, keep=same)

    def show(self, snapshot: Snapshot, selection: Selection, keep: bool) -> None:
        """Draw the selection. `keep` says that only the files changed, so the user's place should stay."""
        raise NotImplementedError

    def render_lines(self, crop: Region) -> list[Strip]:
        return background_lines(self, crop)

    def enter(self) -> None:
        """Take the focus, after Enter in the tree."""
        visible = (
            each for each in self.query("*") if each.focusable and all(a.display for a in each.ancestors_with_self)
        )
        if first := next(visible, None):
            self.screen.set_focus(first)

    @property
    def place(self) -> Place | None:
        """What `e` edits, unless the focused widget has a `place` of its own."""
        return None


class FeatureScreen(Screen[None]):
    """A screen of its own. It is kept once opened, so that `Go` can leave it and Esc can come back."""

    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "app.leave", "back")]

    def __init__(self, snapshot: Snapshot, selection: Selection) -> None:
        super().__init__()
        self.snapshot = snapshot
        self.selection = selection

    def compose(self) -> ComposeResult:
        if entry := next((each for each in SCREENS.values() if each.title == self.TITLE), None):
            yield Tabs(entry)
        else:
            bar = Bar("title")
            bar.show(
                [(" skillscape ", "bold accent"), (f" {self.TITLE}", "bold"), (f"  {self.snapshot.title}", "muted")]
            )
            yield bar
        yield from self.compose_body()
        yield KeyBar()

    @on(events.ScreenResume)
    def _name_first_tab(self) -> None:
        for tabs in self.query(Tabs):
            tabs.light(tabs.active, bool(self.selection.component))

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def present(self, snapshot: Snapshot, selection: Selection) -> None:
        """Called on each save while it is on top, and when it is opened again."""
        if snapshot is not self.snapshot or selection != self.selection:
            self.snapshot, self.selection = snapshot, selection
            self.refresh_contents()

    def reopened(self, snapshot: Snapshot) -> "FeatureScreen":
        """The screen that Esc comes back to. One that is not kept makes another."""
        self.present(snapshot, self.selection)
        return self

    def refresh_contents(self) -> None:
        """`snapshot` or `selection` is new."""
