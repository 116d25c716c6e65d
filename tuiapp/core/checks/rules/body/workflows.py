"""A skill's workflow files."""

from collections.abc import Iterator

from tuiapp.core.analysis.skills.declared import read_declared
from tuiapp.core.checks.rule import Place, Rule, part_of
from tuiapp.core.checks.wording import brief, listed
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.scope import join
from tuiapp.core.model.snapshot import grouped
from tuiapp.core.model.workflow import Workflow

BROKEN_WORKFLOW = Rule(
    "broken-workflow",
    "error",
    "A workflow that cannot run",
    "A phase runs a workflow file, or `workflows:` declares one, that is missing, is not valid YAML or has no `nodes`; "
    "or a route or `start_node` names a node that does not exist. The model then improvises the rest.",
)
WORKFLOW_ROUTE = Rule(
    "workflow-route",
    "warning",
    "A workflow node without a way in or out",
    "A node that no path reaches never runs, and one that lacks a route for an outcome leaves the model without a next "
    "step. Add the route, or give the workflow a `default_error`.",
)
WORKFLOW_SIZE = Rule(
    "workflow-size",
    "advice",
    "A workflow that is hard to follow",
    "More than four decisions on one path, or more than five things in one action. Split it.",
)
RULES = (BROKEN_WORKFLOW, WORKFLOW_ROUTE, WORKFLOW_SIZE)


def check_workflows(skill: Component) -> Iterator[Finding]:
    wanted: dict[str, Place] = {
        phase.workflow_file: phase.cues[0].line for phase in reversed(skill.phases) if phase.workflow_file
    }
    if "workflows" in skill.frontmatter.fields:
        files = (name for name in read_declared(skill).workflows_declared if name.endswith((".yaml", ".yml")))
        wanted = {file: part_of(skill.frontmatter.get("workflows"), file) for file in files} | wanted
    for file, place in wanted.items():
        if file not in skill.workflows and join(skill.folder, file) not in skill.files:
            message = f"the workflow file {brief(file)} does not exist; add it or mend the path"
            yield BROKEN_WORKFLOW.at(skill.path, place, message, file)
    for file, workflow in skill.workflows.items():
        path = join(skill.folder, file)
        # Other YAML, such as a sample for a CI system, may lie in workflows/ too.
        if workflow.problem and file in wanted:
            yield BROKEN_WORKFLOW.at(path, workflow.problem_line, f"the workflow cannot be read: {workflow.problem}")
        yield from _anti_patterns(path, workflow)


def _anti_patterns(path: str, workflow: Workflow) -> Iterator[Finding]:
    for kind, patterns in grouped(workflow.anti_patterns, lambda each: each.kind).items():
        if kind in ("deep_nesting", "god_node"):
            yield WORKFLOW_SIZE.at(path, patterns[0].line, listed([each.message for each in patterns], most=3), kind)
            continue
        rule = BROKEN_WORKFLOW if kind == "broken_target" else WORKFLOW_ROUTE
        result = "it is unreachable and never runs" if kind == "orphan_node" else "the workflow can stall there"
        for each in patterns:
            yield rule.at(path, each.line, f"{each.message}, so {result}", f"{kind} {each.node}")
