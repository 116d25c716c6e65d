"""Hook events, and what their matchers are tested against."""

import re
import warnings
from collections.abc import Iterable

from tuiapp.core.checks.rules.frontmatter.tools import plugin_tool_name
from tuiapp.core.checks.wording import listed, meant
from tuiapp.core.host.built_ins import BUILT_IN_AGENTS
from tuiapp.core.host.hooks import AGENT_EVENTS, FORMER_SOURCES, SOURCES, TOOL_EVENTS, WITHOUT_MATCHER
from tuiapp.core.host.tools import KNOWN_TOOLS
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import Plugin

NEVER = ("never matches:", "is not a valid")
"""How a fault opens that keeps the whole matcher from matching."""

_LONGEST_MATCHER = 1_000
_PLAIN_NAMES = re.compile(r"[\w\s|,-]+")
_LITERAL = re.compile(r"(\^?)([\w:-]+)(\$|\.[*+]\$?|)")
_ONE_GROUP = re.compile(r"([^()|]*)\((?:\?:)?([^()]*)\)([^()|?*+]*)")
_NOT_JAVASCRIPT = re.compile(r"\\.|\[(?:\\.|[^]\\])*\]|(\(\?(?:P[<=]|>|#|[aiLmsux]+\))|[*+?]\+)")
_CONDITION = re.compile(
    r"(?:^|\|)[A-Z]\w+(?:\((?!\?)[^)]*[\s:*./][^)]*\)|\([a-z]+\)|:\S)|==|&&|\btool_(?:name|input)\b"
)
_FILE_PATTERN = re.compile(r"[^|]*(?:\\\.|\*\.)\w+\$?")
_JAVASCRIPT_ONLY = re.compile(r"\(\?<(?![=!])|\\[A-Za-z]|\[\^\]")


def why_no_match(event: str, matcher: str, plugin: Plugin, agents: list[Component]) -> str:
    """What is wrong with a matcher, if anything."""
    if matcher.strip() in ("", "*", ".*") or len(matcher) > _LONGEST_MATCHER:
        return ""
    if event in WITHOUT_MATCHER:
        return f"is ignored: {event} has nothing to match, so the hook runs every time; test in the script"
    if event == "FileChanged":
        return ""
    if _PLAIN_NAMES.fullmatch(matcher):
        names = [name.strip() for name in re.split("[|,]", matcher) if name.strip()]
        return _first_fault({name: _wrong_name(event, name, names, plugin, agents) for name in names})
    if event in TOOL_EVENTS and (_CONDITION.search(matcher) or _FILE_PATTERN.fullmatch(matcher)):
        return 'never matches: a matcher tests the tool name alone; put a rule such as Bash(git *) under "if"'
    if problem := _regex_problem(matcher):
        return f"is not a valid regular expression ({problem}), so it never matches"
    if anchor := re.search(r"(?<!\\)\\[AZz]", matcher):
        return f"never matches: in a JavaScript regular expression {anchor[0]} is only a letter; use ^ and $"
    parts = _alternatives(matcher)
    if fault := _first_fault({part: _wrong_pattern(event, part, parts, plugin, agents) for part in parts}):
        return fault
    for server in re.findall(r"mcp__[\w.-]+?__", matcher.replace("\\.", ".")) if event in TOOL_EVENTS else ():
        if (right := plugin_tool_name(server, plugin)) and "mcp__plugin_" not in matcher:
            return f"never matches the plugin's own server, whose tools have the prefix {right}"
    return ""


def _first_fault(faults: dict[str, str]) -> str:
    """Of each alternative, why it never matches. One that is the whole matcher is not named again."""
    for name, why in faults.items():
        if why:
            return f"never matches {name}: {why}" if len(faults) > 1 else f"never matches: {why}"
    return ""


