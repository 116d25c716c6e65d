"""The one kind of edit. Fixes, refactorings and deploy's rewriting all use it."""

from msgspec import Struct

from tuiapp.core.model.span import Span


class Replacement(Struct, frozen=True, gc=False, order=True):
    span: Span
    old: str
    """What stood there when the file was read. A file that has anything else there is refused."""
    new: str
