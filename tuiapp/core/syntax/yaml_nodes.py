"""YAML as nodes with spans. Nothing is constructed, so tags, dates and `no` stay text."""

from typing import Any

import yaml

from tuiapp.core.base import limits
from tuiapp.core.base.errors import PastLimit, Unreadable
from tuiapp.core.base.text import printable
from tuiapp.core.model.data import Node
from tuiapp.core.model.span import Span

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})


class YamlError(Unreadable):
    def __init__(self, message: str, line: int, context_line: int) -> None:
        super().__init__(message, line)
        self.context_line = context_line
        """Where the construct that failed began."""


class YamlReader:
    """Reads one document, whose text starts on `first_line` of its file."""

    def __init__(self, first_line: int = 1) -> None:
        self.repeated: list[tuple[str, int]] = []
        """Top-level keys that were written again."""
        self._first_line = first_line
        self._budget = limits.DATA_VALUES

    def read(self, text: str) -> Node:
        """Raises `Unreadable` with the line."""
        try:
            root = yaml.compose(text, _LOADER)
        except yaml.MarkedYAMLError as error:
            line = self._first_line + (error.problem_mark.line if error.problem_mark else 0)
            start = self._first_line + error.context_mark.line if error.context_mark else line
            raise YamlError(error.problem or "it is not valid YAML", line, start) from error
        except (yaml.YAMLError, RecursionError) as error:
            raise Unreadable("it is not valid YAML", self._first_line) from error
        # Aliases repeat values, so a small text gets a small budget: that stops alias bombs at once.
        self._budget = min(self._budget, 10_000 + 10 * len(text))
        return self._node(root, self._first_line, 0) if root else Node(self._first_line, None)

    def _node(self, node: Any, line: int, depth: int, key: Span | None = None) -> Node:
        self._budget -= 1
        if self._budget < 0:
            raise PastLimit("its aliases and values expand past the limit", line)
        if depth > limits.DATA_DEPTH:
            raise PastLimit(f"it nests deeper than the limit of {limits.DATA_DEPTH} levels", line)
        span = self._span(node)
        if isinstance(node, yaml.ScalarNode):
            return Node(line, None if not node.style and node.value in _NULLS else printable(node.value), span, key)
        if isinstance(node, yaml.SequenceNode):
            return Node(line, [self._node(item, self._line(item), depth + 1) for item in node.value], span, key)
        return Node(line, self._entries(node, depth), span, key)

    def _entries(self, node: Any, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        for key, value in node.value:
            name = printable(key.value) if isinstance(key.value, str) else ""
            entry = self._node(value, self._line(key), depth + 1, self._span(key))
            if name == "<<":
                for source in entry.items:
                    merged = source.mapping | merged
                continue
            if depth == 0 and name in entries:
                self.repeated.append((name, entry.line))
            entries[name] = entry
        return merged | entries

    def _span(self, node: Any) -> Span:
        start, end = node.start_mark, node.end_mark
        return Span(self._first_line + start.line, start.column + 1, self._first_line + end.line, end.column + 1)

    def _line(self, node: Any) -> int:
        return self._first_line + int(node.start_mark.line)
