"""The names that skills get in the target."""

import re
import unicodedata
from collections.abc import Iterator

_LONGEST_BYTES = 255
_FORBIDDEN = re.compile('[\x00-\x1f\x7f-\x9f\\\\:*?"<>|\ud800-\udfff]')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com[1-9]|lpt[1-9])(?:\.|$)", re.IGNORECASE)
_CONVENTIONAL = re.compile(r"[a-z0-9-]+")
_LONGEST_CONVENTIONAL = 64


def folded(name: str) -> str:
    """Names that fold alike are one folder on macOS or Windows."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())


def folders_above(name: str) -> Iterator[str]:
    """For `a/b/c`: `a`, then `a/b`."""
    return (name[: slash.start()] for slash in re.finditer("/", name))


def name_fault(name: str) -> str:
    """Why a name, or a path of names, cannot be a skill's folder on every system; else nothing."""
    for part in name.split("/"):
        if forbidden := _FORBIDDEN.search(part):
            return f"holds the character {forbidden[0]!r}"
        if not part or part.startswith("."):
            return "is hidden, or leads out of the target"
        if part.endswith((".", " ")):
            return "ends with a dot or a space"
        if _DEVICE.match(part):
            return "is a device name on Windows"
        if len(part.encode()) > _LONGEST_BYTES:
            return f"is longer than {_LONGEST_BYTES} bytes"
    return ""


def convention_fault(name: str) -> str:
    """Why a name cannot be a frontmatter `name`; else nothing."""
    if len(name) > _LONGEST_CONVENTIONAL:
        return f"has {len(name)} characters, over the {_LONGEST_CONVENTIONAL} allowed"
    return "" if _CONVENTIONAL.fullmatch(name) else "holds more than lower-case letters, digits and hyphens"
