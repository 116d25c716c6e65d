"""Which marketplaces, plugins, projects and loose skills a tree holds."""

from collections.abc import Iterable, Iterator

from tuiapp.core.discovery.declarations import project_declarations
from tuiapp.core.discovery.installed import Installed, installed_plugins
from tuiapp.core.discovery.manifests import Entry, read_marketplace
from tuiapp.core.discovery.plugins import Origin, read_plugin
from tuiapp.core.discovery.roots import folder_name, folders_by_root, holds
from tuiapp.core.discovery.sites import SkillFinder, called_sites, is_sample
from tuiapp.core.files.reader import Reader
from tuiapp.core.files.tree import FileTree, child
from tuiapp.core.host.paths import MANIFEST, MARKETPLACE, REGISTRY, SKILL_FILE
from tuiapp.core.model.layout import Layout, Marketplace, Plugin, Site
from tuiapp.core.model.scope import Scope, is_within, join
from tuiapp.core.model.snapshot import grouped


def discover(scope: Scope) -> tuple[FileTree, Layout]:
    registered = list(installed_plugins(Reader(scope))) if scope.installed else []
    installed = {each.folder: each for each in registered if each.exists}
    tree = FileTree(scope, [*scope.tops, *installed])
    if scope.installed:
        for path in (REGISTRY, "settings.json", *(each.folder for each in registered if not each.exists)):
            tree.consult(path)
    return tree, _Discovery(tree, installed).layout()


class _Discovery:
    def __init__(self, tree: FileTree, installed: dict[str, Installed]) -> None:
        self._tree = tree
        self._installed = installed
        self._marketplaces: list[Marketplace] = []
        self._plugins: list[Plugin] = []
        self._sites: dict[str, Site] = {}

    def layout(self) -> Layout:
        tree = self._tree
        entries_at = grouped(self._read_marketplaces(), lambda entry: entry.folder)
        owned = folders_by_root(tree, {*entries_at, *self._installed})
        loose = owned.pop(None, [])
        if "." in loose and ".mcp.json" in tree.listing(".").files:
            owned.setdefault(".claude", [])  # a project that has servers and nothing else
        for root in sorted(filter(None, owned)):
            if tree.is_claude_folder(root):
                self._add_project(root, owned[root], beside_plugin=join(root, "..") in owned)
            else:
                self._add_plugins(root, owned[root], entries_at.get(root, []))
        self._add_library(loose)
        sites = sorted(self._without_twins(), key=lambda site: site.path)
        used = {site.plugin for site in sites}
        plugins = (
            each for each in self._plugins if each.id in used or each.declarations or each.manifest or each.faults
        )
        return Layout(tuple(self._marketplaces), tuple(plugins), tuple(sites))

    def _read_marketplaces(self) -> Iterator[Entry]:
        for folder in () if self._tree.scope.installed else sorted(self._tree.listings):
            if holds(self._tree, folder, MARKETPLACE):
                marketplace, entries = read_marketplace(self._tree, folder)
                self._marketplaces.append(marketplace)
                yield from entries

    def _add_project(self, folder: str, folders: list[str], beside_plugin: bool) -> None:
        tree = self._tree
        is_user = tree.scope.installed and folder == "."
        home = join(folder, "..")
        servers = None if is_user or beside_plugin else join(home, ".mcp.json")
        plugin = Plugin(
            id=folder,
            name="user" if is_user else f"{folder_name(tree, home)}/.claude",
            path=folder,
            layout="user" if is_user else "project",
            declarations=tuple(project_declarations(tree, folder, servers)),
        )
        self._add(plugin, [*SkillFinder(tree, plugin, folders).sites(), *called_sites(tree, plugin)])

    def _add_plugins(self, folder: str, folders: list[str], entries: list[Entry]) -> None:
        shared = len(entries) > 1 and not holds(self._tree, folder, MANIFEST)
        around = (each for each in self._marketplaces if is_within(folder, each.path))
        marketplace = max(around, key=lambda each: (each.path != ".", len(each.path)), default=None)
        for entry in (entries if shared else entries[:1]) or (None,):
            origin = Origin(folder, entry, shared, self._installed.get(folder), marketplace)
            self._add(*read_plugin(self._tree, origin, folders))

    def _add_library(self, folders: list[str]) -> None:
        name = folder_name(self._tree, ".")
        library = Plugin(id=".#library" if self._plugins else ".", name=name, path=".", layout="library")
        if any(each.layout == "plugin" for each in self._plugins) or self._sites:
            folders = [folder for folder in folders if not is_sample(child(folder, SKILL_FILE), ".")]
        self._add(library, [*SkillFinder(self._tree, library, folders).sites(), *self._lone_file(library)])

    def _lone_file(self, library: Plugin) -> Iterator[Site]:
        """A Markdown file outside any plugin has no place to tell its kind, so its keys do."""
        path = self._tree.scope.focus
        if not self._tree.scope.tops and path.lower().endswith(".md") and path != SKILL_FILE:
            head = self._tree.peek(path)
            is_agent = b"\nname:" in head and b"\nallowed-tools:" not in head and b"\nargument-hint:" not in head
            yield Site("agent" if is_agent else "command", path, library.id, path[:-3])

    def _add(self, plugin: Plugin, sites: Iterable[Site]) -> None:
        """Of two readings of one file, the first that loads counts."""
        self._plugins.append(plugin)
        for site in sites:
            known = self._sites.get(site.path)
            if known is None or (known.obstacle and not site.obstacle):
                self._sites[site.path] = site

    def _without_twins(self) -> list[Site]:
        """A symlinked component loads once, and its original is not also a stray."""
        linked = set(filter(self._tree.is_linked, self._sites))
        if not linked:
            return list(self._sites.values())
        libraries = {plugin.id for plugin in self._plugins if plugin.layout == "library"}

        def rank(site: Site) -> tuple[bool, bool, bool]:
            return site.plugin in libraries, bool(site.obstacle), site.path in linked

        kept: dict[str, list[Site]] = {}
        for site in sorted(self._sites.values(), key=rank):
            twins = kept.setdefault(self._tree.real(site.path), [])
            if not any(site.plugin in (twin.plugin, *libraries) or site.obstacle for twin in twins):
                twins.append(site)
        return [site for twins in kept.values() for site in twins]
