"""What a folder holds, and its hash."""

import errno
import hashlib
import os
import stat
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from tuiapp.core.files.walk import walk

_CLUTTER = frozenset({".etag_cache.json", ".DS_Store", ".git", "__pycache__"})
_CHUNK_BYTES = 1 << 16

ITSELF = "."
"""The one path of a file or link that stands where a skill's folder would."""


class FileState(Struct, frozen=True, gc=False):
    digest: str
    size: int
    executable: bool


class Contents(Struct, frozen=True):
    files: dict[str, FileState]
    hash: str
    has_repository: bool = False
    """A `.git` is no edit, but it is the user's, so a backup that holds one is kept."""


def is_clutter(name: str) -> bool:
    return name in _CLUTTER or name.endswith(".pyc")


def contents_of(files: Mapping[str, FileState], has_repository: bool = False) -> Contents:
    rows = (f"{path}\0{files[path].digest}\0{files[path].executable:d}\n" for path in sorted(files))
    return Contents(dict(files), digest_of(os.fsencode("".join(rows))), has_repository)


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_digest(path: str) -> str:
    digest = hashlib.sha256()
    with open(path, "rb", buffering=0) as file:
        while chunk := file.read(_CHUNK_BYTES):
            digest.update(chunk)
    return digest.hexdigest()


def read_contents(path: Path) -> Contents | None:
    """Everything at `path` but clutter, or None if nothing is there. Follows no link. Raises `OSError`."""
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    if not stat.S_ISDIR(status.st_mode):
        return contents_of({ITSELF: _state(str(path), status)})
    files = {}
    has_repository = False
    for prefix, listing in walk(str(path), lambda folder: not is_clutter(os.path.basename(folder))):
        if listing.problem:  # a folder that cannot be read must not count as empty
            raise OSError(errno.EIO, listing.problem, f"{path}/{prefix}")
        has_repository |= ".git" in (*listing.files, *listing.folders)
        for name in dict.fromkeys((*listing.files, *listing.links)):
            if not is_clutter(name):
                file = f"{path}/{prefix}{name}"
                files[prefix + name] = _state(file, os.lstat(file))
    return contents_of(files, has_repository)


def hash_at(path: Path) -> str | None:
    found = read_contents(path)
    return found.hash if found else None


def _state(path: str, status: os.stat_result) -> FileState:
    if stat.S_ISREG(status.st_mode):
        return FileState(file_digest(path), status.st_size, bool(status.st_mode & stat.S_IXUSR))
    return FileState(f"link:{os.readlink(path)}" if stat.S_ISLNK(status.st_mode) else "special", 0, False)


def differing(one: Mapping[str, object], other: Mapping[str, object]) -> tuple[str, ...]:
    """The paths that only one side has, or whose values differ."""
    return tuple(sorted(path for path in {*one, *other} if one.get(path) != other.get(path)))
