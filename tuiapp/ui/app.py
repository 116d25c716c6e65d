"""The explorer: it owns the snapshot, the screens and the keys that work everywhere."""

import asyncio
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import ClassVar

from textual.app import App, SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.filter import LineFilter

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.core.workspace import Workspace
from tuiapp.report.change_report import change_line
from tuiapp.ui import live, status
from tuiapp.ui.base import FeatureScreen
from tuiapp.ui.dialogs.picker import Picker
from tuiapp.ui.editor import editor_command
from tuiapp.ui.explorer import ExplorerScreen
from tuiapp.ui.selection import Go, Place
from tuiapp.ui.theme import THEMES, Colourless
from tuiapp.ui.tones import Cell, plain, spans
from tuiapp.ui.usage import Usage, UsageChanged
from tuiapp.ui.views.registry import ACTIONS, SCREENS

_KEY_NAMES = {"enter": "⏎", "escape": "esc"}
_COLOURLESS = (Colourless(),)


class Skillscape(App[None]):
    TITLE = "skillscape"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("e", "edit", "edit", tooltip="Edit in your editor"),
        Binding("R,f2", "refactor('rename')", "rename", tooltip="Rename the selected component or file"),
        Binding("U,ctrl+z", "refactor('undo')", "undo", tooltip="Undo the last edit"),
        Binding("X", "refactor('extract')", "extract", tooltip="Extract sections of the skill into references/"),
        Binding("ctrl+n", "refactor('new')", "new", tooltip="New skill, agent, command or plugin"),
        Binding("M", "refactor('mend')", "mend", show=False, tooltip="Mend what a rename by hand left stale"),
        # Priority makes the next keys wait, so that what is typed in the same breath reaches the new input.
        Binding("ctrl+p,colon", "palette", "go to", priority=True),
        Binding("ctrl+f", "search", "search", priority=True, tooltip="Search every file"),
        Binding("c", "changes", "changes", tooltip="Changes since the explorer opened"),
        *(Binding(key, action, title, show=False, tooltip=title) for key, (action, title) in ACTIONS.items()),
        Binding("t", "switch_theme", "dark or light", show=False, tooltip="Switch theme: dark or light"),
        Binding("question_mark,f1", "help", "help", tooltip="Help: list the keys"),
        Binding("q,ctrl+c", "quit", "quit", tooltip="Quit"),
    ]

    def __init__(
        self,
        workspace: Workspace,
        outline: Snapshot,
        theme: str = "dark",
        greeting: str = "",
        usage: Usage | None = None,
    ) -> None:
        super().__init__()
        for each in THEMES.values():
            self.register_theme(each)
        self.theme = theme
        self.animation_level = "none"
        self.snapshot = self.first_snapshot = outline
        self.watching = False
        """Whether saves are being followed yet."""
        self.usage = usage or Usage()
        self._greeting = greeting
        self._live = live.Live(workspace, self.post_message)
        self._progress: float | None = 0.0
        self._refusal = ""

    def get_default_screen(self) -> ExplorerScreen:
        self.explorer = ExplorerScreen(self.snapshot, is_demo=bool(self._greeting))
        return self.explorer

    def get_line_filters(self) -> Sequence[LineFilter]:
        # Textual's own filter turns ANSI colours into exact ones, which the themes' colours already are.
        return _COLOURLESS if self.no_color else ()

    def get_key_display(self, binding: Binding) -> str:
        return _KEY_NAMES.get(binding.key) or super().get_key_display(binding)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (action in ("palette", "search") and self.screen.is_modal)

    def on_mount(self) -> None:
        self._draw_title()
        self.say("")

    def on_resize(self) -> None:
        self.call_next(self._draw_title)

    def on_ready(self) -> None:
        self._live.start()
        if not self.is_headless and sys.platform != "win32":  # leave in order, so that the terminal is restored
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.exit)

    def on_unmount(self) -> None:
        self._live.stop()
        self.usage.stop()

    def say(self, text: Cell) -> None:
        """Put a line in the status bar. The greeting stays while there is room for it."""
        line, greeting = [(" ", ""), *spans(text)], (f"{self._greeting} ", "accent")
        if plain(text):
            has_room = len(plain(line)) + len(self._greeting) + 3 <= self.size.width
            self.explorer.status_bar.show(line, greeting if has_room else "")
        else:
            self.explorer.status_bar.show([*line, greeting])

    async def on_updated(self, event: live.Updated) -> None:
        self.snapshot, self._progress = event.snapshot, None
        if event.changes is None:
            self.first_snapshot = event.snapshot
        elif event.settings_problem:
            self.say((event.settings_problem, "error"))
        elif event.changes:
            self.say((change_line(event.changes), "warning" if event.changes.new_alarms else "success"))
        if event.snapshot.settings.usage:
            self.usage.start(self.post_message)
        self._draw_title()
        await self.explorer.present(event.snapshot)
        for screen in self.screen_stack:
            if isinstance(screen, FeatureScreen) and screen.is_mounted:
                screen.present(event.snapshot, screen.selection)

    async def on_usage_changed(self, event: UsageChanged) -> None:
        self.usage.latest = event
        await self.explorer.action_view(self.explorer.view_name)

    def on_progressed(self, event: live.Progressed) -> None:
        self._progress = event.done / event.total
        self._draw_title()

    def on_watch_changed(self, event: live.WatchChanged) -> None:
        self._refusal, self.watching = event.refusal, True
        if event.refusal:
            self.say((f"Cannot watch, so checking every few seconds: {event.refusal}", "warning"))
        self._draw_title()

    def on_crashed(self, event: live.Crashed) -> None:
        raise event.error

    async def on_go(self, event: Go) -> None:
        origin = self.screen if isinstance(self.screen, FeatureScreen) else None
        await self.action_leave()
        await self.explorer.go(event.place, origin)

    async def action_leave(self) -> None:
        """Back to the explorer."""
        while len(self.screen_stack) > 1:
            await self.pop_screen()

    async def action_tab(self, name: str, enter: bool = True) -> None:
        await self.action_leave()
        await self.explorer.action_view(name, enter)

    async def action_open(self, name: str) -> None:
        await self.action_leave()
        if self.is_screen_installed(name):
            self.get_screen(name, FeatureScreen).present(self.snapshot, self.explorer.selection)
        else:
            self.install_screen(SCREENS[name].load()(self.snapshot, self.explorer.selection), name)
        await self.push_screen(name)

    async def action_refactor(self, name: str) -> None:
        if name != "undo":  # the others act on the tree's selection, which should be in sight
            await self.action_leave()
        getattr(self.explorer.refactorings, name)()

    def action_edit(self) -> None:
        places = (getattr(each, "place", None) for each in (self.focused, self.screen))
        place = next((each for each in places if isinstance(each, Place)), None)
        component = self.snapshot.components.get(place.component or "") if place else None
        if not place or not (path := place.path or (component and component.path)):
            self.notify("There is no file here to edit.", severity="warning")
            return
        try:
            command = editor_command(self.snapshot.scope.root / path, place.line)
            self._run_outside(command)
        except (SkillscapeError, OSError) as error:
            self.notify(f"Cannot start the editor: {error}", severity="error", markup=False)

    def _run_outside(self, command: list[str]) -> None:
        failure = None
        try:
            with self.suspend():
                try:
                    with suppress(KeyboardInterrupt):
                        subprocess.run(command, check=False)
                except OSError as error:
                    failure = error  # `suspend` gives the terminal back only if its block ends normally
        except SuspendNotSupported:
            subprocess.run(command, check=False)
        if failure:
            raise failure

    async def action_palette(self) -> None:
        from tuiapp.ui.dialogs.palette import Palette, actions

        await self._pick_with(Palette(self.snapshot, list(actions(self))))

    async def action_search(self) -> None:
        from tuiapp.ui.dialogs.search import Search

        await self._pick_with(Search(self.snapshot))

    def action_changes(self) -> None:
        from tuiapp.ui.dialogs.changes import changes_sheet

        self.push_screen(changes_sheet(self.first_snapshot, self.snapshot))

    def action_help(self) -> None:
        from tuiapp.ui.dialogs.help import help_sheet

        self.push_screen(help_sheet(self.screen))

    def action_switch_theme(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"

    async def _pick_with(self, picker: Picker) -> None:
        await self.push_screen(picker, self._picked)
        picker.set_focus(picker.input)

    def _picked(self, choice: object) -> None:
        if isinstance(choice, Place):
            self.post_message(Go(choice))
        elif callable(choice):
            self.call_later(choice)

    def _draw_title(self) -> None:
        right = status.title_right(self.snapshot, self._progress, self._refusal)
        self.explorer.title_bar.show(status.title_left(self.snapshot, self.size.width - len(plain(right))), right)
