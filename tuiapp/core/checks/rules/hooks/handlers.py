"""Hooks, wherever they are declared."""

import json
import re
from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.checks.fixes import rename_key
from tuiapp.core.checks.rule import CheckContext, Rule, graded, key_of, value_of
from tuiapp.core.checks.rules.hooks.behaviour import check_behaviour
from tuiapp.core.checks.rules.hooks.matchers import NEVER, why_no_match
from tuiapp.core.checks.rules.hooks.options import HOOK_OPTION, HOOK_SHAPE, check_options
from tuiapp.core.checks.rules.hooks.scripts import Launch, check_direct_call, check_shell_command
from tuiapp.core.checks.wording import brief, listed, meant, squashed
from tuiapp.core.discovery.declarations import Item, declared_items, declared_map
from tuiapp.core.host.hooks import EVENTS, HANDLER_KEYS, MODEL_EVENTS, WITHOUT_HTTP
from tuiapp.core.model.data import Node
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Declaration, Plugin

HOOK_EVENT = Rule(
    "hook-event",
    "error",
    "A hook on an event that does not exist",
    "Event names are exact and case-sensitive, such as `PreToolUse` and `SessionStart`. A hook under any other name "
    "never runs.",
)
HOOK_MATCHER = Rule(
    "hook-matcher",
    "warning",
    "A matcher that never matches, or is ignored",
    "Plain names joined by `|` or `,` match exactly; anything else is a JavaScript regular expression. On tool events "
    "it is tested against the tool's name alone, never its arguments. On `SubagentStart` and `SubagentStop` it is "
    "tested against the agent's whole name. Events such as `Stop` and `UserPromptSubmit` ignore it.",
)
HOOK_TYPE = Rule(
    "hook-type",
    "error",
    "A handler that its event does not take",
    "Handlers of type `prompt` and `agent` run only on the tool events, `PostToolBatch`, `Stop`, `SubagentStop`, "
    "`TaskCreated`, `TaskCompleted`, `TeammateIdle`, `UserPromptSubmit` and `UserPromptExpansion`. `SessionStart` and "
    "`Setup` take no `http` either. Use a `command` handler there.",
)
UNKNOWN_EVENT = Rule(
    "unknown-event",
    "advice",
    "An event or handler type that may be new",
    "The name is not one that Skillscape knows, nor near one. If the host does not know it either, the hook never "
    "runs.",
)
RULES = (HOOK_EVENT, HOOK_SHAPE, HOOK_TYPE, HOOK_MATCHER, HOOK_OPTION, UNKNOWN_EVENT)

_OTHER_TOOLS_EVENT = re.compile(
    r"(?:Before|After|On)[A-Z]|(?:Pre|Post)(?:Commit|Push|Edit|Write|Bash|Tool|Install|Prompt|Response|Session)"
    r"|Session(?:Stop|Begin)|(?:User)?Prompt(?:Submit)?$|ToolUse|Start(?:up)?$"
)
_ONE_GROUP = '[{"matcher": "...", "hooks": [{"type": "command", "command": "..."}]}]'


def check_hooks(declaration: Declaration, plugin: Plugin, context: CheckContext) -> Iterator[Finding]:
    path, items = declaration.path, list(declared_items(declaration))

    # A fault of an event or a group is shown on its first handler.
    first_of_event = {each.key: each.id for each in reversed(items)}
    first_of_group = {id(each.group): each.id for each in reversed(items)}
    yield from _wrapper(declaration)
    events = declared_map(declaration).mapping
    idle: set[int] = set()  # groups that never run, which is their one alarm
    for event, groups in events.items():
        if event in EVENTS or not isinstance(groups.value, str) or event not in ("description", "$schema", "version"):
            yield from _owned(_event(path, event, groups, events), first_of_event.get(event))
            for group in groups.value if isinstance(groups.value, list) else ():
                yield from _owned(_group(path, event, group, plugin, context), first_of_group.get(id(group)))
                if _matcher_fault(event, group, plugin, context).startswith(NEVER):
                    idle.add(id(group))
    owner = context.components.get(path)
    in_skill = owner is not None and owner.kind != "agent"
    # The live ones go first, since a script that both kinds run has each of its findings once.
    for item in sorted(items, key=lambda each: id(each.group) in idle):
        if item.node.mapping and (item.node is not item.group or "command" in item.node.mapping):
            launch = Launch(f"the {item.key} hook", path, item.node.get("command"), plugin, context.tree)
            for finding in _owned(_handler(launch, item, in_skill), item.id):
                is_moot = id(item.group) in idle and finding.rule != HOOK_SHAPE.id
                yield graded(finding, "advice") if is_moot else finding


def _owned(findings: Iterator[Finding], component: str | None) -> Iterator[Finding]:
    return (replace(finding, component=component) for finding in findings)


def _wrapper(declaration: Declaration) -> Iterator[Finding]:
    path, node, events = declaration.path, declaration.node, declared_map(declaration)
    wrapped = "hooks" in node.mapping
    if not isinstance(events.value, dict):
        message = f'the hooks do not load: "hooks" must be an object keyed by event, as in {{"Stop": {_ONE_GROUP}}}'
        yield HOOK_SHAPE.at(path, key_of(events), message, "events")
    elif declaration.whole_file and not wrapped and any(not each.text for each in events.mapping.values()):
        message = (
            'the hooks do not load: the top-level "hooks" wrapper is missing; write {"hooks": {...}} around the events'
        )
        yield HOOK_SHAPE.at(path, node, message, "wrapper")
    elif wrapped and not declaration.whole_file:
        message = 'the hooks do not load: "hooks" is nested twice; only a hooks file has that wrapper, so remove one'
        yield HOOK_SHAPE.at(path, key_of(events), message, "wrapper")


