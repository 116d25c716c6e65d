"""The lines above and below the panels, and what stands in for them while there are no results."""

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.text import plural
from tuiapp.features.evals.analysis import Analysis, NoResults
from tuiapp.features.evals.owners import Skill
from tuiapp.report.evals import wording as words
from tuiapp.ui.tones import Cell, Span, glyph, joined
from tuiapp.ui.widgets.bars import Button
from tuiapp.ui.widgets.row_layout import BLANK, Row, heading, paragraph

PAGES = {"scores": "s", "weaknesses": "w", "assertions": "a"}
WATCHING: Span = ("● watching ", "success")
_LAYOUT = (
    "<skill>-workspace/iteration-1/",
    "  benchmark.json                        compact, or skill-creator's",
    "  <eval>/with_skill/grading.json        or run folders, or both",
    "  <eval>/without_skill/grading.json",
)


def subject(analysis: Analysis) -> list[Span]:
    name = [(" ", ""), glyph("skill"), (f"{analysis.skill_name}  ", "bold")]
    made_up = [(" made up ", "bold reverse warning"), ("  ", "")] if analysis.assessment.iteration.made_up else []
    return [*name, *made_up, (words.summary(analysis.assessment), "")]


def waiting_for(wanted: object) -> Cell:
    if isinstance(wanted, Skill):
        return [(" ", ""), glyph("skill"), (wanted.name, "bold")]
    return f" {wanted}" if isinstance(wanted, str) else ""


def page_buttons(page: str, analysis: Analysis | None) -> list[Button]:
    found = analysis.assessment if analysis else None
    counts = {"weaknesses": len(found.weaknesses), "assertions": len(found.grid)} if found else {}
    buttons: list[Button] = []
    for name, key in PAGES.items():
        title = name.capitalize(), "bold underline primary" if name == page else ""
        count = f" ({counts[name]:,})" if name in counts else ""
        buttons.append(([(f" {key} ", "muted"), title, (f"{count}  ", "muted")], key))
    return buttons


def notice(analysis: Analysis) -> tuple[Cell, Cell]:
    warnings, notes = analysis.warnings, analysis.assessment.notes
    parts = joined([*((f"▲ {each}", "warning") for each in warnings[:1]), *((each, "muted") for each in notes)], "  ")
    hint = [(" ! ", "bold primary"), (f"{plural(len(warnings), 'warning')} ", "muted")]
    return [(" ", ""), *parts], hint if warnings else ""


def stale_notice(error: NoResults) -> Cell:
    return f" ▲ Showing the last readable results. {error.warnings[0]}", "warning"


def empty_rows(error: SkillscapeError | None) -> list[Row]:
    if error is None:
        return [paragraph(("Reading…", "muted"))]
    cause = f"No readable eval results in {error.where}." if isinstance(error, NoResults) else str(error)
    warnings = error.warnings if isinstance(error, NoResults) else ()
    return [
        paragraph(cause),
        *(paragraph((f"▲ {each}", "warning")) for each in warnings),
        BLANK,
        paragraph(
            [("Press ", ""), ("p", "bold primary"), (" to pick a skill that has results, or to type a path.", "")]
        ),
        BLANK,
        heading("Results appear here as they land in or beside the skill"),
        *(Row([(line, "muted")]) for line in _LAYOUT),
    ]
