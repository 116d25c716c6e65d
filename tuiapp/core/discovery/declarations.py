"""Hooks and MCP servers, wherever they are declared."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from tuiapp.core.discovery.manifests import Listed, load_json
from tuiapp.core.files.tree import FileTree, child
from tuiapp.core.host.paths import DEFAULT_FILES
from tuiapp.core.model.component import Component
from tuiapp.core.model.data import Frontmatter, Node
from tuiapp.core.model.layout import Declaration, JsonFile, Obstacle, Plugin
from tuiapp.core.model.scope import join

DeclaredKind = Literal["hook", "mcp"]

KEYS: dict[DeclaredKind, str] = {"hook": "hooks", "mcp": "mcpServers"}
_STRAY_FILES: dict[DeclaredKind, tuple[str, ...]] = {
    "hook": (
        *("hooks.json", "hooks/hook.json", "hook/hooks.json", "hooks/Hooks.json", "Hooks/hooks.json"),
        *(".claude-plugin/hooks.json", ".claude-plugin/hooks/hooks.json"),
    ),
    "mcp": (".claude-plugin/.mcp.json", ".claude-plugin/mcp.json", "mcp.json"),
}


def plugin_declarations(
    tree: FileTree, folder: str, manifests: list[tuple[str, Node]], listed: list[Listed]
) -> Iterator[Declaration]:
    for kind, key in KEYS.items():
        paths = [*_present(tree, folder, (DEFAULT_FILES[kind],)), *(each.path for each in listed if each.key == key)]
        found = [_from_file(tree, kind, path) for path in dict.fromkeys(paths) if _is_json(tree, path)]
        for file, manifest in manifests:
            found += [Declaration(kind, file, item, False) for item in manifest.get(key).items if item.mapping]
        yield from found
        # Beside a declaration, a stray file is most likely there for another host.
        if not found and not any(manifest.get(key).value for _file, manifest in manifests):
            yield from _strays(tree, kind, folder, has_manifest=bool(manifests))


def _strays(tree: FileTree, kind: DeclaredKind, folder: str, has_manifest: bool) -> Iterator[Declaration]:
    right = DEFAULT_FILES[kind]
    for path in _present(tree, folder, _STRAY_FILES[kind]):
        reason = f"{path.removeprefix(f'{folder}/')} is in the wrong place; the host reads {right} at the plugin root"
        yield _from_file(tree, kind, path, Obstacle("misplaced", reason))
    for path in _present(tree, folder, ("settings.json",)) if has_manifest else ():
        if (ignored := load_json(tree, path).root.get(KEYS[kind])).mapping:
            reason = f"{KEYS[kind]} is ignored in a plugin's settings.json; move it to {right}"
            yield Declaration(kind, path, ignored, False, obstacle=Obstacle("misplaced", reason))


def _present(tree: FileTree, folder: str, names: tuple[str, ...]) -> Iterator[str]:
    """Those of the JSON files that are there. The listings rule out most without a look at the disk."""
    listing = tree.listing(folder)
    for name in names:
        top, below, rest = name.partition("/")
        if top in (listing.folders if below else listing.files):
            inner = tree.listings.get(child(folder, top)) if below else None
            may_be_there = inner is None or rest.partition("/")[0] in (*inner.files, *inner.folders)
            if may_be_there and _is_json(tree, path := child(folder, name)):
                yield path


def project_declarations(tree: FileTree, folder: str, servers: str | None) -> Iterator[Declaration]:
    for name in ("settings.json", "settings.local.json"):
        if tree.kind(path := join(folder, name)) == "file":
            file = load_json(tree, path)
            if file.problem or file.root.get("hooks").value is not None:
                yield Declaration("hook", path, file.root.get("hooks"), False, file.problem)
            yield from _unwrapped_hooks(file)
            if (ignored := file.root.get("mcpServers")).mapping:
                reason = f"mcpServers is ignored in {name}; move it to .mcp.json at the project root"
                yield Declaration("mcp", path, ignored, False, obstacle=Obstacle("misplaced", reason))
    for name in ("hooks.json", "hooks/hooks.json"):
        if _is_json(tree, path := join(folder, name)):
            reason = f"{name} is in the wrong place; outside a plugin, the host reads hooks from settings.json"
            yield _from_file(tree, "hook", path, Obstacle("misplaced", reason))
    if servers and _is_json(tree, servers):
        yield _from_file(tree, "mcp", servers)
    elif servers:
        for name in (".mcp.json", "mcp.json"):
            if _is_json(tree, path := join(folder, name)):
                reason = f".claude/{name} is in the wrong place; the host reads .mcp.json at the project root"
                yield _from_file(tree, "mcp", path, Obstacle("misplaced", reason))


def _unwrapped_hooks(settings: JsonFile) -> Iterator[Declaration]:
    """Events at the top of a settings file, or under a key that is nearly `hooks`."""
    for key, node in settings.root.mapping.items():
        is_event = (
            isinstance(node.value, list) and key != "hooks" and any("hooks" in each.mapping for each in node.items)
        )
        if is_event or (key != "hooks" and key.lower() in ("hook", "hooks")):
            events = Node(node.line, {key: node}) if is_event else node
            reason = f'the top-level key "{key}" is ignored; the host reads events only under "hooks"'
            yield Declaration("hook", settings.path, events, False, obstacle=Obstacle("misplaced", reason))


def frontmatter_declaration(component: Component, plugin: Plugin) -> Declaration | None:
    """The hooks in a component's frontmatter. The host ignores those of a plugin's agent."""
    hooks = component.frontmatter.fields.get("hooks")
    if hooks is None or hooks.value is None or (component.kind == "agent" and plugin.layout == "plugin"):
        return None
    return Declaration("hook", component.path, hooks, False, obstacle=component.obstacle)


def _is_json(tree: FileTree, path: str) -> bool:
    return path.endswith(".json") and tree.kind(path) == "file" and tree.within_boundary(path)


def _from_file(tree: FileTree, kind: DeclaredKind, path: str, obstacle: Obstacle | None = None) -> Declaration:
    file = load_json(tree, path)
    return Declaration(kind, path, file.root, True, file.problem, obstacle)


def declared_map(declaration: Declaration) -> Node:
    """The map of events or servers, with or without its wrapper."""
    return declaration.node.mapping.get(KEYS[declaration.kind], declaration.node)


class Item(Struct, frozen=True):
    """One server, or one handler of a hook."""

    id: str
    name: str
    key: str
    """The server's name, or the event."""
    node: Node
    group: Node | None = None
    """What holds a handler and its matcher; the handler itself, if its author left that level out."""


