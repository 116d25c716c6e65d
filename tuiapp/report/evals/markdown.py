"""An eval analysis as Markdown."""

from collections.abc import Iterable

from tuiapp.features.evals.analysis import Analysis
from tuiapp.features.evals.assessment import Assessment
from tuiapp.features.evals.weakness import Weakness
from tuiapp.report.evals import wording as words
from tuiapp.report.tables import markdown_table, markdown_text


def evals_markdown(analysis: Analysis) -> str:
    assessment = analysis.assessment
    clear = [assessment.all_clear]
    strengths = (f"{each.subject}: {each.evidence}. Data: {words.cited(each.files)}" for each in assessment.strengths)
    weaknesses = [line for each in assessment.weaknesses for line in _weakness(analysis, each)]
    blocks = [
        [f"# {markdown_text(words.title(analysis))}"],
        [markdown_text(words.summary(assessment)) + "."],
        *([f"> {markdown_text(note)}"] for note in assessment.notes),
        markdown_table(("Figure", "Value", "From"), words.figure_rows(assessment)),
    ]
    if assessment.iteration.evals:
        blocks.append(markdown_table(words.EVAL_HEADER, map(words.eval_row, assessment.iteration.evals)))
    if analysis.warnings:
        blocks += [["**Warnings**"], _bullets(analysis.warnings)]
    blocks += [["## 1. Strengths"], _bullets(strengths) or ["No strength found in this data."]]
    blocks += [["## 2. Weaknesses"], weaknesses or clear]
    blocks += [["## 3. Improvement Suggestions"], _suggestions(assessment) if weaknesses else clear]
    blocks += [words.cut_line(assessment), ["## 4. Priority"], _priorities(assessment) if weaknesses else clear]
    if comparison := analysis.comparison:
        blocks += [[f"## Comparison with {markdown_text(comparison.earlier)}"]]
        blocks += [_bullets(words.comparison_lines(comparison))]
    if len(analysis.trend) > 1:
        blocks += [["## Iterations"], markdown_table(words.TREND_HEADER, map(words.trend_row, analysis.trend))]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _bullets(lines: Iterable[str], indent: str = "") -> list[str]:
    return [f"{indent}- {markdown_text(line)}" for line in lines]


def _weakness(analysis: Analysis, weakness: Weakness) -> list[str]:
    details = [*words.failure_lines(weakness), f"Data: {words.cited(weakness.files)}"]
    details += [f"Skill: {words.place(analysis, weakness)}"] if weakness.place else []
    head = f"- **{weakness.severity}** {markdown_text(weakness.title)}: {markdown_text(weakness.evidence)}"
    return [head, *_bullets(details, "  ")]


def _suggestions(assessment: Assessment) -> list[str]:
    numbered = enumerate(assessment.suggestions, 1)
    rows = ((number, each.title, each.action, each.goal.text, each.difficulty) for number, each in numbered)
    return markdown_table(("#", "Weakness", "Action", "Goal", "Difficulty"), rows)


def _priorities(assessment: Assessment) -> list[str]:
    numbered = enumerate(assessment.weaknesses, 1)
    rows = ((number, each.title, each.severity, each.arithmetic, each.mark) for number, each in numbered)
    return markdown_table(("#", "Weakness", "Severity", "Reason", "Note"), rows)
