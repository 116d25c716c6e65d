"""From references to edges."""

from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import Plugin


class Resolver:
    """It outlives saves, so of other components it may use only what a body edit cannot change.

    That is their ids, paths, files, names, obstacles and frontmatter values other than the description.
    """

    def __init__(self, components: dict[str, Component], plugins: dict[str, Plugin]) -> None:
        self._ids = {name: each.id for each in components.values() for name in (each.name, each.host_name)}

    def calls_of(self, component: Component) -> tuple[Call, ...]:
        return tuple(
            Call(
                caller=component.id,
                source=path,
                line=each.line,
                target=self._ids[each.name],
                name=each.name,
                relation="invokes",
                rule=each.rule,
            )
            for path, facts in component.documents()
            for each in facts.references
            if each.name in self._ids
        )
