"""Telling what an author keeps out of a plugin on purpose from what is lost by mistake."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.discovery.folder_names import retiring_folder, way_to
from tuiapp.core.discovery.manifests import load_json
from tuiapp.core.files.tree import FileTree
from tuiapp.core.host.others import HOST_WORDS, OTHER_MANIFESTS
from tuiapp.core.model.layout import Kind, Obstacle, Plugin, Site
from tuiapp.core.model.scope import is_within, join, parent

OTHER_HOST = Obstacle("other-host", "it is there for another host, in a place that Claude Code does not read")
_STRAY_SKILL = Obstacle("stray", "the host looks in skills/ at the plugin root, or where the manifest says")
_OF_PLACE = ("too-deep", "misplaced", "misnamed", "flat", "not-in-manifest", "stray")


def other_manifests(tree: FileTree, folder: str) -> list[str]:
    """The manifests of other hosts in the folder."""
    listing = tree.listing(folder)
    present = (each for each in OTHER_MANIFESTS if each.partition("/")[0] in (*listing.files, *listing.folders))
    return [path for each in present if tree.kind(path := join(folder, each)) == "file" and tree.within_boundary(path)]


def folders_of_other_hosts(tree: FileTree, folder: str) -> list[str]:
    """The skill folders that other hosts' manifests list."""
    listed = (load_json(tree, path).root.get("skills").items for path in other_manifests(tree, folder))
    paths = (join(folder, item.text) for items in listed for item in items if item.text)
    return [path for path in paths if is_within(path, folder)]


def with_intent(tree: FileTree, plugin: Plugin, sites: list[Site]) -> Iterator[Site]:
    """The sites, with the cause changed for those that are retired, in a catalogue or there for another host."""
    loading = {site.kind for site in sites if not site.obstacle}
    has_obstacles = plugin.layout == "plugin" and any(site.obstacle for site in sites)
    foreign = folders_of_other_hosts(tree, plugin.path) if has_obstacles else []
    for site in sites:
        place = parent(site.path) if site.path.lower().endswith("/skill.md") else site.path
        way, obstacle = way_to(place, plugin.path), site.obstacle
        is_lost = obstacle is not None and obstacle.cause in _OF_PLACE
        retiring = retiring_folder(place, plugin.path, is_hidden=is_lost and plugin.layout != "library")
        if obstacle and is_lost:
            is_outside = obstacle.cause in ("misplaced", "stray")
            if retiring:
                obstacle = Obstacle("retired", f"it is set aside in {retiring}/")
            elif is_outside and (any(is_within(place, each) for each in foreign) or any(map(_names_a_host, way))):
                obstacle = OTHER_HOST
            elif obstacle.cause == "misplaced" and site.kind == "skill" and _is_catalogue(way, loading):
                obstacle = _STRAY_SKILL
        yield replace(site, obstacle=obstacle, retired=bool(retiring))


def _names_a_host(folder: str) -> bool:
    return not HOST_WORDS.isdisjoint(re.split(r"[-_.]", folder.lower()))


def _is_catalogue(way: list[str], loading: set[Kind]) -> bool:
    """A skill far from skills/ in a plugin that works, as against one in a folder that was meant to be skills/."""
    if not way or way[0].lower() in ("skill", "skills", "agents", "commands"):
        return False
    return "skill" in loading or (bool(loading) and len(way) > 1)
