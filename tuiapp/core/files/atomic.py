"""Writing a file so that a reader or a crash sees the old content or the new, never a part."""

import os
import shutil
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, content: bytes, *, durable: bool = True) -> None:
    """Replace the file at `path`, keeping its mode and, if allowed, its owner.

    A symlink is replaced, not followed. Unless it is `durable`, a power cut may damage it.
    """
    scratch = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with scratch.open("xb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        with suppress(OSError, AttributeError):  # Windows has no chown
            status = path.stat()
            os.chown(scratch, status.st_uid, status.st_gid)
        with suppress(FileNotFoundError):
            shutil.copymode(path, scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def remove_scratch(folder: Path) -> None:
    """Remove what a killed `write_atomically` left in the folder."""
    for each in folder.glob(f".{'[0-9a-f]' * 16}.tmp"):
        each.unlink(missing_ok=True)
