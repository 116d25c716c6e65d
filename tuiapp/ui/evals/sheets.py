"""The dialogs that show the evidence, a weakness or the figures in full."""

from collections.abc import Iterator

from tuiapp.core.base.text import plural
from tuiapp.features.evals import grid
from tuiapp.features.evals.analysis import Analysis
from tuiapp.features.evals.weakness import Weakness
from tuiapp.report.evals import wording as words
from tuiapp.ui.dialogs.sheet import Sheet
from tuiapp.ui.evals.findings import TONES
from tuiapp.ui.widgets.row_layout import BLANK, Column, Row, heading, paragraph, wrapping


def evidence_sheet(analysis: Analysis, row: grid.Row, eval_name: str) -> Sheet:
    iteration, cell = analysis.assessment.iteration, row.cells[eval_name]
    rows = [paragraph((cell.text, "bold"))]
    rows += [] if row.name == row.text else [paragraph((row.name, "muted"))]
    for side, tally in ((iteration.skill_side, cell.skill), (iteration.baseline_side, cell.baseline)):
        if side:
            note = f"fails {tally.failures} of {plural(tally.runs, 'run')}" if tally.runs else "not graded"
            rows += [BLANK, heading(side, note), *(line for each in tally.verdicts for line in _verdict(each))]
    return Sheet(_title(analysis, f"Evidence · {eval_name}"), rows, Column(width=9), Column())


def weakness_sheet(analysis: Analysis, weakness: Weakness) -> Sheet:
    details = [
        ("evidence", weakness.evidence),
        *(("grader", line) for line in words.failure_lines(weakness)),
        ("data", words.cited(weakness.files)),
        ("where", words.place(analysis, weakness) or "the skill's file was not found"),
        ("do", weakness.action),
        ("goal", weakness.goal.text),
        ("priority", weakness.arithmetic + (f" ({weakness.mark})" if weakness.mark else "")),
    ]
    rows = [wrapping([(weakness.severity, TONES[weakness.severity]), (weakness.title, "bold")]), BLANK]
    rows += [wrapping([(label, "muted"), " ".join(text.split())]) for label, text in details if text]
    return Sheet(_title(analysis, "Weakness"), rows, Column(width=9), Column())


def figures_sheet(analysis: Analysis) -> Sheet:
    assessment = analysis.assessment
    rows = [paragraph(words.summary(assessment)), paragraph((analysis.folder, "muted")), BLANK]
    for name, value, basis in words.figure_rows(assessment):
        rows.append(wrapping([(name, "muted"), [(f"{value:>9}", "bold"), (f"  {basis}", "")]]))
    if assessment.notes or analysis.warnings:
        rows += [BLANK, *map(paragraph, assessment.notes)]
        rows += [paragraph([("▲ ", "warning"), (each, "")]) for each in analysis.warnings]
    return Sheet(_title(analysis, "Figures and warnings"), rows, Column(width=19), Column())


def _title(analysis: Analysis, title: str) -> str:
    return f"{title} · made up" if analysis.assessment.iteration.made_up else title


def _verdict(verdict: grid.Verdict) -> Iterator[Row]:
    label = (f"✓ run {verdict.run}", "success") if verdict.passed else (f"✗ run {verdict.run}", "error")
    for number, line in enumerate(verdict.evidence.expandtabs(4).splitlines() or ["The grader gave no evidence."]):
        yield wrapping(["" if number else label, line])
    yield wrapping(["", (verdict.file, "muted")])
