"""What one Markdown file says. Facts depend on its content alone, so they can be cached and computed anywhere."""

from typing import Literal

from msgspec import Struct

from tuiapp.core.model.calls import Passage
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.span import Span

Role = Literal["skill", "agent", "command", "support"]

Use = Literal["read", "run", "started", "named", "output", "sample"]
"""What the text around a path does with it. A script is `run` by an interpreter, or `started` by its path alone."""


class Reading(Struct, frozen=True):
    """All that facts depend on, besides the content and its role."""

    tokenizer: str
    all_phases: bool = True
    """False finds phases only where one may run a workflow file, which is all that the checks need."""


class Heading(Struct, frozen=True, array_like=True, gc=False):
    level: int
    line: int
    text: str


class Link(Struct, frozen=True, array_like=True, gc=False):
    """A pointer to a file, as written but without its anchor."""

    target: str
    span: Span
    form: Literal["link", "path", "attachment"]
    """A Markdown link; a bare path in prose or code; or `@path`."""
    use: Use = "named"
    cited: bool = False
    """Whether the text only refers its reader to the file, as in "see also", and gives no order to use it."""

    @property
    def line(self) -> int:
        return self.span.line


HazardKind = Literal[
    "argument",  # $1, meant as a placeholder
    "literal",  # $1, meant as a price or as code's own parameter
    "unclear",  # $1, where it could be either
    "misspelt",  # $ARGUMENT
    "shell",  # inline shell, meant to run
    "sample-shell",  # inline shell, meant to be shown
    "inert-shell",  # inline shell that does not run
    "use-tool",  # an order to use the tool of that name
    "run-command",  # an order to run a shell command
    "write-file",  # an order to write a file
    "home-path",  # a file in ~/.claude that is read or run
    "comment",  # the part of a description that YAML takes for a comment
]


class Hazard(Struct, frozen=True, array_like=True, gc=False):
    kind: HazardKind
    span: Span
    text: str
    block: int = 0
    """The first line of the paragraph or fence that holds it."""
    escapable: bool = False
    """Whether it is a `literal` that cannot be a placeholder."""
    harmless: bool = False
    """Whether no usual invocation replaces this `$1`, or nothing depends on it."""

    @property
    def line(self) -> int:
        return self.span.line


class Facts(Struct, frozen=True, kw_only=True, array_like=True, gc=False):
    lines: int = 0
    body_lines: int = 0
    """Non-blank lines after the frontmatter."""
    tokens: int = 0
    """Of the body."""
    opening: str = ""
    """The body's first text, which the host lists when there is no description."""
    headings: tuple[Heading, ...] = ()
    """Not kept for supporting files."""
    links: tuple[Link, ...] = ()
    phases: tuple[Phase, ...] = ()
    passages: tuple[Passage, ...] = ()
    """Those that may name a component, and those that they stand under."""
    hazards: tuple[Hazard, ...] = ()
    traits: tuple[str, ...] = ()
    lost_from: int | None = None
    """The first line that compaction drops, in a long skill or command."""
    may_jump: bool = False
    """Whether it has words such as "to step 2"."""
