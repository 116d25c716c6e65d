"""Permission rules, in tool lists, in settings and in a hook's `if`."""

import re
from collections.abc import Collection

from tuiapp.core.checks.rule import Rule
from tuiapp.core.host.tools import PATH_RULE_TOOLS

DEAD_PERMISSION = Rule(
    "dead-permission",
    "warning",
    "A permission rule that has no effect",
    "`:*` is a wildcard only at the end of a `Bash` rule. Paths are checked against `Edit(path)` and `Read(path)` "
    "alone, so a path on `Write`, `MultiEdit`, `NotebookEdit` or `Glob` is never consulted. A rule under `deny` beats "
    "the same rule under `ask`, and that beats one under `allow`. An `allow` rule for what `defaultMode` approves "
    "anyway gets advice.",
)
RULES = (DEAD_PERMISSION,)

_INNER_WILDCARD = re.compile(r"Bash\(([^:*]*[\w\"']):\*(.+)\)")
_TAKES_COLON_NAMES = re.compile(
    r"\b(?:run|run-script|yarn|pnpm|rake|rails|artisan|console|composer|gradlew?|mvnw?|task|nx|docker|scp|rsync|curl)"
    r" (?:.* )?\S+$"
)
"""Commands whose arguments hold colons, such as `npm run test:unit`, so that the author may mean the colon."""


def why_wildcard_fails(rule: str) -> str:
    inner = _INNER_WILDCARD.fullmatch(rule[:500])
    if not inner or (_TAKES_COLON_NAMES.search(inner[1]) and not inner[2].startswith(",")):
        return ""
    remedy = f"write Bash({inner[1]} *{inner[2]})"
    if re.match(r" ?[,|]| \S+:\*", inner[2]):
        remedy = "give each command a rule of its own"
    return f"never matches: :* is a wildcard only at the end, so the colon is literal; {remedy}"


def why_dead(rule: str, others: Collection[str]) -> str:
    """Why a rule does nothing, unless one of the `others` in its list does its work."""
    tool, _, path = rule.removesuffix(")").partition("(")
    if tool not in PATH_RULE_TOOLS or path in ("", "*"):
        return "" if tool != rule and tool in others else why_wildcard_fails(rule)
    right = PATH_RULE_TOOLS[tool]
    if any(each in others for each in (right, f"{right}(*)", f"{right}(**)", f"{right}({path})")):
        return ""
    return f"is never consulted, as paths are checked against Edit and Read rules alone; write {right}({path})"
