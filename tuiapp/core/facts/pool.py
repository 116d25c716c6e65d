"""Parsing many files on all cores."""

from __future__ import annotations

import gc
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.facts.parsed import DECODER, FileRole, Parsed, content_key, parse, unreadable
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.facts import Reading

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

Job = tuple[Reader, str, FileRole, Reading]

_MOST_PROCESSES = 8
_FILES_PER_TASK = 16


class ParserPool:
    """Until it is started, and wherever processes cannot be had, it parses in this process."""

    def __init__(self, meanwhile: Callable[[], object] = lambda: None) -> None:
        """`meanwhile` is work for this process to do while the others parse."""
        self._meanwhile = meanwhile
        self._processes: ProcessPoolExecutor | None = None

    def start(self, background: bool = False) -> None:
        """Forking is safe only while there is no other thread. It also never imports from the current folder."""
        if self._processes or threading.active_count() > 1 or not hasattr(os, "fork"):
            return
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        cores = min(_MOST_PROCESSES, os.cpu_count() or 1)
        with suppress(OSError, NotImplementedError):
            processes = ProcessPoolExecutor(cores, get_context("fork"), _prepare, (os.getpid(), background))
            processes.submit(int)  # the first task forks them all
            self._processes = processes

    def parse(self, jobs: list[Job]) -> Iterator[tuple[bytes, Parsed]]:
        """The content key and the result of each job, in order."""
        done = 0
        if self._processes:
            with suppress(RuntimeError):  # a process was killed, so the rest is done here
                results = self._processes.map(_parse_encoded, jobs, chunksize=_FILES_PER_TASK)
                self._meanwhile()
                for key, encoded in results:
                    done += 1
                    yield key, DECODER.decode(encoded)
        yield from map(_parse_file, jobs[done:])

    def close(self) -> None:
        if self._processes:
            self._processes.shutdown(wait=False, cancel_futures=True)
        self._processes = None


def _parse_file(job: Job) -> tuple[bytes, Parsed]:
    reader, path, role, reading = job
    try:
        content = reader.content(path)
    except Unreadable as error:
        return b"", unreadable(error)
    return content_key(content, role), parse(content, role, reading)


def _parse_encoded(job: Job) -> tuple[bytes, bytes]:
    key, parsed = _parse_file(job)
    return key, msgspec.msgpack.encode(parsed)


def _prepare(parent: int, background: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()
    if background:
        os.nice(10)


def _die_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(0)
