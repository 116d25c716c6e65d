"""References in a file's text, and the edges that they become."""

from typing import Literal

from msgspec import Struct

from tuiapp.core.model.span import Span

Route = Literal["agent-tool", "skill-tool", "slash", "prose", "read", "prompt-file", "preload", "fork"]
"""How a call is written. The target of a `prompt-file` is a supporting file, not a component."""


AsWritten = Literal["resolves", "needs-prefix", "wrong-prefix", "wrong-kind", "other-name", "unknown"]

Certainty = Literal["word", "name", "optional", "explicit"]
"""How surely a reference is a name at all.

A `word` may be ordinary English, so it counts only within its own plugin. A `name` counts wherever it resolves.
An `explicit` one is a call even if nothing has that name. So is an `optional` one, whose author knows that the
target may be absent.
"""

Wanted = Literal["", "agent", "skill", "command", "file"]
"""What the wording or the syntax says that the target is."""

REDIRECT = "redirect"
"""The rule of a call in prose that stands in a list of forbidden work: "Cut trees (delegate to pruner)"."""


class Reference(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """Something in a file that may name a component, judged from that file alone."""

    name: str
    span: Span
    """Of the name alone, without a sigil or call syntax."""
    certainty: Certainty = "name"
    rule: str = "named"
    """The rule that made it a call, or that kept it from being one."""
    wanted: Wanted = ""
    route: Route = "prose"
    invokes: bool = False
    data: tuple[str, ...] = ()

    @property
    def line(self) -> int:
        return self.span.line


class Call(Struct, frozen=True, kw_only=True, gc=False):
    """An edge from a component to what it invokes or mentions."""

    caller: str
    """The component that it counts for."""
    source: str
    """The file that holds the line: the component's own, or one of a skill's supporting files."""
    span: Span
    target: str | None
    name: str
    """The target as written, without a leading `/`, `@agent-` or `@skill-`."""
    relation: Literal["invokes", "mentions"]
    rule: str
    status: Literal["resolved", "missing", "external", "dynamic"] = "resolved"
    route: Route = "prose"
    as_written: AsWritten = "resolves"
    """What the host would make of `name`, if the model passed it on unchanged."""
    nearest: str = ""
    """For a missing target, the most similar real name."""
    data: tuple[str, ...] = ()
    """A guess at the data that the call passes."""

    @property
    def line(self) -> int:
        return self.span.line
