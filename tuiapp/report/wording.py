"""Wording for components and phases that the reports and the explorer share."""

from collections import Counter

from tuiapp.core.base.text import plural
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import KINDS
from tuiapp.core.model.phase import Phase

_MEASURES = {
    "conditionals": "conditionals",
    "tool_calls": "tools",
    "user_interactions": "questions",
    "state_variables": "variables",
    "prose_lines": "length",
    "node_count": "nodes",
    "branch_depth": "depth",
}
_WIDEST_TITLE = 44


def measure_title(name: str) -> str:
    return _MEASURES.get(name) or name.replace("_", " ")


def short_title(phase: Phase) -> str:
    if phase.is_whole_body:
        return "Main (the whole body)"
    return phase.title if len(phase.title) <= _WIDEST_TITLE else phase.title[: _WIDEST_TITLE - 1].rstrip() + "…"


def line_range(phase: Phase) -> str:
    return f"{phase.line}-{phase.end_line}" if phase.end_line > phase.line else str(phase.line)


def tangle_words(phase: Phase) -> str:
    """Such as `42 (conditionals)`: the score, and its dominant measure."""
    return f"{phase.tangle:.0f} ({measure_title(phase.dominant)})" if phase.dominant else "-"


def kind_counts(components: list[Component]) -> list[str]:
    counts = Counter(each.kind for each in components)
    return [plural(counts[kind], "MCP server" if kind == "mcp" else kind) for kind in KINDS if counts[kind]]
