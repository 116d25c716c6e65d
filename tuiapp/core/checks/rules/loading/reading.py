"""Files and folders that cannot be read."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from tuiapp.core.base import limits
from tuiapp.core.base.errors import Unreadable
from tuiapp.core.checks.rule import Rule
from tuiapp.core.checks.wording import brief
from tuiapp.core.discovery.installed import installed_plugins
from tuiapp.core.files.content import long_lines
from tuiapp.core.files.tree import FileTree
from tuiapp.core.host.paths import COMPONENT_FOLDERS, REGISTRY
from tuiapp.core.link.paths import from_folder
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Part, Plugin
from tuiapp.core.model.scope import is_within, join, parent

UNREADABLE = Rule(
    "unreadable",
    "error",
    "A component that cannot be read",
    "The host reads files as UTF-8. A file in UTF-16 or a legacy code page loses its frontmatter or reaches the model "
    "garbled, and a link to nothing or a file without read permission does not load. Save it as UTF-8, or mend the "
    "link or the permission.",
)
UNREADABLE_PAGE = Rule(
    "unreadable-page",
    "warning",
    "A supporting file that cannot be read",
    "The skill loads, but the model gets garbled text or an error when it opens this file. Save it as UTF-8.",
)
PAST_LIMIT = Rule(
    "past-limit",
    "warning",
    "Something too large to analyse",
    "Skillscape sets limits on file size, line length, nesting and the number of files, well above real use. What is "
    "past them is not analysed, so faults in it go unseen. Split the file, or give a folder nearer to the plugin.",
)
LOCKED_FOLDER = Rule(
    "locked-folder",
    "warning",
    "A folder that cannot be listed",
    "Neither the host nor Skillscape can see what is in a folder without read permission. Change its permissions.",
)
BROKEN_SYMLINK = Rule(
    "broken-symlink",
    "warning",
    "A symlink that does not survive",
    "The host follows symlinks to components. A link to nothing loads nothing, and installing a plugin drops each link "
    "that leaves its marketplace. Put the files themselves in the plugin.",
)
MISSING_INSTALL = Rule(
    "missing-install",
    "error",
    "An installed plugin whose folder is gone",
    "`installed_plugins.json` lists the plugin, but nothing is at its `installPath`, so none of it loads. Install it "
    "again, or uninstall it. A plugin that is turned off is left in peace.",
)
RULES = (UNREADABLE, UNREADABLE_PAGE, PAST_LIMIT, LOCKED_FOLDER, BROKEN_SYMLINK, MISSING_INSTALL)

_SHIPPED_FOLDERS = COMPONENT_FOLDERS | {"hooks", "scripts", "bin"}


def check_long_lines(component: Component, tree: FileTree) -> Iterator[Finding]:
    message = f"the line is not analysed: it is past the limit of {limits.LINE_CHARACTERS:,} characters"
    for path in (component.path, *(each.path for each in component.support)):
        if tree.stamp(path)[0] > limits.LINE_CHARACTERS:
            with suppress(Unreadable):
                yield from (PAST_LIMIT.at(path, line, message) for line in long_lines(tree.text(path)))


def check_read_problems(component: Component) -> Iterator[Finding]:
    for problem in component.read_problems:
        if problem.past_limit:
            yield PAST_LIMIT.at(problem.path, problem.line, f"the file is not analysed: {problem.message}")
        elif problem.path == component.path:
            yield UNREADABLE.at(problem.path, problem.line, f"the {component.kind} cannot be read: {problem.message}")
        else:
            yield UNREADABLE_PAGE.at(problem.path, problem.line, f"the file cannot be read: {problem.message}")


def check_unread_parts(plugin: Plugin, components: Iterable[Component]) -> Iterator[Finding]:
    """Workflow scripts, output styles and standing instructions."""
    has_instructions = plugin.layout in ("project", "user")
    own = (each for each in components if each.kind == "instructions" and each.plugin == plugin.id)
    parts: list[Part | Component] = [*plugin.parts, *(own if has_instructions else ())]
    for each in parts:
        if each.obstacle and each.obstacle.cause == "unreadable":
            yield UNREADABLE_PAGE.at(each.path, 1, f"the file cannot be read: {each.obstacle.reason}")


def check_search(tree: FileTree) -> Iterator[Finding]:
    if tree.kind(".") is None:
        yield UNREADABLE.at(tree.scope.focus, 1, f"the folder {tree.root.name} is gone, so nothing loads", "root")
    if tree.truncated:
        message = (
            f"the search stopped at its limit of {limits.TREE_ENTRIES:,} files and folders, so components may be "
            "missing; give a folder nearer to them"
        )
        yield PAST_LIMIT.at(tree.scope.focus, 1, message, "search")
    for folder in tree.locked:
        if not COMPONENT_FOLDERS.isdisjoint(folder.split("/")) or folder.endswith((".claude", ".claude-plugin")):
            yield LOCKED_FOLDER.at(folder, 1, "the folder cannot be listed (permission denied), so nothing in it loads")


def check_installs(tree: FileTree) -> Iterator[Finding]:
    for each in installed_plugins(tree) if tree.scope.installed else ():
        if each.enabled and not each.exists:
            message = f"the plugin {brief(each.name)} does not load: its folder {brief(each.folder)} does not exist"
            yield MISSING_INSTALL.at(REGISTRY, each.line, f"{message}; install it again, or uninstall it", each.name)


def check_symlinks(plugin: Plugin, tree: FileTree) -> Iterator[Finding]:
    shipped = tree.scope.boundary
    if plugin.marketplace:
        shipped = tree.root / parent(parent(plugin.marketplace))
    for link, target in tree.symlinks.items():
        inside = from_folder(link, plugin.path)
        if not is_within(link, plugin.path) or inside.partition("/")[0] not in _SHIPPED_FOLDERS:
            continue
        if tree.mode(link) is None:
            # A Markdown file's own finding says that it cannot be read.
            if not link.endswith(".md") and (plugin.layout != "library" or parent(link) == join(plugin.path, "skills")):
                message = f"{inside} is a broken symlink: its target does not exist, so nothing loads from it"
                yield BROKEN_SYMLINK.at(link, 1, message)
        elif plugin.layout == "plugin" and not tree.scope.installed and not is_within(target, os.fspath(shipped)):
            message = f"the symlink {inside} leads outside the plugin and its marketplace, so installing drops it"
            yield BROKEN_SYMLINK.at(link, 1, f"{message}; put the files themselves there")
