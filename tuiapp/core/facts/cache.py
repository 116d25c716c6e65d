"""Parsed files on disk, by content. The cache may be deleted or damaged at any time."""

import hashlib
import os
import zlib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec

from tuiapp import __version__
from tuiapp.core.files.atomic import write_atomically
from tuiapp.core.model.facts import Reading

MOST_BYTES = 256 * 1024 * 1024
MOST_FILES = 200


def cache_folder() -> Path:
    import platformdirs

    return platformdirs.user_cache_path("skillscape", appauthor=False)


@cache
def _code_stamp() -> str:
    """Two installs from git may share a version and differ in their rules."""
    files = (
        os.stat(f"{folder}/{name}")
        for folder, _, names in os.walk(Path(__file__).parents[1])
        for name in names
        if name.endswith((".py", ".tsv"))
    )
    return f"{__version__} {sorted((each.st_size, each.st_mtime_ns) for each in files)}"


class DiskCache:
    """One file for each root: a checksum, then MessagePack that maps content keys to encoded results."""

    def __init__(self, root: Path, reading: Reading | str) -> None:
        """`reading` is how the root is read. Each way has a file of its own."""
        name = hashlib.sha256(os.fsencode(f"{root} {reading}")).hexdigest()[:32]
        self._path = cache_folder() / f"{name}.facts"

    def read(self) -> dict[bytes, msgspec.Raw]:
        try:
            content = memoryview(self._path.read_bytes())
            if content[:4] == _checksum(content[4:]):
                os.utime(self._path)
                return msgspec.msgpack.decode(content[4:], type=dict[bytes, msgspec.Raw])
        except (OSError, msgspec.DecodeError):
            pass
        return {}

    def write(self, entries: Mapping[bytes, object]) -> None:
        with suppress(OSError, UnicodeError):  # MessagePack cannot hold a file name that is not UTF-8
            content = msgspec.msgpack.encode(entries)
            self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            write_atomically(self._path, _checksum(content) + content, durable=False)
            self._trim()

    def _trim(self) -> None:
        files = sorted(((path.stat(), path) for path in self._path.parent.iterdir()), key=lambda f: -f[0].st_mtime_ns)
        total = 0
        for count, (status, path) in enumerate(files, 1):
            total += status.st_size
            if total > MOST_BYTES or count > MOST_FILES:
                path.unlink()


def _checksum(content: bytes | memoryview) -> bytes:
    """Seeded by the code, so that another version's cache reads as a damaged one."""
    return zlib.crc32(content, zlib.crc32(_code_stamp().encode())).to_bytes(4)
