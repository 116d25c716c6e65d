"""Workflow scripts, output styles, LSP servers, monitors and channels. Scripts are read as text, and never run."""

import re
from collections.abc import Iterator, Sequence

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.discovery.manifests import Listed, load_json
from tuiapp.core.files.tree import FileTree, child
from tuiapp.core.model.data import Node
from tuiapp.core.model.layout import Kind, Obstacle, Part
from tuiapp.core.model.scope import is_within, join

Source = tuple[str, Node]
"""A manifest or a marketplace's entry, with the path of its file."""

_META = re.compile(r"^[ \t]*export\s+const\s+meta\s*=\s*\{", re.MULTILINE)
_TOKEN = re.compile(r"""//.*|/\*[\s\S]*?\*/|(["'`])(?:\\.|(?!\1)[^\\])*+\1|[\w$]+|\S""")
_LONGEST_META = 20_000


def file_parts(tree: FileTree, folder: str, listed: Sequence[Listed] = ()) -> Iterator[Part]:
    """The workflow scripts and output styles of a plugin or a `.claude` folder."""
    for key, default, ending, read in (
        ("workflows", "workflows", ".js", _workflow),
        ("outputStyles", "output-styles", ".md", _output_style),
    ):
        named = [path for each in listed if each.key == key for path in _files(tree, each.path)]
        is_replaced = any(each.key == key for each in listed)
        left_out = Obstacle("not-in-manifest", f'it is not listed under "{key}" in the manifest; add it')
        for path in dict.fromkeys([*named, *_files(tree, child(folder, default))]):
            if path.endswith(ending) and tree.within_boundary(path):
                tree.consult(path)
                obstacle = left_out if is_replaced and path not in named else None
                try:
                    yield from read(path, tree.text(path), obstacle)
                except Unreadable as error:
                    unreadable = Obstacle("unreadable", str(error))
                    kind: Kind = "workflow" if key == "workflows" else "output-style"
                    yield Part(kind=kind, path=path, name=_stem(path), body="", obstacle=unreadable)


def _files(tree: FileTree, path: str) -> list[str]:
    if tree.kind(path) != "folder":
        return [path] if tree.kind(path) else []
    tree.include(path)
    return [child(path, name) for name in tree.listing(path).files if name[0] != "."]


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def _workflow(path: str, text: str, obstacle: Obstacle | None) -> Iterator[Part]:
    """A script without `meta` is a helper or another program's, so it is none."""
    if opening := _META.search(text):
        fields = dict(_meta_fields(text, opening.end()))
        name, description = (fields[key].text if key in fields else "" for key in ("name", "description"))
        yield Part(
            kind="workflow",
            path=path,
            name=name or _stem(path),
            line=fields["name"].line if name else 1,
            description=description,
            fields=fields,
            body=text,
            obstacle=obstacle,
        )


def _meta_fields(text: str, start: int) -> Iterator[tuple[str, Node]]:
    """The keys of the object that opens before `start` whose values are strings."""
    depth, key, last = 0, "", ""
    for match in _TOKEN.finditer(text, start, start + _LONGEST_META):
        token = match[0]
        if token.startswith(("//", "/*")):
            continue
        depth += (token in ("{", "[", "(")) - (token in ("}", "]", ")"))
        if depth < 0:
            return
        if depth == 0 and token == ":":
            key = last.strip("'\"")
        elif depth == 0 and last == ":" and match[1]:
            yield key, Node(text.count("\n", 0, match.start()) + 1, re.sub(r"\\(\W)", r"\1", token[1:-1]))
        last = token


def _output_style(path: str, text: str, obstacle: Obstacle | None) -> Iterator[Part]:
    from tuiapp.core.syntax.frontmatter import read_frontmatter

    frontmatter = read_frontmatter(text)
    yield Part(
        kind="output-style",
        path=path,
        name=frontmatter.text("name") or _stem(path),
        description=frontmatter.text("description"),
        fields=frontmatter.fields,
        body=text.split("\n", frontmatter.body_line - 1)[-1],
        obstacle=obstacle,
    )


def declared_parts(tree: FileTree, folder: str, sources: Sequence[Source]) -> Iterator[Part]:
    """A plugin's LSP servers, monitors and channels."""
    servers = [(file, item) for file, node in sources for item in node.get("lspServers").items]
    for path, node in _declared(tree, folder, [("", Node(1, ".lsp.json")), *servers]):
        for name, server in node.mapping.get("lspServers", node).mapping.items():
            if server.mapping:
                yield _declared_part("lsp", path, name, server, "command")
    monitors = [(file, each) for file, node in sources if (each := node.get("experimental").get("monitors")).value]
    for path, node in _declared(tree, folder, monitors or [("", Node(1, "monitors/monitors.json"))]):
        for each in node.items:
            if name := each.get("name").text or each.get("command").text:
                yield _declared_part("monitor", path, name, each, "description")
    for path, node in sources:
        for each in node.get("channels").items:
            if name := each.get("server").text or each.get("displayName").text:
                yield _declared_part("channel", path, name, each, "displayName")


def _declared(tree: FileTree, folder: str, values: list[Source]) -> Iterator[Source]:
    """Each value that is inline, and the content of each file that a value names."""
    yield from ((file, node) for file, node in values if not node.text)
    for path in dict.fromkeys(join(folder, node.text) for _file, node in values if node.text):
        top = path.removeprefix(f"{folder}/").partition("/")[0]
        may_be_there = top in tree.listing(folder).files or top in tree.listing(folder).folders
        if may_be_there and is_within(path, folder) and tree.kind(path) == "file" and tree.within_boundary(path):
            yield path, load_json(tree, path).root


def _declared_part(kind: Kind, path: str, name: str, node: Node, summary: str) -> Part:
    return Part(
        kind=kind, path=path, name=name, line=node.line, description=node.get(summary).text, fields=node.mapping
    )
