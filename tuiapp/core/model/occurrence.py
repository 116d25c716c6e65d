"""The places that name a component or a file."""

from typing import Literal

from msgspec import Struct

from tuiapp.core.model.facts import Link
from tuiapp.core.model.span import Span

Form = Literal["definition", "call", "name", "path"]
"""The component's own `name:`; a call; any other use of its name; the path of a file or folder."""


class Occurrence(Struct, frozen=True, kw_only=True, gc=False):
    target: str
    """A component's id, or the path of a file or folder."""
    path: str
    """The file that holds it."""
    span: Span
    """Of all that is written, such as `shop:refund` or `../refund/SKILL.md`."""
    text: str
    name_span: Span
    """Of the target's own name within `span`."""
    form: Form
    sure: bool = True
    """False where it may be an ordinary word, an identifier in code or a namesake."""


class Occurrences:
    """A snapshot's occurrences, by target and by position. This one is empty; linking gives a full one."""

    def to(self, target: str) -> tuple[Occurrence, ...]:
        """Every place that names a component or file, by path and position."""
        return ()

    def at(self, path: str, line: int, column: int) -> Occurrence | None:
        return None

    def links(self, component: str, source: str) -> list[tuple[Link, str]]:
        """The links in one of a component's files that lead somewhere, each with the path that it leads to."""
        return []

    def __eq__(self, other: object) -> bool:
        """They follow from the text and the rest of the snapshot, so they tell no two snapshots apart."""
        return isinstance(other, Occurrences)
