"""Which tools a skill, command or agent really has. The checks and the context figures both ask here."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tuiapp.core.host.built_ins import READ_ONLY_AGENTS
from tuiapp.core.host.tools import FOREGROUND_TOOLS, WITHHELD_FROM_SUBAGENTS, WRITING_TOOLS, tool_name

if TYPE_CHECKING:
    from tuiapp.core.model.component import Component


def is_subagent(component: Component) -> bool:
    """Whether the host limits its tools. It spares the main thread and the built-in agent `fork`."""
    if component.kind == "agent":
        return not component.main_thread
    return component.forks and component.frontmatter.text("agent") != "fork"


def why_withheld(component: Component, tool: str) -> str:
    """Why the host takes the tool away, whatever the component lists; empty if it does not."""
    frontmatter = component.frontmatter
    if not is_subagent(component) or (tool == "ExitPlanMode" and frontmatter.text("permissionMode") == "plan"):
        return ""
    if tool in WITHHELD_FROM_SUBAGENTS:
        return "subagents never get it"
    # A fork runs in the background unless it says otherwise. For an agent that says nothing, the caller chooses.
    background = frontmatter.flag("background")
    if tool in FOREGROUND_TOOLS and (component.forks if background is None else background):
        return "subagents lose it in the background"
    if component.forks and tool in WRITING_TOOLS and frontmatter.text("agent") in READ_ONLY_AGENTS:
        return f"the built-in {frontmatter.text('agent')} agent is read-only"
    return ""


def may_lose_in_background(agent: Component, tool: str) -> bool:
    """Whether an agent has the tool only when its caller runs it in the foreground."""
    return tool in FOREGROUND_TOOLS and is_subagent(agent) and agent.frontmatter.flag("background") is None


def why_lacking(component: Component, tool: str) -> str:
    """Why the component does not have the tool; empty if it does. Of the lists, `allowed-tools` restricts nothing."""
    frontmatter, is_agent = component.frontmatter, component.kind == "agent"
    if why := why_withheld(component, tool):
        return why
    key = "disallowedTools" if is_agent else "disallowed-tools"
    if any(_covers(entry, tool) for entry in frontmatter.entries(key, spaces=not is_agent) if "(" not in entry):
        return f"{key} removes it"
    if not is_agent or frontmatter.get("tools").value is None:
        return ""
    listed = frontmatter.entries("tools")
    return "" if "*" in listed or any(_covers(entry, tool) for entry in listed) else "tools does not list it"


def _covers(entry: str, tool: str) -> bool:
    """`mcp__server` and `mcp__server__*` stand for each tool of the server."""
    if entry.startswith("mcp__") and tool.startswith(entry.removesuffix("*").removesuffix("__") + "__"):
        return True
    return tool_name(entry) == tool
