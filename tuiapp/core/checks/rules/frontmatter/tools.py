"""Tool lists in frontmatter."""

import re
from collections.abc import Iterator

from tuiapp.core.checks.rule import Rule, graded, part_of
from tuiapp.core.checks.rules.frontmatter.permissions import DEAD_PERMISSION, why_dead, why_wildcard_fails
from tuiapp.core.checks.wording import brief, listed, meant
from tuiapp.core.discovery.declarations import declared_map
from tuiapp.core.host.tools import KNOWN_TOOLS, tool_name
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.tools import why_lacking

NO_TOOLS = Rule(
    "no-tools",
    "error",
    "An agent that is left without tools",
    "An agent fails to launch if no entry of `tools` resolves. Names are case-sensitive, and in an agent only commas "
    "or a YAML list separate them. One whose tools are all withheld or in `disallowedTools` has none "
    "either. To give it every tool, leave the key out.",
)
WRONG_TOOL = Rule(
    "wrong-tool",
    "warning",
    "A tool name that matches nothing",
    "An entry that names no tool grants, approves or removes nothing. Names are case-sensitive. The tools of a "
    "plugin's own MCP server are named `mcp__plugin_PLUGIN_SERVER__TOOL`. Programs such as `docker` that are "
    "listed beside `Bash` get advice, and so does an entry of `allowed-tools` that is near no tool.",
)
UNKNOWN_TOOL = Rule(
    "unknown-tool",
    "advice",
    "A tool that may not exist",
    "The name is not one that Skillscape knows, nor near one. It may be new, or belong to another host.",
)
RULES = (NO_TOOLS, WRONG_TOOL, UNKNOWN_TOOL)

_COULD_BE_NEW = re.compile(r"[A-Z][A-Za-z0-9]*")
_PROGRAM = re.compile(r"[a-z][a-z0-9.-]*")
_UNKNOWN = "unknown tool"
_NO_TOOL_WORDS = frozenset({"All", "None", "Inherit", "Default"})


def check_tools(component: Component, plugin: Plugin) -> Iterator[Finding]:
    is_agent = component.kind == "agent"
    for key in ("tools", "disallowedTools") if is_agent else ("allowed-tools", "disallowed-tools"):
        if key in component.frontmatter.fields:
            yield from _check_list(component, plugin, key, component.frontmatter.entries(key, spaces=not is_agent))


def _check_list(component: Component, plugin: Plugin, key: str, entries: tuple[str, ...]) -> Iterator[Finding]:
    path, node = component.path, component.frontmatter.get(key)
    wrong = {entry: why for entry in entries if (why := _why_wrong(entry, plugin, entries))}
    faults = listed([f"{brief(entry)} ({why})" for entry, why in wrong.items()], most=4)
    if key == "tools" and wrong and wrong.keys() == set(entries):
        yield NO_TOOLS.at(path, node, f"the agent fails to launch, as no entry of tools resolves: {faults}")
    elif wrong:
        finding = WRONG_TOOL.at(path, part_of(node, next(iter(wrong))), f"in {key}, no tool matches {faults}", key)
        is_covered = key == "tools" and "Bash" in entries and all(map(_PROGRAM.fullmatch, wrong))
        # allowed-tools takes nothing away, so an entry that means no tool of this host costs nothing.
        is_harmless = set(wrong.values()) == {_UNKNOWN} and (is_covered or key == "allowed-tools")
        yield graded(finding, "advice") if is_harmless else finding
    names = [tool_name(entry) for entry in entries if entry not in wrong]
    if unknown := [name for name in names if name not in KNOWN_TOOLS and _COULD_BE_NEW.fullmatch(name)]:
        message = f"{key} names {listed(unknown)}, which may be new or may not exist"
        yield UNKNOWN_TOOL.at(path, part_of(node, unknown[0]), message, key)
    if key == "tools" and names and not any(map(component.has_tool, names)):
        lost = listed([f"{brief(name)} ({why_lacking(component, name)})" for name in names], most=4)
        yield NO_TOOLS.at(path, node, f"the agent has no tools to start with: {lost}; list a tool that it can have")
    for entry in entries:
        # In an agent's lists a path is no permission rule: the entry stands for the whole tool.
        if why := why_wildcard_fails(entry) if component.kind == "agent" else why_dead(entry, entries):
            yield DEAD_PERMISSION.at(path, part_of(node, entry), f"in {key}, {brief(entry)} {why}", entry)


def _why_wrong(entry: str, plugin: Plugin, entries: tuple[str, ...]) -> str:
    name = entry.partition("(")[0].strip()
    if entry.count("(") > entry.count(")") and not entry.endswith(")"):
        return "its parenthesis is not closed"
    if (name in KNOWN_TOOLS and (entry == name or entry.endswith(")"))) or name == "*":
        return ""
    if name.startswith("mcp__") and " " not in name:
        right = plugin_tool_name(name, plugin)
        # Beside the right name, the other one serves a user who adds the server by hand.
        return (
            f"{'with its prefix' if plugin.prefix else 'in a tool name'} it is {right}"
            if right and right not in entries
            else ""
        )
    if " " in entry and entry.partition(" ")[0].partition("(")[0] in KNOWN_TOOLS:
        return "separate tools with commas, not spaces"
    if right := meant(name, KNOWN_TOOLS):
        return f"names are case-sensitive: write {right}" if right.lower() == name.lower() else f"write {right}"
    return "" if _COULD_BE_NEW.fullmatch(name) and name not in _NO_TOOL_WORDS else _UNKNOWN


def own_servers(plugin: Plugin) -> list[str]:
    """The keys of a plugin's MCP servers. A project's have no prefix, so they are left out."""
    declarations = plugin.declarations if plugin.layout == "plugin" else ()
    return [key for each in declarations if each.kind == "mcp" for key in declared_map(each).mapping]


def plugin_tool_name(name: str, plugin: Plugin) -> str | None:
    """The right name, if `name` means a tool of one's own server but lacks the plugin's part or keeps a dot."""
    server, separator, tool = name.removeprefix("mcp__").partition("__")
    prefix = f"plugin_{plugin.name}_" if plugin.layout == "plugin" else ""
    keys = [key for each in plugin.declarations if each.kind == "mcp" for key in declared_map(each).mapping]
    if server in (_in_tool_name(prefix + key) for key in keys):
        return None
    for key in keys:
        spellings = (key, prefix + key, prefix.removeprefix("plugin_") + key)
        if _in_tool_name(server) in map(_in_tool_name, spellings):
            return f"mcp__{_in_tool_name(prefix + key)}{separator}{tool}"
    return None


def _in_tool_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)
