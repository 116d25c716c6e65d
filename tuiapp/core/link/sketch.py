"""Partial snapshots, for the tree to show while bodies are pending, and for the listing alone."""

from msgspec.structs import replace

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.base.settings import Settings
from tuiapp.core.discovery.declarations import declared_components
from tuiapp.core.facts.parsed import parse
from tuiapp.core.files.content import decode
from tuiapp.core.files.reader import Reader
from tuiapp.core.link.components import find_shadows, sketch_component
from tuiapp.core.link.parts import part_components
from tuiapp.core.model.component import Component
from tuiapp.core.model.data import Frontmatter
from tuiapp.core.model.facts import Facts, Reading
from tuiapp.core.model.layout import Layout, Obstacle, Plugin, Site
from tuiapp.core.model.scope import Scope
from tuiapp.core.model.snapshot import Snapshot

_MOST_FRONTMATTERS = 1_000
"""Past this, the names of folders and files stand in at first."""


def sketch(scope: Scope, layout: Layout, settings: Settings) -> Snapshot:
    plugins = {plugin.id: plugin for plugin in layout.plugins}
    components = []
    for number, site in enumerate(layout.sites):
        frontmatter = _frontmatter(Reader(scope), site.path) if number < _MOST_FRONTMATTERS else Frontmatter()
        components.append(sketch_component(site, plugins[site.plugin], frontmatter))
    for plugin in layout.plugins:
        components += (each for declared in plugin.declarations for each in declared_components(declared, plugin))
        components += part_components(plugin, settings.tokenizer)
    return Snapshot(
        scope=scope,
        settings=settings,
        marketplaces=layout.marketplaces,
        plugins=plugins,
        components={each.id: each for each in components},
        complete=False,
    )


def skim(scope: Scope, layout: Layout, settings: Settings) -> Snapshot:
    """A partial snapshot that has all that the listing needs, without the cost of parsing bodies."""
    snapshot = sketch(scope, replace(layout, sites=()), settings)
    components = {
        site.path: skim_component(site, snapshot.plugins[site.plugin], Reader(scope)) for site in layout.sites
    }
    for key, obstacle in find_shadows(components.values(), snapshot.plugins).items():
        components[key] = replace(components[key], obstacle=obstacle)
    return replace(snapshot, components=components | snapshot.components)


def skim_component(site: Site, plugin: Plugin, reader: Reader) -> Component:
    component = sketch_component(site, plugin, _frontmatter(reader, site.path))
    if component.description:
        return component
    try:  # the host lists the body's opening text instead
        parsed = parse(reader.content(site.path), "command", Reading("claude-3", all_phases=False))
    except Unreadable as error:
        return replace(component, obstacle=Obstacle("unreadable", str(error)))
    return replace(component, frontmatter=parsed.frontmatter, facts=Facts(opening=parsed.facts.opening))


def _frontmatter(reader: Reader, path: str) -> Frontmatter:
    from tuiapp.core.syntax.frontmatter import read_frontmatter

    try:
        content = reader.content(path)
        return read_frontmatter(decode(content[: content.find(b"\n---", 3) + 4]))
    except Unreadable:
        return Frontmatter()
