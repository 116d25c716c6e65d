"""Facts about Claude Code that several analyses share."""

TOOLS = (
    "Agent",
    "AskUserQuestion",
    "Bash",
    "Edit",
    "EnterPlanMode",
    "Glob",
    "Grep",
    "NotebookEdit",
    "Read",
    "Skill",
    "TodoWrite",
    "WebFetch",
    "WebSearch",
    "Write",
)
"""The common tools. The host has more, so a name that is not here may be sound."""
TOOL_ALIASES = {"Task": "Agent", "MultiEdit": "Edit", "SlashCommand": "Skill"}
WITHHELD_FROM_SUBAGENTS = frozenset({"AskUserQuestion", "EnterPlanMode"})

DESCRIPTION_CHARACTERS = 1_536
COMPACTION_TOKENS = 5_000
HOOK_OUTPUT_CHARACTERS = 10_000


def tool_name(entry: str) -> str:
    """The tool that an entry of a tool list names: `Task(tester)` names `Agent`."""
    name = entry.partition("(")[0].strip()
    return TOOL_ALIASES.get(name, name)
