"""The standing instructions of a project or a user: CLAUDE.md with its imports, and rules."""

from collections.abc import Iterator

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.facts.parsed import parse
from tuiapp.core.files.tree import FileTree
from tuiapp.core.host.context import IMPORT_HOPS
from tuiapp.core.host.paths import PROJECT_INSTRUCTIONS
from tuiapp.core.model.facts import Reading
from tuiapp.core.model.layout import Instruction, Plugin
from tuiapp.core.model.scope import join, parent


def find_instructions(plugin: Plugin, tree: FileTree, tokenizer: str) -> Iterator[Instruction]:
    if plugin.layout not in ("project", "user"):
        return
    names = PROJECT_INSTRUCTIONS if plugin.layout == "project" else ("CLAUDE.md",)
    memory = [path for name in names if tree.kind(path := join(plugin.path, name)) == "file"]
    rules = [path for path in tree.files_below(join(plugin.path, "rules")) if path.endswith(".md")]
    waiting = [(path, 0) for path in (*(memory or [join(plugin.path, "../AGENTS.md")]), *rules)]
    seen = set()
    for path, hops in waiting:
        if path in seen or tree.kind(path) != "file" or not tree.within_boundary(path):
            continue
        seen.add(path)
        tree.consult(path)
        try:
            parsed = parse(tree.content(path), "command", Reading(tokenizer, all_phases=False))
        except Unreadable:
            continue
        always = path not in rules or "paths" not in parsed.frontmatter.fields
        imports = {join(parent(path), link.target): link for link in parsed.facts.links if link.form == "attachment"}
        absent = (link for file, link in imports.items() if tree.within_boundary(file) and not tree.kind(file))
        yield Instruction(plugin.id, path, parsed.facts.tokens, always, tuple(absent))
        if always and hops < IMPORT_HOPS:
            waiting += [(file, hops + 1) for file in imports]
