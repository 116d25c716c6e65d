"""Where the host looks for files, and the variables that lead there."""

HOST_VARIABLES = ("CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PROJECT_DIR", "CLAUDE_SKILL_DIR")
MANIFEST = ".claude-plugin/plugin.json"
MARKETPLACE = ".claude-plugin/marketplace.json"
SKILL_FILE = "SKILL.md"
COMPONENT_FOLDERS = frozenset({"skills", "agents", "commands"})
DEPLOY_MANIFEST = ".deployment-manifest.json"
"""It marks a folder that `deploy` filled for the host."""
REGISTRY = "plugins/installed_plugins.json"
DEFAULT_FILES = {"hook": "hooks/hooks.json", "mcp": ".mcp.json"}
PROJECT_INSTRUCTIONS = ("../CLAUDE.md", "CLAUDE.md", "../CLAUDE.local.md")
"""From the project's `.claude` folder."""
