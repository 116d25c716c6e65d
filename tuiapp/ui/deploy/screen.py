"""The Deploy screen: choose a target and skills, see what would change, deploy and roll back."""

import os
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from msgspec.structs import replace
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.discovery.locate import config_folder
from tuiapp.core.host.paths import SKILL_FILE
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.features.deploy.model.plan import Step
from tuiapp.features.deploy.planning.selection import Group, groups
from tuiapp.features.deploy.source.library import Library
from tuiapp.ui.base import FeatureScreen
from tuiapp.ui.deploy import bars
from tuiapp.ui.deploy.draft import Draft, Forecast, default_source, forecast
from tuiapp.ui.deploy.panes import Panes
from tuiapp.ui.deploy.pickers import FolderPicker, GroupPicker
from tuiapp.ui.deploy.running import Runner
from tuiapp.ui.selection import Place, Selection
from tuiapp.ui.tones import Cell, spans
from tuiapp.ui.widgets.bars import Bar, ButtonBar

_ON_SKILLS = frozenset({"choose", "choose_all", "group", "filter", "deploy"})


class DeployScreen(FeatureScreen):
    TITLE = "Deploy"
    AUTO_FOCUS = "#skills"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("d", "deploy", "deploy", tooltip="Deploy: copy the picked skills"),
        Binding("space", "choose", "pick", tooltip="Deploy: pick this skill"),
        Binding("a", "choose_all", "all/none", tooltip="Deploy: pick all or none"),
        Binding("u", "rollback", "undo", tooltip="Deploy: roll back the last deploy"),
        Binding("H", "history", "history", tooltip="Deploy: show the history"),
        Binding("b", "group", "bundle or tag", tooltip="Deploy: pick a bundle or tag"),
        Binding("slash", "filter", "filter", priority=True, tooltip="Deploy: filter the skills"),
        Binding("T", "folder('target')", "target", show=False, tooltip="Deploy: choose the target"),
        Binding("S", "folder('source')", "source", show=False, tooltip="Deploy: choose the source"),
        Binding("r", "option('fix_references')", "references", show=False, tooltip="Deploy: fix references, or not"),
        Binding("w", "dependencies", "with dependencies", show=False, tooltip="Deploy: with or without dependencies"),
        Binding("p", "option('prune')", "prune", show=False, tooltip="Deploy: prune skills that left the source"),
        Binding("f", "option('force')", "force", show=False, tooltip="Deploy: force, after a backup"),
        Binding("m", "mode", "flat or hierarchical", show=False, tooltip="Deploy: flat or hierarchical"),
        Binding("ctrl+r,f5", "compare", "compare again", show=False, tooltip="Deploy: compare again"),
    ]

    def __init__(self, snapshot: Snapshot, selection: Selection) -> None:
        super().__init__(snapshot, selection)
        self._draft = Draft(default_source(snapshot), snapshot.settings)
        self._forecast = Forecast(self._draft)
        self._forecasting = self._disk_changed = False
        self._message: Cell = ""
        self._panes = Panes(self._draft)
        self._folders, self._options, self._status = ButtonBar(), ButtonBar(), Bar()
        self._runner = Runner(self, self._say, self._after_run)

    def compose_body(self) -> ComposeResult:
        yield from (self._folders, self._options, self._panes, self._status)

    def on_mount(self) -> None:
        self._draw()
        self.call_after_refresh(self.action_folder, "target")

    def on_resize(self) -> None:
        self._draw_bars()

    def on_screen_resume(self) -> None:
        self.action_compare()  # nobody watches the target

    def refresh_contents(self) -> None:
        self._draft = replace(self._draft, settings=self.snapshot.settings)
        self.action_compare()

    @property
    def place(self) -> Place | None:
        step, plan = self._panes.step, self._forecast.whole
        if not (step and step.copy and plan):
            return None
        return Place(os.path.relpath(Path(plan.source, step.source_path, SKILL_FILE), self.snapshot.scope.root), 1)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in _ON_SKILLS:
            return self._panes.skills.display and bool(self._forecast.steps)
        if action == "rollback":
            return self._forecast.can_roll_back
        return action != "history" or self._draft.target is not None

    def action_folder(self, role: str) -> None:
        current = getattr(self._draft, role)
        usual = {bars.short_path(current): f"the {role} now"} if current else {}
        if role == "target":
            usual.setdefault(bars.short_path(config_folder() / "skills"), "your own skills")
            usual.setdefault(".claude/skills", "in the current folder")
        title = "Deploy to" if role == "target" else "Deploy from"
        self.app.push_screen(FolderPicker(title, usual), partial(self._folder_picked, role))

    def action_option(self, name: str) -> None:
        self._change_options(**{name: not getattr(self._draft.options, name)})

    def action_mode(self) -> None:
        whole = self._forecast.whole
        self._change_options(mode=("hierarchical" if whole.mode == "flat" else "flat") if whole else None)

    def action_dependencies(self) -> None:
        self._change(with_dependencies=not self._draft.with_dependencies)

    def action_choose(self) -> None:
        if step := self._panes.step:
            self._toggle([step])
            self._panes.skills.action_move(1)

    def action_choose_all(self) -> None:
        self._toggle(self._panes.listed)

    def action_group(self) -> None:
        try:
            picker = GroupPicker(list(groups(Library(self._draft.source))))
        except SkillscapeError as error:
            self.notify(str(error), severity="error", markup=False)
        else:
            self.app.push_screen(picker, self._group_picked)

    def action_filter(self) -> None:
        self._panes.filter.open()

    def action_history(self) -> None:
        self._panes.switch()
        self.refresh_bindings()

    def action_compare(self) -> None:
        self._disk_changed = True
        self._catch_up()

    def action_deploy(self) -> None:
        if request := self._draft.request(self._forecast.steps):
            self._runner.offer(request)
        else:
            self.notify("Choose a skill first: space, or a for all.", severity="warning")

    def action_rollback(self) -> None:
        self._runner.offer(self._draft.rollback())

    def _folder_picked(self, role: str, path: object) -> None:
        if isinstance(path, Path):
            self._forecast = Forecast(self._draft)
            # Consent to force, and a mode, were meant for the folders as they were.
            options = replace(self._draft.options, force=False, mode=None)
            self._change(**{role: path}, options=options, chosen=self._draft.chosen if role == "target" else None)
            self.action_compare()

    def _group_picked(self, group: object) -> None:
        if isinstance(group, Group):
            self._change(chosen=group.paths | (self._draft.chosen or frozenset()))

    def _toggle(self, steps: list[Step]) -> None:
        self._change(chosen=self._draft.toggled(steps, self._forecast.steps))

    def _change_options(self, **changes: Any) -> None:
        self._change(options=replace(self._draft.options, **changes))

    def _change(self, **changes: Any) -> None:
        self._draft, self._message = replace(self._draft, **changes), ""
        self._draw()
        self._catch_up()

    def _after_run(self) -> None:
        self._draft = replace(self._draft, options=replace(self._draft.options, force=False))
        self.action_compare()

    def _catch_up(self) -> None:
        """One forecast at a time; whatever changes meanwhile gets one more."""
        behind = self._disk_changed or self._forecast.draft != self._draft
        if behind and self._draft.target and not self._forecasting and not self._runner.busy:
            self._make_forecast(self._draft, None if self._disk_changed else self._forecast)
            self._forecasting, self._disk_changed = True, False

    @work(thread=True, group="forecast", description="forecast")
    def _make_forecast(self, draft: Draft, earlier: Forecast | None) -> None:
        self.call_later(self._forecast_made, forecast(draft, earlier))

    def _forecast_made(self, made: Forecast) -> None:
        self._forecasting = False
        if (made.draft.source, made.draft.target) == (self._draft.source, self._draft.target):
            if not self._forecast.whole and made.was_mended:  # or every mended copy would show as changed
                self._draft = replace(self._draft, options=replace(self._draft.options, fix_references=True))
            self._forecast = made
            self._draw()
        self._catch_up()

    def _say(self, message: Cell) -> None:
        self._message = message
        self._draw_bars()
        self._catch_up()

    def _draw(self) -> None:
        self._panes.show(self._draft, self._forecast)
        self._draw_bars()
        self.refresh_bindings()

    def _draw_bars(self) -> None:
        self._folders.show_buttons(bars.folder_buttons(self._draft, self.size.width))
        self._options.show_buttons(bars.option_buttons(self._draft, self._forecast))
        left = self._message or bars.plan_status(self._draft, self._forecast)
        self._status.show([(" ", ""), *spans(left)], "" if self._message else bars.listing_status(self._forecast))
