"""Frontmatter keys and values that the host ignores."""

import re
from collections.abc import Iterator

from tuiapp.core.checks.fixes import rename_key
from tuiapp.core.checks.rule import Rule, key_of
from tuiapp.core.checks.wording import brief, listed, meant, squashed
from tuiapp.core.host.frontmatter import (
    AGENT_CHOICES,
    AGENT_KEYS,
    HARMLESS_KEYS,
    MODEL_ALIASES,
    MODELS,
    NOT_IN_PLUGIN_AGENTS,
    SHARED_KEYS,
    SKILL_CHOICES,
    SKILL_KEYS,
    SWITCHES,
)
from tuiapp.core.host.tools import KNOWN_TOOLS, tool_name
from tuiapp.core.link.paths import is_declared
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Plugin

IGNORED_KEY = Rule(
    "ignored-key",
    "warning",
    "A key that is ignored in this kind of file",
    "Skills and agents have different keys, and the host ignores the other kind's. An agent is restricted by `tools`, "
    "so one with `allowed-tools` gets every tool. A plugin's agents lose `permissionMode`, `hooks`, `mcpServers` and "
    "`initialPrompt`. A command is named by its file and has no `paths`. `agent` and `background` count "
    "only with `context: fork`. A file in `.claude/rules` is scoped by `paths` alone, not by `globs`.",
)
MISSPELT_KEY = Rule(
    "misspelt-key",
    "warning",
    "A misspelt key",
    "The host ignores a key that it does not know, however near it is to one that it does. Skills use hyphens "
    "(`allowed-tools`, but `when_to_use`) and agents use camel case (`disallowedTools`).",
)
INVALID_VALUE = Rule(
    "invalid-value",
    "warning",
    "A value that the key does not take",
    "A value outside a key's choices, or of the wrong type, is dropped or fails when the component runs. Switches "
    "take true or false, and in skills and commands also yes, no, on, off, 1 and 0.",
)
UNKNOWN_KEY = Rule(
    "unknown-key",
    "advice",
    "Keys that the host does not know",
    "They have no effect in Claude Code, unless they are newer than Skillscape, and an upload to claude.ai refuses "
    "them. Data for other tools belongs under `metadata`.",
)
RULES = (IGNORED_KEY, MISSPELT_KEY, INVALID_VALUE, UNKNOWN_KEY)

_READ_BY_SKILLSCAPE = frozenset({"inputs", "outputs", "workflows"})
_SAYS_THE_DEFAULT = frozenset({("userinvocable", "true"), ("disablemodelinvocation", "false"), ("context", "fork")})
_COUNTERPARTS = {"allowed-tools": "tools", "tools": "allowed-tools"}

_MODEL = re.compile(rf"(?:{'|'.join(MODELS + MODEL_ALIASES)})(?:\[\w+\])?|\S*(?:claude-|[/:$])\S*", re.IGNORECASE)


def check_keys(component: Component, plugin: Plugin) -> Iterator[Finding]:
    fields = component.frontmatter.fields
    own, foreign = (AGENT_KEYS, SKILL_KEYS) if component.kind == "agent" else (SKILL_KEYS, AGENT_KEYS)
    unknown = []
    for key, node in fields.items():
        if key in SHARED_KEYS or key in own:
            if why := _why_ignored(component, plugin, key):
                yield IGNORED_KEY.at(component.path, key_of(node), why, key)
            elif node.value is not None and (wanted := _wanted_value(component, key)):
                written = brief(component.frontmatter.text(key)) or "as written"
                yield INVALID_VALUE.at(component.path, node, f"{key}: {written} is invalid; {wanted}", key)
        elif key not in HARMLESS_KEYS and key not in _READ_BY_SKILLSCAPE:
            finding = _stray_key(component, key, SHARED_KEYS + own, foreign)
            if finding:
                yield finding
            else:
                unknown.append(key)
    if unknown:
        message = f"the host ignores {listed([brief(key) for key in unknown])} in the frontmatter"
        yield UNKNOWN_KEY.at(component.path, key_of(fields[unknown[0]]), message)


