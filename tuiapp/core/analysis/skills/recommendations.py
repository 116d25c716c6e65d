"""What to do about a skill, most pressing first."""

from collections.abc import Iterator
from typing import Literal, get_args

from msgspec import Struct

from tuiapp.core.analysis.skills.declared import IoCompleteness, WorkflowConsistency
from tuiapp.core.base.text import plural, slug
from tuiapp.core.facts.workflows.metrics import unhandled_actions
from tuiapp.core.link.phases import LEGACY_FILE
from tuiapp.core.model.component import Component
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.scope import join
from tuiapp.core.model.workflow import Workflow

Priority = Literal["high", "medium", "low"]
RecommendationType = Literal[
    "fix_missing_workflows",
    "declare_workflows",
    "migrate_layout",
    "extract_workflow",
    "improve_error_handling",
    "fix_anti_patterns",
    "add_inputs",
    "add_outputs",
]
"""In their order within a priority. The last two apply to nearly every skill, and the host needs neither."""

_PRIORITIES = get_args(Priority)
_TYPES = get_args(RecommendationType)
_LEAST_ERROR_HANDLING = 70


class Recommendation(Struct, frozen=True, gc=False):
    type: RecommendationType
    priority: Priority
    message: str
    path: str
    line: int
    phase: str | None = None
    """A phase's id."""

    @property
    def optional(self) -> bool:
        """Whether it only proposes a convention that the host does not read."""
        return self.type in ("add_inputs", "add_outputs")


def recommend(
    skill: Component, io: IoCompleteness, consistency: WorkflowConsistency, candidates: tuple[Phase, ...]
) -> tuple[Recommendation, ...]:
    found = [
        *_declarations(skill, consistency),
        *_interface(skill, io),
        *(_extraction(skill, each) for each in candidates),
    ]
    for file, workflow in skill.workflows.items():
        found += _repairs(skill, file, workflow)
    return tuple(sorted(found, key=lambda each: (_PRIORITIES.index(each.priority), _TYPES.index(each.type))))


def signal_names(phase: Phase) -> str:
    return ", ".join(signal.name.replace("_", " ") for signal in phase.signals)


def _declarations(skill: Component, consistency: WorkflowConsistency) -> Iterator[Recommendation]:
    line = skill.frontmatter.get("workflows").line
    if consistency.missing:
        message = f"Create the declared workflow files, or drop them from workflows: {', '.join(consistency.missing)}"
        yield Recommendation("fix_missing_workflows", "high", message, skill.path, line)
    if consistency.undeclared:
        message = f"List under workflows in the frontmatter: {', '.join(consistency.undeclared)}"
        yield Recommendation("declare_workflows", "low", message, skill.path, line)
    if LEGACY_FILE in skill.workflows:
        message = f"Move {LEGACY_FILE} into the workflows/ folder"
        yield Recommendation("migrate_layout", "medium", message, join(skill.folder, LEGACY_FILE), 1)


def _interface(skill: Component, io: IoCompleteness) -> Iterator[Recommendation]:
    if not io.inputs_defined:
        such_as = f", such as {', '.join(io.suggested_inputs[:5])}" if io.suggested_inputs else ""
        message = f"Optional: declare inputs in the frontmatter{such_as}"
        yield Recommendation("add_inputs", "medium", message, skill.path, skill.frontmatter.get("inputs").line)
    if not io.outputs_defined:
        message = "Optional: declare outputs in the frontmatter"
        yield Recommendation("add_outputs", "medium", message, skill.path, skill.frontmatter.get("outputs").line)


def _extraction(skill: Component, phase: Phase) -> Recommendation:
    strong = phase.extraction_recommendation == "strong_candidate"
    subject = "the body" if phase.is_whole_body else f'"{phase.title}"'
    advice = f"Split {subject} or make it a workflow" if strong else f"Consider a workflow for {subject}"
    message = f"{advice} (extraction score {phase.extraction_score}: {signal_names(phase)})"
    return Recommendation("extract_workflow", "medium" if strong else "low", message, skill.path, phase.line, phase.id)


def _repairs(skill: Component, file: str, workflow: Workflow) -> Iterator[Recommendation]:
    path = join(skill.folder, file)
    phase = next((each.id for each in skill.phases if each.workflow_file == file), None)
    coverage = workflow.metrics.error_handling_coverage
    if coverage < _LEAST_ERROR_HANDLING:
        actions = unhandled_actions(workflow)
        message = f"Route the failure of {plural(len(actions), 'action')} in {file} (error handling {coverage}%)"
        yield Recommendation("improve_error_handling", "high", message, path, actions[0].line, phase)
    if patterns := workflow.anti_patterns:
        worst = min(patterns, key=lambda pattern: pattern.severity != "error")
        message = f"Fix {plural(len(patterns), 'anti-pattern')} in {file}: {worst.message}"
        more = f", and {len(patterns) - 1:,} more" if len(patterns) > 1 else ""
        yield Recommendation("fix_anti_patterns", "medium", message + more, path, worst.line, phase)


def is_always_needed(title: str) -> bool:
    """Whether a section with this title stays in the body when a skill is split."""
    kept = ("overview", "summary", "when-to-use", "quick-start", "quickstart", "quick-reference", "related-skills")
    return slug(title).startswith(kept)