def declared_items(declaration: Declaration) -> Iterator[Item]:
    seen: dict[str, int] = {}

    def item(name: str, key: str, node: Node, group: Node | None = None) -> Item:
        count = seen[name] = seen.get(name, 0) + 1
        return Item(f"{declaration.path}#{name}" + (f"#{count}" if count > 1 else ""), name, key, node, group)

    for key, node in declared_map(declaration).mapping.items():
        if declaration.kind == "mcp":
            if isinstance(node.value, dict):
                yield item(key, key, node)
            continue
        for group in (each for each in node.items if each.mapping):
            matcher = group.get("matcher").text
            name = f"{key} {matcher}" if matcher not in ("", "*") else key
            yield from (item(name, key, handler, group) for handler in group.get("hooks").items or [group])


def declared_components(declaration: Declaration, plugin: Plugin) -> Iterator[Component]:
    """A component for each server, and for each handler of each event."""
    for item in declared_items(declaration):
        fields = item.node.mapping
        if item.group:
            event = Node(declared_map(declaration).get(item.key).line, item.key)
            fields = {"event": event, "matcher": item.group.get("matcher"), **fields}
        summary = (item.node.get(key).text for key in ("command", "url", "prompt", "tool"))
        yield Component(
            id=item.id,
            kind=declaration.kind,
            name=item.name,
            host_name=item.name,
            path=declaration.path,
            line=item.node.line,
            plugin=plugin.id,
            description=next(filter(None, summary), ""),
            frontmatter=Frontmatter("ok", fields),
            obstacle=declaration.obstacle or plugin.obstacle,
        )
