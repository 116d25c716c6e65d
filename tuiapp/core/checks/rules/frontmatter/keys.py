"""Frontmatter keys and values that the host ignores."""

import re
from collections.abc import Iterator

from tuiapp.core.checks.fixes import rename_key
from tuiapp.core.checks.rule import Rule, graded, key_of, own_body
from tuiapp.core.checks.rules.install_steps import guides, has_own_installer
from tuiapp.core.checks.wording import brief, listed, meant, squashed
from tuiapp.core.files.tree import FileTree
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
from tuiapp.core.model.scope import parent

IGNORED_KEY = Rule(
    "ignored-key",
    "warning",
    "A key that is ignored in this kind of file",
    "Skills and agents have different keys, and the host ignores the other kind's. An agent is restricted by `tools`, "
    "so one with `allowed-tools` gets every tool. A plugin's agents lose `permissionMode`, `hooks`, `mcpServers` and "
    "`initialPrompt`. A command is named by its file and has no `paths`. `agent` and `background` count "
    "only with `context: fork`. A file in `.claude/rules` is scoped by `paths` alone, not by `globs`. A key "
    "that only describes, such as a `name` that nobody is told to type, or whose work the body does, gets advice. So "
    "does `tools` in a skill that is no fork.",
)
MISSPELT_KEY = Rule(
    "misspelt-key",
    "warning",
    "A misspelt key",
    "The host ignores a key that it does not know, however near it is to one that it does. Skills use hyphens "
    "(`allowed-tools`, but `when_to_use`) and agents use camel case (`disallowedTools`). A key whose value would "
    "not suit the known one is taken for the plugin's own.",
)
INVALID_VALUE = Rule(
    "invalid-value",
    "warning",
    "A value that the key does not take",
    "A value outside a key's choices, or of the wrong type, is dropped or fails when the component runs. Switches "
    "take true or false, and in skills and commands also yes, no, on, off, 1 and 0.",
)
RULES = (IGNORED_KEY, MISSPELT_KEY, INVALID_VALUE)

_READ_BY_SKILLSCAPE = frozenset({"inputs", "outputs", "workflows"})
_NEVER_STRAY = HARMLESS_KEYS | _READ_BY_SKILLSCAPE
_SAYS_THE_DEFAULT = frozenset({("userinvocable", "true"), ("disablemodelinvocation", "false"), ("context", "fork")})
_PLAIN_WORDS = frozenset({"agent", "name", "paths", "skills", "arguments", "description"})
_ONLY_DESCRIBE = frozenset({"argument-hint", "arguments", "user-invocable", "when_to_use"})
_COUNTERPARTS = {"allowed-tools": "tools", "tools": "allowed-tools"}

_IN_MAIN_CONVERSATION = re.compile(
    r"\b(?:AskUserQuestion|subagent_type|(?:Task|Agent)(?: tool|\()|(?i:(?:spawn|dispatch|orchestrat)\w*))"
)
_MODEL = re.compile(rf"(?:{'|'.join(MODELS + MODEL_ALIASES)})(?:\[\w+\])?|\S*(?:claude-|[/:$])\S*", re.IGNORECASE)


def check_keys(component: Component, plugin: Plugin, tree: FileTree) -> Iterator[Finding]:
    for finding in _faults(component, plugin):
        is_spare = finding.rule == IGNORED_KEY.id and _is_leftover(component, finding.subject, plugin, tree)
        yield graded(finding, "advice") if is_spare else finding


def _is_leftover(component: Component, key: str, plugin: Plugin, tree: FileTree) -> bool:
    """Whether the component does what was meant without the key."""
    if key == "tools":  # the main conversation has every tool, and at worst asks before it uses one
        return not component.forks
    if component.kind == "agent" and key in NOT_IN_PLUGIN_AGENTS:
        return has_own_installer(tree, plugin)
    frontmatter = component.frontmatter
    text = frontmatter.text(key)
    body = own_body(tree, component)
    if key == "agent":  # a body that starts agents, or asks the user, is meant for the main conversation
        return bool(_IN_MAIN_CONVERSATION.search(body + frontmatter.text("allowed-tools")))
    if key == "skills":
        return all(name.rpartition(":")[2] in body for name in frontmatter.entries(key))
    if key == "name" and not text.startswith("/"):
        typed = re.compile(rf"(?<![\w/.}}-])/{re.escape(text)}(?![\w/:-])")
        return not any(map(typed.search, (body, *guides(tree, plugin, parent(component.path)))))
    return False


