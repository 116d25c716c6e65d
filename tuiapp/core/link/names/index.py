"""Components by every name that they answer to."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache

from msgspec import Struct

from tuiapp.core.base.text import nearest_among
from tuiapp.core.model.calls import Wanted
from tuiapp.core.model.component import Component, per_component
from tuiapp.core.model.layout import Kind, Plugin
from tuiapp.core.model.scope import parent

_EVERYWHERE = "/"


def fold(name: str) -> str:
    """The host ignores case and separators."""
    return name.lower().replace("_", "-").replace(" ", "-").replace("::", ":")


class Entry(Struct, frozen=True, gc=False):
    """The part of a component that a body edit cannot change."""

    id: str
    kind: Kind
    name: str
    host_name: str
    plugin: str
    loads: bool
    is_copy: bool = False
    """A copy for another host answers to no name in the plugin that it lies in."""


class NameIndex:
    def __init__(self, components: Iterable[Component], plugins: dict[str, Plugin]) -> None:
        self.by_path: dict[str, Entry] = {}
        self.by_name: dict[str, list[Entry]] = defaultdict(list)
        """By folded name, without a plugin's prefix."""
        self._by_plugin: dict[str, list[Entry]] = defaultdict(list)
        self.plugins = plugins
        self._prefixes: dict[str, list[str]] = defaultdict(list)
        self._circles = {key: _circles(plugin) for key, plugin in plugins.items()} | {"": ("#", _EVERYWHERE)}
        """By plugin; the empty key serves a file that is in none."""
        self._spellings: dict[str, tuple[str, ...]] = {}
        self._aliases: dict[str, tuple[str, ...]] = {}
        self._by_circle: dict[str, dict[str, list[Entry]]] = {}
        self._best: dict[tuple[str, str, Wanted, str], Entry | None] = {}
        self._nearest: dict[tuple[str, Wanted], tuple[Callable[[str, float], str], dict[str, str]]] = {}
        for plugin in plugins.values():
            for prefix in _prefixes(plugin):
                self._prefixes[prefix].append(plugin.id)
        for each in components:
            if each.is_callable:
                entry, self._spellings[each.id], self._aliases[each.id] = _names_of(each, plugins[each.plugin])
                self.by_path[each.id] = entry
                self._by_plugin[each.plugin].append(entry)
                for alias in () if entry.is_copy else self._aliases[each.id]:
                    self.by_name[alias].append(entry)

    def spellings(self, key: str) -> set[str]:
        """A component's names, letter for letter."""
        return set(self._spellings[key])

    def aliases(self, key: str) -> set[str]:
        """Its folded names, also without the plugin's name in front or `-agent` behind, and with hyphens for colons."""
        return set(self._aliases[key])

    def differing(self, other: "NameIndex") -> list[str]:
        """Its components that the other index lacks or knows otherwise."""
        return [
            key
            for key, entry in self.by_path.items()
            if entry != other.by_path.get(key) or self._spellings[key] != other._spellings[key]
        ]

    def plugin_called(self, prefix: str, near: str) -> str | None:
        """The plugin that a folded prefix means to a caller in the plugin `near`."""
        keys = self._prefixes.get(prefix)
        if not keys or near in keys:
            return near if keys else None
        around = set(self._circles[near])
        return max(keys, key=lambda key: (len(around.intersection(self._circles[key])), not self.plugins[key].obstacle))

    def has_agents(self, plugin: str) -> bool:
        return any(each.kind == "agent" for each in self._by_plugin[plugin])

    def within(self, plugin: str, name: str, wanted: Wanted, caller: str) -> Entry | None:
        """The best component of that folded name in one plugin. It is the caller itself only if there is no other."""
        return self._choose(self._circles[plugin][0], name, wanted, caller)

    def around(self, plugin: str, name: str, wanted: Wanted, caller: str) -> Entry | None:
        """As `within`, then in ever wider folders. An entry of the wrong kind is the last resort."""
        fallback = None
        for circle in self._circles[plugin]:
            entry = self._choose(circle, name, wanted, caller)
            if entry and fits(entry, wanted):
                return entry
            fallback = fallback or entry
        return fallback

    def nearest_name(self, name: str, plugin: str, wanted: Wanted) -> str:
        """The most similar real name, by preference in the plugin."""
        for scope, cutoff in ((plugin, 0.5), (_EVERYWHERE, 0.8)):
            if (scope, wanted) not in self._nearest:
                entries = self.by_path.values() if scope == _EVERYWHERE else self._by_plugin[scope]
                hosted = {each.name: each.host_name for each in entries if fits(each, wanted)}
                self._nearest[scope, wanted] = cache(nearest_among(hosted)), hosted
            find, hosted = self._nearest[scope, wanted]
            if near := find(name, cutoff):
                return hosted[near]
        return ""

    def _choose(self, circle: str, name: str, wanted: Wanted, caller: str) -> Entry | None:
        if name not in self.by_name:
            return None
        entries = self._in_circles(name).get(circle)
        if not entries or len(entries) == 1:
            return entries[0] if entries else None
        # Only in the caller's own plugin does the choice depend on who asks.
        key = (circle, name, wanted, caller if circle[0] == "#" else "")
        if key not in self._best:
            self._best[key] = min(entries, key=lambda each: _rank(each, name, wanted, key[3]))
        return self._best[key]

    def _in_circles(self, name: str) -> dict[str, list[Entry]]:
        if name not in self._by_circle:
            circles = self._by_circle[name] = defaultdict(list)
            for entry in self.by_name[name]:
                for circle in self._circles[entry.plugin]:
                    circles[circle].append(entry)
        return self._by_circle[name]