def _stray_key(component: Component, key: str, own: tuple[str, ...], foreign: tuple[str, ...]) -> Finding | None:
    """The finding for a key that is surely meant to do something here."""
    fields, path = component.frontmatter.fields, component.path
    node = fields[key]
    if not node.value or (squashed(key), node.text.lower()) in _SAYS_THE_DEFAULT:
        return None
    if (right := meant(key, own)) and (right not in fields or squashed(right) == squashed(key)):
        fix = rename_key(path, fields, key, right, own)
        return MISSPELT_KEY.at(path, key_of(node), f"the key {key} is ignored; the host reads {right}", key, fix)
    other = next((each for each in foreign if squashed(each) == squashed(key)), None)
    # In an agent's file, `agent:` is only a label.
    if other in (None, "agent") or _COUNTERPARTS.get(other or "") in fields:
        return None
    if other == "allowed-tools":
        message = f"{key} is ignored in an agent, so it gets every tool; restrict it with tools"
        # Only an agent's list must have commas, so a list with spaces needs more than a new name.
        certain = component.frontmatter.entries(key) == component.frontmatter.entries(key, spaces=True)
        fix = rename_key(path, fields, key, "tools", own) if certain else None
        return IGNORED_KEY.at(path, key_of(node), message, key, fix)
    if other == "tools":
        names = map(tool_name, component.frontmatter.entries(key, spaces=True))
        if not any(name.startswith("mcp__") or meant(name, KNOWN_TOOLS) for name in names):
            return None  # a catalogue's data, such as the programs that the skill suits
        message = (
            f"{key} is ignored in a {component.kind}: allowed-tools pre-approves tools, disallowed-tools removes them"
        )
    elif component.kind == "agent":
        message = f"{key} is ignored in an agent; only skills and commands have it"
    else:
        message = f"{key} is ignored in a {component.kind}; only agents have it"
    return IGNORED_KEY.at(path, key_of(node), message, key)


def _why_ignored(component: Component, plugin: Plugin, key: str) -> str:
    text = component.frontmatter.text(key)
    if component.kind == "agent":
        if key in NOT_IN_PLUGIN_AGENTS and is_declared(plugin) and text != "default":
            remedy = "declare them for the whole plugin, or " if key in ("hooks", "mcpServers") else ""
            return f"{key} is ignored in a plugin's agent; {remedy}move the agent to .claude/agents/"
    elif key == "agent" and text and not component.forks:
        return f"agent: {brief(text)} is ignored without context: fork, so it runs in the main conversation; add that"
    elif key == "background" and component.frontmatter.flag(key) and not component.forks:
        return "background is ignored without context: fork, so the conversation waits for it; add that"
    elif component.kind == "command" and key == "paths":
        return "paths is ignored in a command; make it a skill"
    elif component.kind == "command" and key == "name" and text:
        last_word = squashed(component.name.rpartition(":")[2])
        if not squashed(text).endswith(last_word):
            return (
                f"name is ignored in a command: it is /{component.host_name}, after its file name, not /{brief(text)}"
            )
    return ""


def _wanted_value(component: Component, key: str) -> str:
    """What the key takes, if its value is something else."""
    frontmatter = component.frontmatter
    text = frontmatter.text(key)
    choices = (AGENT_CHOICES if component.kind == "agent" else SKILL_CHOICES).get(key)
    if (
        choices
        and (text if key == "permissionMode" else text.lower()) not in choices
        and not (key == "effort" and text.isdigit())
    ):
        return f"the host ignores it and takes {listed(choices, 'or', most=8)}"
    is_switch = text.lower() in ("true", "false") if component.kind == "agent" else frontmatter.flag(key) is not None
    if key in SWITCHES and not is_switch:
        return "the host takes true or false"
    if key == "maxTurns" and not (text.isdigit() and text.strip("0")):
        return "the host takes a whole number above 0"
    if key == "model" and not _MODEL.fullmatch(text[:200]):
        return f"there is no such model: use {', '.join(MODELS)} or a full model ID"
    if key in ("name", "description", "when_to_use") and not isinstance(frontmatter.get(key).value, str):
        return "YAML reads it as a list or map, not as a string; put the text in quotes"
    return ""
