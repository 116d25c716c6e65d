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
    "SessionEnd": ("clear", "resume", "logout", "prompt_input_exit", "other"),
    "Notification": (
        *("permission_prompt", "idle_prompt", "auth_success", "elicitation_dialog", "elicitation_url_dialog"),
        *("elicitation_complete", "elicitation_response", "agent_needs_input", "agent_completed"),
    ),
}
FORMER_SOURCES = ("bypass_permissions_disabled",)
EVENTS = (
    *TOOL_EVENTS,
    *AGENT_EVENTS,
    *WITHOUT_MATCHER,
    *SOURCES,
    *("UserPromptExpansion", "StopFailure", "ConfigChange", "DirectoryAdded"),
    *("FileChanged", "InstructionsLoaded", "Elicitation", "ElicitationResult", "PreModelSwitch", "PostModelSwitch"),
)
HANDLER_KEYS = {
    "command": ("command",),
    "http": ("url",),
    "mcp_tool": ("server", "tool"),
    "prompt": ("prompt",),
    "agent": ("prompt",),
}
HANDLER_OPTIONS = (
    *("matcher", "timeout", "statusMessage", "async", "asyncRewake", "shell", "args", "if", "once", "headers"),
    "allowedEnvVars",
)
MODEL_EVENTS = (
    *TOOL_EVENTS,
    *("PostToolBatch", "Stop", "SubagentStop", "TaskCreated", "TaskCompleted", "TeammateIdle", "UserPromptSubmit"),
    "UserPromptExpansion",
)
"""The events that take handlers of type `prompt` and `agent`."""
WITHOUT_HTTP = ("SessionStart", "Setup")
BLOCKING_EVENTS = (
    *("PreToolUse", "UserPromptSubmit", "UserPromptExpansion", "Stop", "SubagentStop", "PostToolBatch", "TeammateIdle"),
    *("TaskCreated", "TaskCompleted", "ConfigChange", "PreCompact", "Elicitation", "ElicitationResult"),
)
"""The events that exit code 2 blocks."""
NOTIFYING_EVENTS = ("SessionStart", "SessionEnd", "Setup", "SubagentStart", "Notification", "PostCompact")
"""Events that no hook can block or answer."""
ENV_FILE_EVENTS = ("SessionStart", "Setup", "CwdChanged", "FileChanged")
SPECIFIC_OUTPUT_KEYS = ("additionalContext", "updatedInput", "permissionDecision")
PERMISSION_DECISIONS = ("allow", "deny", "ask", "defer")
INJECTS_OUTPUT = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion")
