"""What a written path means. Links, calls, hooks and occurrences all resolve their paths here."""

import posixpath
import re
from collections.abc import Callable, Iterator

from msgspec import Struct

from tuiapp.core.files.tree import FileTree, child
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.scope import is_within, join, parent
from tuiapp.core.model.snapshot import grouped

SOMEONES_HOME = re.compile(r"/(?:Users|home)/[^/]+/|[A-Za-z]:[\\/]Users[\\/]")
_LEADING_VARIABLE = re.compile(r"^\$?\{(\w+)\}/|^\$(\w+)/")
_LEADING_VARIABLE_OR_DOTS = re.compile(r"^(?:\$\{?\w+\}?/|\{\w+\}/|\.\.?/)+")


class Found(Struct, frozen=True, gc=False):
    base: str
    """The folder from which the written path leads somewhere."""
    path: str
    on_disk: str
    """`path` as the disk spells it, which may differ in letter case."""


class PathResolver:
    """The paths in one file, `source`. `folder` is the folder of the component that the file belongs to."""

    def __init__(self, tree: FileTree, plugin: Plugin, source: str, folder: str | None = None) -> None:
        self._tree = tree
        self._plugin = plugin
        self._folder = folder = folder or parent(source)
        self.own = tuple(dict.fromkeys((parent(source), folder)))
        self.bases = tuple(dict.fromkeys((*self.own, plugin.path, project_root(plugin), parent(folder), ".")))
        """The folders from which authors write paths, nearest first."""

    def variable_base(self, variable: str) -> str | None:
        """The folder that one of the host's variables stands for here."""
        if variable == "CLAUDE_SKILL_DIR":
            return self._folder
        if variable == "CLAUDE_PLUGIN_ROOT" and self._plugin.layout != "library":
            return self._plugin.path
        return (
            project_root(self._plugin) if (variable, self._plugin.layout) == ("CLAUDE_PROJECT_DIR", "project") else None
        )

    def find(self, written: str, bases: tuple[str, ...] = ()) -> Found | None:
        """Where a relative path leads on the disk: exactly if it can, or else in other letter case."""
        near = None
        for base in bases or (self.own if written.startswith("../") else self.bases):
            if found := on_disk(self._tree, path := join(base, written)):
                if found == path:
                    return Found(base, path, found)
                near = near or Found(base, path, found)
        return near

    def candidates(self, written: str) -> Iterator[str]:
        """The paths that the author may have meant, likeliest first, whether or not the host would find them."""
        bases = (*self.bases, parent(self._plugin.path))
        if variable := _LEADING_VARIABLE.match(written):
            written = written[variable.end() :]
            bases = (self.variable_base(variable[1] or variable[2]) or bases[0], *bases)
        return (join(base, written) for base in bases)

    def resolve(self, written: str) -> str | None:
        """The listed file or folder that the author meant. It does not ask the disk, so a snapshot can use it later."""
        listing = self._tree.listing
        for path in self.candidates(written):
            folder, _, name = path.rpartition("/")
            if path in self._tree.listings or name in listing(folder or ".").files:
                return path
        return None


def page_finder(folder: str, pages: list[str]) -> Callable[[str], list[str]]:
    """Finds the pages that a written path means. Authors write from the skill, the plugin or the page beside."""
    by_name = grouped(pages, posixpath.basename)
    by_folder = grouped((page for page in pages if parent(page) != folder), lambda page: page.split("/")[-2])

    def named(written: str) -> list[str]:
        tail = _LEADING_VARIABLE_OR_DOTS.sub("", written)
        if tail.endswith("/"):
            candidates = [(page, f"{parent(page)}/") for page in by_folder.get(tail.split("/")[-2], ())]
        else:
            candidates = [(page, page) for page in by_name.get(tail.rpartition("/")[2], ())]
        return [page for page, path in candidates if f"/{path}".endswith(f"/{tail}") or tail.endswith(f"/{path}")]

    return named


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
