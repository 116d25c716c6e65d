"""The thread that loads and watches, so that no key waits on analysis."""

import gc
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from textual.message import Message

from tuiapp.core.analysis.changes.compare import Changes, compare
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.core.workspace import Workspace
from tuiapp.ui.warm_up import warm_up

_SECONDS_BETWEEN_REPORTS = 0.1


@dataclass
class Updated(Message):
    snapshot: Snapshot
    changes: Changes | None
    """None for the first complete snapshot."""
    settings_problem: str = ""


@dataclass
class Progressed(Message):
    done: int
    total: int


@dataclass
class WatchChanged(Message):
    refusal: str


@dataclass
class Crashed(Message):
    error: Exception


class _Stopped(Exception):
    pass


class Live(threading.Thread):
    def __init__(self, workspace: Workspace, post: Callable[[Message], object]) -> None:
        super().__init__(name="skillscape-live", daemon=True)
        self._workspace = workspace
        self._post = post
        self._stopping = threading.Event()
        self._reported = 0.0

    def stop(self) -> None:
        self._stopping.set()
        if self.is_alive():
            self.join(timeout=2)

    def run(self) -> None:
        try:
            snapshot = self._workspace.complete(self._progress)
            self._post(Updated(snapshot, None))
            gc.freeze()  # a full collection over a large snapshot is a pause that the user would feel
            chores = warm_up(snapshot)
            for latest in self._workspace.follow(self._stopping, self._on_watch, self._progress, chores):
                self._post(Updated(latest, compare(snapshot, latest), self._workspace.settings_problem))
                snapshot = latest
        except _Stopped:
            pass
        except Exception as error:
            self._post(Crashed(error))

    def _on_watch(self, refusal: str) -> None:
        self._post(WatchChanged(refusal))

    def _progress(self, done: int, total: int) -> None:
        if self._stopping.is_set():
            raise _Stopped
        if done < total and time.monotonic() - self._reported > _SECONDS_BETWEEN_REPORTS:
            self._reported = time.monotonic()
            self._post(Progressed(done, total))
