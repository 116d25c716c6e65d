"""What stands around the steps of a run-through: the component, the details of one step, and advice."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from tuiapp.core.analysis.context.cost import cost_in_words
from tuiapp.core.analysis.skills.analysis import analyze_skill
from tuiapp.core.analysis.trace.steps import ActionStep, Step
from tuiapp.core.base.text import compact, plural
from tuiapp.core.model.component import Component
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.scope import join
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.features.reviews.store import latest_review
from tuiapp.report.trace import wording
from tuiapp.report.wording import level_words, measure_title
from tuiapp.ui.selection import Place
from tuiapp.ui.tones import Cell, glyph, joined
from tuiapp.ui.views.cells import place_of_finding
from tuiapp.ui.widgets.row_layout import Column, Row, paragraph, wrapping

if TYPE_CHECKING:
    from tuiapp.features.usage.overlay import Overlay

COLUMNS = (Column(), Column(width=6, right=True), Column(width=9))
_EXTRACTION = {"strong_candidate": (" strong", "high"), "consider_extraction": (" consider", "medium")}
_LINES_AROUND = 30


class Evidence(Struct, frozen=True):
    """The lines behind a detail."""

    title: str
    path: str
    lines: Sequence[int]
    note: str = ""


def about_facts(snapshot: Snapshot, component: Component, overlay: Overlay | None) -> Cell:
    if not component.is_markdown or not snapshot.complete:
        return ""
    review = latest_review(component)
    callers = {call.caller for call in snapshot.invocations_by_target.get(component.id, ())}
    facts: list[Cell] = [
        (f"review: {review.verdict}", "accent") if review else "",
        f"{plural(overlay.counts(component.id).uses, 'use')} seen" if overlay else "",
        "user only" if component.user_only else "",
        "own context" if component.forks or component.kind == "agent" else "",
        plural(len(callers), "caller") if callers else "",
        plural(component.facts.lines, "line"),
    ]
    return joined(facts)


def about_rows(component: Component) -> Iterator[Row]:
    if component.obstacle:
        yield paragraph((f"⊘ Does not load: {component.obstacle.reason}.", "warning"))
    if not component.is_markdown:
        fields = component.frontmatter.fields.items()
        yield from (paragraph(_named(key, str(node.plain()))) for key, node in fields if node.value)
        yield paragraph(_named("context", cost_in_words(component)))
        return
    if setting := wording.setting(component):
        yield Row([joined(_named(*each) for each in setting)])
    yield paragraph(component.description or ("No description.", "muted"))


def _named(name: str, text: str, tone: str = "") -> Cell:
    return [(f"{name}: ", "muted"), (text, tone)]


def detail_rows(step: Step, overlay: Overlay | None) -> Iterator[Row]:
    if step.phase:
        yield from _phase_rows(step, step.phase)
    elif isinstance(step, ActionStep):
        yield from _action_rows(step, overlay)
    else:
        for child in step.children:
            lines = Evidence("Text", step.page.path, range(child.line, child.line + _LINES_AROUND))
            name = f"{wording.verb(child)} {child.title}".lstrip()
            yield Row([joined([name, (child.condition, "italic accent") if child.condition else ""])], child.key, lines)


def _action_rows(step: ActionStep, overlay: Overlay | None) -> Iterator[Row]:
    action, opens = step.action, step.opens
    place = Evidence("Text", step.page.path, range(step.line, step.line + _LINES_AROUND))
    if obstacle := wording.obstacle(step):
        yield paragraph((obstacle, "warning"), "obstacle", place)
    yield paragraph(f"“{step.sentence}”" if step.sentence else f"Line {step.line}", "sentence", place)
    if step.condition and step.condition.lower() not in step.sentence.lower():
        yield paragraph(_named("Condition", step.condition, "italic accent"), "condition", place)
    if action.possible:
        doubt = "The text names it, but may not mean it to be used." if action.name else "When it does is not clear."
        yield paragraph((doubt, "muted"), "possible", place)
    if opens:
        target = Evidence("Target", opens.path, range(1, _LINES_AROUND * 10))
        for name, text in wording.setting(step.component) if step.component and step.kind != "read" else ():
            yield paragraph(_named(name.capitalize(), text), name, target)
        folder, _, file = opens.path.rpartition("/")
        yield Row([_named("File", file)], "file", target)
        if folder:
            yield Row([_named("Folder", folder)], "folder", target)
    if overlay and action.name:
        from tuiapp.report.usage.wording import edge_summary, file_summary

        call = action.call
        seen = edge_summary(overlay.times_seen(call)) if call else file_summary(overlay.file(action.target or ""))
        yield paragraph(_named("Transcripts", seen), "seen", place)


def _phase_rows(step: Step, phase: Phase) -> Iterator[Row]:
    path, component = step.page.path, step.page.owner
    whole = Evidence(
        f"Lines {phase.line}–{phase.end_line}" if phase.end_line > phase.line else f"Line {phase.line}",
        path,
        range(phase.line, phase.end_line + 1),
    )
    if phase.level:
        has = (f" · tangle {int(phase.tangle)} of 100", "muted")
        yield Row([[(f"level {phase.level}", f"bold {phase.level}"), has]], "level", whole)
    else:
        why = "its workflow file cannot be read" if phase.workflow_file else "the wording is in another language"
        yield paragraph(f"Level {level_words(None)}: {why}.", "level", whole)
    if step.condition:
        yield paragraph(_named("Condition", step.condition, "italic accent"), "condition", whole)
    for factor in phase.factors if not phase.workflow_file else ():
        evidence = Evidence(f"Evidence · {factor.name}", path, factor.lines)
        yield Row([factor.name, str(factor.count), ""], ("factor", factor.name), evidence)
    yield Row(["tokens", compact(phase.tokens), ""], "tokens", whole)
    if phase.workflow_file:
        yield from _workflow_rows(component, phase.workflow_file)
    yield from _method_rows(component, path, phase, whole)


def _method_rows(component: Component, path: str, phase: Phase, whole: Evidence) -> Iterator[Row]:
    yield Row([("┄ By the method ┄", "muted")])
    yield Row(["rating", "", (f" {phase.complexity}", phase.complexity)], "rating", whole)
    for each in phase.measures:
        title = measure_title(each.name)
        lines = whole.lines if each.name == "prose_lines" else each.lines
        evidence = Evidence(f"Evidence · {title}", path, lines, ", ".join(each.names))
        yield Row([(f"  {title}", "muted"), str(each.count), (f" {each.rating}", each.rating)], each.name, evidence)
    advice = _EXTRACTION.get(phase.extraction_recommendation, "")
    yield Row(["extraction score", str(phase.extraction_score), advice], "extraction", whole)
    for signal in phase.signals:
        title = measure_title(signal.name)
        evidence = Evidence(f"Evidence · {title}", path, signal.lines, "adds to the extraction score")
        yield Row([(f"  {title}", "muted"), f"+{signal.points}", ""], ("signal", signal.name), evidence)
    yield Row(["type", "", f" {phase.type}"], "type", whole)
    if path == component.path:
        coverage = analyze_skill(component).coverage if component.workflows else "none"
        yield Row(["workflow coverage", "", f" {coverage}"], "coverage", whole)


def _workflow_rows(component: Component, file: str) -> Iterator[Row]:
    workflow, path = component.workflows.get(file), join(component.folder, file)
    if workflow is None or workflow.problem:
        text = f"{file} cannot be read: {workflow.problem}." if workflow else f"{file} does not exist."
        yield paragraph((text, "error"), "problem", Place(path, workflow.problem_line) if workflow else None)
        return
    metrics = workflow.metrics
    nodes, edges = tuple(node.line for node in workflow.nodes), tuple(edge.line for edge in workflow.edges)
    decisions = tuple(node.line for node in workflow.nodes if node.type not in ("action", "reference"))
    actions = tuple(node.line for node in workflow.nodes if node.type == "action")
    for title, figure, lines in (
        ("nodes", str(metrics.node_count), nodes),
        ("branch depth", str(metrics.branch_depth), decisions),
        ("cyclomatic", str(metrics.cyclomatic_complexity), edges),
        ("error handling", f"{metrics.error_handling_coverage}%", actions),
        ("descriptions", f"{metrics.description_coverage}%", nodes),
        ("naming", f"{metrics.naming_consistency}%", nodes),
    ):
        yield Row([title, figure, ""], title, Evidence(title, path, lines))
    for index, each in enumerate(workflow.anti_patterns):
        title = measure_title(each.kind)
        yield Row(
            [[glyph(each.severity), (title, ""), (f" {each.node or ''}", "muted")]],
            index,
            Evidence(title, path, (each.line,), each.message),
        )


def advice_rows(snapshot: Snapshot, component: Component) -> Iterator[Row]:
    """What breaks comes first. Conventions that the host does not read are left to the skill's report."""
    # The steps mark what compaction drops, and Context ranks long skills.
    findings = [each for each in snapshot.findings_by_component.get(component.id, ()) if each.rule != "long-skill"]
    found = [wrapping([glyph(each.severity), each.message], each.identity, place_of_finding(each)) for each in findings]
    alarms = sum(each.severity != "advice" for each in findings)
    reported = {each.path for each in findings}
    yield from found[:alarms]
    for index, each in enumerate(analyze_skill(component).recommendations):
        if not each.optional and not (each.type == "fix_anti_patterns" and each.path in reported):
            cells: list[Cell] = [("›", f"bold {each.priority}"), [(each.message, ""), (f"  {each.priority}", "muted")]]
            yield wrapping(cells, (each.type, each.phase, index), Place(each.path, each.line, component.id))
    yield from found[alarms:]
