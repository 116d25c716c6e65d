"""References in a file's text, and the edges that they become."""

from typing import Literal

from msgspec import Struct

from tuiapp.core.model.span import Span, on_line

Route = Literal["agent-tool", "skill-tool", "slash", "prose", "read", "prompt-file", "preload", "fork"]
"""How a call is written. The target of a `prompt-file` is a supporting file, not a component."""


AsWritten = Literal["resolves", "needs-prefix", "wrong-prefix", "wrong-kind", "other-name", "unknown"]

Form = Literal["field", "syntax", "at", "slash", "prefixed", "code", "bold", "bare", "words", "path"]
"""A frontmatter field; `Skill(x)`; `@agent-x`; `/x`; `plugin:x`; in backticks; in bold; unmarked; a few words, some
of which may spell a name; the path of a Markdown file."""

Evidence = Literal["frontmatter", "syntax", "prefixed", "marked", "prose"]
"""What shows that a name is a component's, strongest first. Prose is `marked` if it plainly says that the name is a
component to start, as in "launch the `x` agent"."""

Wanted = Literal["", "agent", "skill", "command", "file"]
"""What the wording or the syntax says that the target is."""

REDIRECT = "redirect"
"""The rule of a call in prose that stands in a list of forbidden work: "Cut trees (delegate to pruner)"."""


class Reference(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """Something in a passage that may name a component. Whether it does, and whether it is a call, is not known."""

    name: str
    start: int
    """The offset of the name alone in the passage's text."""
    form: Form = "bare"
    wanted: Wanted = ""
    labelled: bool = False
    """Whether a word such as "agent" or "skill" stands beside it."""
    sigil: int = 0
    """The length of the sigil or call syntax before the name."""

    @property
    def end(self) -> int:
        return self.start + len(self.name)

    @property
    def is_compound(self) -> bool:
        return "-" in self.name or ":" in self.name


PassageKind = Literal["frontmatter", "heading", "paragraph", "item", "row", "fence", "code"]
"""A tag counts as a `heading`. A `fence` is the opening of a code block, and `code` a run of lines inside it."""


class Passage(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A piece of a file, as it is written. The passages of a file form a tree."""

    kind: PassageKind
    line: int
    text: str
    """Empty where it is not needed to judge the references, whose offsets are then into the line."""
    parent: int = -1
    """The index of what it stands under: its table's first row, its fence, its lead-in or else its heading."""
    references: tuple[Reference, ...] = ()

    def span_of(self, reference: Reference) -> Span:
        start = reference.start - self.text.rfind("\n", 0, reference.start) - 1
        return on_line(self.line + self.text.count("\n", 0, reference.start), start, start + len(reference.name))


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
    possible: bool = False
    """A mention that may be a call. It never raises an alarm."""
    evidence: Evidence = "prose"
    reasons: tuple[str, ...] = ()
    """The features that weighed most in its score. An exact rule has none."""
    wanted: Wanted = ""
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
