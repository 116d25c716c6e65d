"""An edit before it is written: the places to tick, the diff, and what it changes."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from typing import ClassVar

from msgspec import Struct
from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.worker import get_current_worker

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.text import plural
from tuiapp.core.files.edits import Step, changed_paths, diff
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ide.effects import Effects, Previewer
from tuiapp.report.edit_report import effects_parts
from tuiapp.ui.dialogs.sheet import Dialog, diff_rows
from tuiapp.ui.selection import Go, Place
from tuiapp.ui.tones import Cell, content, glyph, joined
from tuiapp.ui.widgets.bars import KeyBar
from tuiapp.ui.widgets.row_layout import Column, Row, paragraph
from tuiapp.ui.widgets.rows import RowList

_MOST_DETAILS = 40


class Choice(Struct, frozen=True):
    """A part of the edit that the author may leave out."""

    value: Hashable
    cells: Callable[[], Sequence[Cell]]
    place: Place
    ticked: bool
    refusal: str = ""
    note: str = ""
    """More about it, for when the cursor is on it."""


class Draft(Struct, frozen=True):
    title: str
    steps: Sequence[Step]


class Choices(Struct, frozen=True):
    title: str = ""
    columns: Sequence[Column] = ()
    rows: Sequence[Choice] = ()
    suggested: Collection[Hashable] = ()


class _Diff(RowList):
    """Its keys scroll by lines, and its cursor only marks a file."""

    def action_move(self, step: int) -> None:
        self.scroll_to_line(self.top + step)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(1, self.page_height - 1))

    def action_edge(self, direction: int) -> None:
        self.action_move(direction * self.line_count)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "open"

    def show_cursor_on_top(self) -> None:
        self.scroll_to_line(self._tops[self.cursor])


class Preview(Dialog[Draft | None]):
    """Dismissed with what to write only for `y`, so that a stray Enter writes nothing."""

    DEFAULT_CSS = """
    Preview {
        #frame { height: 1fr; max-width: 160; border: round $primary; background: $background; }
        #frame { border-title-color: $primary; border-title-style: bold; }
        #effects { height: auto; max-height: 5; }
        #choices, #diff { border-top: solid $faint; border-title-color: $muted; border-title-style: bold; }
        #choices { height: auto; max-height: 42%; }
        #diff { height: 1fr; }
        #choices:focus, #diff:focus { border-top: solid $primary; border-title-color: $primary; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "write", "write"),
        Binding("space", "tick", "tick"),
        Binding("a", "tick_all", "all"),
        Binding("p", "tick_suggested", "proposed"),
        Binding("tab", "other_pane", "diff"),
        Binding("escape,n,q", "close(None)", "cancel"),
    ]

    def __init__(
        self,
        previewer: Previewer,
        snapshot: Snapshot,
        title: str,
        draft: Callable[[list[Hashable]], Draft],
        choices: Choices | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self._previewer = previewer
        self._snapshot = snapshot
        self._title = title
        self._make_draft = draft
        self._choices = choices or Choices()
        self._notes = [paragraph([glyph("warning"), (each, "warning")]) for each in notes]
        self._ticked = {index for index, each in enumerate(self._choices.rows) if each.ticked}
        self._draft: Draft | None = None
        self._effects = RowList(id="effects", classes="")
        self._effects.can_focus = False
        self._list = RowList(Column(width=3), *self._choices.columns, id="choices", classes="")
        self._list.display = bool(self._choices.rows)
        self._diff = _Diff(id="diff", classes="quiet")
        self._frame = Vertical(self._effects, self._list, self._diff, id="frame")

    def compose(self) -> ComposeResult:
        yield self._frame
        yield KeyBar()

    def on_mount(self) -> None:
        self._redraw()
        self._list.select(min(self._ticked) if len(self._ticked) == 1 else 0)
        self.call_after_refresh(self._show_file)
        self.set_focus(self._list if self._choices.rows else self._diff)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self._choices.rows) or not action.startswith(("tick", "other_pane"))

    def action_write(self) -> None:
        if self._draft and self._draft.steps:
            self.action_close(self._draft)

    def action_other_pane(self) -> None:
        self.focus_next()

    def action_tick(self) -> None:
        index = self._list.cursor
        if refusal := self._choices.rows[index].refusal:
            self.notify(f"This cannot change: {refusal}.", severity="warning", markup=False)
        else:
            self._ticked ^= {index}
            self._redraw()

    def action_tick_all(self) -> None:
        possible = {index for index, each in enumerate(self._choices.rows) if not each.refusal}
        self._ticked = set() if self._ticked == possible else possible
        self._redraw()

    def action_tick_suggested(self) -> None:
        suggested = set(self._choices.suggested)
        self._ticked = {index for index, each in enumerate(self._choices.rows) if each.value in suggested}
        self._redraw()

    def on_go(self, event: Go) -> None:
        event.stop()
        self.action_close(None)
        self.app.post_message(Go(event.place))

    @on(RowList.Moved, "#choices")
    def _show_file(self) -> None:
        """Keep the diff on the file under the cursor."""
        choices = self._choices
        if choices.rows:
            note = choices.rows[self._list.cursor].note
            self._frame.border_subtitle = content((note, "warning"))
        if self._list.place and self._diff.select(self._list.place.path):
            self._diff.show_cursor_on_top()

    def _redraw(self) -> None:
        choices, shown = self._choices.rows, self._snapshot.scope.shown
        self._list.show([Row(self._cells(index), index, each.place) for index, each in enumerate(choices)])
        self._list.set_title(f"{self._choices.title} · {len(self._ticked)} of {len(choices)} ticked")
        try:
            self._draft = draft = self._make_draft([choices[index].value for index in sorted(self._ticked)])
        except SkillscapeError as error:
            self._draft, draft = None, Draft(self._title, ())
            self._effects.show([paragraph((str(error), "error"))])
        else:
            self._effects.show([paragraph(("Working out what it changes…" * bool(draft.steps), "muted")), *self._notes])
        self._frame.border_title = content(draft.title if draft.steps else self._title)
        self._diff.set_title(f"Diff · {plural(len(changed_paths(draft.steps)), 'path')}")
        rows = [row for step in draft.steps for row in _step_rows(step, shown)]
        self._diff.show(rows, keep=False, empty="Nothing changes. Space ticks a row." if self._draft else "")
        self._show_file()
        if draft.steps:
            self._work_out(draft)

    def _cells(self, index: int) -> Callable[[], list[Cell]]:
        choice = self._choices.rows[index]
        mark = (" ⊘", "muted") if choice.refusal else ("[x]", "success") if index in self._ticked else ("[ ]", "muted")
        return lambda: [mark, *choice.cells()]

    @work(thread=True, exclusive=True, description="preview")
    def _work_out(self, draft: Draft) -> None:
        with self._previewer.lock:  # a held key asks many times, and only the last answer matters
            if not get_current_worker().is_cancelled:
                try:
                    self.call_later(self._show, draft, self._previewer.effects(self._snapshot, draft.steps))
                except SkillscapeError as error:  # such as a settings file that is broken just now
                    self.call_later(self._effects.show, [paragraph((str(error), "warning")), *self._notes])

    def _show(self, draft: Draft, effects: Effects) -> None:
        if draft is self._draft:
            summary = paragraph(joined(([part] for part in effects_parts(effects)), " · "))
            self._effects.show([summary, *self._notes, *list(_details(effects))[:_MOST_DETAILS]])
            self._effects.refresh(layout=True)
            self._effects.can_focus = len(self._effects.rows) > 5


def _details(effects: Effects) -> Iterator[Row]:
    for finding in effects.new_findings:
        yield Row([[glyph(finding.severity), (finding.message, "")]])
    for sign, calls in (("no longer calls", effects.calls_removed), ("now calls", effects.calls_added)):
        yield from (Row([(f"→ {each.source}:{each.line} {sign} {each.name}", "muted")]) for each in calls)


def _step_rows(step: Step, shown: Callable[[str], str]) -> list[Row]:
    """A step's diff under one line that names its file, since room is short."""
    lines = diff([step], shown).splitlines()
    start = next((index for index, line in enumerate(lines) if line.startswith("@@")), len(lines))
    what = (
        f" → {shown(step.moved_to)}"
        if step.moved_to
        else "  new"
        if not step.before
        else ""
        if step.after
        else "  deleted"
    )
    modes = (line for line in lines[:start] if line.startswith(("old mode", "new mode")))
    title = Row([[(shown(step.path), "bold"), (what, "bold accent")]], None if step.moved_to else step.path)
    return [title, *diff_rows("\n".join([*modes, *lines[start:]]))]
