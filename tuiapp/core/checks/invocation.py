"""Skills that load, but that cannot be invoked."""

from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec.structs import replace

from tuiapp.core.checks.rule import Rule
from tuiapp.core.checks.surroundings import Surroundings
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.core.text import plural

NOT_INVOCABLE = Rule(
    "not-invocable",
    "error",
    "A skill that nobody can invoke",
    "`disable-model-invocation: true` keeps it from the model and `user-invocable: false` from the user. Remove one.",
)
LOCKED_LIBRARY = Rule(
    "locked-library",
    "advice",
    "A library of skills that nobody can invoke",
    "Many skills of a library set both `disable-model-invocation: true` and `user-invocable: false`, so they are most "
    "likely meant for a loader of their own. Remove one of the two keys to use them in Claude Code.",
)
SHADOWED = Rule(
    "shadowed",
    "error",
    "One name hides another",
    "Skills and commands share one set of names, and agents another. In a plugin a command hides the skill of the same "
    "name; in `.claude/` the skill hides the command. A command that only calls the skill of its own name therefore "
    "calls itself. Rename or remove one of the two.",
)
WRAPPED_SKILL = Rule(
    "wrapped-skill",
    "advice",
    "A skill behind a command of its name",
    "The command hides the skill but sends the model to the skill's file, so `/name` works. The skill's own "
    "description and frontmatter have no effect.",
)
RULES = (SHADOWED, WRAPPED_SKILL, NOT_INVOCABLE, LOCKED_LIBRARY)

_MANY = 3


def is_locked(component: Component) -> bool:
    return component.user_only and component.frontmatter.flag("user-invocable") is False


def _many_locked(plugin: Plugin, components: Iterable[Component]) -> bool:
    locked = (each for each in components if each.plugin == plugin.id and is_locked(each))
    return plugin.layout == "library" and len(list(islice(locked, _MANY))) == _MANY


def check_invocable(component: Component, plugin: Plugin, around: Surroundings) -> Iterator[Finding]:
    if is_locked(component) and not _many_locked(plugin, around.components.values()):
        message = "nobody can invoke it: disable-model-invocation bars the model, user-invocable: false the user"
        yield NOT_INVOCABLE.at(
            component.path, component.frontmatter.get("user-invocable").line, f"{message}; remove one"
        )


def check_locked_library(plugin: Plugin, members: list[Component]) -> Iterator[Finding]:
    if _many_locked(plugin, members):
        locked = [each for each in members if is_locked(each)]
        message = f"{plural(len(locked), 'skill')} set both disable-model-invocation and user-invocable: false"
        yield replace(
            LOCKED_LIBRARY.at(locked[0].path, 1, f"{message}, so nobody can invoke them"), component=locked[0].id
        )


def check_shadows(snapshot: Snapshot) -> Iterator[Finding]:
    for hidden in snapshot.components.values():
        if hidden.obstacle and hidden.obstacle.cause == "shadowed":
            winner = snapshot.components[hidden.obstacle.other]
            own_file = "/".join(hidden.path.split("/")[-2:])
            if hidden.kind == "skill" and any(link.target.endswith(own_file) for link in winner.facts.links):
                message = f"/{winner.host_name} hides this skill and reads its file, so its frontmatter is unused"
                finding = WRAPPED_SKILL.at(hidden.path, 1, message)
            else:
                finding = SHADOWED.at(
                    hidden.path, 1, f"the {hidden.kind} {hidden.host_name} never runs: {hidden.obstacle.reason}"
                )
            yield replace(finding, component=hidden.id, plugin=hidden.plugin)
