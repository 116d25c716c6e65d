"""Looking for a written path on the disk."""

import re

from tuiapp.core.files.tree import FileTree, child
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.scope import is_within, join

SOMEONES_HOME = re.compile(r"/(?:Users|home)/[^/]+/|[A-Za-z]:[\\/]Users[\\/]")


def on_disk(tree: FileTree, path: str) -> str | None:
    """The path as the disk spells it, which may differ in letter case; None if nothing is there."""
    if path.startswith("../"):
        return path if tree.within_boundary(path) and tree.kind(path) else None
    found = "."
    names = path.split("/") if path != "." else []
    for index, name in enumerate(names):
        listing = tree.listings.get(found)
        if listing is None:
            rest = child(found, "/".join(names[index:]))
            return rest if tree.kind(rest) else None
        if name not in listing.files and name not in listing.folders:
            lower = name.lower()
            name = next((each for each in listing.files + listing.folders if each.lower() == lower), "")
            if not name:
                return None
        found = child(found, name)
    return found


def project_root(plugin: Plugin) -> str:
    """The folder that holds a project's `.claude`; for other layouts, their own folder."""
    return join(plugin.path, "..") if plugin.layout == "project" else plugin.path


def is_declared(plugin: Plugin) -> bool:
    """Whether it is surely a plugin. Folders without a manifest or entry may be meant for copying into `.claude/`."""
    return plugin.manifest is not None or plugin.entry is not None


def leaves_plugin(path: str, plugin: Plugin) -> bool:
    return is_declared(plugin) and not is_within(path, plugin.path)


def from_folder(path: str, folder: str) -> str:
    """The path of something inside `folder`, from there."""
    return path.removeprefix(f"{folder}/")
