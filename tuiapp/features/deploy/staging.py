"""Building a skill's copy where the host does not look."""

import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from tuiapp.features.deploy.plan import Copy, SourceFile

_PERMISSIONS = 0o777


def build_copy(copy: Copy, folder: Path) -> list[str]:
    """Returns the paths that it wrote. Raises `OSError`."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    folders = {os.path.normpath(f"{folder}/{path}"): each for path, each in copy.folders.items()}
    files = {f"{folder}/{path}": each for path, each in copy.files.items()}
    for path in folders:
        os.mkdir(path, stat.S_IRWXU)
    for path, file in files.items():
        with open(path, "xb") as written:
            if file.content is not None:
                written.write(file.content)
            else:
                with open(file.origin, "rb") as original:
                    shutil.copyfileobj(original, written)
        _stamp(path, file, file.mode)
    for path, each in folders.items():
        # A folder that its owner cannot write to could not be moved, updated or rolled back.
        _stamp(path, each, each.mode | stat.S_IRWXU)
    return [*files, *folders]


def _stamp(path: str, original: SourceFile, mode: int) -> None:
    # Windows drives refuse both. The check that follows catches a run bit that is really lost.
    with suppress(PermissionError):
        os.chmod(path, mode & _PERMISSIONS)
    with suppress(PermissionError):
        os.utime(path, ns=(original.modified_ns, original.modified_ns))
