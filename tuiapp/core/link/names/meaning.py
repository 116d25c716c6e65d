"""The component that an author meant by a name."""

from msgspec.structs import replace

from tuiapp.core.host.built_ins import BUILT_IN_AGENTS, BUILT_IN_COMMANDS, FORMER_AGENTS
from tuiapp.core.link.names.index import Entry, NameIndex, fits, fold
from tuiapp.core.model.calls import AsWritten, Reference, Wanted
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import Plugin

_LONGEST_ABBREVIATION = 4
_BUILT_IN_AGENTS = frozenset(map(fold, BUILT_IN_AGENTS | FORMER_AGENTS))


def meant_by(reference: Reference, caller: Component, index: NameIndex) -> Entry | None:
    """It may be the caller itself."""
    name, wanted = fold(reference.name).rpartition("/")[2], reference.wanted
    if ":" in name:
        entry = by_prefix(name, wanted, caller.plugin, caller.id, index)
    elif is_ordinary_word(reference) or _means_built_in(reference, index.plugins[caller.plugin]):
        entry = index.within(caller.plugin, name, wanted, caller.id)
        # Commands bear everyday verbs as names, so only a slash or the word "command" points to one.
        if entry and (not fits(entry, wanted) or (entry.kind == "command" and not wanted)):
            return None
    else:
        entry = index.around(caller.plugin, name, wanted, caller.id)
    if entry and reference.form in ("slash", "syntax", "prefixed", "field"):
        entry = _as_the_host_would(name, wanted, entry, caller, index)
    if entry and entry.plugin == caller.plugin and (entry.id == caller.id or entry.name == caller.name):
        return _self_or_namesake(entry, reference, index.by_path[caller.id])
    return entry


def _as_the_host_would(name: str, wanted: Wanted, entry: Entry, caller: Component, index: NameIndex) -> Entry:
    """`/shop:refund` is the command `refund` if there is one, though the skill `shop-refund` answers to it too."""
    if name in (fold(entry.name), fold(entry.host_name)):
        return entry
    for each in index.by_name.get(name.rpartition(":")[2], ()):
        is_registered = each.plugin == entry.plugin and each.loads and name in (fold(each.name), fold(each.host_name))
        if is_registered and fits(each, wanted) and (each.id != caller.id or wanted != "skill"):
            return each
    return entry


def is_ordinary_word(reference: Reference) -> bool:
    """One word with little to mark it may be plain English, so it counts only within its own plugin."""
    if reference.is_compound or " " in reference.name:
        return False
    return reference.form == "bare" or (reference.form in ("code", "bold") and not reference.labelled)


def is_built_in(reference: Reference) -> bool:
    if reference.wanted == "agent" or reference.name == "general-purpose":
        return fold(reference.name) in _BUILT_IN_AGENTS
    return bool(reference.wanted) and fold(reference.name) in BUILT_IN_COMMANDS


def _means_built_in(reference: Reference, plugin: Plugin) -> bool:
    """A built-in's name means that, unless a component has it that is installed beside the caller or called a skill."""
    return is_built_in(reference) and plugin.layout != "library" and reference.wanted != "skill"


def named_in_words(reference: Reference, index: NameIndex) -> Reference:
    """The longest name that some of its words spell: those before "agent" or "skill", or else those after a verb."""
    words = reference.name.split(" ")
    for count in range(len(words), 0, -1):
        name = " ".join(words[-count:] if reference.labelled else words[:count])
        if fold(name) in index.by_name:
            start = reference.end - len(name) if reference.labelled else reference.start
            return replace(reference, name=name, start=start, form="words" if count > 1 else "bare")
    return replace(reference, name=words[-1], start=reference.end - len(words[-1])) if reference.labelled else reference


def by_file_name(reference: Reference, caller: Component, index: NameIndex) -> Entry | None:
    """What a path means that leads to where a component is installed, such as `~/.claude/agents/x.md`."""
    *folders, file = reference.name.split("/")
    if file == "SKILL.md" and folders:
        entry = index.around(caller.plugin, fold(folders[-1]), "skill", "")
    elif ".claude" in folders:
        entry = index.around(caller.plugin, fold(file.removesuffix(".md")), "agent" if "agents" in folders else "", "")
    else:
        return None
    is_installed = ".claude" in folders or (entry and entry.plugin == caller.plugin)
    return entry if entry and is_installed and f"/{entry.id}".endswith(f"/{folders[-1]}/{file}") else None


def _self_or_namesake(entry: Entry, reference: Reference, caller: Entry) -> Entry | None:
    """A thin command often calls the skill or agent of its own name. Otherwise, its own name means itself."""
    wants_other_kind = reference.wanted in ("skill", "agent") and reference.wanted != caller.kind
    if entry.id == caller.id:
        return None if wants_other_kind and caller.kind == "command" else caller
    return entry if wants_other_kind or not reference.wanted else caller


def by_prefix(name: str, wanted: Wanted, home: str, caller: str, index: NameIndex) -> Entry | None:
    """What a folded name with a colon means in the plugin `home`."""
    prefix, _, rest = name.partition(":")
    last = name.rpartition(":")[2]
    in_subfolder = index.around(home, name, wanted, caller) or index.around(
        home, name.replace(":", "-"), wanted, caller
    )
    if plugin := index.plugin_called(prefix, home):
        entry = index.within(plugin, rest, wanted, caller) or index.within(plugin, last, wanted, caller)
        # It may have moved to another plugin. A one-word name there is more likely a coincidence.
        return entry or in_subfolder or (index.around(plugin, last, wanted, caller) if "-" in last else None)
    entry = index.around(home, last, wanted, caller)
    if in_subfolder or not entry:
        return in_subfolder
    found_in = index.plugins[entry.plugin]
    return entry if _may_go_by(found_in, prefix) or (entry.plugin == home and _abbreviates(prefix, found_in)) else None


def _abbreviates(prefix: str, plugin: Plugin) -> bool:
    """A few letters of its name, in order, such as `sh` for `shop`."""
    letters = iter(fold(plugin.name))
    return len(prefix) <= _LONGEST_ABBREVIATION and all(letter in letters for letter in prefix)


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
        return "unknown" if reference.form == "field" and reference.wanted == "agent" else "needs-prefix"
    return "wrong-prefix" if written.endswith(f":{name}") else "other-name"
