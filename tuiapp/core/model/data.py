"""YAML and JSON values that remember their places."""

from __future__ import annotations

import re
from typing import Literal

from msgspec import Struct

from tuiapp.core.host.frontmatter import BOOLEANS
from tuiapp.core.model.span import Span


class Node(Struct, frozen=True, array_like=True, gc=False):
    """A value and the line of its key. YAML scalars keep their text: `no` stays "no"."""

    line: int
    value: str | int | float | bool | list[Node] | dict[str, Node] | None
    span: Span | None = None
    """Of the value as it is written, with its quotes."""
    key_span: Span | None = None

    @property
    def text(self) -> str:
        """The value if it is text, else nothing."""
        return self.value if isinstance(self.value, str) else ""

    @property
    def mapping(self) -> dict[str, Node]:
        """The entries if it is a map, else none."""
        return self.value if isinstance(self.value, dict) else {}

    @property
    def items(self) -> list[Node]:
        """The items of a list; any other value is a list of one."""
        return self.value if isinstance(self.value, list) else [] if self.value is None else [self]

    def get(self, key: str) -> Node:
        """The entry under `key`; an absent one is empty, on this node's line."""
        return self.mapping.get(key) or Node(self.line, None)

    def plain(self) -> object:
        if isinstance(self.value, list):
            return [item.plain() for item in self.value]
        if isinstance(self.value, dict):
            return {key: item.plain() for key, item in self.value.items()}
        return self.value


FrontmatterState = Literal["ok", "absent", "misplaced", "unclosed", "broken"]

_SPACED_ENTRY = re.compile(r"(?:[^,\s(]|\([^)]*\)?)+")
_COMMA_ENTRY = re.compile(r"(?:[^,\n(]|\([^)]*\)?)+")


class Frontmatter(Struct, frozen=True, array_like=True, gc=False):
    """The fields that the host gets. Unless the state is `ok` there are none, and `problem` says why."""

    state: FrontmatterState = "absent"
    fields: dict[str, Node] = {}
    body_line: int = 1
    problem: str = ""
    problem_line: int = 1
    repeated: tuple[tuple[str, int], ...] = ()
    """Keys written again, with the line of the value that wins."""

    def get(self, key: str) -> Node:
        return self.fields.get(key) or Node(1, None)

    def text(self, key: str) -> str:
        """The field as text. The host turns a list, such as `[file]`, into text too."""
        node = self.get(key)
        if isinstance(node.value, list):
            return f"[{', '.join(item.text for item in node.value)}]"
        return node.text.strip()

    def flag(self, key: str) -> bool | None:
        return BOOLEANS.get(self.text(key).lower()) if key in self.fields else None

    @property
    def bars_everyone(self) -> bool:
        """Neither the model nor the user may invoke it."""
        return self.flag("disable-model-invocation") is True and self.flag("user-invocable") is False

    def entries(self, key: str, *, spaces: bool = False) -> tuple[str, ...]:
        """A list of names or tools, as a YAML list or split at commas (and `spaces`) outside parentheses."""
        entry = _SPACED_ENTRY if spaces else _COMMA_ENTRY
        found = (name.strip() for item in self.get(key).items for name in entry.findall(item.text))
        return tuple(name for name in found if name)
