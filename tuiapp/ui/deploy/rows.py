"""Plans, steps and past runs as rows."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tuiapp.core.base.text import plural
from tuiapp.core.model.scope import is_within
from tuiapp.features.deploy.install.recovery import PastRun
from tuiapp.features.deploy.model.plan import Action, Plan, State, Step
from tuiapp.report.deploy.text import action_label, note_text, step_remark, summary_lines
from tuiapp.ui.dialogs.sheet import diff_rows
from tuiapp.ui.tones import Cell, Span, glyph, joined
from tuiapp.ui.widgets.row_layout import BLANK, Column, Row, heading, paragraph, wrapping

STATES: dict[State, Span] = {
    "new": ("+ new", "success"),
    "changed": ("~ changed", "primary"),
    "unchanged": ("= unchanged", "muted"),
    "edited": ("▲ edited there", "warning"),
    "conflict": ("✗ in conflict", "error"),
    "gone": ("- gone", "accent"),
    "broken": ("✗ broken", "error"),
}
_ACTION_TONES: dict[Action, str] = {
    "add": "success",
    "update": "primary",
    "prune": "accent",
    "skip": "warning",
    "fail": "error",
}
SKILL_COLUMNS = Column(width=1), Column("Skill", middle=True), Column("State", 15), Column("Will", 6)
HISTORY_COLUMNS = Column("When (UTC)", 16), Column("Run", 8), Column("Changes"), Column(width=12)
PLAN_COLUMNS = Column(width=7), Column()


def skill_cells(step: Step, planned: Step | None, chosen: bool) -> list[Cell]:
    """`planned` is its step in the plan for the chosen skills, where it may be as a dependency."""
    mark = ("●", "primary") if chosen else ("↳", "accent") if planned else ("○", "muted")
    action = planned.action if planned else "keep"
    return [
        "" if step.state == "gone" else mark,
        (step.name, "" if chosen or planned else "muted"),
        STATES[step.state],
        (action, _ACTION_TONES[action]) if action in _ACTION_TONES else "",
    ]


def action_counts(plan: Plan) -> list[Span]:
    counts = Counter(action_label(step.action, plan.action) for step in plan.steps)
    tones = {action_label(action, plan.action): tone for action, tone in _ACTION_TONES.items()}
    return joined((f"{word} {counts[word]:,}", tone) for word, tone in tones.items() if counts[word])


def step_rows(plan: Plan, step: Step, diff: Sequence[Row] = ()) -> Iterator[Row]:
    yield paragraph([STATES[step.state], (f"  {step.source_path}", "muted")])
    if remark := step_remark(step, "prune (p)"):
        hint = " · force (f) goes ahead, after a backup" if step.action == "skip" and step.found else ""
        yield paragraph([(remark, ""), (hint, "muted")])
    yield from diff
    for note in plan.notes:
        if note.path and is_within(note.path, step.source_path):
            yield paragraph([glyph("warning"), (note_text(note).removeprefix(f"{step.source_path}/"), "")])
    if step.copy and not has_diff(step):
        yield from (BLANK, heading("Files", f"{len(step.copy.files):,}"))
        for path, file in step.copy.contents.files.items():
            yield paragraph([(path, ""), (f"  {plural(file.size, 'byte')}", "muted")])
    if mended := [each for each in step.references if each.replacement]:
        yield from (BLANK, heading("References", "rewritten" if plan.mends else "fix references (r) rewrites these"))
        for each in mended:
            yield paragraph([(f"{each.written} → ", "muted"), (each.replacement, "success" if plan.mends else "muted")])


def has_diff(step: Step) -> bool:
    return bool(step.copy) and step.state in ("changed", "edited", "conflict")


def step_diff_rows(lines: list[str]) -> Iterator[Row]:
    for line in lines:
        if line.startswith("=== "):
            path, change = line[4:].rsplit(": ", 1)
            yield paragraph(
                [(path, "bold"), (f"  {change}  ", "muted"), ("- target ", "error"), ("+ source", "success")]
            )
        else:
            yield from diff_rows(line)


def plan_rows(plan: Plan) -> Iterator[Row]:
    """What the user confirms. Whatever touches their own files comes first."""
    yield paragraph([("In ", "muted"), (str(plan.target), "bold")])
    yield paragraph(action_counts(plan) or "Only the manifest changes.")
    yield from (paragraph((line, "muted")) for line in summary_lines(plan, "fix references (r)"))
    yield from (paragraph([glyph("warning"), (note.message, "")]) for note in plan.notes if not note.path)
    yield BLANK
    for step in sorted(plan.steps, key=lambda step: not step.reason):
        if tone := _ACTION_TONES.get(step.action):
            forced = step.action in ("update", "prune") and (step.differing or step.state == "conflict") and step.reason
            remark = step_remark(step) + ("; forced, after a backup" if forced else "")
            yield wrapping(
                [(action_label(step.action, plan.action), tone), [(step.name, ""), (f"  {remark}".rstrip(), "warning")]]
            )
    if warnings := [note_text(note) for note in plan.notes if note.path]:
        yield from (BLANK, *(paragraph([glyph("warning"), (line, "muted")]) for line in warnings))


def history_row(past: PastRun) -> Row:
    run = past.run
    changes = joined((f"{len(names):,} {word}", tone) for word, tone, names in _changes(past) if names)
    tone = "muted" if past.standing == "undone" else "accent"
    return Row([run.at[:16].replace("T", " "), run.action, changes, (past.standing, tone)], run.id, past)


def past_run_rows(past: PastRun) -> Iterator[Row]:
    if past.run.undoes:
        yield paragraph([("Undoes ", "muted"), (past.run.undoes, "")])
    yield paragraph([("Backup ", "muted"), (str(past.backup or "none"), "")])
    for word, tone, names in _changes(past):
        if names:
            yield from (BLANK, heading(word.capitalize(), f"{len(names):,}"))
            yield from (paragraph((name, tone)) for name in names)


def _changes(past: PastRun) -> tuple[tuple[str, str, tuple[str, ...]], ...]:
    run = past.run
    if run.undoes:
        return ("restored", "primary", run.added + run.updated), ("removed", "accent", run.pruned)
    return ("added", "success", run.added), ("updated", "primary", run.updated), ("pruned", "accent", run.pruned)
