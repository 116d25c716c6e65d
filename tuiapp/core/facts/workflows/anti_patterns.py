"""What is wrong with a workflow's graph."""

from collections.abc import Iterator

from tuiapp.core.facts.workflows.metrics import edges_by_source, reached_depths
from tuiapp.core.model.workflow import AntiPattern, Workflow, WorkflowEdge, WorkflowNode

_DEEPEST = 4
_MOST_STEPS = 5
_REQUIRED_ROUTES = {"action": ("success",), "conditional": ("true", "false"), "validation_gate": ("valid", "invalid")}


def find_anti_patterns(workflow: Workflow) -> tuple[AntiPattern, ...]:
    """One for each node and kind, in file order. The workflow must have its metrics."""
    known = {node.id for node in (*workflow.nodes, *workflow.endings)}
    edges = edges_by_source(workflow)
    found = [*_of_file(workflow, known), *_orphans(workflow, known)]
    for node in workflow.nodes:
        found += _of_node(node, edges.get(node.id, []), known)
    return tuple(sorted(found, key=lambda pattern: pattern.line))


def _of_file(workflow: Workflow, known: set[str]) -> Iterator[AntiPattern]:
    start, line, depth = workflow.start_node, workflow.start_line, workflow.metrics.branch_depth
    if start not in known and "${" not in start:
        message = f"start_node is {start}, which does not exist" if start else "there is no start_node"
        yield AntiPattern("broken_target", "error", None, line, message)
    if depth > _DEEPEST:
        yield AntiPattern("deep_nesting", "warning", None, line, f"one path passes {depth} decisions")


def _orphans(workflow: Workflow, known: set[str]) -> Iterator[AntiPattern]:
    # Without a start every node is unreachable, and the one broken start says all there is to say.
    if workflow.start_node not in known:
        return
    reached = reached_depths(workflow)
    if not any(edge.dynamic and edge.source in reached for edge in workflow.edges):
        for node in workflow.nodes:
            if node.id not in reached:
                yield AntiPattern(
                    "orphan_node", "error", node.id, node.line, f"no path from the start reaches {node.id}"
                )


def _of_node(node: WorkflowNode, edges: list[WorkflowEdge], known: set[str]) -> Iterator[AntiPattern]:
    labels = {edge.label for edge in edges}
    absent = [label for label in _REQUIRED_ROUTES.get(node.type, ()) if label not in labels]
    if absent or not edges:
        lack = f"{' or '.join(absent)} route" if absent else "route onward"
        yield AntiPattern("dead_end", "warning", node.id, node.line, f"{node.id} has no {lack}")
    if node.type == "action" and node.steps > _MOST_STEPS:
        yield AntiPattern(
            "god_node", "warning", node.id, node.line, f"{node.id} does {node.steps} things in one action"
        )
    if node.type == "action" and "failure" not in labels:
        yield AntiPattern("missing_error_path", "error", node.id, node.line, f"{node.id} has no failure route")
    if broken := [edge for edge in edges if edge.target not in known and not edge.dynamic]:
        targets = list(dict.fromkeys(edge.target for edge in broken))
        message = f"{node.id} leads to {', '.join(targets)}, which {'does' if len(targets) == 1 else 'do'} not exist"
        yield AntiPattern("broken_target", "error", node.id, broken[0].line, message)
