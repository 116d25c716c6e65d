"""Skills that load, but that cannot be invoked."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.checks.rule import Rule, graded
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.snapshot import Snapshot

NOT_INVOCABLE = Rule(
    "not-invocable",
    "error",
    "A skill that nobody can invoke",
    "`disable-model-invocation: true` keeps it from the model and `user-invocable: false` from the user. Remove one.",
)
LOCKED_LIBRARY = Rule(
    "locked-library",
    "advice",
    "A loose skill that nobody can invoke",
    "A skill outside any plugin or `.claude/` folder sets both `disable-model-invocation: true` and "
    "`user-invocable: false`. Libraries do that for a loader of their own. Remove one of the two keys to use it in "
    "Claude Code.",
)
SHADOWED = Rule(
    "shadowed",
    "error",
    "One name hides another",
    "Skills and commands share one set of names, and agents another. In a plugin a command hides the skill of the same "
    "name; in `.claude/` the skill hides the command. A command that only calls the skill of its own name therefore "
    "calls itself. Rename or remove one of the two. A name that is described as a deprecated alias, or is hidden by a "
    "copy of itself, gets advice.",
)
WRAPPED_SKILL = Rule(
    "wrapped-skill",
    "advice",
    "A skill behind a command of its name",
    "The command hides the skill but sends the model to the skill's file, so `/name` works. The skill's own "
    "description and frontmatter have no effect.",
)
RESERVED_NAME = Rule(
    "reserved-name",
    "error",
    "A name that the host keeps for itself",
    "The host skips an MCP server named `workspace`, `claude-in-chrome`, `computer-use`, `Claude Preview` or `Claude "
    "Browser`. It refuses a marketplace with one of Anthropic's names, an imitation of one, a name such as `npm` or "
    "`github`, or a name that is not ASCII. Rename it.",
)
RULES = (RESERVED_NAME, SHADOWED, WRAPPED_SKILL, NOT_INVOCABLE, LOCKED_LIBRARY)

_SUPERSEDED = re.compile(
    r"^\W*deprecated\b|\b(?:deprecated|legacy|compatibility) alias\b|\(deprecated\b", re.IGNORECASE
)


def check_invocable(component: Component, plugin: Plugin) -> Iterator[Finding]:
    """The verdict does not rest on other skills, since a loose skill's folder is read without them."""
    if component.user_only and component.frontmatter.bars_everyone:
        rule = LOCKED_LIBRARY if plugin.layout == "library" else NOT_INVOCABLE
        message = "nobody can invoke it: disable-model-invocation bars the model, user-invocable: false the user"
        yield rule.at(component.path, component.frontmatter.get("user-invocable"), f"{message}; remove one")


def check_shadows(snapshot: Snapshot) -> Iterator[Finding]:
    for hidden in snapshot.components.values():
        if hidden.obstacle and hidden.obstacle.cause == "shadowed":
            winner = snapshot.components[hidden.obstacle.other]
            own_file = "/".join(hidden.path.split("/")[-2:])
            if hidden.kind == "skill" and any(link.target.endswith(own_file) for link in winner.facts.links):
                message = f"/{winner.host_name} works: the command reads this file; only its frontmatter is unused"
                finding = WRAPPED_SKILL.at(hidden.path, 1, message)
            else:
                message = f"the {hidden.kind} {hidden.host_name} never runs: {hidden.obstacle.reason}"
                finding = SHADOWED.at(hidden.path, 1, f"{message}; rename one of the two")
                about = f"{hidden.frontmatter.text('description')} {hidden.facts.opening}"
                if _SUPERSEDED.search(about) or _outward(hidden) == _outward(winner):
                    finding = graded(finding, "advice")
            yield replace(finding, component=hidden.id, plugin=hidden.plugin)


def _outward(component: Component) -> tuple[object, ...]:
    """What two copies of one file share. Facts keep no text to compare."""
    facts, frontmatter = component.facts, component.frontmatter
    fields = {key: frontmatter.text(key) for key in frontmatter.fields if key != "name"}
    return fields, component.files, facts.opening, facts.tokens, facts.body_lines
