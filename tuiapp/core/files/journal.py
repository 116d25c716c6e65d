"""The record of edits, from which one that was cut short is rolled back and a finished one is undone.

A record is written before its edit begins. The ending of its name says how far the edit has come.
"""

import json
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tuiapp.core.base.errors import SkillscapeError, Unreadable, cause
from tuiapp.core.files import edits
from tuiapp.core.files.atomic import write_atomically
from tuiapp.core.files.content import read_bytes
from tuiapp.core.files.edits import Step
from tuiapp.core.files.walk import walk
from tuiapp.core.model.scope import moved_path

VERSION = 1
MOST_RECORDS = 100
MOST_BYTES = 64 * 1024 * 1024
_APPLYING, _DONE, _UNDOING = ".applying", ".done", ".undoing"
_LOCK_SECONDS = 10


class NoJournal(SkillscapeError):
    """The state folder cannot be written."""


class _Header(Struct, frozen=True):
    version: int
    root: str
    title: str
    paths: tuple[str, ...]
    settled: int = 0
    """How many of the first steps are those of earlier rounds, and stay if the last round is cut short."""


class _Body(Struct, frozen=True):
    steps: list[Step]
    digests: dict[str, str] = {}
    """Of the files that were only moved, by their new paths."""


class Record(Struct, frozen=True):
    """An edit that was made. The paths of its steps start at `root`."""

    file: Path
    root: Path
    title: str
    steps: list[Step]

    def inverse(self, root: Path) -> list[Step]:
        """What undoing it does, to show. The paths start at another root, which may lie above or below its own."""

        def rebased(path: str) -> str:
            return path and Path(os.path.relpath(self.root / path, root)).as_posix()

        steps = edits.inverse(self.steps)
        return [replace(each, path=rebased(each.path), moved_to=rebased(each.moved_to)) for each in steps]


def folder() -> Path:
    from platformdirs import user_state_path

    return user_state_path("skillscape", appauthor=False) / "undo"


def commit(root: Path, title: str, steps: Sequence[Step], extends: Record | None = None) -> Record | None:
    """Take every step or none, so that `undo` can reverse them, together with `extends`. Raises `SkillscapeError`."""
    if not steps:
        return extends
    recover(root)
    earlier = extends.steps if extends else []
    done = extends.file if extends else folder() / f"{time.time_ns():020}{_DONE}"
    body = _Body([*earlier, *steps], _digests(root, steps))
    header = _Header(VERSION, str(root), title, tuple(edits.changed_paths(body.steps)), len(earlier))
    with _locked():
        applying = done.with_suffix(_APPLYING)
        with _journaling():
            write_atomically(
                applying, "".join(f"{json.dumps(msgspec.to_builtins(each))}\n" for each in (header, body)).encode()
            )
        try:
            edits.apply(root, steps)
        except (SkillscapeError, KeyboardInterrupt) as error:
            if not isinstance(error, edits.HalfDone):
                applying.unlink()
            raise
        try:
            applying.replace(done)
        except OSError as error:
            edits.roll_back(root, steps)
            raise SkillscapeError(f"the undo record cannot be finished: {cause(error)}; nothing was changed") from error
        _trim()
    return Record(done, root, title, body.steps)


def last(root: Path) -> Record:
    """The last edit that changed anything in the root. Raises `SkillscapeError` if it cannot be undone."""
    for file in reversed(_files(_DONE)):
        header = _header(file)
        inside = [Path(header.root, each).is_relative_to(root) for each in header.paths] if header else []
        if header and any(inside):
            if not all(inside):
                raise SkillscapeError(
                    f"'{header.title}' also changed files outside this folder; undo it in {header.root}"
                )
            body = _body(file, header)
            if changed := _changed_since(Path(header.root), body):
                names = ", ".join(os.path.relpath(Path(header.root, each), root) for each in changed)
                raise SkillscapeError(f"'{header.title}' cannot be undone, as these have changed since: {names}")
            return Record(file, Path(header.root), header.title, body.steps)
    raise SkillscapeError(f"there is nothing to undo in {root}")


