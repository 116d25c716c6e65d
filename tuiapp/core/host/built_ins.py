"""The agents and commands that come with Claude Code."""

from tuiapp.core.base.text import word_set

BUILT_IN_AGENTS = frozenset(
    {"general-purpose", "Explore", "Plan", "claude", "claude-code-guide", "statusline-setup", "fork"}
)
FORMER_AGENTS = frozenset({"Bash", "output-style-setup"})
BUILT_IN_COMMANDS = word_set(
    """add-dir agents batch branch btw bug chrome claude-api clear code-review color compact config context copy
    cost debug desktop diff doctor effort exit export fast feedback fewer-permission-prompts fork goal help
    hooks ide init insights install-github-app keybindings keybindings-help login logout loop mcp memory
    model output-style permissions plan plugin plugins pr-comments release-notes reload-plugins
    remote-control rename resume review rewind run sandbox schedule security-review simplify skills stats
    status statusline tasks terminal-setup theme todos update-config upgrade usage verify vim voice"""
)
