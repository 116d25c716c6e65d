"""Tool lists in frontmatter."""

import re
from collections.abc import Iterator

from tuiapp.core.checks.rule import Rule, part_of
from tuiapp.core.checks.wording import brief, listed, meant
from tuiapp.core.discovery.declarations import declared_map
from tuiapp.core.host.tools import KNOWN_TOOLS, WITHHELD_FROM_SUBAGENTS, tool_name
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Plugin

NO_TOOLS = Rule(
    "no-tools",
    "error",
    "An agent none of whose tools exist",
    "An agent fails to launch if no entry of `tools` resolves. Names are case-sensitive, and in an agent only commas "
    "or a YAML list separate them. To give it every tool, leave the key out.",
)
WRONG_TOOL = Rule(
    "wrong-tool",
    "warning",
    "A tool name that matches nothing",
    "An entry that names no tool grants, approves or removes nothing. Names are case-sensitive. The tools of a "
    "plugin's own MCP server are named `mcp__plugin_PLUGIN_SERVER__TOOL`.",
)
WITHHELD_TOOL = Rule(
    "withheld-tool",
    "warning",
    "A tool that a subagent never gets",
    "Subagents never get `AskUserQuestion` or `EnterPlanMode`, even if they list them. Have the agent return its "
    "question to the caller, or make it a skill.",
)
UNKNOWN_TOOL = Rule(
    "unknown-tool",
    "advice",
    "A tool that may not exist",
    "The name is not one that Skillscape knows, nor near one. It may be new, or belong to another host.",
)
RULES = (NO_TOOLS, WRONG_TOOL, WITHHELD_TOOL, UNKNOWN_TOOL)

_COULD_BE_NEW = re.compile(r"[A-Z][A-Za-z0-9]*")
_INSTEAD = "have it return its question to the caller"
_NO_TOOL_WORDS = frozenset({"All", "None", "Inherit", "Default"})


def check_tools(component: Component, plugin: Plugin) -> Iterator[Finding]:
    is_agent = component.kind == "agent"
    yield from _asks_the_user(component)
    for key in ("tools", "disallowedTools") if is_agent else ("allowed-tools", "disallowed-tools"):
        if key in component.frontmatter.fields:
            yield from _check_list(component, plugin, key, component.frontmatter.entries(key, spaces=not is_agent))


def _asks_the_user(agent: Component) -> Iterator[Finding]:
    """Where the agent lists the tool, that list has the finding."""
    for hazard in agent.facts.hazards:
        if hazard.kind == "question" and hazard.text not in agent.frontmatter.entries("tools"):
            message = f"the agent is told to use {hazard.text}, which a subagent never gets; {_INSTEAD}"
            yield WITHHELD_TOOL.at(agent.path, hazard.span, message)


def _check_list(component: Component, plugin: Plugin, key: str, entries: tuple[str, ...]) -> Iterator[Finding]:
    path, node = component.path, component.frontmatter.get(key)
    wrong = {entry: why for entry in entries if (why := _why_wrong(entry, plugin))}
    faults = listed([f"{brief(entry)} ({why})" for entry, why in wrong.items()], most=4)
    if key == "tools" and wrong and wrong.keys() == set(entries):
        yield NO_TOOLS.at(path, node, f"the agent fails to launch, as no entry of tools resolves: {faults}")
    elif wrong:
        yield WRONG_TOOL.at(path, part_of(node, next(iter(wrong))), f"in {key}, no tool matches {faults}", key)
    names = [tool_name(entry) for entry in entries if entry not in wrong]
    if unknown := [name for name in names if name not in KNOWN_TOOLS and _COULD_BE_NEW.fullmatch(name)]:
        message = f"{key} names {listed(unknown)}, which may be new or may not exist"
        yield UNKNOWN_TOOL.at(path, part_of(node, unknown[0]), message, key)
    if key == "tools" and (withheld := [name for name in names if name in WITHHELD_FROM_SUBAGENTS]):
        message = f"a subagent never gets {listed(withheld)}, even if listed; {_INSTEAD}"
        yield WITHHELD_TOOL.at(path, part_of(node, withheld[0]), message)


def _why_wrong(entry: str, plugin: Plugin) -> str:
    name = entry.partition("(")[0].strip()
    if entry.count("(") > entry.count(")") and not entry.endswith(")"):
        return "its parenthesis is not closed"
    if (name in KNOWN_TOOLS and (entry == name or entry.endswith(")"))) or name == "*":
        return ""
    if name.startswith("mcp__") and " " not in name:
        right = plugin_tool_name(name, plugin)
        return f"with the plugin's prefix it is {right}" if right else ""
    if " " in entry and entry.partition(" ")[0].partition("(")[0] in KNOWN_TOOLS:
        return "separate tools with commas, not spaces"
    if right := meant(name, KNOWN_TOOLS):
        return f"names are case-sensitive: write {right}" if right.lower() == name.lower() else f"write {right}"
    return "" if _COULD_BE_NEW.fullmatch(name) and name not in _NO_TOOL_WORDS else "unknown tool"


def plugin_tool_name(name: str, plugin: Plugin) -> str | None:
    """The right name, if `name` means a tool of the plugin's own server but lacks the plugin's part."""
    server, separator, tool = name.removeprefix("mcp__").partition("__")
    for declaration in plugin.declarations if plugin.layout == "plugin" else ():
        if declaration.kind == "mcp" and server in declared_map(declaration).mapping:
            return f"mcp__plugin_{plugin.name}_{server}{separator}{tool}"
    return None
