"""What a repository tells its users to do, which may make a fault in its files harmless."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.checks.rule import graded
from tuiapp.core.files.tree import FileTree
from tuiapp.core.link.paths import project_root
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.scope import join, parent

_GUIDE = re.compile(r"(?:readme|help|install\w*|setup|quick-?start)\.(?:md|sh)", re.IGNORECASE)
_SETUP = re.compile(r"(?:\w+-)?(?:setup|init|install)(?:-\w+)?")
_CHMOD = re.compile(r"\bchmod +(?:-R +)?(?:[ugoa]*\+r?x|0?7\d\d) +([^\n]{1,300})")
_COPIES = re.compile(r"\b(?:cp|cop(?:y|ies|ied)|(?:write|put|place)\b.{1,60}\bin(?:to)? the project)\b", re.IGNORECASE)
_AS_A_PLUGIN = re.compile(r"marketplace|--plugin-dir|[ /]plugins? (?:install|add)|\.claude/plugins", re.IGNORECASE)
_INTO_CLAUDE_FOLDER = re.compile(
    r"\b(?:install\w*|cp|cop(?:y|ies|ied)|(?:sym)?link\w*|ln)\b[^\n]{0,160}"
    r"\.claude(?:/(?:skills|agents|commands))?/?(?![\w/.-])",
    re.IGNORECASE,
)


def guides(tree: FileTree, plugin: Plugin, folder: str) -> Iterator[str]:
    """The READMEs and installers in a folder and at the roots above it."""
    for each in dict.fromkeys((folder, plugin.path, project_root(plugin), ".")):
        for name in filter(_GUIDE.fullmatch, tree.listing(each).files):
            yield from _text(tree, join(each, name))


def has_own_installer(tree: FileTree, plugin: Plugin) -> bool:
    """Whether the steps put its files into `.claude/`, and nothing offers it as a plugin.

    The host then never reads its manifest, and the files lose the plugin's prefix and places.
    """
    if plugin.layout != "plugin" or plugin.entry or tree.scope.installed:
        return False
    texts = list(guides(tree, plugin, plugin.path))
    return any(map(_INTO_CLAUDE_FOLDER.search, texts)) and not any(map(_AS_A_PLUGIN.search, texts))


def if_loaded_as_plugin(findings: Iterable[Finding], plugin: Plugin, tree: FileTree) -> list[Finding]:
    """Faults that only loading as a plugin brings out, graded by whether users load it so."""
    found = list(findings)
    return [graded(each, "advice") for each in found] if found and has_own_installer(tree, plugin) else found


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
