"""Everything known about a root at one moment."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from itertools import compress
from operator import attrgetter, is_not
from typing import TypeVar

from msgspec import Struct, field

from tuiapp.core.base.correction import StoredCorrection
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.settings import SETTINGS_FILE, Settings
from tuiapp.core.base.text import nearest
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Dismissal, Finding
from tuiapp.core.model.layout import Instruction, Marketplace, Plugin
from tuiapp.core.model.occurrence import Occurrences
from tuiapp.core.model.scope import Scope

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

_PLUGIN = attrgetter("plugin")


def grouped(values: Iterable[V], key: Callable[[V], K]) -> dict[K, list[V]]:
    groups: dict[K, list[V]] = defaultdict(list)
    for value in values:
        groups[key(value)].append(value)
    return dict(groups)


def unshared(own: dict[K, V], other: dict[K, V]) -> Iterator[K]:
    """The keys whose values `other` does not have as the same objects. It is quick, as it looks into none."""
    return compress(own, map(is_not, own.values(), map(other.get, own)))


class Snapshot(Struct, frozen=True, kw_only=True, dict=True):
    """A part that an update did not touch is the same object as before, so `is` tells what changed."""

    scope: Scope
    settings: Settings
    marketplaces: tuple[Marketplace, ...] = ()
    plugins: dict[str, Plugin] = {}
    """By id."""
    components: dict[str, Component] = {}
    """By id."""
    calls: dict[str, tuple[Call, ...]] = {}
    """Calls and mentions, by the id of the caller."""
    corrections: tuple[StoredCorrection, ...] = ()
    occurrences: Occurrences = field(default_factory=Occurrences)
    findings: tuple[Finding, ...] = ()
    dismissed: tuple[Finding, ...] = ()
    """The findings that the settings dismiss. They are not among `findings`."""
    dismissals: tuple[Dismissal, ...] = ()
    instructions: tuple[Instruction, ...] = ()
    complete: bool = True
    """False while bodies are pending: components then have no facts, and there are no calls or findings."""

    @cached_property
    def focused(self) -> list[Component]:
        if self.scope.focus == ".":  # only what lies above the root can be outside it
            return [each for each in self.components.values() if each.path[0] not in "./" or self.is_focused(each)]
        return list(filter(self.is_focused, self.components.values()))

    def is_focused(self, component: Component) -> bool:
        """Whether the user asked about it: it lies under PATH, or is the skill that holds PATH."""
        return self.scope.covers(component.path) or self.scope.focus in component.files

    @cached_property
    def focused_by_plugin(self) -> dict[str, list[Component]]:
        return grouped(self.focused, _PLUGIN)

    @property
    def title(self) -> str:
        """What to call the whole."""
        if self.scope.installed:
            return "installed"
        if len(self.plugins) == 1:
            return next(iter(self.plugins.values())).name
        return next((each.name for each in self.marketplaces if each.path == "." and each.name), self.scope.root.name)

    @cached_property
    def focused_findings(self) -> list[Finding]:
        return self.in_focus(self.findings)

    @cached_property
    def focused_dismissed(self) -> list[Finding]:
        return self.in_focus(self.dismissed) if self.dismissed else []

    def in_focus(self, findings: Iterable[Finding]) -> list[Finding]:
        found = list(findings)
        if all(map(self.scope.covers, {each.path for each in found})):
            return found
        own = {each.id for each in self.focused if self.scope.covers(each.path)}
        # What stops a focused component from loading matters, even where it lies outside PATH.
        blamed = {
            each.obstacle.other for each in self.focused if each.obstacle and each.obstacle.cause == "broken-manifest"
        }
        return [
            each
            for each in found
            if self.scope.covers(each.path)
            or each.path.endswith(SETTINGS_FILE)
            or each.component in own
            or (each.path in blamed and each.plugin in self.focused_by_plugin)
        ]

    @cached_property
    def components_by_plugin(self) -> dict[str, list[Component]]:
        is_all_focused = len(self.focused) == len(self.components)
        return self.focused_by_plugin if is_all_focused else grouped(self.components.values(), _PLUGIN)

    @cached_property
    def findings_by_component(self) -> dict[str | None, list[Finding]]:
        return grouped(self.findings, attrgetter("component"))

    @cached_property
    def findings_by_plugin(self) -> dict[str | None, list[Finding]]:
        return grouped(self.findings, _PLUGIN)

    @cached_property
    def invocations(self) -> list[Call]:
        return [call for calls in self.calls.values() for call in calls if call.relation == "invokes"]

    @cached_property
    def invocations_by_target(self) -> dict[str | None, list[Call]]:
        return grouped(self.invocations, attrgetter("target"))

    def short_name(self, component: Component) -> str:
        """Its name for a narrow place. Authors often start each name with the plugin's, which tells none apart."""
        rest = component.name.removeprefix(f"{self.plugins[component.plugin].name}-")
        return component.name if rest == component.name or len(component.name) <= 20 or not rest else f"…{rest}"

    def find(self, name: str) -> Component:
        """The component that a user means by a name, `plugin:name`, `kind:name` or path."""
        named = [each for each in self.components.values() if each.is_callable]
        wanted = name.strip().removeprefix("./").strip("/").casefold()
        matches = [each for each in named if wanted in self._spellings(each)]
        matches = [each for each in matches if self.scope.covers(each.path)] or matches
        if len(matches) == 1:
            return matches[0]
        if matches:
            paths = ", ".join(self.scope.shown(each.path) for each in matches[:8])
            raise SkillscapeError(f"'{name}' names {len(matches)} components; give one of these paths: {paths}")
        near = nearest(name, (each.name for each in named), count=5, cutoff=0.3)
        raise SkillscapeError(f"nothing is named '{name}'" + (f"; nearest: {', '.join(near)}" if near else ""))

    def _spellings(self, component: Component) -> set[str]:
        names = {component.name, component.host_name}
        names |= {f"{component.kind}:{name}" for name in names}
        names.add(self.scope.shown(component.path))
        if component.kind == "skill":
            names |= {self.scope.shown(component.folder), component.folder.rpartition("/")[2]}
        return {name.casefold() for name in names}
