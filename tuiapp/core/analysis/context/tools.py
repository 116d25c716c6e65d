"""The tools that an agent really has."""

from msgspec import Struct

from tuiapp.core.host.tools import TOOLS, tool_name
from tuiapp.core.model.component import Component
from tuiapp.core.model.tools import may_lose_in_background, why_lacking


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
            return f"all but {', '.join(self.withheld)}" if self.withheld else "all"
        return ", ".join(self.granted) or "none"


def agent_tools(agent: Component) -> AgentTools:
    frontmatter = agent.frontmatter
    listed = frontmatter.entries("tools")
    inherits = frontmatter.get("tools").value is None or "*" in listed
    denied = frontmatter.entries("disallowedTools")
    candidates = (*TOOLS, *(each for each in denied if "(" not in each)) if inherits else listed
    withheld = {entry: why for entry in candidates if (why := why_lacking(agent, tool_name(entry)))}
    granted = tuple(each for each in candidates if each not in withheld)
    note = ""
    if inherits and frontmatter.state in ("broken", "unclosed", "misplaced"):
        note = "its frontmatter cannot be read, so nothing limits its tools"
    elif inherits and "allowed-tools" in frontmatter.fields:
        note = "allowed-tools is ignored in an agent; only tools limits it"
    elif at_risk := [each for each in granted if may_lose_in_background(agent, tool_name(each))]:
        note = f"in the background, which is the default, it also loses {', '.join(at_risk)}"
    return AgentTools(inherits, granted, withheld, note)
