"""The parsed form of every file that a layout needs, kept up to date."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Callable, Container, Iterator
from typing import TYPE_CHECKING

import msgspec

from tuiapp.core.cache import DiskCache
from tuiapp.core.errors import Unreadable
from tuiapp.core.facts.parsed import FileRole, Parsed, content_key, parse, parse_head, unreadable
from tuiapp.core.read.files import read_bytes, stamp

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

Progress = Callable[[int, int], None]
"""Told how many files are done, and of how many. It may raise to stop the work."""

_BYTES_WORTH_PROCESSES = 600_000
_MOST_PROCESSES = 8
_FILES_PER_TASK = 16
_DECODER = msgspec.msgpack.Decoder(Parsed)


class _Entry(msgspec.Struct, gc=False):
    role: FileRole
    stamp: tuple[int, ...]
    key: bytes = b""
    parsed: Parsed = Parsed()


class Store:
    def __init__(self, root: str, tokenizer: str, cache: DiskCache | None) -> None:
        self.tokenizer = tokenizer
        self._root = root
        self._cache = cache
        self._cached = cache.read() if cache else {}
        self._entries: dict[str, _Entry] = {}
        self._pending: list[str] = []
        self._pool: ProcessPoolExecutor | None = None
        self._results: Iterator[tuple[bytes, bytes]] | None = None

    def __contains__(self, path: str) -> bool:
        return path in self._entries

    def __getitem__(self, path: str) -> Parsed:
        return self._entries[path].parsed

    def want(self, roles: dict[str, FileRole], touched: Container[str] = ()) -> None:
        """Hold just these files. Those that are new, `touched` or changed on disk become pending."""
        known, self._entries = self._entries, {}
        by_content = {entry.key: entry.parsed for entry in known.values() if entry.key}
        for path, role in roles.items():
            entry = known.get(path)
            if entry is None or entry.role != role or path in touched or entry.stamp != self._stamp(path):
                entry = self._examine(path, role, by_content)
            self._entries[path] = entry

    def touch(self, path: str) -> None:
        known = self._entries[path]
        self._entries[path] = self._examine(path, known.role, {known.key: known.parsed})

    def stale(self) -> list[str]:
        return [path for path, entry in self._entries.items() if entry.stamp != self._stamp(path)]

    def read_heads(self) -> None:
        """Give each pending component its frontmatter."""
        for path in self._pending:
            entry = self._entries[path]
            if entry.role not in ("support", "workflow"):
                try:
                    entry.parsed = parse_head(read_bytes(f"{self._root}/{path}"))
                except Unreadable as error:
                    entry.parsed = unreadable(error)

    def start(self, background: bool = False) -> None:
        """Set other processes to a large job. Forking is safe only while there is no other thread."""
        size = sum(self._entries[path].stamp[0] for path in self._pending)
        cores = min(_MOST_PROCESSES, os.cpu_count() or 1)
        if self._results or size < _BYTES_WORTH_PROCESSES or threading.active_count() > 1 or not hasattr(os, "fork"):
            return
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        jobs = [(f"{self._root}/{path}", self._entries[path].role, self.tokenizer) for path in self._pending]
        try:
            self._pool = ProcessPoolExecutor(cores, get_context("fork"), _prepare_process, (background,))
            self._results = self._pool.map(_parse_encoded, jobs, chunksize=_FILES_PER_TASK)
        except (OSError, NotImplementedError):
            self.close()

    def finish(self, progress: Progress | None = None) -> None:
        """Parse whatever is pending."""
        self.start()
        try:
            for done, path in enumerate(self._pending, 1):
                entry = self._entries[path]
                entry.key, entry.parsed = self._next_result(path, entry.role)
                if progress:
                    progress(done, len(self._pending))
        finally:
            self.close()
        if self._cache and self._pending:
            self._cache.write({entry.key: entry.parsed for entry in self._entries.values() if entry.key})
        # Only the first load uses the disk: a save should not wait for a write.
        self._pending, self._cache, self._cached = [], None, {}

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
        self._pool = self._results = None

    def _next_result(self, path: str, role: FileRole) -> tuple[bytes, Parsed]:
        if self._results:
            from concurrent.futures import BrokenExecutor

            try:
                key, encoded = next(self._results)
                return key, _DECODER.decode(encoded)
            except BrokenExecutor:
                self.close()
        return _parse_file(f"{self._root}/{path}", role, self.tokenizer)

    def _stamp(self, path: str) -> tuple[int, ...]:
        return stamp(f"{self._root}/{path}")

    def _examine(self, path: str, role: FileRole, by_content: dict[bytes, Parsed]) -> _Entry:
        entry = _Entry(role, self._stamp(path))
        if by_content or self._cached:
            try:
                entry.key = content_key(read_bytes(f"{self._root}/{path}"), role)
            except Unreadable as error:
                entry.parsed = unreadable(error)
                return entry
            if parsed := by_content.get(entry.key) or self._from_cache(entry.key):
                entry.parsed = parsed
                return entry
        self._pending.append(path)
        return entry

    def _from_cache(self, key: bytes) -> Parsed | None:
        try:
            return _DECODER.decode(self._cached[key])
        except (KeyError, msgspec.DecodeError):
            return None


def _parse_file(path: str, role: FileRole, tokenizer: str) -> tuple[bytes, Parsed]:
    try:
        content = read_bytes(path)
    except Unreadable as error:
        return b"", unreadable(error)
    return content_key(content, role), parse(content, role, tokenizer)


def _parse_encoded(job: tuple[str, FileRole, str]) -> tuple[bytes, bytes]:
    key, parsed = _parse_file(*job)
    return key, msgspec.msgpack.encode(parsed)


def _prepare_process(background: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if background:
        os.nice(10)
