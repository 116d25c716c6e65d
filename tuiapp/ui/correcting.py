"""The keys that say "this is a call" and "this is not", which the graph and the source share."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.files import edits, journal
from tuiapp.ide.correct import Use, correct
from tuiapp.ui.base import View
from tuiapp.ui.dialogs.picker import Picker
from tuiapp.ui.widgets.row_layout import Column, Row


class CorrectingView(View):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "correct(True)", "is a call", tooltip="Say that this is a call"),
        Binding("x", "correct(False)", "not a call", tooltip="Say that this is not a call"),
    ]

    def choices(self) -> list[list[Use]]:
        """What the cursor could mean, each with the lines that go together. Raises `SkillscapeError` if nothing."""
        raise NotImplementedError

    def action_correct(self, is_call: bool) -> None:
        def record(uses: Sequence[Use]) -> None:
            if not self.snapshot.complete:
                raise SkillscapeError("The files are still being read.")
            root, edit = self.snapshot.scope.root, correct(self.snapshot, uses, is_call)
            journal.commit(root, edit.title, edits.preview(root, edit))
            self.notify(f"Saved in {self.snapshot.scope.shown(edit.files[0].path)}.", timeout=2, markup=False)

        def picked(uses: object) -> None:
            if isinstance(uses, list):
                self._saying_why_not(lambda: record(uses))

        def choose() -> None:
            found = self.choices()
            if len(found) == 1:
                record(found[0])
            else:
                self.app.push_screen(_NamePicker(f"Which is {'' if is_call else 'not '}a call?", found), picked)

        self._saying_why_not(choose)

    def _saying_why_not(self, action: Callable[[], None]) -> None:
        try:
            action()
        except SkillscapeError as error:
            self.notify(str(error), severity="warning", markup=False)


class _NamePicker(Picker):
    def __init__(self, title: str, choices: list[list[Use]]) -> None:
        super().__init__(title, "a name on this line", Column())
        self._choices = choices

    def ask(self, text: str) -> None:
        fitting = (each for each in self._choices if text.casefold() in each[0].name.casefold())
        self.offer([Row([each[0].name], each[0], each) for each in fitting])
