"""What a repository tells its users to do, which may make a fault in its files harmless."""

import re
from collections.abc import Iterator
from contextlib import suppress

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.files.tree import FileTree
from tuiapp.core.link.paths import project_root
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.scope import join, parent

_GUIDE = re.compile(r"(?:readme|help|install\w*|setup|quick-?start)\.(?:md|sh)", re.IGNORECASE)
_SETUP = re.compile(r"(?:\w+-)?(?:setup|init|install)(?:-\w+)?")
_CHMOD = re.compile(r"\bchmod +(?:-R +)?(?:[ugoa]*\+r?x|0?7\d\d) +([^\n]{1,300})")
_COPIES = re.compile(r"\b(?:cp|cop(?:y|ies|ied)|(?:write|put|place)\b.{1,60}\bin(?:to)? the project)\b", re.IGNORECASE)


def guides(tree: FileTree, plugin: Plugin, folder: str) -> Iterator[str]:
    """The READMEs and installers in a folder and at the roots above it."""
    for each in dict.fromkeys((folder, plugin.path, project_root(plugin), ".")):
        for name in filter(_GUIDE.fullmatch, tree.listing(each).files):
            yield from _text(tree, join(each, name))


def is_made_executable(tree: FileTree, plugin: Plugin, script: str) -> bool:
    """Whether the steps run chmod on the script, or on scripts of its folder."""
    folder, name = parent(script), script.rpartition("/")[2]
    signs = (name, f"{folder.rpartition('/')[2]}/")
    targets = (target for text in guides(tree, plugin, folder) for target in _CHMOD.findall(text))
    return any(target.startswith("*") or any(sign in target for sign in signs) for target in targets)


def is_copied_to_project(tree: FileTree, plugin: Plugin, inside: str) -> bool:
    """Whether the plugin's own setup skill or command puts the file into the user's project."""
    skills, commands = join(plugin.path, "skills"), join(plugin.path, "commands")
    pages = [join(skills, f"{name}/SKILL.md") for name in tree.listing(skills).folders if _SETUP.fullmatch(name)]
    pages += [join(commands, name) for name in tree.listing(commands).files if _SETUP.fullmatch(name[:-3])]
    texts = (text for page in pages for text in _text(tree, page))
    # As a whole path or by its name, but not below a root, where the setup only runs it.
    named = re.compile(rf"(?<![\w/}}.-])(?:{re.escape(inside)}|{re.escape(inside.rpartition('/')[2])})")
    sections = (section for text in texts for section in text.split("\n#"))
    return any(_COPIES.search(each) and named.search(each) for each in sections)


def _text(tree: FileTree, path: str) -> Iterator[str]:
    tree.consult(path)
    with suppress(Unreadable):
        yield tree.text(path)
