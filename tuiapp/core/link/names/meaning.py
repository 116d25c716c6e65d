"""The component that an author meant by a name."""

from tuiapp.core.link.names.index import Entry, NameIndex, fits, fold
from tuiapp.core.link.names.unresolved import is_built_in
from tuiapp.core.model.calls import AsWritten, Reference, Wanted
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import Plugin


def meant_by(reference: Reference, caller: Component, index: NameIndex) -> Entry | None:
    """It may be the caller itself."""
    name, wanted = fold(reference.name), reference.wanted
    if ":" in name:
        entry = by_prefix(name, wanted, caller.plugin, caller.id, index)
    elif reference.certainty == "word" or is_built_in(reference):
        entry = index.within(caller.plugin, name, wanted, caller.id)
        # Commands bear everyday verbs as names, so only a slash or the word "command" points to one.
        if entry and (not fits(entry, wanted) or (entry.kind == "command" and not wanted)):
            return None
    else:
        entry = index.around(caller.plugin, name, wanted, caller.id)
    if entry and entry.plugin == caller.plugin and (entry.id == caller.id or entry.name == caller.name):
        return _self_or_namesake(entry, reference, index.by_path[caller.id])
    return entry


def _self_or_namesake(entry: Entry, reference: Reference, caller: Entry) -> Entry | None:
    """A thin command often calls the skill or agent of its own name. Otherwise, its own name means itself."""
    wants_other_kind = reference.wanted in ("skill", "agent") and reference.wanted != caller.kind
    if entry.id == caller.id:
        return None if wants_other_kind and caller.kind == "command" else caller
    return entry if wants_other_kind or (reference.invokes and not reference.wanted) else caller


def by_prefix(name: str, wanted: Wanted, home: str, caller: str, index: NameIndex) -> Entry | None:
    """What a folded name with a colon means in the plugin `home`."""
    prefix, _, rest = name.partition(":")
    last = name.rpartition(":")[2]
    in_subfolder = index.around(home, name, wanted, caller)
    if plugin := index.plugin_called(prefix, home):
        entry = index.within(plugin, rest, wanted, caller) or index.within(plugin, last, wanted, caller)
        # It may have moved to another plugin. A one-word name there is more likely a coincidence.
        return entry or in_subfolder or (index.around(plugin, last, wanted, caller) if "-" in last else None)
    entry = index.around(home, last, wanted, caller)
    return in_subfolder or (entry if entry and _may_go_by(index.plugins[entry.plugin], prefix) else None)


def _may_go_by(plugin: Plugin, prefix: str) -> bool:
    """An unknown prefix is someone else's plugin, unless it is a longer or shorter form of this one's name."""
    name = fold(plugin.name)
    return plugin.layout == "library" or f"-{prefix}-" in f"-{name}-" or f"-{name}-" in f"-{prefix}-"


def as_written(reference: Reference, target: Entry) -> AsWritten:
    if not fits(target, reference.wanted):
        return "wrong-kind"
    if " " in reference.name:
        return "unknown"  # a description in words, which no model would pass on as it is
    written, name, host_name = fold(reference.name), fold(target.name), fold(target.host_name)
    if written == host_name and "::" not in reference.name:
        return "resolves"
    if written == name:
        if target.kind != "agent":
            return "resolves"
        # Whether `agent:` finds a plugin's agent by its bare name is not documented.
        return "unknown" if reference.route == "fork" else "needs-prefix"
    return "wrong-prefix" if written.endswith(f":{name}") else "other-name"