def _wrong_name(event: str, name: str, names: list[str], plugin: Plugin, agents: list[Component]) -> str:
    if event in TOOL_EVENTS:
        return _wrong_tool(name, plugin, names)
    if event in AGENT_EVENTS:
        return _wrong_agent(name, plugin, agents)
    sources = SOURCES.get(event)
    if not sources or name in sources or name in FORMER_SOURCES:
        return ""
    why = f"{event} is matched against {listed(sources, 'or', most=10)}"
    if other := next((each for each, known in SOURCES.items() if name in known), None):
        return f"{why}; {name} belongs to the {other} event"
    if whole := [each for each in sources if name in each.split("_") or each.startswith(name)]:
        return f"a plain name must equal the whole value; write {listed(whole, 'or')}"
    may_be_new = name.islower() and not meant(name, sources) and not set(names).isdisjoint(sources)
    return "" if may_be_new else why


def _wrong_agent(name: str, plugin: Plugin, agents: list[Component]) -> str:
    if plugin.prefix and any(each.name == name and each.plugin == plugin.id for each in agents):
        return f"a plugin's agent has its prefix, as in ^{plugin.prefix}{name}$"
    known = (*sorted(BUILT_IN_AGENTS), *(each.host_name for each in agents))
    # Loose skills are installed beside agents that their library does not hold.
    return "" if name in known or plugin.layout == "library" else _no_such_agent(name, known)


def _alternatives(matcher: str) -> list[str]:
    """`^(a|b)$` gives `^a$` and `^b$`. A pattern with more groups stays whole."""
    if group := _ONE_GROUP.fullmatch(matcher):
        return [f"{group[1]}{each}{group[3]}" for each in group[2].split("|")]
    return [matcher] if "(" in matcher or "[" in matcher else matcher.split("|")


def _wrong_pattern(event: str, pattern: str, parts: list[str], plugin: Plugin, agents: list[Component]) -> str:
    """Only a literal name, with or without anchors, is judged: a user's pattern could take for ever to run."""
    literal = _LITERAL.fullmatch(pattern)
    if not literal:
        return ""
    name = literal[2]

    def finds(names: Iterable[str]) -> bool:
        return any(re.search(pattern, each) for each in names)

    if event in TOOL_EVENTS:
        is_exact = literal[1] and literal[3] == "$"
        is_wrong = not finds(KNOWN_TOOLS) and (is_exact or not name.startswith("mcp__"))
        return _wrong_tool(name, plugin, [part.strip("^$") for part in parts]) if is_wrong else ""
    if event in SOURCES:
        names = [part.strip("^$") for part in parts]
        return "" if finds(SOURCES[event]) else _wrong_name(event, name, names, plugin, agents)
    known = tuple(each.host_name for each in agents)
    if event not in AGENT_EVENTS or not plugin.prefix or finds((*known, *BUILT_IN_AGENTS)):
        return ""
    if finds(each.name for each in agents if each.plugin == plugin.id):
        right = f"^{plugin.prefix}{pattern[1:]}"
        return "" if right in parts else f"a plugin's agent has its prefix, as in {right}"
    return _no_such_agent(name, known) if name.startswith(plugin.prefix) else ""


def _no_such_agent(name: str, known: tuple[str, ...]) -> str:
    right = meant(name, known)
    return f"the agent {name} does not exist; " + (f"did you mean {right}?" if right else "add it or mend the name")


def _wrong_tool(name: str, plugin: Plugin, names: list[str]) -> str:
    if name in KNOWN_TOOLS:
        return ""
    if name.startswith("mcp__"):
        if (right := plugin_tool_name(name, plugin)) and right not in names:
            return f"with the plugin's prefix it is {right}{'' if '__' in name[5:] else '__.*'}"
        return "" if "__" in name[5:] else f"a plain name must match exactly; for the server's tools write {name}__.*"
    if " " in name:
        return "join tool names with |, not with spaces"
    right = meant(name, KNOWN_TOOLS)
    return f"tool names are exact and case-sensitive; write {right}" if right and right not in names else ""


def _regex_problem(matcher: str) -> str:
    """Python's dialect stands in for JavaScript's, without the parts where they differ."""
    if foreign := next(filter(None, _NOT_JAVASCRIPT.findall(matcher)), None):
        return f"JavaScript has no {foreign}" + ("; write (?<name>" if foreign == "(?P<" else "")
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(_JAVASCRIPT_ONLY.sub(lambda part: "(" if part[0][0] == "(" else "x", matcher))
    except re.error as error:
        return "" if "look-behind" in error.msg else error.msg
    except (RecursionError, OverflowError):
        return ""
    return ""
