"""The tools, and their older names."""

TOOLS = (
    *("Agent", "AskUserQuestion", "Bash", "Edit", "EnterPlanMode", "Glob", "Grep", "NotebookEdit", "Read", "Skill"),
    *("TodoWrite", "WebFetch", "WebSearch", "Write"),
)
"""The common tools. The host has more, so a name that is not here may be sound."""
TOOL_ALIASES = {"Task": "Agent", "MultiEdit": "Edit", "SlashCommand": "Skill"}
WITHHELD_FROM_SUBAGENTS = frozenset({"AskUserQuestion", "EnterPlanMode"})
KNOWN_TOOLS = (
    *TOOLS,
    *TOOL_ALIASES,
    *("BashOutput", "CronCreate", "CronDelete", "CronList", "EnterWorktree", "ExitPlanMode", "ExitWorktree"),
    *("KillBash", "KillShell", "ListMcpResourcesTool", "LS", "LSP", "Monitor", "NotebookRead", "PowerShell"),
    *("ReadMcpResourceTool", "SendMessage", "TaskCreate", "TaskGet", "TaskList", "TaskOutput", "TaskStop"),
    *("TaskUpdate", "TeamCreate", "TeamDelete", "TodoRead", "ToolSearch", "Workflow"),
)


def tool_name(entry: str) -> str:
    """The tool that an entry of a tool list names: `Task(tester)` names `Agent`."""
    name = entry.partition("(")[0].strip()
    return TOOL_ALIASES.get(name, name)