def _faults(component: Component, plugin: Plugin) -> Iterator[Finding]:
    fields = component.frontmatter.fields
    own, foreign = (AGENT_KEYS, SKILL_KEYS) if component.kind == "agent" else (SKILL_KEYS, AGENT_KEYS)
    for key, node in fields.items():
        if key in SHARED_KEYS or key in own:
            if why := _why_ignored(component, plugin, key):
                finding = IGNORED_KEY.at(component.path, key_of(node), why, key)
                yield graded(finding, "advice") if _is_label(component, key) else finding
            elif node.value is not None and (wanted := _wanted_value(component, key)):
                written = brief(component.frontmatter.text(key)) or "as written"
                yield INVALID_VALUE.at(component.path, node, f"{key}: {written} is invalid; {wanted}", key)
        elif key not in _NEVER_STRAY and (stray := _stray_key(component, key, SHARED_KEYS + own, foreign)):
            yield stray


def _is_label(component: Component, key: str) -> bool:
    """A title under `name` asks for no other command, and `agent` beside `subtask` is there for another host."""
    if key == "name":
        return not re.fullmatch(r"/?[a-z0-9:_-]+", component.frontmatter.text(key))
    return key == "agent" and "subtask" in component.frontmatter.fields


def _suits(component: Component, key: str, known: str) -> bool:
    """Whether the value under `key` is one that the key `known` would take."""
    frontmatter = component.frontmatter
    node, text = frontmatter.get(key), frontmatter.text(key)
    if known.lower().endswith("tools"):
        names = map(tool_name, frontmatter.entries(key, spaces=True))
        return any(name.startswith("mcp__") or meant(name, KNOWN_TOOLS) for name in names)
    if known == "hooks":
        return any(event[:1].isupper() for event in node.mapping)
    if choices := SKILL_CHOICES.get(known) or AGENT_CHOICES.get(known):
        return squashed(text) in map(squashed, choices)
    if known in SWITCHES:
        return frontmatter.flag(key) is not None
    if known == "model":
        return isinstance(node.value, str) and bool(_MODEL.fullmatch(text[:200]))
    # `agents`, `path` and `skill` are words in their own right, and say something else than their neighbours.
    is_other_word = key != known and key.removesuffix("s") == known.removesuffix("s") and known in _PLAIN_WORDS
    return not is_other_word and (known == "mcpServers" or not any(each.mapping for each in (node, *node.items)))


def _stray_key(component: Component, key: str, own: tuple[str, ...], foreign: tuple[str, ...]) -> Finding | None:
    """The finding for a key that is surely meant to do something here."""
    fields, path = component.frontmatter.fields, component.path
    node = fields[key]
    if not node.value or (squashed(key), node.text.lower()) in _SAYS_THE_DEFAULT:
        return None
    if (right := meant(key, own)) and (right not in fields or squashed(right) == squashed(key)):
        if squashed(right) != squashed(key) and not _suits(component, key, right):
            return None
        fix = rename_key(path, fields, key, right, own)
        return MISSPELT_KEY.at(path, key_of(node), f"the key {key} is ignored; the host reads {right}", key, fix)
    other = next((each for each in foreign if squashed(each) == squashed(key)), None)
    # In an agent's file, `agent:` is only a label.
    if not other or other == "agent" or _COUNTERPARTS.get(other) in fields or not _suits(component, key, other):
        return None
    if other == "allowed-tools":
        message = f"{key} is ignored in an agent, so it gets every tool; restrict it with tools"
        # Only an agent's list must have commas, so a list with spaces needs more than a new name.
        certain = component.frontmatter.entries(key) == component.frontmatter.entries(key, spaces=True)
        fix = rename_key(path, fields, key, "tools", own) if certain else None
        return IGNORED_KEY.at(path, key_of(node), message, key, fix)
    if other == "tools":
        message = (
            f"{key} is ignored in a {component.kind}: allowed-tools pre-approves tools, disallowed-tools removes them"
        )
    elif component.kind == "agent":
        message = f"{key} is ignored in an agent; only skills and commands have it"
    else:
        message = f"{key} is ignored in a {component.kind}; only agents have it"
    finding = IGNORED_KEY.at(path, key_of(node), message, key)
    return graded(finding, "advice") if other in _ONLY_DESCRIBE else finding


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
