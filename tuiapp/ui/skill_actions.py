"""The next actions of the skill analysis. They have no keys, and only the palette offers them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from textual.app import App

from tuiapp.core.analysis.skills.analysis import analyze_skill
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.model.component import Component
from tuiapp.core.model.scope import join
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.report.wording import measure_title
from tuiapp.ui.dialogs.sheet import Confirm, Sheet
from tuiapp.ui.selection import Place, Selection
from tuiapp.ui.tones import glyph
from tuiapp.ui.widgets.row_layout import Column, Row, paragraph, wrapping

Action = tuple[str, Callable[[], object]]


def skill_actions(app: App[Any], snapshot: Snapshot, selection: Selection) -> list[Action]:
    skills = [each for each in selection.components(snapshot) if each.is_markdown]
    actions: list[Action] = [
        ("Extract workflow: list the candidates", lambda: app.push_screen(_candidates(skills))),
        ("Validate workflows", lambda: app.push_screen(_validation(skills))),
    ]
    if (skill := selection.of(snapshot)) and skill.kind == "skill" and snapshot.complete:
        actions.append((f"Save analysis of {skill.name}", partial(_save, app, snapshot, skill)))
    return [*actions, ("Analyse another skill", partial(app.run_action, "tab('table')"))]


def _candidates(skills: list[Component]) -> Sheet:
    found = [(skill, phase) for skill in skills for phase in analyze_skill(skill).extraction_candidates]
    rows = [
        Row(
            [
                (str(phase.extraction_score), "bold medium"),
                f"{skill.name} › {phase.title}",
                (f"{phase.line}–{phase.end_line}", "muted"),
                (", ".join(measure_title(signal.name) for signal in phase.signals), "muted"),
            ],
            (skill.id, phase.id),
            Place(skill.path, phase.line),
        )
        for skill, phase in sorted(found, key=lambda pair: -pair[1].extraction_score)
    ]
    columns = Column("Score", 5, right=True), Column("Phase", middle=True), Column("Lines", 9), Column("Signals")
    return Sheet("Phases that would gain from being workflows", rows, *columns, empty="No phase here scores 3 or more.")


def _validation(skills: list[Component]) -> Sheet:
    faults = []
    for skill in skills:
        faults += [("error", each.message, each.path, each.line) for each in analyze_skill(skill).warnings]
        for file, workflow in skill.workflows.items():
            path = join(skill.folder, file)
            faults += [(each.severity, each.message, path, each.line) for each in workflow.anti_patterns]
    rows = [
        wrapping([glyph(severity), [(message, ""), (f"  {path}:{line}", "muted")]], index, Place(path, line))
        for index, (severity, message, path, line) in enumerate(faults)
    ]
    empty = (
        "Every workflow file here is sound."
        if any(each.workflows for each in skills)
        else "There are no workflow files here."
    )
    return Sheet("Workflow files", rows, Column(width=2), Column(), empty=empty)


def _save(app: App[Any], snapshot: Snapshot, skill: Component) -> None:
    from tuiapp.core.analysis.skills.saving import FILE_NAME, save_analysis, shown_target

    target = shown_target(snapshot.scope, skill)

    def save(confirmed: bool | None, replacing: bool = True) -> None:
        try:
            if confirmed:
                save_analysis(snapshot.scope, skill, consent=replacing)
                app.notify(f"Saved {target}", markup=False)
        except SkillscapeError as error:
            app.notify(str(error), severity="error", markup=False)

    if join(skill.folder, FILE_NAME) in skill.files:
        app.push_screen(Confirm("Replace it?", [paragraph(f"{target} exists already.")]), save)
    else:
        save(True, replacing=False)
