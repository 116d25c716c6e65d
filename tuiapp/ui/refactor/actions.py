"""What the refactoring keys do."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, cast

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.checks import fixes
from tuiapp.core.files import edits, journal
from tuiapp.core.model.edit import Edit
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.scope import is_within, moved_path
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ide.effects import Previewer
from tuiapp.ide.extract import Section, extract, plan_split, sections_of
from tuiapp.ide.rename import Change, Rename, plan_rename, short_name
from tuiapp.ide.stale import departures
from tuiapp.ui.refactor import rows
from tuiapp.ui.refactor.preview import Choices, Draft, Preview
from tuiapp.ui.refactor.prompts import NamePrompt, NewPicker
from tuiapp.ui.refactor.stale import StalePanel
from tuiapp.ui.selection import Place
from tuiapp.ui.tree_nodes import node_of
from tuiapp.ui.writing import refuse

if TYPE_CHECKING:
    from tuiapp.ui.app import Skillscape

P = ParamSpec("P")
_NAME_LINE = re.compile(rb"^name:.*", re.MULTILINE)


def _refusable(action: Callable[Concatenate[Refactorings, P], Any]) -> Callable[Concatenate[Refactorings, P], Any]:
    @wraps(action)
    def guarded(self: Refactorings, /, *arguments: P.args, **keywords: P.kwargs) -> Any:
        try:
            if not self.app.snapshot.complete:
                raise SkillscapeError("the files are still being read; try again in a moment")
            return action(self, *arguments, **keywords)
        except SkillscapeError as error:
            refuse(self.app.explorer, self.app.snapshot, error)

    return guarded


class Refactorings:
    def __init__(self, app: Skillscape) -> None:
        self.app = app
        self._previewer = Previewer()
        self._panel: StalePanel | None = None
        self._taken_away: set[tuple[str, str]] = set()
        """The ids and names that our own edit ends. What still names them is the author's choice, not stale."""
        self._awaited = ""
        """The component to select once the watch brings it."""

    async def follow(self, before: Snapshot, after: Snapshot) -> None:
        """Call this for each new snapshot, once the explorer shows it."""
        explorer = self.app.explorer
        if component := after.components.get(self._awaited):
            self._awaited = ""
            explorer.outline.reveal(node_of(component))
            await explorer.action_view(explorer.view_name)
        known = self._panel.departures if self._panel else []
        found = departures(known, before, after)
        found = [each for each in found if (each.was.id, each.was.name) not in self._taken_away]
        if self._taken_away:
            self._taken_away &= {(key, each.name) for key, each in after.components.items()}
        if found and not self._panel and explorer.is_attached:
            self._panel = StalePanel(after)
            await explorer.mount(self._panel, before=explorer.status_bar)
        if self._panel and (found or known):
            self._panel.present(after, found)

    @_refusable
    def rename(self) -> None:
        snapshot, selection = self.app.snapshot, self.app.explorer.selection
        component = selection.of(snapshot)
        if not component or not component.is_markdown:
            raise SkillscapeError("select a skill, agent, command or supporting file to rename")
        file = selection.file
        name, what = (file.rpartition("/")[2], "file") if file else (short_name(component), component.kind)
        prompt = NamePrompt(
            f"Rename {what} {name}", name, lambda new: plan_rename(self.app.snapshot, file or component.id, new)
        )
        self.app.push_screen(prompt, lambda plan: self._preview_rename(plan) if plan else None)
        prompt.call_after_refresh(prompt.input.select_all)

    @_refusable
    def mend(self) -> None:
        panel = self._panel
        if not panel or not panel.stale:
            raise SkillscapeError("nothing is stale: no component was renamed or deleted by hand and is still named")
        stale = next((each for each in reversed(panel.stale) if each.mend), None)
        if not stale or not stale.mend:
            self.app.explorer.set_focus(panel)
            return

        def forget() -> None:
            panel.present(self.app.snapshot, [each for each in panel.departures if each.was is not stale.departure.was])

        self._preview_rename(stale.mend, forget)

    @_refusable
    def extract(self, skill_id: str = "", lines: Collection[int] = ()) -> None:
        """Ticks the sections at `lines`, or else the phase or section under the cursor, or else the split plan."""
        snapshot, explorer = self.app.snapshot, self.app.explorer
        skill = snapshot.components.get(skill_id) or explorer.selection.of(snapshot)
        if not skill:
            raise SkillscapeError("select a skill to extract from")
        sections = sections_of(snapshot, skill)
        if len(sections) > 1 and all(map(sections[0].overlaps, sections)):
            sections = sections[1:]  # a heading over the whole body is its title
        if not sections:
            raise SkillscapeError(f"{skill.name} has no headings or phases; divide it with ## headings first")
        ticked = [each for each in sections if each.line in lines]
        if not skill_id and (explorer.selection.phase or not explorer.outline.has_focus):
            places = (getattr(each, "place", None) for each in (self.app.focused, explorer))
            place = next((each for each in places if isinstance(each, Place) and each.path == skill.path), None)
            ticked = [each for each in sections if place and each.line <= place.line <= each.last][-1:]
            ticked = [each for each in ticked if not each.refusal]
        choices = rows.section_choices(skill, sections, ticked or plan_split(skill, sections))

        def edit(chosen: list[Hashable]) -> Edit:
            return extract(snapshot, skill, cast(list[Section], chosen)) if chosen else Edit("", ())

        self._preview(f"Extract from {skill.name}", edit, choices)

    @_refusable
    def new(self) -> None:
        selection = self.app.explorer.selection
        picker = NewPicker(self.app.snapshot, selection.plugin, selection.kind)
        self.app.push_screen(picker, lambda edit: self.offer(edit) if isinstance(edit, Edit) else None)

    @_refusable
    def offer(self, edit: Edit) -> None:
        """Show an edit, and write it if the author agrees."""
        self._preview(edit.title, lambda _ticked: edit)

    @_refusable
    def fix(self, findings: Sequence[Finding]) -> None:
        """A file that is refused does not hold up the others."""
        snapshot = self.app.snapshot
        root, shown = snapshot.scope.root, snapshot.scope.shown
        if not (files := fixes.preview(root, findings)):
            raise SkillscapeError("no fix is certain here. Press e to edit the line.")
        titles = list(dict.fromkeys(title for each in files for title in each.titles))
        title = titles[0] if len(titles) == 1 else f"Make {len(titles)} fixes"
        draft = Draft(title, [step for each in files for step in each.steps])
        notes = [f"{shown(each.path)}: {each.refusal}" for each in files if each.refusal]
        preview = Preview(self._previewer, snapshot, title, lambda _ticked: draft, notes=notes)
        self.app.push_screen(preview, lambda agreed: self._fix(files, draft) if agreed else None)

    @_refusable
    def _fix(self, files: Sequence[fixes.FileFix], draft: Draft) -> None:
        scope = self.app.snapshot.scope
        refused = fixes.Fixer(scope.root).apply(files)
        for path, reason in refused.items():
            self.app.notify(f"{scope.shown(path)} was not fixed: {reason}", severity="error", markup=False)
        if not refused:
            self.app.notify(f"{draft.title}: done. U undoes it.", markup=False)

    @_refusable
    def undo(self) -> None:
        root = self.app.snapshot.scope.root
        journal.recover(root)
        record = journal.last(root)
        draft = Draft(f"Undo: {record.title}", record.inverse(root))
        preview = Preview(self._previewer, self.app.snapshot, draft.title, lambda _ticked: draft)
        self.app.push_screen(preview, lambda agreed: self._undo(record, agreed) if agreed else None)

    @_refusable
    def _undo(self, record: journal.Record, draft: Draft) -> None:
        journal.undo(record)
        self._expect(draft.steps)
        self.app.notify(f"Undone: {record.title}", markup=False)

    def _preview_rename(self, plan: Rename, then: Callable[[], None] = lambda: None) -> None:
        choices = rows.rename_choices(plan)
        self._preview(plan.title, lambda ticked: plan.edit(cast(list[Change], ticked)), choices, plan.notes, then)

    def _preview(
        self,
        title: str,
        edit: Callable[[list[Hashable]], Edit],
        choices: Choices | None = None,
        notes: Sequence[str] = (),
        then: Callable[[], None] = lambda: None,
    ) -> None:
        snapshot = self.app.snapshot

        def draft(ticked: list[Hashable]) -> Draft:
            made = edit(ticked)
            return Draft(made.title, edits.preview(snapshot.scope.root, made))

        preview = Preview(self._previewer, snapshot, title, draft, choices, notes)
        self.app.push_screen(preview, lambda agreed: self._write(agreed, then) if agreed else None)

    @_refusable
    def _write(self, draft: Draft, then: Callable[[], None]) -> None:
        journal.commit(self.app.snapshot.scope.root, draft.title, draft.steps)
        self._expect(draft.steps)
        then()
        self.app.notify(f"{draft.title}: done. U undoes it.", markup=False)

    def _expect(self, steps: Sequence[edits.Step]) -> None:
        selected = self.app.explorer.selection.component or ""
        for step in steps:
            old, new = (_NAME_LINE.findall(each.content)[:1] if each else None for each in (step.before, step.after))
            if step.moved_to or old != new:
                components = self.app.snapshot.components.items()
                self._taken_away |= {(key, each.name) for key, each in components if is_within(key, step.path)}
            if step.moved_to and is_within(selected, step.path):
                self._awaited = moved_path(selected, step.path, step.moved_to)
            elif step.after and not step.before and step.path.endswith(".md"):
                self._awaited = step.path
