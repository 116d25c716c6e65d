"""Text in a file that the host changes or runs before the model reads it."""

from typing import Literal

from msgspec import Struct

HazardKind = Literal[
    "argument",  # $1, meant as a placeholder
    "literal",  # $1, meant as a price or as code's own parameter
    "unclear",  # $1, where it could be either
    "misspelt",  # $ARGUMENT
    "shell",  # inline shell, meant to run
    "sample-shell",  # inline shell, meant to be shown
    "inert-shell",  # inline shell that does not run
    "question",  # an agent is told to ask the user
    "comment",  # the part of a description that YAML takes for a comment
]


class Hazard(Struct, frozen=True, array_like=True, gc=False):
    kind: HazardKind
    line: int
    text: str
    block: int = 0
    """The first line of the paragraph or fence that holds it."""
