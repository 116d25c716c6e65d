"""Reading a workflow file, in any mix of its four shapes."""

from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.base.text import one_line
from tuiapp.core.facts.workflows.anti_patterns import find_anti_patterns
from tuiapp.core.facts.workflows.metrics import measure_workflow
from tuiapp.core.model.data import Node
from tuiapp.core.model.workflow import Workflow, WorkflowEdge, WorkflowNode
from tuiapp.core.syntax.yaml_nodes import YamlReader

_ROUTE_LABELS = {
    "next_node": "next",
    "else": "else",
    **{
        f"on_{label}": label
        for label in (
            *("success", "failure", "true", "false", "unknown", "valid", "invalid"),
            *("confirmed", "declined", "complete", "abort", "budget_exceeded"),
        )
    },
}
_BRANCH_LABELS = {"yes": "true", "on": "true", "no": "false", "off": "false"}
"""YAML's other spellings of the two booleans."""

Route = tuple[str, Node]
"""A label, and the target or the map that holds it."""


def read_workflow(text: str) -> Workflow:
    """Never raises: a file that cannot be read gives a workflow with a `problem`."""
    try:
        root = YamlReader().read(text)
    except Unreadable as error:
        return Workflow(problem=str(error), problem_line=error.line)
    if not root.get("nodes").mapping:
        return Workflow(problem="it has no `nodes` map from id to node", problem_line=root.get("nodes").line)
    workflow = _graph(root)
    workflow = replace(workflow, metrics=measure_workflow(workflow))
    return replace(workflow, anti_patterns=find_anti_patterns(workflow))


def _graph(root: Node) -> Workflow:
    written = root.get("nodes").mapping
    nodes = {key: node for key, node in written.items() if _type(node) != "ending"}
    endings = {key: node for key, node in (root.get("endings").mapping | written).items() if key not in nodes}
    return Workflow(
        name=one_line(root.get("name").text),
        start_node=root.get("start_node").text.strip(),
        start_line=root.get("start_node").line,
        nodes=tuple(_node(key, node) for key, node in nodes.items()),
        endings=tuple(_ending(key, node) for key, node in endings.items()),
        edges=tuple(edge for key, node in nodes.items() for edge in _edges(key, node, root.get("default_error"))),
    )


def _type(node: Node) -> str:
    return node.get("type").text.strip().lower()


def _node(key: str, node: Node) -> WorkflowNode:
    steps = len(node.get("actions").items) + len(node.get("consequences").items)
    return WorkflowNode(key, _type(node) or "unknown", node.line, one_line(node.get("description").text), steps)


def _ending(key: str, node: Node) -> WorkflowNode:
    outcome = node.get("outcome").text.lower() or _type(node) or "ending"
    return WorkflowNode(key, outcome, node.line, one_line(node.get("description").text or node.get("message").text))


def _edges(key: str, node: Node, default_error: Node) -> list[WorkflowEdge]:
    targets = ((label, route.get("next_node") if route.mapping else route) for label, route in _routes(node))
    edges = [WorkflowEdge(key, to.text.strip(), label, to.line) for label, to in targets if to.text.strip()]
    if _type(node) == "action" and default_error.text and all(edge.label != "failure" for edge in edges):
        edges.append(WorkflowEdge(key, default_error.text.strip(), "failure", default_error.line))
    return edges


def _routes(node: Node) -> Iterator[Route]:
    for key, value in node.mapping.items():
        if key in _ROUTE_LABELS:
            yield _ROUTE_LABELS[key], value
        elif key in ("branches", "transitions"):
            for name, route in value.mapping.items():
                label = name.lower().removeprefix("on_")
                yield _BRANCH_LABELS.get(label, label), route
        elif key == "on_response":
            yield from value.mapping.items()
        elif key == "when":
            yield from ((f"when {n}", case.get("next_node")) for n, case in enumerate(value.items, 1))
        elif key == "goals":
            for number, goal in enumerate(value.items, 1):
                yield goal.get("name").text or f"goal {number}", goal.get("starting_node")
