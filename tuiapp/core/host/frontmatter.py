"""The keys of frontmatter, the values that they take, and the limits of the Agent Skills specification."""

SHARED_KEYS = ("name", "description", "model", "effort", "background", "hooks")
SKILL_KEYS = (
    *("when_to_use", "argument-hint", "arguments", "disable-model-invocation", "user-invocable", "allowed-tools"),
    *("disallowed-tools", "context", "agent", "paths", "shell"),
)
AGENT_KEYS = (
    *("tools", "disallowedTools", "skills", "maxTurns", "memory", "isolation", "omitClaudeMd", "permissionMode"),
    *("mcpServers", "initialPrompt"),
)
HARMLESS_KEYS = frozenset({"license", "compatibility", "metadata", "color", "experimental"})
NOT_IN_PLUGIN_AGENTS = frozenset({"permissionMode", "hooks", "mcpServers", "initialPrompt"})
EFFORTS = ("low", "medium", "high", "xhigh", "max")
SKILL_CHOICES = {"effort": EFFORTS, "context": ("fork", "inline"), "shell": ("bash", "powershell")}
AGENT_CHOICES = {
    "effort": EFFORTS,
    "memory": ("user", "project", "local"),
    "isolation": ("worktree", "remote"),
    "permissionMode": ("default", "manual", "acceptEdits", "auto", "dontAsk", "bypassPermissions", "plan"),
}
OUTPUT_STYLE_KEYS = ("name", "description", "keep-coding-instructions", "force-for-plugin")
SWITCHES = frozenset({"disable-model-invocation", "user-invocable", "background", "omitClaudeMd"})
MODELS = ("sonnet", "opus", "haiku", "fable", "inherit")
MODEL_ALIASES = ("opusplan", "default", "best")
BOOLEANS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
ADVISED_LINES = 500