def undo(record: Record) -> None:
    """Reverse the edit whole or not at all, and forget it."""
    with _locked():
        undoing = record.file.with_suffix(_UNDOING)
        if not record.file.exists():
            raise SkillscapeError(f"'{record.title}' has been undone already")
        with _journaling():
            record.file.replace(undoing)
        try:
            edits.apply(record.root, edits.inverse(record.steps))
        except (SkillscapeError, KeyboardInterrupt) as error:
            if not isinstance(error, edits.HalfDone):
                undoing.replace(record.file)
            raise
        undoing.unlink()


def recover(root: Path) -> list[str]:
    """Roll back each edit around or in the root that was cut short, and finish each undo. Says what was done."""
    said = []
    for file in reversed(_files(_APPLYING, _UNDOING)):
        header = _header(file)
        if not header or not (root.is_relative_to(header.root) or Path(header.root).is_relative_to(root)):
            continue
        with _locked():  # its process may still be at work
            if file.exists():
                is_undo = file.suffix == _UNDOING
                left = edits.roll_back(Path(header.root), _body(file, header).steps[0 if is_undo else header.settled :])
                # What was changed since stays, and so does the record, which has its earlier content.
                file.replace(file.with_suffix(".kept")) if left else file.unlink()
                text = f"Finished undoing '{header.title}'" if is_undo else f"Rolled back '{header.title}'"
                but = f", except for {', '.join(left)}; see {file.with_suffix('.kept')}" if left else ""
                said.append(f"{text}, which was cut short{but}.")
    return said


def _files(*endings: str) -> list[Path]:
    """The oldest first."""
    try:
        return sorted(each for each in folder().iterdir() if each.suffix in endings)
    except OSError:
        return []


def _header(file: Path) -> _Header | None:
    try:
        with file.open("rb") as lines:
            return msgspec.convert(json.loads(lines.readline()), _Header)
    except (OSError, ValueError, msgspec.ValidationError):
        return None


def _body(file: Path, header: _Header) -> _Body:
    if header.version != VERSION:
        raise SkillscapeError(f"{file} has version {header.version}, and this Skillscape reads {VERSION}; upgrade it")
    try:
        return msgspec.convert(json.loads(file.read_bytes().partition(b"\n")[2]), _Body)
    except (OSError, ValueError, msgspec.ValidationError) as error:
        raise SkillscapeError(f"the record of '{header.title}' is damaged; delete {file}") from error


def _digests(root: Path, steps: Sequence[Step]) -> dict[str, str]:
    written = {step.path for step in steps if not step.moved_to}
    found = {}
    for step in (each for each in steps if each.moved_to):
        below = (f"{step.path}/{prefix}{name}" for prefix, each in walk(str(root / step.path)) for name in each.files)
        for path in (step.path, *(each for each in below if each.endswith(".md"))):
            if path not in written and (digest := _digest(root / path)):
                found[moved_path(path, step.path, step.moved_to)] = digest
    return found


def _digest(file: Path) -> str:
    import hashlib

    try:
        return "" if file.is_symlink() else hashlib.sha256(read_bytes(file)).hexdigest()
    except Unreadable:
        return ""


def _changed_since(root: Path, body: _Body) -> list[str]:
    written = edits.outcome(body.steps)
    changed = [path for path, state in written.items() if not edits.holds(root, path, state)]
    changed += (path for path, digest in body.digests.items() if path not in written and _digest(root / path) != digest)
    return sorted(changed)


def _trim() -> None:
    """Drop the oldest records. The newest stays whatever its size."""
    total = 0
    for count, file in enumerate(reversed(_files(_DONE, ".kept", ".tmp"))):
        with suppress(OSError):
            total += file.stat().st_size
            if count and (count >= MOST_RECORDS or total > MOST_BYTES):
                file.unlink()


@contextmanager
def _journaling() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise NoJournal(f"the undo record cannot be kept in {folder()}: {cause(error)}; set XDG_STATE_HOME") from error


@contextmanager
def _locked() -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(folder() / "lock")
    with _journaling():
        folder().mkdir(0o700, parents=True, exist_ok=True)
        try:
            lock.acquire(_LOCK_SECONDS)
        except Timeout as error:
            raise SkillscapeError("another Skillscape is making an edit; try again") from error
    try:
        yield
    finally:
        lock.release()
