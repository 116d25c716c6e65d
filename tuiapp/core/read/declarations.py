"""Hooks and MCP servers, wherever they are declared."""

from collections.abc import Iterator
from typing import Literal

from tuiapp.core.model.component import Component
from tuiapp.core.model.data import Frontmatter, Node
from tuiapp.core.model.layout import Declaration, Obstacle, Plugin
from tuiapp.core.model.scope import join
from tuiapp.core.read.manifests import Listed, load_json
from tuiapp.core.read.tree import FileTree

DeclaredKind = Literal["hook", "mcp"]

KEYS: dict[DeclaredKind, str] = {"hook": "hooks", "mcp": "mcpServers"}
_DEFAULT_FILES: dict[DeclaredKind, str] = {"hook": "hooks/hooks.json", "mcp": ".mcp.json"}
_STRAY_FILES: dict[DeclaredKind, tuple[str, ...]] = {
    "hook": ("hooks.json", "hooks/hook.json", ".claude-plugin/hooks.json", ".claude-plugin/hooks/hooks.json"),
    "mcp": (".claude-plugin/.mcp.json", ".claude-plugin/mcp.json", "mcp.json"),
}


def plugin_declarations(
    tree: FileTree, folder: str, manifests: list[tuple[str, Node]], listed: list[Listed]
) -> Iterator[Declaration]:
    for kind, key in KEYS.items():
        paths = [join(folder, _DEFAULT_FILES[kind]), *(each.path for each in listed if each.key == key)]
        found = [_from_file(tree, kind, path) for path in dict.fromkeys(paths) if _is_json(tree, path)]
        for file, manifest in manifests:
            found += [Declaration(kind, file, item, False) for item in manifest.get(key).items if item.mapping]
        yield from found
        # Beside a sound declaration, a stray file is most likely there for another host.
        for name in () if found else _STRAY_FILES[kind]:
            if _is_json(tree, path := join(folder, name)):
                reason = f"the host reads {_DEFAULT_FILES[kind]} at the plugin root, not {name}"
                cause: Literal["in-manifest-folder", "misplaced"] = (
                    "in-manifest-folder" if name.startswith(".claude-plugin") else "misplaced"
                )
                yield _from_file(tree, kind, path, Obstacle(cause, reason))


def project_declarations(tree: FileTree, folder: str, servers: str | None) -> Iterator[Declaration]:
    for name in ("settings.json", "settings.local.json"):
        if tree.kind(path := join(folder, name)) == "file":
            file = load_json(tree, path)
            if file.problem or file.root.get("hooks").value is not None:
                yield Declaration("hook", path, file.root.get("hooks"), False, file.problem)
    for name in ("hooks.json", "hooks/hooks.json"):
        if _is_json(tree, path := join(folder, name)):
            reason = f"outside a plugin, hooks are read from settings.json, not from {name}"
            yield _from_file(tree, "hook", path, Obstacle("misplaced", reason))
    if servers and _is_json(tree, servers):
        yield _from_file(tree, "mcp", servers)


def frontmatter_declaration(component: Component, plugin: Plugin) -> Declaration | None:
    """The hooks in a component's frontmatter. The host ignores those of a plugin's agent."""
    hooks = component.frontmatter.get("hooks")
    if hooks.value is None or (component.kind == "agent" and plugin.layout == "plugin"):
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


def declared_components(declaration: Declaration, plugin: Plugin) -> Iterator[Component]:
    """A component for each server, and for each handler of each event."""
    seen: dict[str, int] = {}
    for name, node, fields in _declared_items(declaration):
        seen[name] = seen.get(name, 0) + 1
        summary = (fields.get(key, Node(1, None)).text for key in ("command", "url", "prompt", "tool"))
        yield Component(
            id=f"{declaration.path}#{name}" + (f"#{seen[name]}" if seen[name] > 1 else ""),
            kind=declaration.kind,
            name=name,
            host_name=name,
            path=declaration.path,
            line=node.line,
            plugin=plugin.id,
            description=next(filter(None, summary), ""),
            frontmatter=Frontmatter("ok", fields),
            obstacle=declaration.obstacle or plugin.obstacle,
        )


def _declared_items(declaration: Declaration) -> Iterator[tuple[str, Node, dict[str, Node]]]:
    for key, node in declared_map(declaration).mapping.items():
        if declaration.kind == "mcp":
            if node.mapping:
                yield key, node, node.mapping
            continue
        for group in (each for each in node.items if each.mapping):
            matcher = group.get("matcher")
            name = f"{key} {matcher.text}" if matcher.text not in ("", "*") else key
            for handler in group.get("hooks").items or [group]:
                yield name, handler, {"event": Node(node.line, key), "matcher": matcher, **handler.mapping}
