"""Which marketplaces, plugins, projects and loose skills a tree holds."""

from collections.abc import Collection, Iterable, Iterator

from msgspec.structs import replace

from tuiapp.core.discovery.called import CalledFinder
from tuiapp.core.discovery.declarations import project_declarations
from tuiapp.core.discovery.folder_names import is_sample
from tuiapp.core.discovery.host_settings import read_host_settings
from tuiapp.core.discovery.installed import Installed, installed_plugins
from tuiapp.core.discovery.manifests import Entry, read_marketplace
from tuiapp.core.discovery.parts import file_parts
from tuiapp.core.discovery.plugins import Origin, read_plugin
from tuiapp.core.discovery.roots import folder_name, folders_by_root, holds, is_for_other_host
from tuiapp.core.discovery.set_aside import OTHER_HOST, with_intent
from tuiapp.core.discovery.sites import SkillFinder, is_described
from tuiapp.core.files.reader import Reader
from tuiapp.core.files.tree import FileTree, child
from tuiapp.core.host.paths import DEPLOY_MANIFEST, MANIFEST, MARKETPLACE, REGISTRY, SKILL_FILE
from tuiapp.core.model.layout import HostSettings, Layout, Marketplace, Plugin, Site
from tuiapp.core.model.scope import Scope, is_within, join
from tuiapp.core.model.snapshot import grouped


