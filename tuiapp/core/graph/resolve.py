"""From references to edges. A name is resolved generously, to what its author meant."""

import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.graph.names.as_written import as_written
from tuiapp.core.graph.names.index import Entry, NameIndex, fits, fold
from tuiapp.core.graph.names.unresolved import is_built_in, is_placeholder, is_templated
from tuiapp.core.model.calls import Call, Reference
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.scope import parent

_LEADING_VARIABLE = re.compile(r"^\$?\{\w+\}/|^\$\w+/")
_SAMPLE_FILE = re.compile(r"(?:^|[/_-])(?:examples?|samples?|templates?|readme|changelog)(?:/|\.md$)", re.IGNORECASE)


class Resolver:
    """It outlives saves, so of other components it may use only what a body edit cannot change.

    That is their ids, paths, files, names, obstacles and frontmatter values other than the description.
    """

    def __init__(self, components: dict[str, Component], plugins: dict[str, Plugin]) -> None:
        self._plugins = plugins
        self._index = NameIndex(components.values(), plugins)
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
            return self._file_edge(caller, source, reference)
        if entry := self._find(caller, reference):
            call = _call(caller, source, reference, entry.id)
            return replace(call, as_written=as_written(reference, entry))
        return self._dangling(caller, source, reference) if reference.invokes else None

    def _find(self, caller: Component, reference: Reference) -> Entry | None:
        index, name = self._index, fold(reference.name)
        is_slash = reference.route == "slash"
        wanted = reference.wanted or ("command" if is_slash else "")
        # A component that writes its own slash name means itself, not the skill or command that shares the name.
        asker = "" if is_slash and reference.wanted != "skill" else caller.id
        if ":" in name:
            entry = self._find_prefixed(caller, name, replace(reference, wanted=wanted), asker)
        elif reference.certainty == "word" or _is_built_in(reference):
            entry = index.within(caller.plugin, name, wanted, asker)
            is_ordinary = reference.certainty == "word" and not wanted and entry is not None and entry.kind == "command"
            return entry if entry and fits(entry, wanted) and not is_ordinary else None
        else:
            entry = index.around(caller.plugin, name, wanted, asker)
        if entry and not reference.wanted and entry.plugin == caller.plugin and entry.name == caller.name:
            return entry if reference.invokes and not is_slash else index.by_path[caller.id]
        return entry

    def _find_prefixed(self, caller: Component, name: str, reference: Reference, asker: str) -> Entry | None:
        index, wanted = self._index, reference.wanted
        prefix, _, rest = name.partition(":")
        last = name.rpartition(":")[2]
        if plugin := index.plugin_called(prefix, caller.plugin):
            entry = index.within(plugin, rest, wanted, asker) or index.within(plugin, last, wanted, asker)
            return (
                entry or index.around(caller.plugin, name, wanted, asker) or index.around(plugin, last, wanted, asker)
            )
        if entry := index.around(caller.plugin, name, wanted, asker):
            return entry
        # An unknown prefix is someone else's plugin, unless it is a variant of the name of the one that has the name.
        entry = index.around(caller.plugin, last, wanted, asker)
        return entry if entry and _may_be_called(self._plugins[entry.plugin], prefix) else None

    def _dangling(self, caller: Component, source: str, reference: Reference) -> Call | None:
        name = reference.name
        call = replace(_call(caller, source, reference, None), status="external", as_written="unknown")
        if _is_built_in(reference):
            return replace(call, as_written="resolves")
        if reference.certainty != "explicit" or is_placeholder(name):
            return None
        if is_templated(name):
            return replace(call, status="dynamic")
        prefix, _, last = fold(name).rpartition(":")
        plugin = self._index.plugin_called(prefix.partition(":")[0], caller.plugin) if prefix else caller.plugin
        if not plugin or (not prefix and self._lies_elsewhere(caller, reference)):
            return call
        wanted = reference.wanted or ("command" if reference.route == "slash" else "")
        return replace(call, status="missing", nearest=self._index.nearest_name(last, plugin, wanted))

    def _lies_elsewhere(self, caller: Component, reference: Reference) -> bool:
        """Whether an unknown bare name is better explained than by a mistake."""
        name, index = fold(reference.name), self._index
        if index.plugin_called(name, caller.plugin) not in (None, caller.plugin):
            return True
        # Loose skills are installed beside agents that their library cannot hold.
        if reference.wanted == "agent" and self._plugins[caller.plugin].layout == "library":
            return not index.has_agents(caller.plugin)
        return False

    def _file_edge(self, caller: Component, source: str, reference: Reference) -> Call | None:
        written = _LEADING_VARIABLE.sub("", reference.name)
        home = self._plugins[caller.plugin].path
        for folder in (parent(source), caller.folder, home, parent(home), parent(caller.folder), "."):
            path = posixpath.normpath(f"{folder}/{written}")
            if path in self._index.by_path:
                return _call(caller, source, replace(reference, route="read"), path)
            if reference.route == "prompt-file" and reference.invokes and path in self._pages:
                return _call(caller, source, reference, path)
        return None


def _call(caller: Component, source: str, reference: Reference, target: str | None) -> Call:
    return Call(
        caller=caller.id,
        source=source,
        line=reference.line,
        target=target,
        name=reference.name,
        relation="invokes" if reference.invokes else "mentions",
        rule=reference.rule,
        route=reference.route,
        data=reference.data,
    )


def _is_built_in(reference: Reference) -> bool:
    if reference.wanted == "agent" or reference.name == "general-purpose":
        return is_built_in(reference.name, agent=True)
    return bool(reference.wanted or reference.route == "slash") and is_built_in(reference.name, agent=False)


def _is_sample(component: Component, path: str) -> bool:
    """A help page, or a supporting file of examples, shows calls without making them."""
    if path == component.path:
        return component.name == "help" and component.kind == "command"
    return bool(_SAMPLE_FILE.search(path.removeprefix(component.folder)))


def _may_be_called(plugin: Plugin, prefix: str) -> bool:
    name = fold(plugin.name)
    return plugin.layout == "library" or f"-{prefix}-" in f"-{name}-" or f"-{name}-" in f"-{prefix}-"
