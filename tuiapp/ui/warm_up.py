"""Work done ahead, while the user reads the first screen, so that the first visit to a tab is as quick as the next."""

from importlib import import_module

from tuiapp.core.analysis.context.cost import cost_up
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ui.views.registry import VIEWS

_DIALOGS = ("dialogs.palette", "dialogs.search", "skill_actions")


def warm_up(snapshot: Snapshot) -> None:
    for module in (*(entry.module for entry in VIEWS.values()), *_DIALOGS):
        import_module(f"tuiapp.ui.{module}")
    cost_up(snapshot, snapshot.focused, whole=True)
