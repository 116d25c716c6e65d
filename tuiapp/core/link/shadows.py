"""Components that another of the same name hides."""

from collections.abc import Iterable

from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import Obstacle, Plugin
from tuiapp.core.model.snapshot import grouped


def find_shadows(components: Iterable[Component], plugins: dict[str, Plugin]) -> dict[str, Obstacle]:
    """Skills and commands share their names. In a plugin the command wins; in `.claude/`, the skill."""
    loading = (each for each in components if each.loads and each.is_markdown)
    shadows: dict[str, Obstacle] = {}
    for rivals in grouped(loading, lambda each: (each.plugin, each.kind == "agent", each.host_name)).values():
        if len(rivals) > 1:
            preferred = "command" if plugins[rivals[0].plugin].layout == "plugin" else "skill"
            winner, *hidden = sorted(rivals, key=lambda each: (each.kind != preferred, each.path))
            file = winner.path.removeprefix(f"{plugins[winner.plugin].path}/")
            # No remedy here: a command that reads the skill's file needs none, and only the checks see bodies.
            reason = f"the {winner.kind} {file} has the same name and runs in its place"
            shadows |= {each.id: Obstacle("shadowed", reason, winner.path) for each in hidden}
    return shadows
