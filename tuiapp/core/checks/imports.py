"""The files that a project's CLAUDE.md imports."""

import re
from collections.abc import Iterator

from tuiapp.core.checks.link_faults import DEAD_LINK
from tuiapp.core.checks.paths import on_disk
from tuiapp.core.errors import Unreadable
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.scope import join, parent
from tuiapp.core.read.fences import find_fences
from tuiapp.core.read.files import read_text, split_lines
from tuiapp.core.read.tree import FileTree

_CODE_SPAN_OR_IMPORT = re.compile(r"`[^`]*`?|(?<!\S)@([\w.][\w./-]*\.md)\b")


def check_imports(plugin: Plugin, tree: FileTree) -> Iterator[Finding]:
    for name in ("../CLAUDE.md", "CLAUDE.md") if plugin.layout == "project" else ():
        source = join(plugin.path, name)
        for line, written in _imports(source, tree):
            path = join(parent(source), written)
            # Personal files are kept out of the repository.
            if ".local." not in written and tree.within_boundary(path) and on_disk(tree, path) != path:
                message = f"the import @{written} does not exist; imports start at the folder of the importing file"
                yield DEAD_LINK.at(source, line, message, written)


def _imports(path: str, tree: FileTree) -> Iterator[tuple[int, str]]:
    if tree.kind(path) != "file" or not tree.within_boundary(path):
        return
    tree.consult(path)
    try:
        lines = split_lines(read_text(tree.root / path))
    except Unreadable:
        return
    fenced = {index for first, (_mark, last) in find_fences(lines, 0).items() for index in range(first, last + 1)}
    for index, line in enumerate(lines):
        if "@" in line and index not in fenced:
            yield from ((index + 1, written) for written in _CODE_SPAN_OR_IMPORT.findall(line) if written)
