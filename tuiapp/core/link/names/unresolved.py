"""What an explicit call means when no component has its name."""

import re

from msgspec.structs import replace

from tuiapp.core.link.names.index import NameIndex, fold
from tuiapp.core.link.names.meaning import is_built_in
from tuiapp.core.link.wording.evidence import is_hedged, is_in_a_program, sounds_like_role
from tuiapp.core.link.wording.sentence import Use
from tuiapp.core.model.calls import Call, Reference
from tuiapp.core.model.component import Component, per_component
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.snapshot import grouped

_TEMPLATED = re.compile(r"[${<\[.(+]|^[a-z]+[A-Z]\w*$|[a-z][:-][A-Z]{3,}$|^[A-Z_]+$|_(?:name|type|id)$")
"""Such as `handler-${kind}`, `<agent>`, `handler-KIND`, a variable or an expression."""
_PLACEHOLDER = re.compile(
    r"(?:^|:)(?:(?:my|your|some|other|another|example|sample)-[\w-]+|foo|bar|baz|x+|y|z|[a-c]|name|type|string|str|"
    r"null|none|true|false|(?:(?:sub-?)?agent|skill|command|plugin)(?:-?(?:name|type|id)|-[a-cx-z\d])?)$"
)
"""Such as `my-agent` or `plugin:skill-name`."""


def unresolved_call(call: Call, use: Use, caller: Component, index: NameIndex) -> Call | None:
    """The edge of a call to no component, with its status. None if it may be no call at all."""
    reference = use.reference
    if is_built_in(reference):
        return replace(call, status="external")
    name = fold(_name_in(reference))
    if not _is_surely_a_name(call, use, caller, index) or _PLACEHOLDER.search(name):
        return None
    call = replace(call, as_written="unknown")
    if (_TEMPLATED.search(reference.name) and reference.wanted != "file") or _is_variable(use):
        return replace(call, status="dynamic")
    prefix, _, last = name.rpartition(":")
    if not prefix and any(fold(path).endswith(f"/{name}.md") for path in caller.files):
        return None
    plugin = index.plugin_called(prefix.partition(":")[0], caller.plugin) if prefix else caller.plugin
    if (
        not plugin
        or is_hedged(use)
        or (reference.wanted != "agent" and _is_written_in_manifest(last, index.plugins[plugin]))
        or (not prefix and _lies_elsewhere(name, reference, caller, index))
    ):
        return replace(call, status="external")
    return replace(call, status="missing", nearest=index.nearest_name(last, plugin, reference.wanted))


def _is_surely_a_name(call: Call, use: Use, caller: Component, index: NameIndex) -> bool:
    reference, verb = use.reference, use.sentence.verb
    if use.sample or (is_in_a_program(use) and (call.evidence != "syntax" or ":" not in call.name)):
        return False
    if use.ends_a_flow:
        return False
    # Any word may be set in bold before "agent".
    if reference.form == "bold" and not reference.is_compound and not sounds_like_role(reference.name):
        return False
    # A supporting file's lists and tables often describe some other system, whose parts are not missing.
    if call.source != caller.path and call.rule in ("listed", "routing", "routing-table"):
        return False
    if reference.form != "prefixed" or reference.labelled or call.route != "prose":
        return True
    # `file:line` and `md:text-lg` have the shape of a prefixed name.
    prefix, _, last = fold(call.name).rpartition(":")
    if index.plugin_called(prefix.partition(":")[0], caller.plugin):
        return not verb or verb.reach == "direct" or verb.kind in ("start", "delegate")
    speaks_of_one = any("skill" in word or "agent" in word for word in use.sentence.before)
    return last in index.by_name or speaks_of_one or bool(use.is_governed and verb and verb.kind == "start")


def _is_variable(use: Use) -> bool:
    """One word without quotation marks, as a value in an object of code: `Agent({ subagent_type: owner })`."""
    reference, before = use.reference, use.passage.text[: use.reference.start]
    is_bare = reference.form == "syntax" and not reference.is_compound and before[-1:] not in "\"'`"
    return is_bare and use.passage.kind == "code" and before.rfind("({") > before.rfind("})")


def _name_in(reference: Reference) -> str:
    """For the path of a SKILL.md, its folder."""
    return reference.name.split("/")[-2:][0]


def _is_written_in_manifest(name: str, plugin: Plugin) -> bool:
    """A command that a manifest gives as `{"content": ...}` loads, but has no file to link to."""
    manifests = filter(None, (plugin.manifest.root if plugin.manifest else None, plugin.entry))
    commands = (each for manifest in manifests for each in manifest.get("commands").mapping.items())
    return any(fold(key) == name and "content" in command.mapping for key, command in commands)


def _lies_elsewhere(name: str, reference: Reference, caller: Component, index: NameIndex) -> bool:
    """Whether something other than a mistake explains an unknown bare name."""
    if index.plugin_called(name, caller.plugin) not in (None, caller.plugin):
        return True
    in_full = (fold(each) for each in _prefixed_names(caller).get(reference.name, ()))
    if any(not index.plugin_called(each.partition(":")[0], caller.plugin) for each in in_full):
        return True
    # Loose skills are installed beside agents that their library does not hold.
    is_library = index.plugins[caller.plugin].layout == "library"
    return reference.wanted == "agent" and is_library and not index.has_agents(caller.plugin)


@per_component
def _prefixed_names(caller: Component) -> dict[str, list[str]]:
    """The names that it writes with a prefix, by their last part."""
    names = {each.name for passage in caller.facts.passages for each in passage.references if ":" in each.name}
    return grouped(names, lambda name: name.rpartition(":")[2])
