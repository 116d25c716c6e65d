"""From references to edges. A name is resolved generously, to what its author meant."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.files.tree import FileTree
from tuiapp.core.link.names.index import NameIndex
from tuiapp.core.link.names.meaning import as_written, meant_by
from tuiapp.core.link.names.unresolved import unresolved_call
from tuiapp.core.link.paths import PathResolver
from tuiapp.core.model.calls import AsWritten, Call, Reference
from tuiapp.core.model.component import Component

_SAMPLE_FILE = re.compile(r"(?:^|[/_-])(?:examples?|samples?|templates?|readme|changelog)(?:/|\.md$)", re.IGNORECASE)


class CallResolver:
    """It outlives saves, so of other components it may use only what a body edit cannot change.

    That is their ids, paths, files, names, obstacles and frontmatter values other than the description.
    """

    def __init__(self, tree: FileTree, components: dict[str, Component], index: NameIndex) -> None:
        self._tree = tree
        self._index = index
        self._pages = {path for each in components.values() for path in each.files if path.endswith(".md")}

    def calls_of(self, component: Component) -> tuple[Call, ...]:
        """Each call once a line, then the first mention of each component that it does not call."""
        calls: dict[object, Call] = {}
        mentions: dict[str | None, Call] = {}
        for call in self._edges(component):
            if call.relation == "invokes":
                calls.setdefault((call.source, call.line, call.target or call.name), call)
            else:
                mentions.setdefault(call.target, call)
        called = {call.target for call in calls.values()}
        return (*calls.values(), *(call for target, call in mentions.items() if target not in called))

    def _edges(self, component: Component) -> Iterator[Call]:
        known = self._index.by_name
        for path, facts in component.documents():
            is_sample = _is_sample(component, path)
            for each in facts.references:
                # Most references are hyphenated English, which one look-up rules out.
                if each.invokes or each.name in known or each.wanted or ":" in each.name:
                    reference = replace(each, invokes=False, rule="example") if is_sample and each.invokes else each
                    call = self._edge(component, path, reference)
                    if call and call.target not in (component.id, path):
                        yield call

    def _edge(self, caller: Component, source: str, reference: Reference) -> Call | None:
        if reference.wanted == "file":
            if path := self._file_meant(caller, source, reference):
                return self._file_edge(caller, source, reference, path)
        elif entry := meant_by(reference, caller, self._index):
            return _call(caller, source, reference, entry.id, as_written(reference, entry))
        if not reference.invokes:
            return None
        return unresolved_call(_call(caller, source, reference, None), reference, caller, self._index)

    def _file_meant(self, caller: Component, source: str, reference: Reference) -> str | None:
        paths = PathResolver(self._tree, self._index.plugins[caller.plugin], source, caller.folder).candidates(
            reference.name
        )
        return next((path for path in paths if path in self._index.by_path or path in self._pages), None)

    def _file_edge(self, caller: Component, source: str, reference: Reference, path: str) -> Call | None:
        if path in self._index.by_path:
            return _call(caller, source, replace(reference, route="read"), path)
        is_prompt = reference.route == "prompt-file" and reference.invokes
        return _call(caller, source, reference, path) if is_prompt else None


def _call(
    caller: Component, source: str, reference: Reference, target: str | None, written: AsWritten = "resolves"
) -> Call:
    return Call(
        caller=caller.id,
        source=source,
        span=reference.span,
        target=target,
        name=reference.name,
        relation="invokes" if reference.invokes else "mentions",
        rule=reference.rule,
        route=reference.route,
        as_written=written,
        data=reference.data,
    )


def _is_sample(component: Component, path: str) -> bool:
    """A help page, or a supporting file of examples, shows calls without making them."""
    if path == component.path:
        return component.name == "help" and component.kind == "command"
    return bool(_SAMPLE_FILE.search(path.removeprefix(component.folder)))