def fits(entry: Entry, wanted: Wanted) -> bool:
    """Skills and commands are one mechanism, and agents another."""
    return not wanted or (entry.kind == "agent") == (wanted == "agent")


def _rank(entry: Entry, name: str, wanted: Wanted, caller: str) -> tuple[object, ...]:
    return (
        not fits(entry, wanted),
        entry.id == caller,
        wanted == "skill" and entry.kind != "skill",
        not entry.loads,
        entry.kind == "command",
        fold(entry.name) != name,
        entry.id,
    )


def _circles(plugin: Plugin) -> tuple[str, ...]:
    """The plugin, then each folder around it."""
    circles, folder = [f"#{plugin.id}"], plugin.path
    if plugin.for_other_host:
        return tuple(circles)
    while "/" in folder:
        folder = parent(folder)
        circles.append(f"/{folder}")
    return (*circles, _EVERYWHERE)


def _prefixes(plugin: Plugin) -> set[str]:
    if plugin.for_other_host:
        return set()
    if plugin.layout in ("project", "user"):
        return {"project" if plugin.layout == "project" else "user"}
    listed = plugin.entry.get("name").text if plugin.entry else ""
    return {fold(name) for name in (plugin.name, posixpath.basename(plugin.path), listed) if name}


@per_component
def _names_of(component: Component, plugin: Plugin) -> tuple[Entry, tuple[str, ...], tuple[str, ...]]:
    """Its entry, its spellings and its aliases."""
    is_copy = bool(component.obstacle and component.obstacle.cause == "other-host" and not plugin.obstacle)
    entry = Entry(
        component.id, component.kind, component.name, component.host_name, plugin.id, component.loads, is_copy
    )
    spellings = _spellings(component)
    names, front = set(map(fold, spellings)), f"{fold(plugin.name)}-"
    joined = {name.replace(":", "-") for name in (*names, fold(component.host_name))}
    short = {each for name in names for each in (name.removeprefix(front), name.removesuffix("-agent"))}
    return entry, tuple(sorted(spellings)), tuple(names | joined | short)


def _spellings(component: Component) -> set[str]:
    on_disk = posixpath.basename(component.folder if component.kind == "skill" else component.path.removesuffix(".md"))
    names = {name for name in (component.name, on_disk, component.frontmatter.get("name").text.strip()) if name}
    return names | {name.rpartition(":")[2] for name in names}
