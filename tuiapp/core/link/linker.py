"""Snapshots of one layout. After a save, only what the save can affect is linked again."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from msgspec.structs import replace

from tuiapp.core.base.correction import StoredCorrection
from tuiapp.core.base.settings import Settings
from tuiapp.core.discovery.declarations import declared_components, frontmatter_declaration
from tuiapp.core.facts.cache import DiskCache
from tuiapp.core.facts.parsed import FileRole
from tuiapp.core.facts.store import Store
from tuiapp.core.files.settings_entries import stored_entries
from tuiapp.core.files.tree import FileTree
from tuiapp.core.link.components import files_to_read, find_shadows, link_component
from tuiapp.core.link.corrections import Corrector
from tuiapp.core.link.instructions import find_instructions
from tuiapp.core.link.kept_calls import KeptCalls
from tuiapp.core.link.main_thread import is_main_thread, main_agents
from tuiapp.core.link.names.index import NameIndex
from tuiapp.core.link.occurrences import OccurrenceIndex
from tuiapp.core.link.parts import instruction_component, part_components
from tuiapp.core.link.phases import link_phases
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import Instruction, Layout, Obstacle, Plugin, Site
from tuiapp.core.model.snapshot import Snapshot


class Linker:
    def __init__(
        self, tree: FileTree, layout: Layout, store: Store, settings: Settings, earlier: Linker | None = None
    ) -> None:
        """`earlier` lends the calls that still hold."""
        self._tree = tree
        self._layout = layout
        self._store = store
        self._settings = settings
        self._plugins = {plugin.id: plugin for plugin in layout.plugins}
        self._main_agents = main_agents(layout.plugins, tree)
        self._sites = {site.path: site for site in layout.sites}
        self._files = {site.path: tree.memo.get(site.path, self._files_to_read, site) for site in layout.sites}
        self._corrections = tuple(StoredCorrection(*each) for each in stored_entries(tree, settings, "corrections"))
        self._components: dict[str, Component] = {}
        self._shadows: dict[str, Obstacle] = {}
        self._kept: KeptCalls | None = earlier._kept if earlier else None
        self._calls: dict[str, tuple[Call, ...]] = {}
        self._instructions: tuple[Instruction, ...] = ()

    def roles(self) -> dict[str, FileRole]:
        """Every file to read. One that is a component and also in a skill's folder is read as the component."""
        roles = {path: role for files in self._files.values() for path, role in files.items()}
        return roles | {path: files[path] for path, files in self._files.items()}

    def link(self, previous: Snapshot | None = None, cache: DiskCache | None = None) -> Snapshot:
        """A snapshot without findings."""
        found = (find_instructions(plugin, self._tree, self._settings.tokenizer) for plugin in self._plugins.values())
        self._instructions = tuple(chain.from_iterable(found))
        self._link_components()
        self._names = NameIndex(self._components.values(), self._plugins)
        self._corrector = Corrector(self._corrections, self._tree, self._names)
        self._kept = KeptCalls(self._tree, self._components, self._names, self._kept)
        if cache:
            self._kept.load(cache, {key: b"/".join(map(self._store.key, files)) for key, files in self._files.items()})
        self._calls = {}
        return self._finish(self._components, previous)

    def relink(self, changed: set[str], previous: Snapshot) -> tuple[Snapshot, Collection[str] | None]:
        """The snapshot after the content of some files changed, and the components linked again.

        None means that a name or the like changed, which may bear on any component.
        """
        fresh = {key: self._component(key) for key, files in self._files.items() if not changed.isdisjoint(files)}
        for key in fresh.keys() & self._shadows.keys():
            fresh[key] = replace(fresh[key], obstacle=fresh[key].obstacle or self._shadows[key])
        if any(_public_face(component) != _public_face(self._components[key]) for key, component in fresh.items()):
            return self.link(previous), None
        self._components.update(fresh)
        return self._finish(fresh, previous), fresh

    def _files_to_read(self, site: Site) -> dict[str, FileRole]:
        return files_to_read(site, self._tree)

    def _component(self, key: str) -> Component:
        site = self._sites[key]
        component = self._tree.memo.get(key, self._read_component, site, self._plugins[site.plugin], self._files[key])
        return replace(component, main_thread=True) if is_main_thread(component, self._main_agents) else component

    def _read_component(self, site: Site, plugin: Plugin, files: dict[str, FileRole]) -> Component:
        self._tree.memo.asked.update(files)
        return link_component(site, plugin, {path: self._store[path] for path in files})

    def _link_components(self) -> None:
        components = {key: self._component(key) for key in self._sites}
        self._shadows = find_shadows(components.values(), self._plugins)
        components |= {key: replace(components[key], obstacle=obstacle) for key, obstacle in self._shadows.items()}
        self._components = components | {each.id: each for each in self._declared(components.values())}

    def _declared(self, components: Iterable[Component]) -> Iterator[Component]:
        for plugin in self._plugins.values():
            for declaration in plugin.declarations:
                yield from declared_components(declaration, plugin)
            yield from (
                each for each in part_components(plugin, self._settings.tokenizer) if each.id not in self._sites
            )
        yield from map(instruction_component, self._instructions)
        for component in components:
            plugin = self._plugins[component.plugin]
            if in_frontmatter := frontmatter_declaration(component, plugin):
                yield from declared_components(in_frontmatter, plugin)

    def _finish(self, fresh: dict[str, Component], previous: Snapshot | None) -> Snapshot:
        assert self._kept
        known = previous.components if previous else {}
        for key, component in fresh.items():
            if key in self._sites:
                caller = self._kept.caller(component)
                self._calls[key] = self._corrector.corrected(component, caller.calls)
                is_corrected = self._calls[key] is not caller.calls
                component = (
                    link_phases(component, self._calls[key], self._components) if is_corrected else caller.component
                )
            self._components[key] = was if (was := known.get(key)) == component else component
        components, calls = dict(self._components), dict(self._calls)
        return Snapshot(
            scope=self._tree.scope,
            settings=self._settings,
            marketplaces=self._layout.marketplaces,
            plugins=self._plugins,
            components=components,
            calls=calls,
            corrections=self._corrections,
            occurrences=OccurrenceIndex(self._tree.for_searching(), self._names, components, calls),
            instructions=self._instructions,
        )


def _public_face(component: Component) -> object:
    """All that the calls and checks of other components may depend on, besides the layout."""
    fields = component.frontmatter.fields
    plain = {key: node.plain() for key, node in fields.items() if key not in ("description", "when_to_use")}
    return component.name, component.obstacle, component.frontmatter.state, plain, fields.get("hooks")
