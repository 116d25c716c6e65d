"""The keys that say "this is a call" and "this is not", which the graph and the source share."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.ide.correct import Use, correct
from tuiapp.ui.base import View
from tuiapp.ui.dialogs.picker import Picker
from tuiapp.ui.widgets.row_layout import Column, Row
from tuiapp.ui.writing import refuse, write


class CorrectingView(View):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "correct(True)", "is a call", tooltip="Say that this is a call"),
        Binding("x", "correct(False)", "not a call", tooltip="Say that this is not a call"),
    ]

    def choices(self) -> list[list[Use]]:
        """What the cursor could mean, each with the lines that go together. Raises `SkillscapeError` if nothing."""
        raise NotImplementedError

    def action_correct(self, is_call: bool) -> None:
        def record(uses: object) -> None:
            if isinstance(uses, list):
                write(self, self.snapshot, lambda: correct(self.snapshot, uses, is_call), "Saved in")

        try:
            found = self.choices()
        except SkillscapeError as error:
            refuse(self, self.snapshot, error)
            return
        if len(found) == 1:
            record(found[0])
        else:
            self.app.push_screen(_NamePicker(f"Which is {'' if is_call else 'not '}a call?", found), record)


class _NamePicker(Picker):
    def __init__(self, title: str, choices: list[list[Use]]) -> None:
        super().__init__(title, "a name on this line", Column())
        self._choices = choices

    def ask(self, text: str) -> None:
        fitting = (each for each in self._choices if text.casefold() in each[0].name.casefold())
        self.offer([Row([each[0].name], each[0], each) for each in fitting])
