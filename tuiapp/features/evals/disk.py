"""Reading folders and result files, remembering what was seen so that a change can be noticed."""

import json
import os

from msgspec import Struct

from tuiapp.core.base.errors import PastLimit, Unreadable, cause
from tuiapp.core.files.content import stamp

RESULT_BYTES = 32 * 1024 * 1024
"""Above the limit for a plugin's files, because one benchmark holds the evidence of every run."""


class Listing(Struct, frozen=True):
    folders: tuple[str, ...] = ()
    files: frozenset[str] = frozenset()
    problem: str = ""


class Disk:
    """One look at the disk. Paths are absolute."""

    def __init__(self) -> None:
        self.listings: dict[str, Listing] = {}
        self._stamps: dict[str, tuple[int, ...]] = {}

    def listing(self, folder: str) -> Listing:
        if folder not in self.listings:
            self.notice(folder)
            self.listings[folder] = _list(folder)
        return self.listings[folder]

    def json(self, path: str) -> object:
        """Raises `Unreadable` with the cause."""
        size = self.notice(path)[0]
        if not os.path.isfile(path):
            raise Unreadable("it is not a regular file")
        if size > RESULT_BYTES:
            raise PastLimit(f"it has {size:,} bytes, and the limit is {RESULT_BYTES:,}")
        try:
            with open(path, "rb", buffering=0) as file:
                return json.loads(file.readall())
        except OSError as error:
            raise Unreadable(cause(error)) from error
        except json.JSONDecodeError as error:
            problem = f"{error.msg.lower().removesuffix(' at')} at line {error.lineno}, column {error.colno}"
            raise Unreadable(f"it is not valid JSON ({problem})" if size else "it is empty") from error
        except UnicodeDecodeError as error:
            raise Unreadable("it is not UTF-8 text") from error
        except (RecursionError, ValueError) as error:
            raise PastLimit("it nests too deep, or a number is too long") from error

    def notice(self, path: str) -> tuple[int, ...]:
        """Count this path among those whose change matters."""
        return self._stamps.setdefault(path, stamp(path))

    def changed(self) -> bool:
        return any(stamp(path) != seen for path, seen in self._stamps.items())


def _list(folder: str) -> Listing:
    try:
        with os.scandir(folder) as scan:
            entries = {each.name: os.path.isdir(each) if each.is_symlink() else each.is_dir() for each in scan}
    except OSError as error:
        return Listing(problem=cause(error))
    folders = sorted(name for name, is_folder in entries.items() if is_folder)
    return Listing(tuple(folders), frozenset(entries.keys() - folders))
