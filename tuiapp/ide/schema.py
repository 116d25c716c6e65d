"""The keys and values that the host takes at each place of each kind of file, with what they mean."""

from collections.abc import Iterable
from typing import Literal

from tuiapp.core.host import frontmatter, hooks, manifests, meanings, tools
from tuiapp.core.host.paths import DEFAULT_FILES, MANIFEST, MARKETPLACE
from tuiapp.core.model.snapshot import Snapshot

FileKind = Literal["skill", "command", "agent", "manifest", "marketplace", "hooks", ""]
Keys = tuple[str, ...]
Words = dict[str, str]
"""Each word, with what it means."""

_TOOL_LISTS = ("tools", "disallowedTools", "allowed-tools", "disallowed-tools")
_NOT_IN_COMMANDS = ("name", "paths")
SWITCH = ("true", "false")


def file_kind(snapshot: Snapshot, path: str) -> FileKind:
    component = snapshot.components.get(path)
    if component and component.kind in ("skill", "command", "agent"):
        return component.kind
    if f"/{path}".endswith((f"/{MANIFEST}", f"/{MARKETPLACE}")):
        return "manifest" if path.endswith(MANIFEST) else "marketplace"
    declarations = (each for plugin in snapshot.plugins.values() for each in plugin.declarations)
    is_declared = any(each.path == path and each.kind == "hook" for each in declarations)
    is_usual = path.endswith((DEFAULT_FILES["hook"], ".claude/settings.json", ".claude/settings.local.json"))
    return "hooks" if is_declared or is_usual else ""


def from_plugin(kind: FileKind, keys: Keys) -> Keys:
    """The keys without the way to a marketplace's entry, which takes what a manifest takes."""
    return keys[1:] if kind == "marketplace" and keys[:1] == ("plugins",) else keys


def keys_at(kind: FileKind, keys: Keys) -> Words:
    match kind, from_plugin(kind, keys):
        case "", _:
            return {}
        case _, ("hooks",):
            return {event: _event_text(event) for event in hooks.EVENTS}
        case _, ("hooks", _):
            return meanings.GROUP_KEYS
        case _, ("hooks", _, "hooks"):
            return meanings.HANDLER_KEYS
        case "marketplace", ():
            return meanings.ENTRY_KEYS if keys else meanings.MARKETPLACE_KEYS
        case "manifest", ():
            return meanings.MANIFEST_KEYS
        case "hooks", ():
            return {"hooks": "The hooks, as a map of events."}
        case _, ():
            return meanings.AGENT_KEYS if kind == "agent" else meanings.SKILL_KEYS
    return {}


def why_ignored(snapshot: Snapshot, path: str, key: str) -> str:
    """Why a key of the frontmatter does nothing in this file, if it is one that counts in others."""
    component = snapshot.components.get(path)
    if not component:
        return ""
    if component.kind == "command" and key in _NOT_IN_COMMANDS:
        return "A command ignores this key."
    own, other = meanings.SKILL_KEYS, meanings.AGENT_KEYS
    if component.kind == "agent":
        if key in frontmatter.NOT_IN_PLUGIN_AGENTS and snapshot.plugins[component.plugin].layout == "plugin":
            return "A plugin's agents ignore this key."
        return "This key is for skills and commands. An agent ignores it." if key in own and key not in other else ""
    return f"This key is for agents. A {component.kind} ignores it." if key in other and key not in own else ""


def values_at(kind: FileKind, keys: Keys) -> Words:
    """The fixed values. Names of components and paths depend on the plugin, and are not here."""
    inner = from_plugin(kind, keys)
    if kind and inner[:1] == ("hooks",):
        return _hook_values(inner[1:])
    if len(inner) != 1 or kind in ("", "hooks"):
        return {}
    key = inner[0]
    if kind in ("manifest", "marketplace"):
        return _plain(SWITCH if manifests.ENTRY_TYPES.get(key) == (bool,) else ())
    if key in _TOOL_LISTS:
        lost = tools.WITHHELD_FROM_SUBAGENTS if kind == "agent" else ()
        return {name: text for name, text in meanings.TOOLS.items() if name not in lost}
    if key == "model":
        return _plain(frontmatter.MODELS)
    choices = frontmatter.AGENT_CHOICES if kind == "agent" else frontmatter.SKILL_CHOICES
    return _plain(SWITCH if key in frontmatter.SWITCHES else choices.get(key, ()))


def names_tools(keys: Keys) -> bool:
    return bool(keys) and (keys[0] in _TOOL_LISTS or keys[-1] in ("matcher", "if"))


def tool_text(name: str) -> str:
    """Nothing for a name that is not known."""
    if name in tools.TOOL_ALIASES:
        return f"An older name of `{tools.TOOL_ALIASES[name]}`."
    if name not in meanings.TOOLS:
        return "A tool of earlier versions of Claude Code." if name in tools.FORMER_TOOLS else ""
    return meanings.TOOLS[name] + (" Subagents never get it." if name in tools.WITHHELD_FROM_SUBAGENTS else "")


def _hook_values(keys: Keys) -> Words:
    match keys:
        case (event, "matcher"):
            return meanings.TOOLS if event in hooks.TOOL_EVENTS else _plain(hooks.SOURCES.get(event, ()))
        case (_, "hooks", "type"):
            return _plain(hooks.HANDLER_KEYS)
        case (_, "hooks", "shell"):
            return _plain(frontmatter.SKILL_CHOICES["shell"])
        case (_, "hooks", "async" | "asyncRewake" | "once"):
            return _plain(SWITCH)
    return {}


def _event_text(event: str) -> str:
    sentences = [meanings.EVENTS.get(event, "")]
    if event in hooks.TOOL_EVENTS:
        sentences.append("The matcher tests the tool's name.")
    elif event in hooks.AGENT_EVENTS:
        sentences.append("The matcher tests the agent's name, with its plugin's prefix.")
    elif event in hooks.SOURCES:
        sentences.append(f"The matcher is one of {', '.join(f'`{each}`' for each in hooks.SOURCES[event])}.")
    elif event in hooks.WITHOUT_MATCHER:
        sentences.append("A matcher is ignored.")
    if event in hooks.BLOCKING_EVENTS:
        sentences.append("Exit code 2 blocks it; exit code 1 does not.")
    if event in hooks.INJECTS_OUTPUT:
        sentences.append("What the hook prints goes into the model's context.")
    return " ".join(sentences)


def _plain(words: Iterable[str]) -> Words:
    return dict.fromkeys(words, "")
