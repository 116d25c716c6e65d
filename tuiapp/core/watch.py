"""From file events to snapshots."""

import os
import re
import threading
from collections.abc import Callable, Iterator

from tuiapp.core.facts.store import Progress
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.core.workspace import Workspace

POLL_SECONDS = 2.0
_EDITOR_SCRATCH = re.compile(r"(?:\.sw[a-p]|\.swx|~|___jb_\w+___|/\.#[^/]*|/4913|/\.DS_Store)$|/\.git/")


def follow(
    workspace: Workspace,
    snapshot: Snapshot,
    stop: threading.Event,
    on_watch: Callable[[str], None] = lambda refusal: None,
    progress: Progress | None = None,
) -> Iterator[Snapshot]:
    """Yield each snapshot that follows `snapshot`, until `stop` is set.

    `on_watch` is told "" once the watch stands, or else why the system refused it; the disk is then polled.
    """
    for latest in _updates(workspace, stop, on_watch, progress):
        if latest is not snapshot:
            yield (snapshot := latest)


def _updates(
    workspace: Workspace, stop: threading.Event, on_watch: Callable[[str], None], progress: Progress | None
) -> Iterator[Snapshot]:
    refusal = ""
    while not stop.is_set():
        try:
            for number, snapshot in enumerate(_watch(workspace, stop, progress)):
                yield snapshot
                if number == 0:
                    on_watch(refusal := "")
        except (OSError, RuntimeError) as error:
            if not refusal:
                on_watch(refusal := str(error) or type(error).__name__)
            if not stop.wait(POLL_SECONDS):
                yield workspace.apply(workspace.missed_changes(), progress)


def _watch(workspace: Workspace, stop: threading.Event, progress: Progress | None) -> Iterator[Snapshot]:
    """Ends when other folders need watching."""
    import watchfiles

    folders = workspace.watched_folders()
    if not folders:
        raise FileNotFoundError(f"{workspace.scope.root} is gone, or too large to watch")
    batches = watchfiles.watch(
        *folders,
        watch_filter=None,
        debounce=200,
        step=15,
        stop_event=stop,
        rust_timeout=300,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    # Nothing reports what happened before the watch stood, nor the first files in a new folder.
    catch_up = True
    for batch in batches:
        paths = {path for _change, path in batch if not _EDITOR_SCRATCH.search(path)}
        if not paths and not catch_up:
            continue
        tree = workspace.tree
        yield workspace.apply(paths | workspace.missed_changes() if catch_up else paths, progress)
        catch_up = tree is not workspace.tree and tree.listings.keys() != workspace.tree.listings.keys()
        if tree is not workspace.tree and (workspace.watched_folders() != folders or not os.path.isdir(folders[0])):
            return
