"""Hook events, and what their matchers are tested against."""

import re
import warnings
from collections.abc import Iterator

from tuiapp.core.checks.tools import KNOWN_TOOLS, plugin_tool_name
from tuiapp.core.checks.wording import listed, meant
from tuiapp.core.model.layout import Plugin

TOOL_EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied")
_AGENT_EVENTS = ("SubagentStart", "SubagentStop")
_WITHOUT_MATCHER = (
    *("UserPromptSubmit", "Stop", "PostToolBatch", "TeammateIdle", "TaskCreated", "TaskCompleted", "WorktreeCreate"),
    *("WorktreeRemove", "MessageDisplay", "CwdChanged"),
)
_SOURCES = {
    "SessionStart": ("startup", "resume", "clear", "compact", "fork"),
    "Setup": ("init", "maintenance"),
    "PreCompact": ("manual", "auto"),
    "PostCompact": ("manual", "auto"),
}
EVENTS = (
    *TOOL_EVENTS,
    *_AGENT_EVENTS,
    *_WITHOUT_MATCHER,
    *_SOURCES,
    *("UserPromptExpansion", "SessionEnd", "Notification", "StopFailure", "ConfigChange", "DirectoryAdded"),
    *("FileChanged", "InstructionsLoaded", "Elicitation", "ElicitationResult", "PreModelSwitch", "PostModelSwitch"),
)

_LONGEST_MATCHER = 1_000
_PLAIN_NAMES = re.compile(r"[\w\s|,-]+")
_CONDITION = re.compile(
    r"(?:^|\|)[A-Z]\w+(?:\((?!\?)[^)]*[\s:*./][^)]*\)|\([a-z]+\)|:\S)|==|&&|\btool_(?:name|input)\b"
)
_FILE_PATTERN = re.compile(r"[^|]*(?:\\\.|\*\.)\w+\$?")
_JAVASCRIPT_ONLY = re.compile(r"\(\?<(?![=!])|\\[A-Za-z]|\[\^\]")


def why_no_match(event: str, matcher: str, plugin: Plugin, agents: set[str]) -> str:
    """What is wrong with a matcher, if anything. `agents` are the bare names of the plugin's own."""
    if matcher.strip() in ("", "*", ".*") or len(matcher) > _LONGEST_MATCHER:
        return ""
    if event in _WITHOUT_MATCHER:
        return f"is ignored: {event} has nothing to match, so the hook runs every time; test in the script"
    if event == "FileChanged":
        return ""
    if _PLAIN_NAMES.fullmatch(matcher):
        names = [name.strip() for name in re.split("[|,]", matcher) if name.strip()]
        return next(_wrong_names(event, names, plugin, agents), "")
    if event in TOOL_EVENTS and (_CONDITION.search(matcher) or _FILE_PATTERN.fullmatch(matcher)):
        return 'never matches: a matcher tests the tool name alone; put a rule such as Bash(git *) under "if"'
    if problem := _regex_problem(matcher):
        return f"is not a valid regular expression ({problem}), so it never matches"
    for server in re.findall(r"mcp__[\w-]+?__", matcher) if event in TOOL_EVENTS else ():
        if (right := plugin_tool_name(server, plugin)) and "mcp__plugin_" not in matcher:
            return f"never matches the plugin's own server, whose tools have the prefix {right}"
    return ""


def _wrong_names(event: str, names: list[str], plugin: Plugin, agents: set[str]) -> Iterator[str]:
    for name in names:
        if event in TOOL_EVENTS:
            if why := _wrong_tool(name, plugin, names):
                yield f"never matches {name}: {why}"
        elif event in _AGENT_EVENTS and name in agents and plugin.prefix:
            yield f"never matches {name}: a plugin's agent has its prefix, as in ^{plugin.prefix}{name}$"
        elif (sources := _SOURCES.get(event)) and name not in sources:
            may_be_new = name.islower() and not meant(name, sources) and not set(names).isdisjoint(sources)
            if not may_be_new:
                yield f"never matches {name}: {event} is matched against {listed(sources, 'or')}"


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
    if matcher.startswith("(?i)"):
        return "JavaScript has no (?i)"
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(_JAVASCRIPT_ONLY.sub(lambda part: "(" if part[0][0] == "(" else "x", matcher))
    except re.error as error:
        return "" if "look-behind" in error.msg else error.msg
    except (RecursionError, OverflowError):
        return ""
    return ""
