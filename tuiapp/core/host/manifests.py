"""The keys and types of plugin.json, marketplace.json and a plugin's other JSON files."""

from tuiapp.core.base.text import word_set

Types = dict[str, tuple[type, ...]]

PATH_KEYS: Types = {
    **dict.fromkeys(("skills", "agents", "outputStyles", "workflows"), (str, list)),
    **dict.fromkeys(("commands", "hooks", "mcpServers", "lspServers"), (str, list, dict)),
}
MANIFEST_TYPES: Types = {
    **dict.fromkeys(("name", "displayName", "version", "description", "homepage", "repository", "license"), (str,)),
    **dict.fromkeys(("author", "userConfig", "settings"), (dict,)),
    **dict.fromkeys(("keywords", "dependencies", "channels"), (list,)),
    "defaultEnabled": (bool,),
    **PATH_KEYS,
}
ENTRY_TYPES = MANIFEST_TYPES | {"source": (str, dict), "category": (str,), "tags": (list,), "strict": (bool,)}
MARKETPLACE_TYPES: Types = {"name": (str,), "owner": (dict,), "plugins": (list,)}
REMOTE_SOURCES = {
    "github": ("repo",),
    "url": ("url",),
    "git-subdir": ("url", "path"),
    "npm": ("package",),
    "archive": ("url",),
    "command": ("command",),
}
REMOTE_SERVER_TYPES = ("http", "sse", "ws", "streamable-http")
RESERVED_SERVERS = ("workspace", "claude-in-chrome", "computer-use", "Claude Preview", "Claude Browser")
ANTHROPICS_MARKETPLACES = word_set(
    """claude-code-marketplace claude-code-plugins claude-plugins-official claude-plugins-community claude-community
    claude-tag-plugins claude-plugin-directory claude-for-legal claude-for-financial-services anthropic-marketplace
    anthropic-plugins anthropic-agent-skills anthropic-plugin-directory agent-skills knowledge-work-plugins
    life-sciences healthcare financial-services-plugins first-party-plugins"""
)
REFUSED_MARKETPLACES = word_set("inline builtin skills-dir synced claude-plugin-test npm pip uv cargo github gh")

OPTION_TYPES: Types = {
    **dict.fromkeys(("title", "description", "type"), (str,)),
    **dict.fromkeys(("required", "multiple", "sensitive"), (bool,)),
    **dict.fromkeys(("min", "max"), (int, float)),
    "options": (list,),
    "default": (object,),
}
OPTION_KINDS = ("string", "number", "boolean", "directory", "file")
CHANNEL_TYPES: Types = {"server": (str,), "displayName": (str,), "userConfig": (dict,)}
DEPENDENCY_TYPES: Types = dict.fromkeys(("name", "version", "marketplace"), (str,))
MONITOR_TYPES: Types = dict.fromkeys(("name", "command", "description", "when"), (str,))
LANGUAGE_SERVER_TYPES: Types = {
    **dict.fromkeys(("command", "transport", "workspaceFolder"), (str,)),
    **dict.fromkeys(("extensionToLanguage", "env"), (dict,)),
    **dict.fromkeys(("startupTimeout", "shutdownTimeout", "maxRestarts"), (int, float)),
    **dict.fromkeys(("initializationOptions", "settings", "diagnostics"), (object,)),
    "args": (list,),
    "restartOnCrash": (bool,),
}

PLUGIN_SETTINGS = ("agent", "subagentStatusLine")
"""The only settings that a plugin can make."""
USER_SETTINGS = word_set(
    """permissions env model statusLine outputStyle enabledPlugins sandbox skillOverrides skillListingBudgetFraction
    skillListingMaxDescChars disableBundledSkills claudeMdExcludes"""
)
"""Common settings that count only in a project or for a user."""
SKILL_OVERRIDES = ("on", "name-only", "user-invocable-only", "off")
