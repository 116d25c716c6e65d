"""References in a file's text, and the edges that they become."""

from typing import Literal

from msgspec import Struct


class Reference(Struct, frozen=True, array_like=True, gc=False):
    """Something in a file that may name a component, judged from that file alone."""

    name: str
    line: int
    rule: str


class Call(Struct, frozen=True, kw_only=True, gc=False):
    """An edge from a component to what it invokes or mentions."""

    caller: str
    """The component that it counts for."""
    source: str
    """The file that holds the line: the component's own, or one of a skill's supporting files."""
    line: int
    target: str | None
    name: str
    """The target as written."""
    relation: Literal["invokes", "mentions"]
    rule: str
    status: Literal["resolved", "missing", "external", "dynamic"] = "resolved"
