"""The options of a hook's handler."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.checks.rule import Rule, key_of
from tuiapp.core.checks.rules.frontmatter.permissions import why_wildcard_fails
from tuiapp.core.checks.rules.frontmatter.tools import own_servers
from tuiapp.core.checks.rules.hooks.scripts import Launch
from tuiapp.core.checks.wording import brief, meant
from tuiapp.core.host.hooks import EVENTS, HANDLER_KEYS, HANDLER_OPTIONS, TOOL_EVENTS
from tuiapp.core.host.tools import KNOWN_TOOLS, PATH_RULE_TOOLS, tool_name
from tuiapp.core.model.data import Node
from tuiapp.core.model.finding import Finding

HOOK_SHAPE = Rule(
    "hook-shape",
    "error",
    "Hooks in the wrong shape",
    'A hooks file is `{"hooks": {EVENT: [{"matcher": "...", "hooks": [HANDLER]}]}}`. In a manifest or frontmatter the '
    "outer wrapper is left off. Each handler has a `type` and that type's keys: `command`, `url` for `http`, `server` "
    "and `tool` for `mcp_tool`, and `prompt` for `prompt` and `agent`.",
)
HOOK_OPTION = Rule(
    "hook-option",
    "warning",
    "A hook option that does not do what it seems to",
    "`timeout` is in seconds, not milliseconds. `matcher` belongs to the group, and the other options to a handler. "
    "`if` holds exactly one permission rule, and works on tool events alone. `once` counts only in a skill's "
    "frontmatter, and `async` only for a `command`. A variable in `headers` is empty unless `allowedEnvVars` lists "
    "it. A plugin's own `server` is named `plugin:PLUGIN:SERVER`. A misspelt option is ignored.",
)

_JOINED_RULES = re.compile(r"(?:^\w+|\))\s*(?:\|\|?|&&|,| or | and | )\s*(?:[A-Z]\w+|mcp__\S+)(?:\(|$|\s*[|,&])")
_ONE_RULE = re.compile(r"([\w*.-]+)(?:\(.*\))?", re.DOTALL)
_HEADER_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*+)(?!\.\w+\})")


def check_options(launch: Launch, event: str, handler: Node, matcher: str, in_skill: bool) -> Iterator[Finding]:
    for key, node in handler.mapping.items():
        here = replace(launch, place=node if key in ("timeout", "server", "if") else key_of(node))
        if key == "timeout":
            yield from _timeout(here, node)
        elif key == "args" and not isinstance(node.value, list):
            yield here.finding(
                HOOK_SHAPE, f'{launch.what} does not load: "args" must be a list (array) of strings', key
            )
        elif key == "headers":
            yield from _headers(launch, handler)
        elif key == "if":
            if why := _why_never_true(node, event, matcher):
                yield here.finding(HOOK_OPTION, f"{launch.what} never runs: {why}", key)
        elif message := _why_ignored(launch, handler, key, in_skill):
            yield here.finding(HOOK_OPTION, message, key)


def _why_ignored(launch: Launch, handler: Node, key: str, in_skill: bool) -> str:
    node, kind, what = handler.get(key), handler.get("type").text, launch.what
    is_on = node.value is True or node.text == "true"
    if key == "matcher" and node.text not in ("", "*"):
        return f'"matcher" is ignored inside a handler, so {what} runs every time; move it to the group'
    if key == "once" and is_on and not in_skill:
        return f'"once" counts only in a skill\'s frontmatter, so {what} runs every time; keep a marker in the script'
    if key in ("async", "asyncRewake") and is_on and kind in HANDLER_KEYS and kind != "command":
        return f'"{key}" is ignored in a handler of type {kind}, so the host waits for {what}; only a command takes it'
    if key == "server" and kind == "mcp_tool" and node.text in own_servers(launch.plugin):
        right = f"plugin:{launch.plugin.name}:{node.text}"
        return f"{what} fails: the bare name {node.text} is no connected server; write the plugin's own as {right}"
    if key not in HANDLER_OPTIONS and (meant_key := meant(key, HANDLER_OPTIONS)) and meant_key not in handler.mapping:
        return f'"{key}" is ignored in {what}; the host reads "{meant_key}"'
    return ""


def _why_never_true(condition: Node, event: str, matcher: str) -> str:
    rule, one = condition.text.strip()[:1_000], '"if" takes exactly one permission rule'
    if condition.value in (None, ""):
        return ""
    if event in EVENTS and event not in TOOL_EVENTS:
        return '"if" works on tool events alone; test in the script'
    if not isinstance(condition.value, str):
        return f"{one} as a string, not a list or another type; give each rule a separate handler"
    if _JOINED_RULES.search(rule):
        return f"{one}, and {brief(rule)} joins several; give each rule a separate handler"
    if not (parts := _ONE_RULE.fullmatch(rule)):
        return f"{one}, such as Bash(git *), and {brief(rule)} is none; test anything else in the script"
    tool = parts[1]
    if tool not in KNOWN_TOOLS and (right := meant(tool, KNOWN_TOOLS)):
        return f'"if" never matches, as no tool is named {tool}; write {right}'
    if why := why_wildcard_fails(rule):
        return f"{brief(rule)} {why}"
    matched = {_family(name.strip()) for name in re.split("[|,]", matcher)}
    if tool in KNOWN_TOOLS and matched <= set(KNOWN_TOOLS) and _family(tool) not in matched:
        return f'"if" is about {tool}, which the matcher "{matcher}" never matches; make the two agree'
    return ""


def _family(tool: str) -> str:
    """A rule for Edit or Read also covers the tools that work like it."""
    return "Read" if tool == "Grep" else PATH_RULE_TOOLS.get(tool, tool_name(tool))


def _headers(launch: Launch, handler: Node) -> Iterator[Finding]:
    allowed = {each.text for each in handler.get("allowedEnvVars").items}
    for header, value in handler.get("headers").mapping.items():
        for name in _HEADER_VARIABLE.findall(value.text):
            if name not in allowed:
                message = (
                    f'{launch.what} sends the header {brief(header)} with ${name} empty; list it in "allowedEnvVars"'
                )
                yield replace(launch, place=value).finding(HOOK_OPTION, message, name)


def _timeout(launch: Launch, node: Node) -> Iterator[Finding]:
    seconds = node.value
    if not launch.path.endswith(".json") and re.fullmatch(r"\d{1,12}(?:\.\d+)?", node.text):
        seconds = float(node.text)  # YAML values keep their text
    if isinstance(seconds, bool) or not isinstance(seconds, int | float) or seconds <= 0:
        yield launch.finding(
            HOOK_SHAPE, f"{launch.what} does not load: its timeout must be a number of seconds", "timeout"
        )
    elif 1000 <= seconds < 10**9 and seconds % 1000 == 0:
        message = (
            f"the timeout of {launch.what} is in seconds, not milliseconds: {seconds:.0f} is {seconds / 60:.0f} minutes"
        )
        finding = launch.finding(HOOK_OPTION, f"{message}; write {seconds / 1000:.0f}", "timeout")
        yield replace(finding, cause=f"{launch.path} timeout")