def _event(path: str, event: str, groups: Node, events: dict[str, Node]) -> Iterator[Finding]:
    if event in EVENTS:
        if not isinstance(groups.value, list):
            message = f"the {event} hook does not load: its value must be a list (array) of groups, as in {_ONE_GROUP}"
            yield HOOK_SHAPE.at(path, key_of(groups), message, event)
    elif right := meant(event, EVENTS):
        message = f"{event} is not an event, so its hooks never run; names are case-sensitive: write {right}"
        fix = rename_key(path, events, event, right, EVENTS) if squashed(right) == squashed(event) else None
        yield HOOK_EVENT.at(path, key_of(groups), message, event, fix)
    elif not re.fullmatch(r"[A-Z][A-Za-z]+", event) or _OTHER_TOOLS_EVENT.match(event):
        message = (
            f"{brief(event)} is not an event, so its hooks never run; use one such as PreToolUse, Stop or SessionStart"
        )
        yield HOOK_EVENT.at(path, key_of(groups), message, event)
    else:
        yield UNKNOWN_EVENT.at(
            path, key_of(groups), f"{event} is not a known event; unless it is new, it never fires", event
        )


def _matcher_fault(event: str, group: Node, plugin: Plugin, context: CheckContext) -> str:
    members = context.components.values() if event.startswith("Subagent") else ()
    return why_no_match(event, group.get("matcher").text, plugin, [each for each in members if each.kind == "agent"])


def _group(path: str, event: str, group: Node, plugin: Plugin, context: CheckContext) -> Iterator[Finding]:
    matcher, handlers = group.get("matcher"), group.get("hooks")
    subject = f"{event} {matcher.text}".strip()
    if not isinstance(handlers.value, list) or not all(each.mapping for each in handlers.value):
        message = f'the {event} hook does not load: each group needs a nested "hooks" list (array) of handler objects'
        yield HOOK_SHAPE.at(path, value_of(group, "hooks"), f"{message}, as in {_ONE_GROUP}", subject)
    if not isinstance(matcher.value, str | None):
        message = f'the {event} hook does not load: its matcher must be a string, such as "Edit|Write"'
        yield HOOK_SHAPE.at(path, matcher, message, f"{event} matcher")
    elif why := _matcher_fault(event, group, plugin, context):
        yield HOOK_MATCHER.at(path, matcher, f'the {event} matcher "{brief(matcher.text)}" {why}', subject)
    for key, node in group.mapping.items():
        if key != "matcher" and "matcher" not in group.mapping and meant(key, ("matcher",)):
            message = f'"{key}" is ignored, so the {event} hook runs every time; the host reads "matcher"'
            fix = rename_key(path, group.mapping, key, "matcher", ("matcher",))
            yield HOOK_OPTION.at(path, key_of(node), message, f"{event} {key}", fix)
        elif key in ("if", "async", "once") and node.value and isinstance(handlers.value, list):
            message = f'"{key}" is ignored on a group of {event} hooks; move it into each handler'
            yield HOOK_OPTION.at(path, key_of(node), message, f"{event} {key}")


def _handler(launch: Launch, item: Item, in_skill: bool) -> Iterator[Finding]:
    """A handler that is not nested in a group has its finding for that, and only its command is judged."""
    event, handler = item.key, item.node
    if item.group and item.group is not handler:
        yield from _handler_shape(launch, event, handler)
        yield from check_options(launch, event, handler, item.group.get("matcher").text, in_skill)
    command = handler.get("command").text
    if "args" in handler.mapping:
        yield from check_direct_call(launch, command, [each.text for each in handler.get("args").items])
    elif command and handler.get("shell").text != "powershell":
        yield from check_shell_command(launch, command)
    if command:
        yield from check_behaviour(launch, event, handler)


def _handler_shape(launch: Launch, event: str, handler: Node) -> Iterator[Finding]:
    kind = handler.get("type")
    fails = f"{launch.what} does not load"
    at_type = replace(launch, place=value_of(handler, "type"))
    if kind.text not in HANDLER_KEYS:
        types = listed(list(HANDLER_KEYS), "or")
        if not kind.text:
            yield at_type.finding(HOOK_SHAPE, f'{fails}: its "type" is missing; use {types}', "type")
        elif (bare := kind.text.strip()) in HANDLER_KEYS:
            written = json.dumps(kind.text[:100], ensure_ascii=False)
            message = f'{fails}: the type {written} is invalid because of the spaces around it; write "{bare}"'
            yield at_type.finding(HOOK_SHAPE, message, "type")
        elif meant(kind.text, tuple(HANDLER_KEYS)) or handler.mapping.keys() & {"command", "script", "url", "prompt"}:
            yield at_type.finding(HOOK_SHAPE, f'{fails}: the type "{brief(kind.text)}" is invalid; use {types}', "type")
        else:
            yield at_type.finding(UNKNOWN_EVENT, f"{launch.what} has the unknown type {brief(kind.text)}", "type")
    asks_model = kind.text in ("prompt", "agent") and event in EVENTS and event not in MODEL_EVENTS
    if asks_model or (kind.text == "http" and event in WITHOUT_HTTP):
        message = f"{launch.what} never runs: {event} does not support the type {kind.text}; use a command hook"
        yield at_type.finding(HOOK_TYPE, message, "type")
    for key in HANDLER_KEYS.get(kind.text, ()):
        if not handler.get(key).text.strip():
            message = f'{fails}: a handler of type {kind.text} needs "{key}" as a string, and it is missing'
            yield at_type.finding(HOOK_SHAPE, message, key)