def discover(
    scope: Scope, earlier: FileTree | None = None, touched: Collection[str] | None = None
) -> tuple[FileTree, Layout]:
    """`earlier` and `touched` spare work, as `FileTree` says."""
    registered = list(installed_plugins(Reader(scope))) if scope.installed else []
    installed = {each.folder: each for each in registered if each.exists}
    tree = FileTree(scope, [*scope.tops, *installed], earlier, touched)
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
        if "." in loose and not {".mcp.json", "CLAUDE.md"}.isdisjoint(tree.listing(".").files):
            owned.setdefault(".claude", [])  # a project that has servers or instructions, and nothing else
        for root in sorted(filter(None, owned)):
            if tree.is_claude_folder(root):
                self._add_project(root, owned[root], beside_plugin=join(root, "..") in owned)
            elif root not in entries_at and root not in self._installed and is_for_other_host(tree, root):
                self._add_other_host(root, owned[root])
            else:
                self._add_plugins(root, owned[root], entries_at.get(root, []))
        self._add_library(loose)
        sites = sorted(self._without_twins(), key=lambda site: site.path)
        used = {site.plugin for site in sites}
        plugins = [each for each in self._plugins if each.id in used or self._has_more_than_sites(each)]
        plugins = plugins or [each for each in self._plugins if each.layout in ("project", "user")]
        return Layout(tuple(self._marketplaces), tuple(self._with_settings(plugins)), tuple(sites), self._samples())

    def _has_more_than_sites(self, plugin: Plugin) -> bool:
        if plugin.layout in ("project", "user") and (self._tree.scope.installed or self._has_rules(plugin)):
            return True
        return bool(plugin.declarations or plugin.manifest or plugin.faults or plugin.parts)

    def _has_rules(self, project: Plugin) -> bool:
        return any(path.endswith(".md") for path in self._tree.files_below(join(project.path, "rules")))

    def _with_settings(self, plugins: list[Plugin]) -> Iterator[Plugin]:
        """The settings at the root govern each plugin that has no settings file of the host's."""
        homes = (each for each in self._plugins if each.layout in ("project", "user") and each.path in (".", ".claude"))
        shared = next((each.host_settings for each in homes), HostSettings())
        for each in plugins:
            has_them = each.layout in ("project", "user") or each.host_settings == shared
            yield each if has_them else replace(each, host_settings=shared)

    def _samples(self) -> tuple[str, ...]:
        """Components that were passed over for their folders' names. Those in a skill are its files."""
        tree, found = self._tree, []
        known = {*self._sites, *(path for site in self._sites.values() for path in site.files)}
        for folder, listing in tree.listings.items():
            if SKILL_FILE in listing.files:
                found.append(child(folder, SKILL_FILE))
            elif folder.endswith(("/agents", "/commands")) and is_sample(folder, "."):
                pages = (child(folder, name) for name in listing.files if name.endswith(".md"))
                found += (path for path in pages if path not in known and is_described(tree, path))
        return tuple(sorted(path for path in found if path not in known and tree.scope.covers(path)))

    def _read_marketplaces(self) -> Iterator[Entry]:
        holders = (folder for folder, listing in self._tree.listings.items() if ".claude-plugin" in listing.folders)
        for folder in () if self._tree.scope.installed else sorted(holders):
            if holds(self._tree, folder, MARKETPLACE):
                marketplace, entries = self._tree.memo.get(folder, self._read_marketplace, folder)
                self._marketplaces.append(marketplace)
                yield from entries

    def _read_marketplace(self, folder: str) -> tuple[Marketplace, list[Entry]]:
        return read_marketplace(self._tree, folder)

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
            parts=tuple(file_parts(tree, folder)),
            host_settings=read_host_settings(tree, folder),
        )
        # What lies under plugins/ is not the project's own, even if it is no whole plugin.
        own = [each for each in folders if not is_within(each, join(folder, "plugins"))]
        self._add(plugin, [*SkillFinder(tree, plugin, own).sites(), *CalledFinder(tree, plugin, own).sites()])

    def _add_other_host(self, folder: str, folders: list[str]) -> None:
        name = folder_name(self._tree, folder)
        name = f"{folder_name(self._tree, join(folder, '..'))}/{name}" if name.startswith(".") else name
        library = Plugin(id=folder, name=name, path=folder, layout="library", obstacle=OTHER_HOST)
        self._add(library, SkillFinder(self._tree, library, folders).sites())

    def _add_plugins(self, folder: str, folders: list[str], entries: list[Entry]) -> None:
        shared = len(entries) > 1 and not holds(self._tree, folder, MANIFEST)
        around = (each for each in self._marketplaces if is_within(folder, each.path))
        marketplace = max(around, key=lambda each: (each.path != ".", len(each.path)), default=None)
        for entry in (entries if shared else entries[:1]) or (None,):
            origin = Origin(folder, entry, shared, self._installed.get(folder), marketplace)
            self._keep(*self._tree.memo.get(folder, self._read_plugin, origin, folders))

    def _read_plugin(self, origin: Origin, folders: list[str]) -> tuple[Plugin, list[Site]]:
        plugin, sites = read_plugin(self._tree, origin, folders)
        return plugin, list(with_intent(self._tree, plugin, sites))

    def _add_library(self, folders: list[str]) -> None:
        name = folder_name(self._tree, ".")
        key = ".#library" if any(each.id == "." for each in self._plugins) or self._sites else "."
        deployed = DEPLOY_MANIFEST in self._tree.listing(".").files
        library = Plugin(id=key, name=name, path=".", layout="library", deployed=deployed)
        if any(each.layout == "plugin" for each in self._plugins) or any(map(_is_claudes, self._sites.values())):
            focus = self._tree.scope.focus
            folders = [
                each for each in folders if is_within(focus, each) or not is_sample(child(each, SKILL_FILE), ".")
            ]
        self._add(library, [*SkillFinder(self._tree, library, folders).sites(), *self._lone_file(library)])

    def _lone_file(self, library: Plugin) -> Iterator[Site]:
        """A Markdown file outside any plugin has no place to tell its kind, so its keys do."""
        path = self._tree.scope.focus
        if not self._tree.scope.tops and path.lower().endswith(".md") and path != SKILL_FILE:
            head = self._tree.peek(path)
            is_agent = b"\nname:" in head and b"\nallowed-tools:" not in head and b"\nargument-hint:" not in head
            yield Site("agent" if is_agent else "command", path, library.id, path[:-3])

    def _add(self, plugin: Plugin, sites: Iterable[Site]) -> None:
        self._keep(plugin, with_intent(self._tree, plugin, list(sites)))

    def _keep(self, plugin: Plugin, sites: Iterable[Site]) -> None:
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
        plugins = {plugin.id: plugin for plugin in self._plugins}
        # Plugins are installed apart, so each keeps a file that they share.
        apart = {key for key, plugin in plugins.items() if plugin.prefix and not _is_unnamed_root(plugin)}

        def rank(site: Site) -> tuple[bool, ...]:
            plugin = plugins[site.plugin]
            is_lost = bool(site.obstacle) or _is_unnamed_root(plugin)
            return plugin.layout == "library", is_lost, site.plugin not in apart, site.path in linked

        kept: dict[str, list[Site]] = {}
        for site in sorted(self._sites.values(), key=rank):
            twins = kept.setdefault(self._tree.real(site.path), [])
            is_own = site.plugin in apart and not site.obstacle and all(site.plugin != each.plugin for each in twins)
            if is_own or not twins:
                twins.append(site)
        return [site for twins in kept.values() for site in twins]


def _is_claudes(site: Site) -> bool:
    return site.obstacle != OTHER_HOST


def _is_unnamed_root(plugin: Plugin) -> bool:
    return plugin.obstacle is not None and plugin.obstacle.cause == "stray"
