"""The tools, their older names, and which of them a subagent gets."""

from tuiapp.core.base.text import word_set

TOOLS = (
    *("Agent", "AskUserQuestion", "Bash", "Edit", "EnterPlanMode", "Glob", "Grep", "NotebookEdit", "Read", "Skill"),
    *("TodoWrite", "WebFetch", "WebSearch", "Write"),
)
"""The common tools."""
TOOL_ALIASES = {"Task": "Agent", "MultiEdit": "Edit", "SlashCommand": "Skill"}
WITHHELD_FROM_SUBAGENTS = word_set(
    """AskUserQuestion EndConversation EnterPlanMode ExitPlanMode ScheduleWakeup TaskOutput WaitForMcpServers
    Workflow"""
)
FOREGROUND_TOOLS = word_set(
    """CronCreate CronDelete CronList ListAgents ListMcpResourcesTool PushNotification ReadMcpResourceTool
    RemoteTrigger ReportFindings SendUserFile ShareOnboardingGuide TaskCreate TaskGet TaskList TaskUpdate"""
)
"""What a subagent also loses in the background."""
WRITING_TOOLS = ("Write", "Edit", "NotebookEdit")
SHELL_TOOLS = ("Bash", "PowerShell")
_OTHER_TOOLS = word_set(
    "Artifact EnterWorktree ExitWorktree LSP Monitor PowerShell SendMessage SubagentHandback TaskStop ToolSearch"
)
FORMER_TOOLS = word_set("BashOutput KillBash KillShell LS NotebookRead TeamCreate TeamDelete TodoRead")
KNOWN_TOOLS = tuple(
    sorted({*TOOLS, *TOOL_ALIASES} | WITHHELD_FROM_SUBAGENTS | FOREGROUND_TOOLS | _OTHER_TOOLS | FORMER_TOOLS)
)
"""The host gains tools often, so a name that is not here may be sound."""
PATH_RULE_TOOLS = {"Write": "Edit", "NotebookEdit": "Edit", "MultiEdit": "Edit", "Glob": "Read"}
"""The tools whose paths are checked against another tool's permission rules."""


def tool_name(entry: str) -> str:
    """The tool that an entry of a tool list names: `Task(tester)` names `Agent`."""
    name = entry.partition("(")[0].strip()
    return TOOL_ALIASES.get(name, name)
