"""A skill's workflow files."""

from typing import Literal

from msgspec import Struct

from tuiapp.core.model.phase import Rating

AntiPatternKind = Literal["deep_nesting", "god_node", "dead_end", "missing_error_path", "orphan_node", "broken_target"]


class WorkflowNode(Struct, frozen=True, array_like=True, gc=False):
    """A node, or an ending."""

    id: str
    type: str
    """As written, such as `action`. An ending's is its outcome, such as `success`."""
    line: int
    description: str = ""
    steps: int = 0
    """The entries of an action's list."""


class WorkflowEdge(Struct, frozen=True, array_like=True, gc=False):
    """One route. Its target may be dynamic, or may not exist."""

    source: str
    target: str
    label: str
    """Such as `success`, `failure`, `true`, `false`, `next` or a prompt's answer."""
    line: int

    @property
    def dynamic(self) -> bool:
        return "${" in self.target


class AntiPattern(Struct, frozen=True, array_like=True, gc=False):
    kind: AntiPatternKind
    severity: Literal["error", "warning"]
    node: str | None
    """None where it is about the whole file."""
    line: int
    message: str


class WorkflowMetrics(Struct, frozen=True, array_like=True, gc=False):
    node_count: int = 0
    node_types: dict[str, int] = {}
    ending_count: int = 0
    edge_count: int = 0
    cyclomatic_complexity: int = 1
    branch_depth: int = 0
    description_coverage: int = 0
    error_handling_coverage: int = 100
    naming_consistency: int = 0
    complexity: Rating = "unknown"


class Workflow(Struct, frozen=True, kw_only=True, array_like=True, gc=False):
    name: str = ""
    start_node: str = ""
    start_line: int = 1
    nodes: tuple[WorkflowNode, ...] = ()
    endings: tuple[WorkflowNode, ...] = ()
    edges: tuple[WorkflowEdge, ...] = ()
    """In file order."""
    metrics: WorkflowMetrics = WorkflowMetrics()
    anti_patterns: tuple[AntiPattern, ...] = ()
    problem: str = ""
    """Why the file cannot be read, if it cannot."""
    problem_line: int = 1
