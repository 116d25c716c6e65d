"""Writing a small edit at once: a dismissal, a correction or a trigger test."""

from collections.abc import Callable

from textual.widget import Widget
from textual.widgets import Input

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.files import edits, journal
from tuiapp.core.model.edit import Edit
from tuiapp.core.model.snapshot import Snapshot


def write(widget: Widget, snapshot: Snapshot, make: Callable[[], Edit], done: str) -> None:
    """Make the edit, and say so with `done` and the file's name. If it is refused, say why."""
    root = snapshot.scope.root
    try:
        if not snapshot.complete:
            raise SkillscapeError("the files are still being read; try again in a moment")
        edit = make()
        journal.commit(root, edit.title, edits.preview(root, edit))
    except SkillscapeError as error:
        refuse(widget, snapshot, error)
    else:
        key = "Ctrl+Z" if isinstance(widget.app.focused, Input) else "U"  # a text box takes U as a letter
        widget.notify(f"{done} {snapshot.scope.shown(edit.files[0].path)}. {key} undoes it.", timeout=3, markup=False)


def refuse(widget: Widget, snapshot: Snapshot, error: SkillscapeError) -> None:
    """Say why, as a sentence. A name or path that opens it keeps its spelling."""
    reason = str(error)
    first = reason.partition(" ")[0]
    if first.isalpha() and all(each.name != first for each in snapshot.components.values()):
        reason = reason[:1].upper() + reason[1:]
    widget.notify(reason, severity="warning", timeout=8, markup=False)
