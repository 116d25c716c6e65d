"""The explorer's usage: nothing until it is asked for, then the transcripts as they grow."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from textual.message import Message

from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ui.live import Crashed

if TYPE_CHECKING:
    from tuiapp.features.usage.history import History
    from tuiapp.features.usage.overlay import Overlay

_SECONDS_BETWEEN_REPORTS = 0.2


@dataclass
class UsageChanged(Message):
    history: History | None
    """None while the first reading lasts."""
    progress: float = 1.0


class _Stopped(Exception):
    pass


class Usage:
    """The one place that holds the current overlay. Transcripts are read on a thread of their own."""

    def __init__(self, transcripts: Path | None = None, *, cached: bool = False, invented: bool = False) -> None:
        self.transcripts = transcripts
        self.invented = invented
        self.latest = UsageChanged(None, 0.0)
        self._cached = cached
        self._overlay: Overlay | None = None
        self._thread: threading.Thread | None = None
        self._stopping = threading.Event()
        self._reported = 0.0

    def overlay(self, snapshot: Snapshot) -> Overlay | None:
        """None until usage has been asked for, and there are transcripts and a complete snapshot."""
        history = self.latest.history
        if history is None or not history.transcripts or not snapshot.complete:
            return None
        if not self._overlay or self._overlay.snapshot is not snapshot or self._overlay.history is not history:
            from tuiapp.features.usage.overlay import Overlay

            self._overlay = Overlay(snapshot, history)
        return self._overlay

    def start(self, post: Callable[[Message], object]) -> None:
        if not self._thread:
            self._thread = threading.Thread(target=self._follow, args=[post], name="skillscape-usage", daemon=True)
            self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread:
            self._thread.join(timeout=2)

    def _follow(self, post: Callable[[Message], object]) -> None:
        from tuiapp.features.usage.store import TranscriptStore, transcript_folder

        def progress(done: int, total: int) -> None:
            if self._stopping.is_set():
                raise _Stopped
            if time.monotonic() - self._reported > _SECONDS_BETWEEN_REPORTS:
                self._reported = time.monotonic()
                post(UsageChanged(None, done / total))

        try:
            store = TranscriptStore(transcript_folder(self.transcripts), cached=self._cached)
            for history in store.follow(self._stopping, progress):
                post(UsageChanged(history))
        except _Stopped:
            pass
        except Exception as error:
            post(Crashed(error))
