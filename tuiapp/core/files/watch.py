"""Waiting for files to change."""

import os
import platform
import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence

POLL_SECONDS = 2.0
_QUICK_POLL_SECONDS = 0.25
_EDITOR_SCRATCH = re.compile(r"(?:\.sw[a-p]|\.swx|~|___jb_\w+___|/\.#[^/]*|/4913|/\.DS_Store)$|/\.git/")

Batch = set[str] | None
"""The absolute paths of some events, which is empty at a quiet moment. None means that events may have been missed."""


def watch(
    folders: Sequence[str],
    stop: threading.Event,
    on_watch: Callable[[str], None] = lambda refusal: None,
    recursive: bool = True,
) -> Iterator[Batch]:
    """Ends when `stop` is set or the watch must be set up again, so call it in a loop.

    `on_watch` is told "" once the watch stands, or else why there is none.
    """
    gone = next((f"{each} is gone" for each in folders if not os.path.isdir(each)), "")
    polled = _must_poll() or not all(map(str.isprintable, folders))  # watchfiles takes only UTF-8 names
    try:
        if gone or not folders:
            raise OSError(gone or "there is no folder small enough to watch")
        for number, batch in enumerate(_polls(folders, stop) if polled else _events(folders, stop, recursive)):
            yield batch
            if number == 0:
                on_watch("")
    except (OSError, RuntimeError) as error:
        on_watch(str(error) or type(error).__name__)
        yield None
        stop.wait(_QUICK_POLL_SECONDS if gone else POLL_SECONDS)


def _must_poll() -> bool:
    """Where watchfiles would poll. Its poller compares whole seconds, so the caller's stamps are used instead."""
    if setting := os.environ.get("WATCHFILES_FORCE_POLLING"):
        return setting.lower() not in ("false", "disable", "disabled")
    return "microsoft-standard" in platform.release().lower()


def _polls(folders: Sequence[str], stop: threading.Event) -> Iterator[Batch]:
    while not stop.is_set() and all(map(os.path.isdir, folders)):
        started = time.thread_time()
        yield None
        # A large tree is polled less often, so that polling takes about a fifth of a core at most.
        stop.wait(min(POLL_SECONDS, max(_QUICK_POLL_SECONDS, 4 * (time.thread_time() - started))))


def _events(folders: Sequence[str], stop: threading.Event, recursive: bool) -> Iterator[Batch]:
    import watchfiles

    inodes = {each: os.stat(each).st_ino for each in folders} if recursive else {}
    batches = watchfiles.watch(
        *folders,
        watch_filter=None,
        recursive=recursive,
        debounce=200,
        step=10,
        stop_event=stop,
        rust_timeout=40,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for number, batch in enumerate(batches):
        if number == 0:
            yield None  # nothing reports what happened before the watch stood
        yield {path for _change, path in batch if not _EDITOR_SCRATCH.search(path)}
        # A watch dies with its folder, and a new folder of that name may even get the same inode.
        if any((watchfiles.Change.deleted, each) in batch for each in inodes):
            return
        if not all(os.path.isdir(each) and os.stat(each).st_ino == inode for each, inode in inodes.items()):
            return
