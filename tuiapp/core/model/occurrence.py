"""The places that name a component or a file."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.core.model.facts import Facts, Link
from tuiapp.core.model.span import Span

Form = Literal["definition", "call", "name", "path"]
"""The component's own `name:`; a call; any other use of its name; the path of a file or folder."""

Doubt = Literal["", "word", "code", "path", "spelling", "namesake", "plugin", "copy", "history", "encoding"]
"""Why a place may mean something else, or should stay as it is.

It may be an ordinary word; stand in a script or other code; be part of another path; be spelled otherwise; mean a
namesake or the plugin of that name; or stand in a copy for another host, in a changelog or in a UTF-16 file.
"""


def location(component: Component) -> str:
    """The folder or file that bears a component's name."""
    is_flat = component.obstacle and component.obstacle.cause == "flat"
    return component.folder if component.kind == "skill" and not is_flat else component.path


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
    doubt: Doubt = ""

    @property
    def sure(self) -> bool:
        return not self.doubt


class Occurrences:
    """A snapshot's occurrences, by target and by position. This one is empty; linking gives a full one."""

    def to(self, target: str) -> tuple[Occurrence, ...]:
        """Every place that names a component or file, by path and position."""
        return ()

    def remaining(
        self, target: str, later: "Occurrences", moved: tuple[str, str] | None = None
    ) -> tuple[Occurrence, ...]:
        """The places in a later snapshot that name `target` as this one knows it. `moved` is its old and new place."""
        return ()

    def containing(self, texts: Iterable[str]) -> Iterator[str]:
        """The files that hold one of the texts, in any letter case."""
        return iter(())

    def resolve(self, source: str, written: str) -> str | None:
        """The file or folder that a path means in the file `source`."""
        return None

    def symlinks(self) -> dict[str, str]:
        """Each symlink under the root, with the real path that it leads to."""
        return {}

    def at(self, path: str, line: int, column: int) -> Occurrence | None:
        return None

    def links(self, component: str, source: str, written: tuple[Link, ...] = ()) -> list[tuple[Link, str]]:
        """The links in one of a component's files that lead somewhere, each with the path that it leads to.

        For a file that it only reads, give the links that are `written` there.
        """
        return []

    def calls_in(self, component: str, source: str, facts: Facts) -> tuple[Call, ...]:
        """The calls in a file that a component reads but does not own. They are no edges of the snapshot."""
        return ()

    def __eq__(self, other: object) -> bool:
        """They follow from the text and the rest of the snapshot, so they tell no two snapshots apart."""
        return isinstance(other, Occurrences)
