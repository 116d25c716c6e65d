"""The text of the Deploy screen's one-line bars."""

import os
from pathlib import Path

from tuiapp.core.base.text import compact, plural
from tuiapp.ui.deploy.draft import Draft, Forecast
from tuiapp.ui.deploy.rows import action_counts
from tuiapp.ui.tones import Cell, elide
from tuiapp.ui.widgets.bars import Button

_LABELS_WIDTH = 22


def short_path(path: Path) -> str:
    home = os.path.expanduser("~")
    return str("~" / path.relative_to(home) if path.is_relative_to(home) else path)


def folder_buttons(draft: Draft, width: int) -> list[Button]:
    """Where space is short, the target gets most of it."""
    room = width - _LABELS_WIDTH
    source, target = short_path(draft.source), short_path(draft.target) if draft.target else "not chosen"
    source_room = min(len(source), max(room // 3, room - len(target)))
    return [
        ([(" S", "bold primary"), (" from ", "muted"), *elide([(source, "")], source_room, True), ("  ", "")], "S"),
        ([(" T", "bold primary"), (" to ", "muted"), *elide([(target, "bold")], room - source_room, True)], "T"),
    ]


def option_buttons(draft: Draft, forecast: Forecast) -> list[Button]:
    options = draft.options
    switches = (
        ("r", "fix references", options.fix_references, "success"),
        ("w", "dependencies", draft.with_dependencies, "success"),
        ("p", "prune", options.prune, "bold warning"),
        ("f", "force", options.force, "bold error"),
    )
    buttons: list[Button] = [
        ([(f" {key}", "bold primary"), (f" ● {label} ", tone) if on else (f" ○ {label} ", "muted")], key)
        for key, label, on, tone in switches
    ]
    mode = options.mode or (forecast.whole.mode if forecast.whole else "flat")
    return [*buttons, ([(" m", "bold primary"), (f" {mode}", "muted")], "m")]


def choice_titles(draft: Draft, forecast: Forecast) -> tuple[Cell, Cell]:
    """How many skills are chosen, and how to choose others. All are at first, so the way to a few needs saying."""
    choosable = [step for step in forecast.steps if step.state != "gone"]
    if not choosable:
        return "Skills", ""
    chosen = sum(map(draft.is_chosen, choosable))
    title = [("Skills", ""), (f"  {chosen:,} of {len(choosable):,} chosen", "muted")]
    a, space = ("a", "bold primary"), ("space", "bold primary")
    if chosen == len(choosable):
        return title, [("for just a few: ", "muted"), a, (" clears all, then ", "muted"), space, (" picks", "muted")]
    return title, [space, (" picks or drops one · ", "muted"), a, (" picks all", "muted")]


def plan_status(draft: Draft, forecast: Forecast) -> Cell:
    if not draft.target:
        return "Nothing is written until you confirm a plan.", "muted"
    if forecast.refusal:
        return (forecast.refusal if forecast.steps else ""), "error"
    if not forecast.plan:
        return ("No skill is chosen." if forecast.steps else ""), "muted"
    counts = action_counts(forecast.plan)
    if not counts:
        return "✓ The target is up to date.", "success"
    warnings = sum(not note.path for note in forecast.plan.notes)
    return [("Plan: ", "muted"), *counts, (f"  ▲ {plural(warnings, 'warning')}" if warnings else "", "warning")]


def listing_status(forecast: Forecast) -> Cell:
    if not (cost := forecast.plan and forecast.plan.listing):
        return ""
    text = f"listing {compact(cost.total)} of {compact(cost.budget)} characters "
    return (f"▲ {text}", "warning") if cost.over_budget else (text, "muted")
