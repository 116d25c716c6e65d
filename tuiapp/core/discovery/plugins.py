"""One plugin, from its folder, its manifest and its entry in a marketplace."""

from collections.abc import Iterator

from msgspec import Struct

from tuiapp.core.discovery.called import CalledFinder
from tuiapp.core.discovery.declarations import plugin_declarations
from tuiapp.core.discovery.installed import Installed
from tuiapp.core.discovery.manifest_shapes import shape_faults
from tuiapp.core.discovery.manifests import Entry, Listed, listed_paths, load_json
from tuiapp.core.discovery.parts import Source, declared_parts, file_parts
from tuiapp.core.discovery.roots import folder_name, holds
from tuiapp.core.discovery.set_aside import folders_of_other_hosts
from tuiapp.core.discovery.sites import SkillFinder
from tuiapp.core.files.tree import FileTree
from tuiapp.core.host.manifests import MANIFEST_TYPES, PATH_KEYS
from tuiapp.core.host.paths import DEFAULT_FILES, MANIFEST, MARKETPLACE
from tuiapp.core.model.layout import Fault, JsonFile, Marketplace, Obstacle, Plugin, Site
from tuiapp.core.model.scope import join, parent

_UNNAMED_ROOT = Obstacle("stray", "it lies at the root of a marketplace, and no entry has that folder as its source")


class Origin(Struct, frozen=True):
    """What is known of a plugin from outside its folder."""

    folder: str
    entry: Entry | None
    shared: bool
    """Whether other entries make other plugins of the same folder."""
    installed: Installed | None
    marketplace: Marketplace | None
    """The nearest one around it."""


def read_plugin(tree: FileTree, origin: Origin, folders: list[str]) -> tuple[Plugin, list[Site]]:
    """`folders` are those that belong to the plugin and to no plugin inside it."""
    folder, entry = origin.folder, origin.entry
    manifest = load_json(tree, join(folder, MANIFEST)) if holds(tree, folder, MANIFEST) else None
    sources: list[Source] = [(manifest.path, manifest.root)] if manifest else []
    sources += [(entry.marketplace, entry.node)] if entry else []
    faults = list(_manifest_faults(manifest, entry)) if manifest else []
    listed: list[Listed] = []
    for file, node in sources:
        paths, path_faults = listed_paths(tree, file, node, folder)
        listed += paths
        faults += path_faults

    def first(key: str) -> str:
        return next((text for _file, node in sources if (text := node.get(key).text)), "")

    name = first("name") or (origin.installed.name if origin.installed else folder_name(tree, folder))
    plugin = Plugin(
        id=f"{folder}#{name}" if origin.shared else folder,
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
        obstacle=_obstacle(origin, {name, folder_name(tree, folder)}, faults, manifest is not None),
        parts=(*file_parts(tree, folder, listed), *declared_parts(tree, folder, sources)),
        loose=not (sources or origin.installed or _has_plugin_files(tree, folder)),
    )
    return plugin, _sites(tree, plugin, folders, listed, sources)


def _has_plugin_files(tree: FileTree, folder: str) -> bool:
    has_manifest_folder = ".claude-plugin" in tree.listing(folder).folders and not holds(tree, folder, MARKETPLACE)
    return has_manifest_folder or holds(tree, folder, DEFAULT_FILES["hook"]) or parent(folder).endswith("plugins")


def _manifest_faults(manifest: JsonFile, entry: Entry | None) -> Iterator[Fault]:
    yield from shape_faults(manifest, manifest.root, MANIFEST_TYPES, ("name",))
    if entry and (strict := entry.node.get("strict")).value is False and entry.node.mapping.keys() & PATH_KEYS:
        cause = '"strict": false with components in the entry conflicts with plugin.json; remove one of them'
        yield Fault("conflict", entry.marketplace, strict, entry.node.get("name").text, cause)


def _obstacle(origin: Origin, names: set[str], faults: list[Fault], has_manifest: bool) -> Obstacle | None:
    if origin.installed and not origin.installed.enabled:
        return Obstacle("disabled", "the plugin is turned off in enabledPlugins", "settings.json")
    if fatal := next((fault for fault in faults if fault.kind != "missing"), None):
        return Obstacle("broken-manifest", f"the host refuses the plugin's manifest: {fatal.message}", fatal.path)
    marketplace = origin.marketplace
    if marketplace and not marketplace.file.problem and not origin.entry:
        entries = marketplace.file.root.get("plugins").items
        if origin.folder == marketplace.path:
            # An entry that cannot be followed, or that is fetched from a repository, may mean this folder.
            if marketplace.faults or all(node.get("source").mapping for node in entries):
                return None
            if not has_manifest:
                return _UNNAMED_ROOT
        # An entry of its name may fetch it from elsewhere, or have a fault of its own.
        if names.isdisjoint(node.get("name").text for node in entries):
            return Obstacle("not-in-marketplace", "the marketplace does not list its plugin", marketplace.file.path)
    return None


def _sites(
    tree: FileTree, plugin: Plugin, folders: list[str], listed: list[Listed], sources: list[Source]
) -> list[Site]:
    own = dict.fromkeys(folders)
    for path in (*(each.path for each in listed if each.key == "skills"), *folders_of_other_hosts(tree, plugin.path)):
        is_searched = path in tree.listings
        tree.include(path)
        if path not in own and (not is_searched or any(each.path == path for each in listed)):
            own |= dict.fromkeys(tree.folders_below(path))
    at_marketplace_root = plugin.marketplace == join(plugin.path, MARKETPLACE)
    only_listed = at_marketplace_root and bool(plugin.entry and plugin.entry.get("skills").value)
    # An entry adds to plugin.json, so only the first of the two replaces a default folder.
    replaced = {key for _file, node in sources[:1] for key, value in node.mapping.items() if value.value is not None}
    called = CalledFinder(tree, plugin, folders)
    sites = [*SkillFinder(tree, plugin, list(own), listed, only_listed).sites(), *called.sites(listed, replaced)]
    return [*sites, *called.strays({site.path for site in sites})]
