"""Which marketplaces, plugins, projects and loose skills a tree holds."""

from collections.abc import Iterator

from tuiapp.core.model.data import Node
from tuiapp.core.model.layout import Fault, Kind, Layout, Marketplace, Obstacle, Plugin, Site
from tuiapp.core.model.scope import Scope, is_within, join, parent
from tuiapp.core.model.snapshot import grouped
from tuiapp.core.read import manifests
from tuiapp.core.read.declarations import plugin_declarations, project_declarations
from tuiapp.core.read.installed import REGISTRY, Installed, installed_plugins
from tuiapp.core.read.manifest_shapes import MANIFEST_TYPES, shape_faults
from tuiapp.core.read.manifests import MANIFEST, MARKETPLACE, Entry
from tuiapp.core.read.sites import SKILL_FILE, SiteFinder, has_frontmatter, is_sample
from tuiapp.core.read.tree import FileTree, child

_CALLED_KINDS: tuple[Kind, ...] = ("agent", "command")


def discover(scope: Scope) -> tuple[FileTree, Layout]:
    installed = {each.folder: each for each in installed_plugins(scope.root)} if scope.installed else {}
    tree = FileTree(scope, [*scope.tops, *installed])
    if scope.installed:
        tree.consult(REGISTRY)
        tree.consult("settings.json")
    return tree, _Discovery(tree, installed).layout()


