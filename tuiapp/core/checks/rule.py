"""A rule, and what it may look at."""

import json
import re
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.base.settings import Settings
from tuiapp.core.files.content import decode
from tuiapp.core.files.tree import FileTree
from tuiapp.core.model.component import Component
from tuiapp.core.model.data import Node
from tuiapp.core.model.edit import Edit
from tuiapp.core.model.finding import Finding, Severity
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.span import Span, on_line

Place = int | Span | Node
"""A whole line, a span, or a value in YAML or JSON."""


class Rule(Struct, frozen=True):
    id: str
    severity: Severity
    title: str
    explanation: str
    """What the host does, and how to mend it. One paragraph, with code in backticks."""

    def at(self, path: str, place: Place, message: str, subject: str = "", fix: Edit | None = None) -> Finding:
        line = place if isinstance(place, int) else place.line
        span = None if isinstance(place, int) else _span_of(place) if isinstance(place, Node) else place
        return Finding(
            rule=self.id,
            severity=self.severity,
            path=path,
            line=line,
            span=span,
            message=message,
            subject=subject,
            fix=fix,
        )


def graded(finding: Finding, severity: Severity) -> Finding:
    """A rule's severity holds for its best evidence. With less, a finding gets a lower one, and advice has no fix."""
    return replace(finding, severity=severity, fix=None if severity == "advice" else finding.fix)


def own_text(tree: FileTree, path: str) -> str:
    """A Markdown file of the component being checked. A save of it runs the checks again, so nothing need be noted."""
    try:
        return decode(tree.read(path))
    except Unreadable:
        return ""


def own_body(tree: FileTree, component: Component) -> str:
    """The text after the frontmatter of the component being checked."""
    return "\n".join(own_text(tree, component.path).split("\n")[component.frontmatter.body_line - 1 :])


def _span_of(node: Node) -> Span | None:
    """The value if it is all on its key's line, else the key, else how the value opens."""
    span = node.span
    if span and span.line == span.end_line == node.line and span.column < span.end_column:
        return span
    if node.key_span or not span or span.line == span.end_line:
        return node.key_span
    first_key = next((each.key_span for each in node.mapping.values()), None)
    return first_key if first_key and first_key.line == span.line else on_line(span.line, span.column - 1, span.column)


def value_of(node: Node, key: str) -> Node:
    """The value under `key`, or else the map that lacks it."""
    return node.mapping.get(key, node)


def key_of(node: Node) -> Place:
    return node.key_span or node


def part_of(place: Place, part: str) -> Place:
    """Where `part` stands within a value, if that can be told from the value's width."""
    if not isinstance(place, Node) or not part:
        return place
    for item in place.items:
        if (span := item.span) and span.line == span.end_line == place.line:
            for written in (item.text, f"'{item.text}'", json.dumps(item.text, ensure_ascii=False)):
                found = re.search(rf"(?<![\w-]){re.escape(part)}(?![\w-])", written)
                if found and len(written) == span.end_column - span.column:
                    return on_line(span.line, span.column - 1 + found.start(), span.column - 1 + found.end())
    return place


class CheckContext(Struct, frozen=True):
    """Findings are kept across saves, so rules ask the disk only through `tree`.

    Of other components they use only what a body edit cannot change: no facts, descriptions or line numbers.
    """

    tree: FileTree
    settings: Settings
    plugins: Mapping[str, Plugin]
    components: Mapping[str, Component]
