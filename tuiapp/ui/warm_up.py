"""Work done ahead, while the user reads the first screen, so that the first visit to a tab is as quick as the next."""

import gc
from collections.abc import Iterator
from importlib import import_module

from tuiapp.core.analysis.context.cost import cost_up
from tuiapp.core.facts.parsed import parse
from tuiapp.core.model.facts import Reading
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ui.views.registry import VIEWS

_DIALOGS = ("dialogs.palette", "dialogs.search", "skill_actions")


def warm_up(snapshot: Snapshot) -> Iterator[None]:
    """It pauses between steps, so that a save need not wait for them all."""
    # After a load from the cache, the first save would otherwise have to import the parsers.
    parse(b"---\nname: a\n---\n## Step 1: Run `b`\n", "skill", Reading(snapshot.settings.tokenizer))
    for module in (*(entry.module for entry in VIEWS.values()), *_DIALOGS):
        yield
        import_module(f"tuiapp.ui.{module}")
    cost_up(snapshot, snapshot.focused, whole=True)
    gc.freeze()
    gc.set_threshold(5_000, 10, 10)  # at the pace for loading, a closed dialog and its snapshot would never be freed
