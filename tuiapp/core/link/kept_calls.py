"""The calls of each component, judged again only when its text changes or a name that it may mean does."""

from __future__ import annotations

import hashlib
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec

from tuiapp.core.base.text import holds_any
from tuiapp.core.facts.cache import DiskCache
from tuiapp.core.files.tree import FileTree
from tuiapp.core.host.paths import SKILL_FILE
from tuiapp.core.link.names.index import NameIndex
from tuiapp.core.link.phases import link_phases
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component

if TYPE_CHECKING:
    from tuiapp.core.link.calls import CallResolver

_SEPARATORS = str.maketrans("_ :", "---")
_MOST_NAMES_SEARCHED = 500
_DECODER = msgspec.msgpack.Decoder(tuple[Call, ...])


class Caller(msgspec.Struct, frozen=True, dict=True):
    unlinked: Component
    calls: tuple[Call, ...]
    component: Component
    """With its phases linked to its calls."""

    @cached_property
    def written(self) -> str:
        """All that may be a name in its files."""
        passages = (passage for _path, facts in self.unlinked.documents() for passage in facts.passages)
        return _plain("\n".join([each.name for passage in passages for each in passage.references]))


class KeptCalls:
    """For one set of names. It holds because `CallResolver` knows of others only their entries and their files."""

    def __init__(
        self, tree: FileTree, components: dict[str, Component], names: NameIndex, earlier: KeptCalls | None
    ) -> None:
        self._tree = tree
        self._components = components
        self._names = names
        self._files = {path for each in components.values() for path in each.files}
        self._callers: dict[str, Caller] = dict(self._unaffected(earlier)) if earlier else {}

    def caller(self, component: Component) -> Caller:
        known = self._callers.get(component.id)
        if known and known.unlinked == component:
            return known
        return self._keep(component, self._resolver.calls_of(component))

    def load(self, cache: DiskCache, contents: dict[str, bytes]) -> None:
        """Take from the disk what an earlier run judged, and store the rest there.

        `contents` has the content keys of each caller's files.
        """
        names = self._names
        known = names.plugins, names.by_path, [sorted(names.spellings(key)) for key in names.by_path]
        setting = hashlib.sha256(ascii((known, sorted(self._files))).encode()).digest()
        stored, entries = cache.read(), dict[bytes, object]()
        for path, content in contents.items():
            key = hashlib.sha256(setting + ascii(path).encode() + content).digest()
            with suppress(KeyError, msgspec.DecodeError):
                self._keep(self._components[path], _DECODER.decode(stored[key]))
            entries[key] = self.caller(self._components[path]).calls
        if entries.keys() != stored.keys():
            cache.write(entries)

    @cached_property
    def _resolver(self) -> CallResolver:
        from tuiapp.core.link.calls import CallResolver  # a run that finds all calls in the cache never loads it

        return CallResolver(self._tree, self._components, self._names)

    def _keep(self, component: Component, calls: tuple[Call, ...]) -> Caller:
        caller = self._callers[component.id] = Caller(component, calls, link_phases(component, calls, self._components))
        return caller

    def _unaffected(self, earlier: KeptCalls) -> Iterator[tuple[str, Caller]]:
        old, new = earlier._names, self._names
        if old.plugins != new.plugins:
            return
        changed = [(index, key) for index, other in ((old, new), (new, old)) for key in index.differing(other)]
        files = earlier._files ^ self._files
        targets = files | {key for _index, key in changed}
        plugins = {index.by_path[key].plugin for index, key in changed}
        words = {_plain(name) for index, key in changed for name in index.aliases(key)}
        # A path to a file holds its name. One to a SKILL.md holds its folder's name, or is written from within.
        folders = tuple(path.removesuffix(SKILL_FILE) for path in targets if posixpath.basename(path) == SKILL_FILE)
        words |= {_plain(posixpath.basename(path.removesuffix(f"/{SKILL_FILE}"))) for path in targets}
        if len(words) > _MOST_NAMES_SEARCHED:
            return

        def is_affected(caller: Caller) -> bool:
            # A missing name carries the nearest real one, which any new name may become.
            for call in caller.calls:
                if call.target in targets or call.status == "missing":
                    return True
            if caller.unlinked.plugin in plugins or caller.unlinked.path.startswith(folders):
                return True
            return holds_any(caller.written, words)

        for key, caller in earlier._callers.items():
            if key in self._components and not (targets and is_affected(caller)):
                yield key, caller


def _plain(text: str) -> str:
    return text.lower().replace("::", ":").translate(_SEPARATORS)
