"""Waiting for result files to land."""

import threading

from tuiapp.features.evals.disk import Disk

POLL_SECONDS = 1.0


def wait_for_change(disk: Disk, stop: threading.Event) -> None:
    """Return once something that `disk` looked at has changed, or `stop` is set."""
    try:
        _watch(disk, stop)
    except (OSError, RuntimeError):
        # The system refused the watch, or a folder went away before it stood.
        while not disk.changed() and not stop.wait(POLL_SECONDS):
            pass


def _watch(disk: Disk, stop: threading.Event) -> None:
    import watchfiles

    # Not recursive: the outputs of a run may be huge, and nothing in them is read.
    folders = [folder for folder, listing in disk.listings.items() if not listing.problem]
    if not folders:
        raise FileNotFoundError("there is no folder to watch")
    batches = watchfiles.watch(
        *folders,
        watch_filter=None,
        recursive=False,
        debounce=250,
        step=50,
        stop_event=stop,
        rust_timeout=250,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for number, batch in enumerate(batches):
        # The first look catches what happened before the watch stood. Two writes in one clock tick share a stamp.
        if any(path.endswith(".json") for _change, path in batch) or ((batch or number == 0) and disk.changed()):
            return
