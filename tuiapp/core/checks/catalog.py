"""Every rule, with what it means."""

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.text import nearest
from tuiapp.core.checks import (
    advice,
    calls,
    chains,
    frontmatter,
    hooks,
    ignores,
    invocation,
    keys,
    link_faults,
    loading,
    manifests,
    reading,
    scripts,
    servers,
    substitutions,
    tools,
    variables,
    workflows,
)
from tuiapp.core.checks.rule import Rule

__all__ = ["RULES", "SUBJECTS", "Rule", "rule_named"]

SUBJECTS: dict[str, tuple[Rule, ...]] = {
    "Files that do not load": (*loading.RULES, *invocation.RULES, *reading.RULES),
    "Manifests and marketplaces": manifests.RULES,
    "Frontmatter": (*frontmatter.RULES, *keys.RULES, *tools.RULES),
    "Calls": (*calls.RULES, *chains.RULES),
    "Hooks, MCP servers and scripts": (*hooks.RULES, *servers.RULES, *scripts.RULES, *variables.RULES),
    "Text that the host replaces or runs": substitutions.RULES,
    "Links and workflows": (*link_faults.RULES, *workflows.RULES),
    "Size, portability and settings": (*advice.RULES, *ignores.RULES),
}
RULES: dict[str, Rule] = {rule.id: rule for rules in SUBJECTS.values() for rule in rules}


def rule_named(name: str) -> Rule:
    if rule := RULES.get(name.strip().lower().replace("_", "-")):
        return rule
    near = nearest(name, RULES, cutoff=0.4)
    raise SkillscapeError(f"there is no rule '{name}'" + (f"; nearest: {', '.join(near)}" if near else ""))
