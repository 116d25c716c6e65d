"""The findings of the last run, on disk. While nothing has changed, the rules are neither imported nor run."""

import hashlib
import os
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.discovery.locate import config_folder
from tuiapp.core.facts.cache import DiskCache
from tuiapp.core.facts.store import Store
from tuiapp.core.files.tree import FileTree
from tuiapp.core.model.finding import Dismissal, Finding
from tuiapp.core.model.snapshot import Snapshot


class _Run(msgspec.Struct, frozen=True):
    consulted: dict[str, tuple[int, ...]]
    digests: dict[str, bytes]
    findings: tuple[Finding, ...]
    dismissed: tuple[Finding, ...]
    dismissals: tuple[Dismissal, ...]


class KeptFindings:
    """It holds because the rules ask the disk through the tree, which notes what they asked."""

    def __init__(self, tree: FileTree, store: Store, linked: Snapshot) -> None:
        self._tree = tree
        self._linked = linked
        self._cache = DiskCache(tree.root, "findings")
        user = os.path.expanduser("~"), config_folder().resolve()
        inputs = linked.scope, linked.settings, user, tree.shape(), store.versions()
        self._key = hashlib.sha256(ascii(inputs).encode()).digest()

    def recall(self) -> Snapshot | None:
        """The snapshot with its findings, unless anything that they rest on has changed."""
        try:
            run = msgspec.msgpack.decode(self._cache.read()[self._key], type=_Run)
        except (KeyError, msgspec.DecodeError):
            return None
        tree = self._tree
        for path, stamp in run.consulted.items():
            tree.consult(path)
            if tree.consulted[path] != stamp:
                return None
        if any(self._digest(path) != digest for path, digest in run.digests.items()):
            return None
        return replace(self._linked, findings=run.findings, dismissed=run.dismissed, dismissals=run.dismissals)

    def keep(self, checked: Snapshot) -> None:
        run = _Run(self._tree.consulted, self._tree.digests, checked.findings, checked.dismissed, checked.dismissals)
        self._cache.write({self._key: run})

    def _digest(self, path: str) -> bytes:
        if path not in self._tree.digests:
            with suppress(Unreadable):
                self._tree.content(path)
        return self._tree.digests[path]
