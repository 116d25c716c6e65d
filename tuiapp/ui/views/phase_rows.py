"""The rows of the Phases view."""

from collections.abc import Iterator

from msgspec import Struct

from tuiapp.core.analysis.context.cost import unknown_cost
from tuiapp.core.analysis.context.tools import agent_tools
from tuiapp.core.analysis.skills.analysis import SkillAnalysis
from tuiapp.core.base.text import compact, plural
from tuiapp.core.model.component import Component
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.scope import join
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.features.reviews.store import latest_review
from tuiapp.report.wording import measure_title
from tuiapp.ui.selection import Place
from tuiapp.ui.tones import Cell, bar, glyph, joined
from tuiapp.ui.views.cells import place_of_finding, tangle_cell
from tuiapp.ui.widgets.row_layout import Column, Row, paragraph, wrapping

PHASE_COLUMNS = (
    Column("Phase"),
    Column("Type", 8, needs=100),
    Column("Lines", 9, right=True, needs=70),
    Column("≈Tok", 6, right=True),
    Column(" Rating", 8),
    Column("Tangle", 9),
    Column("Mostly", 13, needs=84),
    Column("Extract", 11, needs=62),
)
METRIC_COLUMNS = (Column(), Column(width=8, needs=36), Column(width=4, right=True), Column(width=7))
_EXTRACTION = {"strong_candidate": ("strong", "high"), "consider_extraction": ("consider", "medium")}


class Evidence(Struct, frozen=True):
    """The lines behind a count."""

    title: str
    path: str
    lines: tuple[int, ...]
    note: str = ""


def review_note(component: Component) -> Cell:
    review = latest_review(component)
    return (f"review: {review.verdict}", "accent") if review else ""


def about_rows(snapshot: Snapshot, component: Component) -> Iterator[Row]:
    if component.obstacle:
        yield paragraph((f"⊘ Does not load: {component.obstacle.reason}.", "warning"))
    if not component.is_markdown:
        yield from (
            paragraph([(f"{key}: ", "muted"), (str(node.plain()), "")])
            for key, node in component.frontmatter.fields.items()
            if node.value
        )
        yield paragraph([("context: ", "muted"), (unknown_cost(component), "")])
        return
    calls = {call.target or call.name for call in snapshot.calls.get(component.id, ()) if call.relation == "invokes"}
    callers = {call.caller for call in snapshot.invocations_by_target.get(component.id, ())}
    facts = [
        review_note(component),
        (f"≈{compact(component.facts.tokens)} tokens", "muted"),
        (plural(component.facts.lines, "line"), "muted"),
        (f"calls {len(calls)}", "muted"),
        (plural(len(callers), "caller"), "muted"),
        (f"tools: {agent_tools(component).summary}", "muted") if component.kind == "agent" else "",
    ]
    yield Row([joined(facts)])
    yield paragraph(component.description or ("No description.", "muted"))


def phase_rows(component: Component, by_tangle: bool, steps: bool) -> Iterator[Row]:
    lost = None if by_tangle else component.facts.lost_from
    marker = Row([(f"┄┄ compaction drops line {lost} and on ┄┄", "warning")])
    for phase in sorted(component.phases, key=lambda each: -each.tangle) if by_tangle else component.phases:
        for key, label, each in _with_steps(phase, steps and not by_tangle):
            if lost and each.line >= lost:
                yield marker
                lost = None
            yield Row(_phase_cells(component, label, each), key, each)
    if lost:
        yield marker


def _with_steps(phase: Phase, steps: bool) -> Iterator[tuple[str, Cell, Phase]]:
    whole: Cell = [("Whole body", ""), ("  no phases found", "muted")]
    yield phase.id, whole if phase.is_whole_body else [(f"{phase.number} ", "muted"), (phase.caption, "")], phase
    for index, step in enumerate(phase.children if steps else (), 1):
        branch = "  ╰ " if index == len(phase.children) else "  ├ "
        yield f"{phase.id}/{step.id}", [(branch, "faint"), (step.title, "muted")], step


def _phase_cells(component: Component, label: Cell, phase: Phase) -> list[Cell]:
    advice, tone = _EXTRACTION.get(phase.extraction_recommendation, ("", "muted"))
    extract: Cell = (f"{phase.extraction_score} {advice}", tone)
    if phase.workflow_file:
        workflow = component.workflows.get(phase.workflow_file)
        extract = (plural(len(workflow.nodes), "node"), "accent") if workflow else ("no file", "error")
    return [
        label,
        (phase.type, "accent" if phase.workflow_file else "muted"),
        (f"{phase.line}–{phase.end_line}", "muted"),
        compact(phase.tokens),
        (f" {phase.complexity}", phase.complexity),
        tangle_cell(phase),
        (measure_title(phase.dominant), "muted"),
        extract,
    ]


def metric_rows(component: Component, phase: Phase) -> Iterator[Row]:
    if phase.workflow_file:
        yield from _workflow_rows(component, phase.workflow_file)
        return
    for each in phase.measures:
        title = measure_title(each.name)
        lines = tuple(range(phase.line, phase.end_line + 1)) if each.name == "prose_lines" else each.lines
        name = [(title, "bold" if each.name == phase.dominant else "")]
        cells: list[Cell] = [
            name,
            bar(each.load * 0.7, 8, each.rating),
            str(each.count),
            (f" {each.rating}", each.rating),
        ]
        yield Row(cells, each.name, Evidence(title, component.path, lines, ", ".join(each.names)))
    for signal in phase.signals:
        title = measure_title(signal.name)
        cells = [(title, "accent"), "", (f"+{signal.points}", "accent"), (" signal", "muted")]
        yield Row(
            cells,
            ("signal", signal.name),
            Evidence(title, component.path, signal.lines, "adds to the extraction score"),
        )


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
        yield Row([title, "", figure, ""], title, Evidence(title, path, lines))
    for index, each in enumerate(workflow.anti_patterns):
        title = measure_title(each.kind)
        yield Row(
            [[glyph(each.severity), (title, ""), (f" {each.node or ''}", "muted")]],
            index,
            Evidence(title, path, (each.line,), each.message),
        )


def advice_rows(snapshot: Snapshot, component: Component, analysis: SkillAnalysis) -> Iterator[Row]:
    """What breaks comes first, and conventions that the host does not read come last."""
    findings = snapshot.findings_by_component.get(component.id, [])
    found = [wrapping([glyph(each.severity), each.message], each.identity, place_of_finding(each)) for each in findings]
    alarms = sum(each.severity != "advice" for each in findings)
    if component.obstacle and not alarms:
        yield wrapping([("⊘", "warning"), f"Does not load: {component.obstacle.reason}."])
    reported = {each.path for each in findings}
    yield from found[:alarms]
    for optional in (False, True):
        for index, each in enumerate(analysis.recommendations):
            if each.optional == optional and not (each.type == "fix_anti_patterns" and each.path in reported):
                text: Cell = [
                    (each.message, "muted" if optional else ""),
                    ("" if optional else f"  {each.priority}", "muted"),
                ]
                mark = ("›", "muted" if optional else f"bold {each.priority}")
                yield wrapping([mark, text], (each.type, each.phase, index), Place(each.path, each.line, component.id))
        if not optional:
            yield from found[alarms:]
