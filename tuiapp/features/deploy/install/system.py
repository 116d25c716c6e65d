"""What the operating system offers for moving folders safely."""

import errno
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

_AT_FDCWD = -100
_EXCHANGE = 2
"""Linux's RENAME_EXCHANGE and macOS's RENAME_SWAP have the same value."""
_UNSUPPORTED = frozenset({errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP})
_FLUSHES_AT_ONCE = 16


@cache
def _c_library() -> Any:
    import ctypes

    return ctypes.CDLL(None, use_errno=True) if os.name == "posix" else None


def exchange(one: Path, other: Path) -> bool:
    """Swap two paths in one step. Returns False, with nothing moved, where the system or file system cannot."""
    import ctypes

    library, first, second = _c_library(), os.fsencode(one), os.fsencode(other)
    if hasattr(library, "renamex_np"):
        result = library.renamex_np(first, second, _EXCHANGE)
    elif hasattr(library, "renameat2"):
        result = library.renameat2(_AT_FDCWD, first, _AT_FDCWD, second, _EXCHANGE)
    else:
        return False
    if result == 0:
        return True
    code = ctypes.get_errno()
    # A sandbox that filters the call says EPERM. If the refusal is real, the plain renames meet it too.
    if code in _UNSUPPORTED or code == errno.EPERM:
        return False
    raise OSError(code, os.strerror(code), str(other))


def move(origin: Path, destination: Path) -> None:
    """Rename, making the folders above and replacing nothing."""
    if os.path.lexists(destination):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(destination))
    if not destination.parent.is_dir():
        destination.parent.mkdir(parents=True)
    os.rename(origin, destination)


def flush(paths: Iterable[Path | str]) -> None:
    """Write files and folders through to the disk. Flushes that wait together share the file system's commits."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(_FLUSHES_AT_ONCE) as pool:
        list(pool.map(_flush, paths))


def _flush(path: Path | str) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise
    finally:
        os.close(descriptor)
