"""The one kind of edit. Fixes, refactorings and deploy's rewriting all use it."""

from msgspec import Struct

from tuiapp.core.model.span import Span


class Replacement(Struct, frozen=True, gc=False, order=True):
    span: Span
    old: str
    """What stood there when the file was read. A file that has anything else there is refused."""
    new: str


class FileEdit(Struct, frozen=True, gc=False):
    """What happens to one file. Paths start at the root and, like spans, are as they were before the edit."""

    path: str
    replacements: tuple[Replacement, ...] = ()
    read: bytes | None = None
    """The whole content when it was read. If this is given, a file with any other content is refused."""
    content: bytes | None = None
    """The whole new content. Without `read`, the file is created and must not exist."""
    executable: bool | None = None
    moved_to: str = ""
    """A folder can be moved too."""
    deleted: bool = False


class Edit(Struct, frozen=True, gc=False):
    title: str
    files: tuple[FileEdit, ...]
