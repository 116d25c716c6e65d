"""The six-section report on one skill, command or agent."""

from collections.abc import Iterator

from tuiapp.core.analysis.skills.analysis import SkillAnalysis, analyze_skill
from tuiapp.core.analysis.skills.recommendations import signal_names
from tuiapp.core.base.text import plural
from tuiapp.core.model.component import Component
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.scope import join
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.report.document import Heading, Items, Line, Part, Properties, Row, Table
from tuiapp.report.wording import factor_words, level_words, line_range, short_title, tangle_words

_MOST_ANTI_PATTERNS = 30
_COUNTED = {
    "conditionals": "conditional",
    "tool_calls": "tool call",
    "user_interactions": "question",
    "state_variables": "variable",
}


def skill_report(snapshot: Snapshot, component: Component) -> Iterator[Part]:
    analysis = analyze_skill(component)
    yield Heading(f"{component.kind.capitalize()} analysis: {component.name}", 1)
    yield from _summary(snapshot, component, analysis)
    yield Heading("Frontmatter")
    yield _frontmatter(component, analysis)
    yield Heading("Phases")
    yield from _phases(component)
    yield Heading("Extraction candidates")
    yield _candidates(analysis)
    yield Heading("Workflow quality")
    yield from _workflows(snapshot, component)
    yield Heading("Recommendations")
    yield _recommendations(snapshot, component, analysis)


def _summary(snapshot: Snapshot, component: Component, analysis: SkillAnalysis) -> Iterator[Part]:
    shown = snapshot.scope.shown
    rows: list[tuple[str, object]] = [
        ("Path", shown(component.path)),
        ("Size", f"{plural(component.facts.lines, 'line')}, about {plural(component.facts.tokens, 'token')}"),
        ("Level", level_words(analysis.level)),
        ("Coverage", analysis.coverage),
        ("Aggregate complexity", analysis.aggregate_complexity),
    ]
    if component.obstacle:
        rows.append(("Does not load", component.obstacle.reason))
    yield Properties([*rows, *(("Warning", f"{w.message} ({shown(w.path)}:{w.line})") for w in analysis.warnings)])


def _frontmatter(component: Component, analysis: SkillAnalysis) -> Part:
    declared, io = analysis.frontmatter, analysis.io_completeness
    tools = component.frontmatter.entries("tools") if component.kind == "agent" else declared.allowed_tools
    rows = [
        ("Inputs", f"yes ({io.input_count})" if io.inputs_defined else "no"),
        ("Outputs", f"yes ({io.output_count})" if io.outputs_defined else "no"),
        ("Workflows declared", ", ".join(declared.workflows_declared) or "none"),
        ("Allowed tools", ", ".join(tools) or "none listed"),
    ]
    return Properties(rows + [("Suggested inputs", ", ".join(io.suggested_inputs))] * bool(io.suggested_inputs))


def _phases(component: Component) -> Iterator[Part]:
    """Two narrow tables: how hard each phase is, then the method's own rating and counts."""
    numbered = list(_numbered(component))
    if not numbered:
        yield Line("None: the file cannot be read.")
        return
    rows: list[Row] = [
        (number, short_title(each), line_range(each), tangle_words(each), factor_words(each))
        for number, each in numbered
    ]
    yield Table(("#", "Phase", "Lines", "Tangle", "Has"), rows)
    yield Line("Rated by the five measures:")
    rows = [
        (number, short_title(each), each.type, each.complexity, _key_counts(component, each))
        for number, each in numbered
    ]
    yield Table(("#", "Phase", "Type", "Complexity", "Counts"), rows)


def _numbered(component: Component) -> Iterator[tuple[str, Phase]]:
    """Sub-step 5 of phase 1 is `1›5`, as `1.5` may be a phase."""
    for phase in component.phases:
        yield phase.number, phase
        for child in phase.children:
            names_its_phase = child.number.startswith(phase.number) and not child.number.isdigit()
            yield child.number if names_its_phase else f"{phase.number}›{child.number}", child


def _key_counts(component: Component, phase: Phase) -> str:
    if not phase.workflow_file:
        counted = (each for each in phase.measures if each.count and each.name in _COUNTED)
        return ", ".join(plural(each.count, _COUNTED[each.name]) for each in counted)
    workflow = component.workflows.get(phase.workflow_file)
    state = "missing" if not workflow else "unreadable" if workflow.problem else plural(len(workflow.nodes), "node")
    return f"{phase.workflow_file}: {state}"


def _candidates(analysis: SkillAnalysis) -> Part:
    rows = [
        (short_title(each), each.line, each.extraction_score, each.extraction_recommendation, signal_names(each))
        for each in analysis.extraction_candidates
    ]
    header = ("Phase", "Line", "Score", "Recommendation", "Signals")
    return Table(header, rows, (1, 2)) if rows else Line("None: no phase scores 3 or more.")


def _workflows(snapshot: Snapshot, component: Component) -> Iterator[Part]:
    if not component.workflows:
        yield Line("No workflow files.")
        return
    rows: list[Row] = []
    faults = []
    for file, workflow in component.workflows.items():
        path, metrics = snapshot.scope.shown(join(component.folder, file)), workflow.metrics
        if workflow.problem:
            rows.append((file, *"------"))
            faults.append(f"{path}:{workflow.problem_line}: unreadable: {workflow.problem}")
            continue
        shares = f"{metrics.description_coverage}%", f"{metrics.error_handling_coverage}%"
        sizes = metrics.node_count, metrics.branch_depth, metrics.cyclomatic_complexity
        rows.append((file, *sizes, *shares, len(workflow.anti_patterns)))
        worst_first = sorted(workflow.anti_patterns, key=lambda each: each.severity != "error")
        listed, left_out = worst_first[:_MOST_ANTI_PATTERNS], worst_first[_MOST_ANTI_PATTERNS:]
        faults += [f"{path}:{each.line}: {each.severity}: {each.message} ({each.kind})" for each in listed]
        if left_out:
            faults.append(f"{path}: {len(left_out):,} more, which --format json lists")
    yield Table(("File", "Nodes", "Depth", "CC", "Descriptions", "Error handling", "Anti-patterns"), rows, range(1, 7))
    yield Items(faults)


def _recommendations(snapshot: Snapshot, component: Component, analysis: SkillAnalysis) -> Part:
    """What breaks comes before advice on structure, and conventions that the host ignores come last."""
    shown = snapshot.scope.shown
    alarms = [each for each in snapshot.findings_by_component.get(component.id, ()) if each.severity != "advice"]
    alarms.sort(key=lambda each: each.severity != "error")
    items = [f"[{each.severity}] {each.message} ({shown(each.path)}:{each.line})" for each in alarms]
    for each in sorted(analysis.recommendations, key=lambda each: each.optional):
        items.append(f"[{each.priority}] {each.message} ({shown(each.path)}:{each.line})")
    return Items(items, numbered=True) if items else Line("None.")
