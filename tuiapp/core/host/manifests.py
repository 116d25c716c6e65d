"""The keys and types of plugin.json, marketplace.json and .mcp.json."""

PATH_KEYS: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("skills", "agents", "outputStyles", "workflows"), (str, list)),
    **dict.fromkeys(("commands", "hooks", "mcpServers", "lspServers"), (str, list, dict)),
}
MANIFEST_TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("name", "displayName", "version", "description", "homepage", "repository", "license"), (str,)),
    **dict.fromkeys(("author", "metadata", "userConfig", "settings", "experimental"), (dict,)),
    **dict.fromkeys(("keywords", "dependencies", "channels"), (list,)),
    "defaultEnabled": (bool,),
    **PATH_KEYS,
}
ENTRY_TYPES = MANIFEST_TYPES | {"source": (str, dict), "category": (str,), "tags": (list,), "strict": (bool,)}
MARKETPLACE_TYPES: dict[str, tuple[type, ...]] = {"name": (str,), "owner": (dict,), "plugins": (list,)}
REMOTE_SOURCES = {
    "github": ("repo",),
    "url": ("url",),
    "git-subdir": ("url", "path"),
    "npm": ("package",),
    "archive": ("url",),
    "command": ("command",),
}
REMOTE_SERVER_TYPES = ("http", "sse", "ws", "streamable-http")
