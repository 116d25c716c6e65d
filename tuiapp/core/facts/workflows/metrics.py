"""The metrics of a workflow's graph, each in linear time."""

import re
from collections import Counter

from tuiapp.core.base.text import half_up
from tuiapp.core.model.phase import Rating
from tuiapp.core.model.snapshot import grouped
from tuiapp.core.model.workflow import Workflow, WorkflowEdge, WorkflowMetrics, WorkflowNode

LOW_NODES, LOW_DEPTH = 5, 1
MEDIUM_NODES, MEDIUM_DEPTH = 12, 2

_SNAKE_CASE = re.compile(r"[a-z][a-z0-9]*(?:_[a-z0-9]+)*")
_CHECKS = ("check_", "is_", "has_", "validate_", "verify_", "if_")
_FITTING_STARTS = {
    "action": ("do_", "run_", "exec_", "perform_", "set_", "save_", "load_", "write_", "read_"),
    "conditional": _CHECKS,
    "validation_gate": _CHECKS,
    "user_prompt": ("prompt_", "ask_", "select_", "choose_", "confirm_"),
    "reference": ("ref_", "sub_", "call_", "invoke_"),
}


def measure_workflow(workflow: Workflow) -> WorkflowMetrics:
    nodes = workflow.nodes
    depth = max(reached_depths(workflow).values(), default=0)
    snake = _percent([bool(_SNAKE_CASE.fullmatch(node.id)) for node in nodes])
    fitting = _percent([node.id.startswith(_FITTING_STARTS.get(node.type, "")) for node in nodes])
    return WorkflowMetrics(
        node_count=len(nodes),
        node_types=dict(Counter(node.type for node in nodes)),
        ending_count=len(workflow.endings),
        edge_count=len(workflow.edges),
        cyclomatic_complexity=max(1, len(workflow.edges) - len(nodes) - len(workflow.endings) + 2),
        branch_depth=depth,
        description_coverage=int(half_up(_percent([bool(node.description) for node in nodes]))),
        error_handling_coverage=int(half_up(_error_handling(workflow))),
        naming_consistency=int(half_up(0.7 * snake + 0.3 * fitting)),
        complexity=_rating(len(nodes), depth),
    )


def edges_by_source(workflow: Workflow) -> dict[str, list[WorkflowEdge]]:
    return grouped(workflow.edges, lambda edge: edge.source)


def reached_depths(workflow: Workflow) -> dict[str, int]:
    """For each node that the start leads to, the most decisions on a path from it.

    One depth-first search that skips edges back into the current path: trying every path would be exponential.
    """
    nodes = {node.id: node for node in workflow.nodes}
    if workflow.start_node not in nodes:
        return {}
    edges = edges_by_source(workflow)
    depths: dict[str, int] = {}
    entered = {workflow.start_node}
    path = [(workflow.start_node, iter(edges.get(workflow.start_node, ())))]
    while path:
        key, remaining = path[-1]
        onward = next((edge.target for edge in remaining if edge.target in nodes and edge.target not in entered), None)
        if onward is None:
            path.pop()
            below = max((depths.get(edge.target, 0) for edge in edges.get(key, ())), default=0)
            depths[key] = below + _decides(nodes[key])
        else:
            entered.add(onward)
            path.append((onward, iter(edges.get(onward, ()))))
    return depths


def _decides(node: WorkflowNode) -> bool:
    return node.type not in ("action", "reference")


def unhandled_actions(workflow: Workflow) -> list[WorkflowNode]:
    """The actions whose failure has no route, or a route to neither a node nor an error ending."""
    handlers = {node.id for node in workflow.nodes}
    handlers |= {ending.id for ending in workflow.endings if ending.type in ("error", "failure")}
    handled = {edge.source for edge in workflow.edges if edge.label == "failure" and edge.target in handlers}
    return [node for node in workflow.nodes if node.type == "action" and node.id not in handled]


def _error_handling(workflow: Workflow) -> float:
    actions = [node.id for node in workflow.nodes if node.type == "action"]
    routed = {edge.source for edge in workflow.edges if edge.label == "failure"}
    unhandled = {node.id for node in unhandled_actions(workflow)}
    return 0.6 * _percent([key in routed for key in actions]) + 0.4 * _percent(
        [key not in unhandled for key in actions]
    )


def _percent(answers: list[bool]) -> float:
    return 100 * sum(answers) / len(answers) if answers else 100


def _rating(node_count: int, depth: int) -> Rating:
    if node_count <= LOW_NODES and depth <= LOW_DEPTH:
        return "low"
    return "medium" if node_count <= MEDIUM_NODES and depth <= MEDIUM_DEPTH else "high"
