"""The list of weaknesses, changes and strengths on the Evals screen."""

from collections.abc import Iterator
from pathlib import Path

from tuiapp.core.base.text import plural
from tuiapp.features.evals.analysis import Analysis
from tuiapp.features.evals.weakness import Severity, Weakness
from tuiapp.report.evals import wording as words
from tuiapp.ui.selection import Place
from tuiapp.ui.tones import Cell
from tuiapp.ui.widgets.row_layout import BLANK, Column, Row, heading, paragraph, wrapping
from tuiapp.ui.widgets.rows import RowList

TONES: dict[Severity, str] = {"Critical": "bold error", "High": "error", "Medium": "warning", "Low": "muted"}
_CHANGE_TONES = {"Resolved": "success", "Now passes": "success", "New": "warning", "Now fails": "error"}


class FindingList(RowList):
    def __init__(self, id: str) -> None:
        super().__init__(Column(width=8), Column(), title="Mend first", id=id, classes="panel quiet")

    def action_move(self, step: int) -> None:
        """Keep room below the cursor, where a weakness has its suggestion."""
        before = self.cursor
        super().action_move(step)
        if self.current and self.cursor != before:
            self.select(self.current.key, centre=True)


def place_in_skill(analysis: Analysis, root: Path, line: int) -> Place | None:
    if not analysis.skill:
        return None
    path = Path(analysis.skill.path)
    return Place((path.relative_to(root) if path.is_relative_to(root) else path).as_posix(), line)


def weakness_key(weakness: Weakness) -> tuple[str, str]:
    return weakness.kind, weakness.subject


def finding_rows(analysis: Analysis, root: Path) -> Iterator[Row]:
    assessment = analysis.assessment
    for number, weakness in enumerate(assessment.weaknesses):
        yield from _weakness(analysis, root, weakness, suggested=number < len(assessment.suggestions))
    if not assessment.weaknesses:
        yield from (paragraph((assessment.all_clear, "success"), "clear"), BLANK)
    if cut := assessment.suggestions_cut:
        yield from (
            paragraph((f"{plural(cut, 'further suggestion')} cut; press d on a weakness for its own.", "muted")),
            BLANK,
        )
    if comparison := analysis.comparison:
        yield heading(f"Since {comparison.earlier}")
        for line in words.comparison_lines(comparison, assessment.notation):
            label, _, rest = line.partition(": ")
            tone = "muted" if rest == "none" else _CHANGE_TONES.get(label, "muted")
            yield paragraph([(f"{label}: ", tone), (rest, "")], line)
        yield BLANK
    yield heading("Strengths", "" if assessment.strengths else "none found in this data")
    for each in assessment.strengths:
        yield paragraph(
            [("✓ ", "success"), (each.subject, ""), (f"  {each.evidence}", "muted")], (each.kind, each.subject)
        )


def _weakness(analysis: Analysis, root: Path, weakness: Weakness, suggested: bool) -> Iterator[Row]:
    def detail(label: str, cell: Cell) -> Row:
        return wrapping([(label, "muted"), cell])

    place = weakness.place
    target = place_in_skill(analysis, root, place.line) if place and place.line else None
    title = [(weakness.title, "bold"), ("  quick win" if weakness.quick_win else "", "success")]
    yield wrapping([(weakness.severity, TONES[weakness.severity]), title], weakness_key(weakness), target)
    yield detail("", (weakness.evidence, "muted"))
    if suggested:
        yield detail("do", weakness.action)
        yield detail("goal", [(weakness.goal.text, ""), (f" · {weakness.difficulty.lower()} difficulty", "muted")])
    if place:
        yield detail("where", [(f"line {place.line}  " if place.line else "", "accent"), (place.text, "")])
    yield BLANK
