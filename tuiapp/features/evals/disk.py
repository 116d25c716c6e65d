"""Reading folders and result files, remembering what was seen so that a change can be noticed."""

import json
import threading

from tuiapp.core.base.errors import PastLimit, Unreadable
from tuiapp.core.files.content import read_bytes, stamp
from tuiapp.core.files.walk import Listing, list_folder
from tuiapp.core.files.watch import watch

RESULT_BYTES = 32 * 1024 * 1024
"""Above the limit for a plugin's files, because one benchmark holds the evidence of every run."""


class Disk:
    """One look at the disk. Paths are absolute."""

    def __init__(self) -> None:
        self.listings: dict[str, Listing] = {}
        self._stamps: dict[str, tuple[int, ...]] = {}

    def listing(self, folder: str) -> Listing:
        if folder not in self.listings:
            self.notice(folder)
            self.listings[folder] = list_folder(folder)
        return self.listings[folder]

    def json(self, path: str) -> object:
        """Raises `Unreadable` with the cause."""
        size = self.notice(path)[0]
        try:
            return json.loads(read_bytes(path, RESULT_BYTES))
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

    def wait_for_change(self, stop: threading.Event) -> None:
        """Return once something that was looked at has changed, or `stop` is set."""
        folders = [folder for folder, listing in self.listings.items() if not listing.problem]
        while not stop.is_set():
            # Not recursive: the outputs of a run may be huge, and nothing in them is read.
            for batch in watch(folders, stop, recursive=False):
                # Two writes in one clock tick share a stamp, so an event on a result always counts.
                if any(path.endswith(".json") for path in batch or ()) or (batch != set() and self.changed()):
                    return
