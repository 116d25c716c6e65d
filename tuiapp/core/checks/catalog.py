"""Every rule, with what it means."""

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.text import nearest
from tuiapp.core.checks import budgets, dismissals, ignores
from tuiapp.core.checks.rule import Rule
from tuiapp.core.checks.rules import history, portability
from tuiapp.core.checks.rules.body import advice, link_faults, substitutions, workflows, writing
from tuiapp.core.checks.rules.calls import chains, corrections
from tuiapp.core.checks.rules.calls import targets as calls
from tuiapp.core.checks.rules.frontmatter import access, keys, permissions, tools
from tuiapp.core.checks.rules.frontmatter import block as frontmatter
from tuiapp.core.checks.rules.hooks import behaviour, scripts, servers, variables
from tuiapp.core.checks.rules.hooks import handlers as hooks
from tuiapp.core.checks.rules.loading import invocation, reading, set_aside
from tuiapp.core.checks.rules.loading import places as loading
from tuiapp.core.checks.rules.manifests import manifests, marketplaces, parts, settings

__all__ = ["RULES", "SUBJECTS", "Rule", "rule_named"]

SUBJECTS: dict[str, tuple[Rule, ...]] = {
    "Files that do not load": (*loading.RULES, *set_aside.RULES, *invocation.RULES, *reading.RULES),
    "Manifests, marketplaces and settings": (*manifests.RULES, *marketplaces.RULES, *parts.RULES, *settings.RULES),
    "Frontmatter": (*frontmatter.RULES, *keys.RULES, *tools.RULES, *access.RULES, *permissions.RULES),
    "Calls": (*calls.RULES, *chains.RULES, *corrections.RULES),
    "Hooks, MCP servers and scripts": (
        *hooks.RULES,
        *behaviour.RULES,
        *servers.RULES,
        *scripts.RULES,
        *variables.RULES,
    ),
    "Text that the host replaces or runs": substitutions.RULES,
    "Links and workflows": (*link_faults.RULES, *workflows.RULES),
    "Changes since a commit": history.RULES,
    "Writing": writing.RULES,
    "Size, portability and settings": (
        *advice.RULES,
        *portability.RULES,
        *budgets.RULES,
        *ignores.RULES,
        *dismissals.RULES,
    ),
}
RULES: dict[str, Rule] = {rule.id: rule for rules in SUBJECTS.values() for rule in rules}


def rule_named(name: str) -> Rule:
    if rule := RULES.get(name.strip().lower().replace("_", "-")):
        return rule
    near = nearest(name, RULES, cutoff=0.4)
    raise SkillscapeError(f"there is no rule '{name}'" + (f"; nearest: {', '.join(near)}" if near else ""))
