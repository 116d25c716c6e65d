"""A partial snapshot, for the tree to show while bodies are pending."""

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.base.settings import Settings
from tuiapp.core.discovery.declarations import declared_components
from tuiapp.core.files.content import decode
from tuiapp.core.files.reader import Reader
from tuiapp.core.link.components import sketch_component
from tuiapp.core.model.data import Frontmatter
from tuiapp.core.model.layout import Layout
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
    return Snapshot(
        scope=scope,
        settings=settings,
        marketplaces=layout.marketplaces,
        plugins=plugins,
        components={each.id: each for each in components},
        complete=False,
    )


def _frontmatter(reader: Reader, path: str) -> Frontmatter:
    from tuiapp.core.syntax.frontmatter import read_frontmatter

    try:
        content = reader.content(path)
        return read_frontmatter(decode(content[: content.find(b"\n---", 3) + 4]))
    except Unreadable:
        return Frontmatter()
