"""The standing instructions of a project or a user: CLAUDE.md with its imports, and rules."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.base.tokens import estimate_tokens
from tuiapp.core.discovery.folder_names import is_sample
from tuiapp.core.files.tree import FileTree, child
from tuiapp.core.host.context import IMPORT_HOPS
from tuiapp.core.host.paths import PROJECT_INSTRUCTIONS
from tuiapp.core.model.facts import Link
from tuiapp.core.model.layout import Instruction, Obstacle, Plugin
from tuiapp.core.model.scope import is_within, join, parent
from tuiapp.core.model.span import on_line
from tuiapp.core.syntax.fences import find_fences

_IMPORT = re.compile(r"``.{1,400}?``|`[^`]{1,400}`|(?<![^\s(*])@([\w.~/-]*[\w-])")


def find_instructions(plugin: Plugin, tree: FileTree, tokenizer: str) -> Iterator[Instruction]:
    if plugin.layout not in ("project", "user"):
        return
    from tuiapp.core.syntax.frontmatter import read_frontmatter

    names = PROJECT_INSTRUCTIONS if plugin.layout == "project" else ("CLAUDE.md",)
    memory = [path for name in names if tree.kind(path := join(plugin.path, name)) == "file"]
    memory = memory or ([join(plugin.path, "../AGENTS.md")] if plugin.layout == "project" else [])
    rules = [path for path in tree.files_below(join(plugin.path, "rules")) if path.endswith(".md")]
    # What loads at the start is followed first, since a file that both kinds import loads at the start.
    at_start, on_demand = (
        deque((path, 0) for path in (*memory, *rules)),
        deque((path, 0) for path in _nested(plugin, tree)),
    )
    is_excluded, seen = _exclusions(plugin, tree), set()
    while at_start or on_demand:
        always = bool(at_start)
        path, hops = (at_start or on_demand).popleft()
        if tree.kind(path) != "file" or not tree.within_boundary(path) or tree.real(path) in seen or is_excluded(path):
            continue
        seen.add(tree.real(path))
        tree.consult(path)
        try:
            text = tree.text(path)
            frontmatter = read_frontmatter(text)
        except Unreadable as error:
            if path.endswith(".md"):  # an import may be a picture
                yield Instruction(plugin.id, path, 0, always, obstacle=Obstacle("unreadable", str(error)))
            continue
        always = always and not (path in rules and "paths" in frontmatter.fields)
        lines = text.removesuffix("\n").split("\n")
        body, links = _read_body(lines, frontmatter.body_line - 1)
        imports = {_imported(tree, path, link.target): link for link in links}
        absent = (link for file, link in imports.items() if tree.within_boundary(file) and not tree.kind(file))
        yield Instruction(plugin.id, path, estimate_tokens(body, tokenizer), always, tuple(absent), len(lines))
        if hops < IMPORT_HOPS:
            (at_start if always else on_demand).extend((file, hops + 1) for file in imports)


def _nested(project: Plugin, tree: FileTree) -> Iterator[str]:
    """The CLAUDE.md of each subfolder that is not in a project of its own."""
    home = join(project.path, "..")
    if project.layout != "project" or home.startswith(".."):
        return
    inner = [parent(each) for each in tree.listings if each.endswith("/.claude") and each != project.path]
    taken = [project.path, *(each for each in inner if is_within(each, home))]
    for folder, listing in tree.listings.items():
        if "CLAUDE.md" in listing.files and folder != home and is_within(folder, home):
            path = child(folder, "CLAUDE.md")
            if not is_sample(folder, home) and not any(is_within(folder, each) for each in taken):
                yield path


def _exclusions(plugin: Plugin, tree: FileTree) -> Callable[[str], bool]:
    """`claudeMdExcludes` holds globs on absolute paths."""
    globs = [each for each in plugin.host_settings.excluded_instructions if each.startswith(("/", "**"))]
    if not globs:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(globs)
    except ValueError:
        return lambda path: False
    return lambda path: spec.match_file(os.path.normpath(tree.root / path))


def _imported(tree: FileTree, source: str, written: str) -> str:
    if written.startswith(("~/", "/")):
        return Path(os.path.relpath(os.path.expanduser(written), tree.root)).as_posix()
    return join(parent(source), written)


def _read_body(lines: list[str], start: int) -> tuple[str, list[Link]]:
    """The text without block-level HTML comments, which the host strips, and the imports outside code."""
    fences = find_fences(lines, start)
    kept: list[str] = []
    links: list[Link] = []
    at = start
    while at < len(lines):
        line, lead = lines[at], len(lines[at]) - len(lines[at].lstrip(" "))
        if at in fences:
            kept += lines[at : fences[at][1] + 1]
            at = fences[at][1] + 1
            continue
        column = 0
        if lead < 4 and line.startswith("<!--", lead):
            end = next((index for index in range(at, len(lines)) if "-->" in lines[index]), None)
            if end is None:
                kept += lines[at:]
                break
            at, line, column = end, lines[end], lines[end].index("-->") + 3
        if line[column:].strip() or not column:
            kept.append(line[column:])
        found = (match for match in _IMPORT.finditer(line, column) if match[1])
        links += (Link(match[1], on_line(at + 1, *match.span(1)), "attachment") for match in found)
        at += 1
    return "\n".join(line.rstrip() for line in kept), links
