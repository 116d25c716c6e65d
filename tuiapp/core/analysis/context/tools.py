"""The tools that an agent really has."""

from msgspec import Struct

from tuiapp.core.host.tools import TOOLS, WITHHELD_FROM_SUBAGENTS, tool_name
from tuiapp.core.model.component import Component


class AgentTools(Struct, frozen=True):
    inherits: bool
    """With no `tools` key it has every tool of the conversation, MCP tools included."""
    granted: tuple[str, ...]
    """As written; if it inherits, the common tools that are left."""
    withheld: dict[str, str]
    """Why each of these is not among them."""
    note: str = ""

    @property
    def summary(self) -> str:
        if self.inherits:
            return f"all but {', '.join(self.withheld)}"
        return ", ".join(self.granted) or "none"


def agent_tools(agent: Component) -> AgentTools:
    frontmatter = agent.frontmatter
    listed = frontmatter.entries("tools")
    inherits = frontmatter.get("tools").value is None or "*" in listed
    denied = frontmatter.entries("disallowedTools")
    candidates = (*TOOLS, *(each for each in denied if "(" not in each)) if inherits else listed
    withheld = {}
    for entry in candidates:
        name = tool_name(entry)
        if name in WITHHELD_FROM_SUBAGENTS:
            withheld[entry] = "subagents never get it"
        elif not agent.has_tool(name) or any(_covers(each, name) for each in denied):
            withheld[entry] = "disallowedTools removes it"
    note = ""
    if inherits and frontmatter.state in ("broken", "unclosed", "misplaced"):
        note = "its frontmatter cannot be read, so nothing limits its tools"
    elif inherits and "allowed-tools" in frontmatter.fields:
        note = "allowed-tools is ignored in an agent; only tools limits it"
    return AgentTools(inherits, tuple(each for each in candidates if each not in withheld), withheld, note)


def _covers(denied: str, tool: str) -> bool:
    """`mcp__server` and `mcp__server__*` stand for each tool of the server."""
    return denied.startswith("mcp__") and tool.startswith(denied.removesuffix("*").removesuffix("__") + "__")