class _Discovery:
    def __init__(self, tree: FileTree, installed: dict[str, Installed]) -> None:
        self._tree = tree
        self._installed = installed
        self._marketplaces: list[Marketplace] = []
        self._entries: list[Entry] = []
        self._plugins: list[Plugin] = []
        self._sites: dict[str, Site] = {}

    def layout(self) -> Layout:
        tree = self._tree
        for folder in sorted(tree.listings):
            if self._has(folder, MARKETPLACE) and not tree.scope.installed:
                marketplace, entries = manifests.read_marketplace(tree, folder)
                self._marketplaces.append(marketplace)
                self._entries += entries
        entries_at = grouped(self._entries, lambda entry: entry.folder)
        owned, roots = self._assign_folders({*entries_at, *self._installed})
        for root in sorted(roots):
            if tree.is_claude_folder(root):
                self._add_project(root, owned[root], roots)
            else:
                self._add_plugins(root, owned.get(root, []), entries_at.get(root, []))
        self._add_library(owned.get(None, []))
        sites = sorted(self._without_twins(), key=lambda site: site.path)
        used = {site.plugin for site in sites}
        plugins = [
            each for each in self._plugins if each.id in used or each.declarations or each.manifest or each.faults
        ]
        return Layout(tuple(self._marketplaces), tuple(plugins), tuple(sites))

    def _has(self, folder: str, path: str) -> bool:
        holder, _, name = path.partition("/")
        return holder in self._tree.listing(folder).folders and name in self._tree.listing(child(folder, holder)).files

    def _assign_folders(self, declared: set[str]) -> tuple[dict[str | None, list[str]], set[str]]:
        """Give each folder to the nearest plugin or project around it, or to None."""
        roots: set[str] = set()
        owner: dict[str, str | None] = {}
        for folder in sorted(self._tree.listings, key=lambda folder: (folder != ".", folder)):
            above = None if folder == "." else next((owner[each] for each in _parents(folder) if each in owner), None)
            is_root = folder in declared or self._has(folder, MANIFEST) or self._tree.is_claude_folder(folder)
            if is_root or (above is None and self._looks_like_plugin(folder, bool(declared))):
                roots.add(folder)
            owner[folder] = folder if folder in roots else above
        return grouped(owner, owner.__getitem__), roots

    def _looks_like_plugin(self, folder: str, others_declared: bool) -> bool:
        """A manifest is optional, so judge by the folders."""
        tree, listing = self._tree, self._tree.listing(folder)
        if not listing.folders or SKILL_FILE in listing.files or is_sample(child(folder, "skills"), "."):
            return False
        if ".claude-plugin" in listing.folders and not self._has(folder, MARKETPLACE):
            return True
        if self._has(folder, "hooks/hooks.json"):
            return True
        if any(self._has(child(folder, "skills"), f"{name}/{SKILL_FILE}") for name in self._subfolders(folder)):
            return True
        holders = [child(folder, name) for name in ("agents", "commands") if name in listing.folders]
        files = [path for holder in holders for path in tree.files_below(holder) if path.endswith(".md")]
        if any(path.endswith(f"/{SKILL_FILE}") for path in files):
            return False  # a category of a library
        alone = folder == "." and not others_declared and ".claude" not in listing.folders
        return bool(files) and (alone or any(has_frontmatter(tree, path) for path in files[:5]))

    def _subfolders(self, folder: str) -> tuple[str, ...]:
        return self._tree.listing(child(folder, "skills")).folders

    def _name_of(self, folder: str) -> str:
        return (self._tree.root / folder).resolve().name if folder.endswith(".") else folder.rpartition("/")[2]

    def _add_project(self, folder: str, folders: list[str], roots: set[str]) -> None:
        is_user = self._tree.scope.installed and folder == "."
        home = join(folder, "..")
        servers = None if is_user or home in roots else join(home, ".mcp.json")
        plugin = Plugin(
            id=folder,
            name="user" if is_user else f"{self._name_of(home)}/.claude",
            path=folder,
            layout="user" if is_user else "project",
            declarations=tuple(project_declarations(self._tree, folder, servers)),
        )
        finder = SiteFinder(self._tree, plugin, folders, [])
        self._add(plugin, [*finder.skills(), *(s for k in _CALLED_KINDS for s in finder.markdown_components(k, False))])

    def _add_plugins(self, folder: str, folders: list[str], entries: list[Entry]) -> None:
        shared = len(entries) > 1 and not self._has(folder, MANIFEST)
        for entry in entries if shared else entries[:1]:
            self._add_plugin(folder, folders, entry, shared)
        if not entries:
            self._add_plugin(folder, folders, None, shared)

    def _add_plugin(self, folder: str, folders: list[str], entry: Entry | None, shared: bool) -> None:
        tree = self._tree
        manifest = manifests.load_json(tree, join(folder, MANIFEST)) if self._has(folder, MANIFEST) else None
        sources = [(manifest.path, manifest.root)] if manifest else []
        faults = list(shape_faults(manifest, manifest.root, MANIFEST_TYPES, ("name",))) if manifest else []
        if entry:
            sources.append((entry.marketplace, entry.node))
            faults += _conflicts(entry, manifest.root if manifest else None)
        listed = []
        for file, node in sources:
            paths, path_faults = manifests.listed_paths(tree, file, node, folder)
            listed += paths
            faults += path_faults
        for each in listed:
            if each.key == "skills" and each.path not in tree.listings:
                tree.include(each.path)
                folders = [*folders, *(below for below in tree.listings if is_within(below, each.path))]

        def first(key: str) -> str:
            return next((text for _file, node in sources if (text := node.get(key).text)), "")

        name = first("name") or (self._installed[folder].name if folder in self._installed else self._name_of(folder))
        plugin = Plugin(
            id=f"{folder}#{name}" if shared else folder,
            name=name,
            path=folder,
            layout="plugin",
            version=first("version"),
            description=first("description"),
            manifest=manifest,
            marketplace=entry.marketplace if entry else None,
            entry=entry.node if entry else None,
            declarations=tuple(plugin_declarations(tree, folder, sources, listed)),
            faults=tuple(faults),
            obstacle=self._plugin_obstacle(folder, entry, faults),
        )
        finder = SiteFinder(tree, plugin, folders, listed)
        at_marketplace_root = entry is not None and entry.marketplace == join(folder, MARKETPLACE)
        sites = list(finder.skills(only_listed=at_marketplace_root and bool(entry and entry.node.get("skills").value)))
        for kind in _CALLED_KINDS:
            replaced = bool(sources) and sources[0][1].get(f"{kind}s").value is not None
            sites += finder.markdown_components(kind, replaced)
        self._add(plugin, sites)

    def _plugin_obstacle(self, folder: str, entry: Entry | None, faults: list[Fault]) -> Obstacle | None:
        if fatal := next((fault for fault in faults if fault.kind != "missing"), None):
            return Obstacle("broken-manifest", f"the host refuses the plugin's manifest: {fatal.message}", fatal.path)
        if folder in self._installed and not self._installed[folder].enabled:
            return Obstacle("disabled", "the plugin is turned off in enabledPlugins", "settings.json")
        around = [each for each in self._marketplaces if is_within(folder, each.path) and not each.file.problem]
        if around and not entry:
            listed = {node.get("name").text for node in around[-1].file.root.get("plugins").items}
            if self._name_of(folder) not in listed and folder != around[-1].path:
                return Obstacle("not-in-marketplace", "the marketplace does not list its plugin", around[-1].file.path)
        return None

    def _add_library(self, folders: list[str]) -> None:
        library = Plugin(id=".#library" if self._plugins else ".", name=self._name_of("."), path=".", layout="library")
        if self._plugins:
            folders = [folder for folder in folders if not is_sample(child(folder, SKILL_FILE), ".")]
        self._add(library, [*SiteFinder(self._tree, library, folders, []).skills(), *self._lone_file(library)])

    def _lone_file(self, library: Plugin) -> Iterator[Site]:
        """A Markdown file outside any plugin has no place to tell its kind, so its keys do."""
        path = self._tree.scope.focus
        if not self._tree.scope.tops and path.lower().endswith(".md") and path != SKILL_FILE:
            head = self._tree.peek(path)
            is_agent = b"\nname:" in head and b"\nallowed-tools:" not in head and b"\nargument-hint:" not in head
            yield Site("agent" if is_agent else "command", path, library.id, path[:-3])

    def _add(self, plugin: Plugin, sites: list[Site]) -> None:
        self._plugins.append(plugin)
        for site in sites:
            known = self._sites.get(site.path)
            if known is None or (known.obstacle and not site.obstacle):
                self._sites[site.path] = site

    def _without_twins(self) -> list[Site]:
        """A symlinked component loads once, and its original is not also a stray."""
        links = self._tree.symlinks
        linked = {path for path in self._sites if links and any(each in links for each in (path, *_parents(path)))}
        if not linked:
            return list(self._sites.values())
        libraries = {plugin.id for plugin in self._plugins if plugin.layout == "library"}
        kept: dict[str, list[Site]] = {}
        for site in sorted(
            self._sites.values(), key=lambda s: (s.plugin in libraries, bool(s.obstacle), s.path in linked)
        ):
            twins = kept.setdefault(self._tree.real(site.path), [])
            if not any(site.plugin in (twin.plugin, *libraries) or site.obstacle for twin in twins):
                twins.append(site)
        return [site for twins in kept.values() for site in twins]


def _parents(path: str) -> Iterator[str]:
    while path != "." and not path.endswith(".."):
        path = parent(path)
        yield path


def _conflicts(entry: Entry, manifest: Node | None) -> Iterator[Fault]:
    strict = entry.node.get("strict")
    if manifest and strict.value is False and manifests.has_components(entry.node):
        cause = '"strict": false with components in the entry conflicts with plugin.json; remove one of them'
        yield Fault("conflict", entry.marketplace, strict.line, entry.node.get("name").text, cause)
