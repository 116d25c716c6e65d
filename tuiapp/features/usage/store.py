"""A folder of transcripts. It is never written to, and a later reading takes only what was added."""

import os
import stat
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

import msgspec

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.text import plural
from tuiapp.core.discovery.locate import config_folder
from tuiapp.core.facts.cache import DiskCache
from tuiapp.core.files.watch import watch
from tuiapp.features.usage.history import History, merge
from tuiapp.features.usage.reader import Reader
from tuiapp.features.usage.records import AgentInfo, Lines, decoded
from tuiapp.features.usage.transcript import Kind, Transcript, as_name, digest

CACHE_VERSION = 1
"""Raise it with any change to `Transcript` or to how one is read."""
WHERE_TRANSCRIPTS_ARE = (
    "Claude Code keeps a .jsonl file for each session, by default for 30 days. "
    "Give another place with --transcripts DIR or CLAUDE_CONFIG_DIR."
)

_NO_TRANSCRIPTS = frozenset({"tool-results", "memory"})
_CHECKED_BYTES = 1024
_BUFFER_BYTES = 256 * 1024
_INFO_BYTES = 64 * 1024


def transcript_folder(given: Path | None = None) -> Path:
    """Where to look. `given` is a configuration folder, any folder of transcripts, or one transcript."""
    if given is None:
        return config_folder().absolute() / "projects"
    folder = Path(os.path.abspath(os.path.expanduser(given)))
    return folder / "projects" if os.path.isdir(folder / "projects") else folder


def read_history(given: Path | None, since: datetime | None = None, *, cached: bool = False) -> History:
    """Read once. Raises `SkillscapeError` if there is no transcript at all."""
    store = TranscriptStore(transcript_folder(given), cached=cached)
    store.refresh()
    store.save()
    history = store.history(round(since.timestamp() * 1000) if since and since.year > 1970 else 0)
    if store.is_empty:
        lines = f" ({plural(history.broken_lines, 'broken line')})" if history.broken_lines else ""
        files = f" ({plural(history.unreadable_files, 'unreadable file')})" if history.unreadable_files else ""
        raise SkillscapeError(f"no transcripts in {store.folder}{lines}{files}. {WHERE_TRANSCRIPTS_ARE}")
    return history


class TranscriptStore:
    """Use it from one thread at a time. Its histories may go anywhere."""

    def __init__(self, folder: Path, *, cached: bool = False) -> None:
        self.folder = folder
        self.bytes_read = 0
        self._cache = DiskCache(folder, f"usage {CACHE_VERSION}") if cached else None
        self._stored = self._cache.read() if self._cache else {}
        self._transcripts: dict[str, Transcript] = {}
        self._unreadable = 0
        self._unsaved = False

    @property
    def is_empty(self) -> bool:
        return not any(each.has_records for each in self._transcripts.values())

    def history(self, since: int = 0) -> History:
        return merge(self._transcripts, since, self._unreadable)

    def refresh(self, progress: Callable[[int, int], None] | None = None) -> bool:
        """Read what is new on the disk. Returns whether the history may have changed."""
        found, before, unreadable = list(self._files()), self._transcripts, 0
        self._transcripts, changed = {}, False
        for done, (path, stamp) in enumerate(found):
            transcript = before.get(path) or self._from_cache(path) or _new_transcript(path)
            if transcript.stamp != stamp:
                if progress:
                    progress(done, len(found))
                try:
                    transcript = self._read(path, transcript, stamp)
                except OSError:
                    unreadable += 1
                    continue
                changed = True
            if transcript.agent_id and not transcript.agent and (agent := _agent_beside(path)):
                transcript.agent, changed = agent, True
            self._transcripts[path] = transcript
        self._unsaved |= changed or bool(self._stored) or bool(before.keys() - self._transcripts.keys())
        changed |= before.keys() != self._transcripts.keys() or unreadable != self._unreadable
        self._stored, self._unreadable = {}, unreadable
        return changed

    def follow(self, stop: threading.Event, progress: Callable[[int, int], None] | None = None) -> Iterator[History]:
        """The history now, and again whenever transcripts change, until `stop` is set."""
        self.refresh(progress)
        yield self.history()
        self.save()
        while not stop.is_set():
            for batch in watch([str(self.folder.parent if os.path.isfile(self.folder) else self.folder)], stop):
                started = time.thread_time()
                if batch != set() and self.refresh():
                    yield self.history()
                    stop.wait(4 * (time.thread_time() - started))  # a busy host writes all the time
        self.save()

    def save(self) -> None:
        if self._cache and self._unsaved:
            self._cache.write({_cache_key(path): each for path, each in self._transcripts.items()})
        self._unsaved = False

    def _files(self) -> Iterator[tuple[str, tuple[int, int]]]:
        paths = [str(self.folder)]
        for folder, folders, names in os.walk(self.folder):
            folders[:] = (name for name in folders if name not in _NO_TRANSCRIPTS)
            paths += (f"{folder}/{name}" for name in names if name.endswith(".jsonl") and name != "journal.jsonl")
        for path in paths:
            try:
                status = os.stat(path)
            except OSError:
                continue
            if stat.S_ISREG(status.st_mode):
                yield path.replace(os.sep, "/"), (status.st_size, status.st_mtime_ns)

    def _from_cache(self, path: str) -> Transcript | None:
        try:
            return msgspec.msgpack.decode(self._stored.pop(_cache_key(path)), type=Transcript)
        except (KeyError, msgspec.DecodeError):
            return None

    def _read(self, path: str, transcript: Transcript, stamp: tuple[int, int]) -> Transcript:
        with open(path, "rb", buffering=_BUFFER_BYTES) as file:
            has_grown = stamp[0] > transcript.stamp[0] and _checksum(file, transcript.offset) == transcript.checksum
            if not has_grown:
                transcript = _new_transcript(path)
            file.seek(transcript.offset)
            lines, add = Lines(file), Reader(transcript).add
            for record in lines:
                add(record)
            self.bytes_read += lines.offset - transcript.offset
            transcript.broken_lines += lines.broken
            transcript.offset, transcript.stamp = lines.offset, stamp
            transcript.checksum = _checksum(file, lines.offset)
        return transcript


def _new_transcript(path: str) -> Transcript:
    name = path.rpartition("/")[2].removesuffix(".jsonl")
    return Transcript(agent_id=digest(name.removeprefix("agent-")) if name.startswith("agent-") else 0)


def _cache_key(path: str) -> bytes:
    """A transcript's path spells out the user's working directory."""
    return digest(os.fsencode(path).hex()).to_bytes(8)


def _checksum(file: BinaryIO, end: int) -> int:
    """Of both ends of what was read, to tell a file that grew from one that was written anew."""
    size = min(end, _CHECKED_BYTES)
    file.seek(0)
    head = file.read(size)
    file.seek(end - size)
    return zlib.crc32(head + file.read(size))


def _agent_beside(path: str) -> tuple[Kind, str] | None:
    for suffix in (".forked-skill.json", ".meta.json"):
        beside = path.removesuffix(".jsonl") + suffix
        if os.path.isfile(beside):
            try:
                with open(beside, "rb") as file:
                    info = decoded(file.read(_INFO_BYTES), AgentInfo) or AgentInfo()
            except OSError:
                continue
            if info.skill_name or info.agent_type:
                return "skill" if info.skill_name else "agent", as_name(info.skill_name or info.agent_type or "")
    return None
