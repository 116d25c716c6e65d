"""The agents and commands that come with Claude Code."""

from tuiapp.core.base.text import word_set

BUILT_IN_AGENTS = frozenset(
    {"general-purpose", "Explore", "Plan", "claude", "claude-code-guide", "statusline-setup", "fork"}
)
FORMER_AGENTS = frozenset({"Bash", "output-style-setup"})
READ_ONLY_AGENTS = frozenset({"Explore", "Plan"})
BUNDLED_SKILLS = word_set(
    """batch claude-api code-review dataviz debug deep-research design-sync doctor fewer-permission-prompts
    keybindings-help loop plugin-authoring run run-skill-generator schedule simplify update-config verify
    workflow-authoring"""
)
_COMMANDS = word_set(
    """add-dir advisor agents artifacts auto-mode-setup autocompact autofix-pr background branch btw bug cd chrome
    clear color compact config context copy design-login desktop diff effort exit export fast feedback focus fork goal
    heapdump help hooks ide import init insights install-github-app install-slack-app keybindings list-agents login
    logout mcp memory mobile model output-style passes permissions plan plugin powerup privacy-settings radio recap
    release-notes reload-plugins reload-skills remote-control remote-env rename resume rewind sandbox scroll-speed
    security-review setup-bedrock setup-vertex skills status statusline stickers stop subtask tasks team-onboarding
    teleport terminal-setup theme tui ultrareview upgrade usage usage-credits voice web-setup workflows"""
)
_ALIASES = word_set(
    """allowed-tools android app bashes bg checkpoint checkup continue cost extra-usage ios new peers plugins proactive
    quit rc reset review routines settings share stats tp undo"""
)
_FORMER_COMMANDS = word_set("pr-comments todos vim")
BUILT_IN_COMMANDS = BUNDLED_SKILLS | _COMMANDS | _ALIASES | _FORMER_COMMANDS
"""Every name that works after a slash without a plugin."""
