"""Hook events, what their matchers are tested against, and handlers."""

TOOL_EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied")
AGENT_EVENTS = ("SubagentStart", "SubagentStop")
WITHOUT_MATCHER = (
    *("UserPromptSubmit", "Stop", "PostToolBatch", "TeammateIdle", "TaskCreated", "TaskCompleted", "WorktreeCreate"),
    *("WorktreeRemove", "MessageDisplay", "CwdChanged"),
)
SOURCES = {
    "SessionStart": ("startup", "resume", "clear", "compact", "fork"),
    "Setup": ("init", "maintenance"),
    "PreCompact": ("manual", "auto"),
    "PostCompact": ("manual", "auto"),
}
EVENTS = (
    *TOOL_EVENTS,
    *AGENT_EVENTS,
    *WITHOUT_MATCHER,
    *SOURCES,
    *("UserPromptExpansion", "SessionEnd", "Notification", "StopFailure", "ConfigChange", "DirectoryAdded"),
    *("FileChanged", "InstructionsLoaded", "Elicitation", "ElicitationResult", "PreModelSwitch", "PostModelSwitch"),
)
HANDLER_KEYS = {
    "command": ("command",),
    "http": ("url",),
    "mcp_tool": ("server", "tool"),
    "prompt": ("prompt",),
    "agent": ("prompt",),
}
HANDLER_OPTIONS = ("matcher", "timeout", "statusMessage", "async", "shell", "args")
INJECTS_OUTPUT = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion")
