"""Variables that the host does not set."""

import re
from collections.abc import Iterator

from tuiapp.core.checks.rule import Rule
from tuiapp.core.checks.wording import meant
from tuiapp.core.host.paths import HOST_VARIABLES
from tuiapp.core.model.layout import Plugin

WRONG_VARIABLE = Rule(
    "wrong-variable",
    "warning",
    "A variable that is not replaced there",
    "`${CLAUDE_PLUGIN_ROOT}`, `${CLAUDE_PLUGIN_DATA}` and `${user_config.KEY}` exist only in plugins, and "
    "`${CLAUDE_SKILL_DIR}` only in a skill's own text. In Markdown and MCP settings the host replaces only the form "
    "with braces. It replaces nothing in supporting files, and the Bash tool's environment lacks these variables, so "
    "there the path starts at `/`. In a supporting file, write paths from the skill's folder.",
)
RULES = (WRONG_VARIABLE,)

_VARIABLE = re.compile(r"\$\{?(user_config\.[\w-]+|\w++)(?!:?[-=?+])")
_INVENTED = re.compile(r"(?:CLAUDE_(?:CODE_)?)?(PLUGIN)_(?:ROOT|DIR|PATH|HOME)|CLAUDE_(PROJECT|SKILL)_(?:ROOT|PATH)")


def intended_variable(name: str) -> str | None:
    """The host's variable, if `name` is a wrong name for it."""
    if name in HOST_VARIABLES:
        return None
    if invented := _INVENTED.fullmatch(name):
        return "CLAUDE_PLUGIN_ROOT" if invented[1] else f"CLAUDE_{invented[2]}_DIR"
    return meant(name, HOST_VARIABLES) if name.upper().startswith("CL") else None


def why_unset(text: str, plugin: Plugin) -> Iterator[tuple[str, str]]:
    """Each variable in a hook or server that will have no value, and why. One with a default is sound."""
    for name in dict.fromkeys(_VARIABLE.findall(text)):
        shown = f"${{{name}}}"
        if f"{name}=" in text:
            continue
        if name.startswith(("CLAUDE_PLUGIN_", "user_config.")) and plugin.layout in ("project", "user"):
            yield shown, "which is set only in plugins, so it is empty here; use ${CLAUDE_PROJECT_DIR}"
        elif name.startswith("user_config."):
            manifests = (plugin.manifest.root if plugin.manifest else None, plugin.entry)
            if not any(name.partition(".")[2] in each.get("userConfig").mapping for each in manifests if each):
                yield shown, "which is not declared; add the key to userConfig in plugin.json"
        elif right := intended_variable(name):
            yield shown, f"which the host does not set; write ${{{right}}}"
