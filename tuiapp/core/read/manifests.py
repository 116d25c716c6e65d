"""plugin.json and marketplace.json: what they say, and what the host would refuse in them."""

import re
from collections.abc import Iterator

from msgspec import Struct

from tuiapp.core.model.data import Node
from tuiapp.core.model.layout import Fault, JsonFile, Marketplace
from tuiapp.core.model.scope import is_within, join
from tuiapp.core.read.json_nodes import read_json
from tuiapp.core.read.tree import FileTree

MANIFEST = ".claude-plugin/plugin.json"
MARKETPLACE = ".claude-plugin/marketplace.json"

_TYPE_NAMES = {str: "text", list: "a list", dict: "an object", bool: "true or false"}
_PATH_KEYS: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("skills", "agents", "outputStyles", "workflows"), (str, list)),
    **dict.fromkeys(("commands", "hooks", "mcpServers", "lspServers"), (str, list, dict)),
}
MANIFEST_TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("name", "displayName", "version", "description", "homepage", "repository", "license"), (str,)),
    **dict.fromkeys(("author", "metadata", "userConfig", "settings", "experimental"), (dict,)),
    **dict.fromkeys(("keywords", "dependencies", "channels"), (list,)),
    "defaultEnabled": (bool,),
    **_PATH_KEYS,
}
ENTRY_TYPES = MANIFEST_TYPES | {"source": (str, dict), "category": (str,), "tags": (list,), "strict": (bool,)}
_MARKETPLACE_TYPES: dict[str, tuple[type, ...]] = {"name": (str,), "owner": (dict,), "plugins": (list,)}
_REMOTE_SOURCES = {
    "github": ("repo",),
    "url": ("url",),
    "git-subdir": ("url", "path"),
    "npm": ("package",),
    "archive": ("url",),
    "command": ("command",),
}
_BAD_NAME = re.compile(r"^$|[\s@:/\\]")


class Entry(Struct, frozen=True):
    """A marketplace's entry for a plugin whose files are here."""

    marketplace: str
    folder: str
    node: Node


class Listed(Struct, frozen=True):
    """A path under a component key, and the name that a map of commands gives it."""

    key: str
    path: str
    name: str = ""


def load_json(tree: FileTree, path: str) -> JsonFile:
    tree.consult(path)
    return read_json(tree.root, path)


def read_marketplace(tree: FileTree, folder: str) -> tuple[Marketplace, list[Entry]]:
    file = load_json(tree, join(folder, MARKETPLACE))
    faults = list(shape_faults(file, file.root, _MARKETPLACE_TYPES, ("name", "owner", "plugins")))
    entries = []
    listing = file.root.get("plugins")
    for node in listing.items if isinstance(listing.value, list) else ():
        faults += shape_faults(file, node, ENTRY_TYPES, ("name", "source"), f"entry {node.get('name').text}".strip())
        source = node.get("source")
        if isinstance(source.value, dict):
            faults += _remote_faults(file.path, node)
        elif isinstance(source.value, str):
            written = source.text
            if (base := file.root.get("metadata").get("pluginRoot").text) and not written.startswith("."):
                written = f"./{join(base, written)}"
            path, fault = _resolve(tree, file.path, folder, "source", Node(source.line, written))
            faults += [fault] if fault else []
            if path:
                tree.include(path)
                entries.append(Entry(file.path, path, node))
    return Marketplace(file.root.get("name").text, folder, file, tuple(faults)), entries


def shape_faults(
    file: JsonFile, node: Node, types: dict[str, tuple[type, ...]], required: tuple[str, ...], owner: str = ""
) -> Iterator[Fault]:
    """Bad JSON, missing keys, wrong types and a bad name."""
    where = f" in {owner}" if owner else ""
    if file.problem or not isinstance(node.value, dict):
        cause = file.problem or f"{owner or 'it'} must be a JSON object"
        yield Fault("json" if file.problem else "type", file.path, node.line, owner, cause)
        return
    for key in required:
        if key not in node.value:
            yield Fault("required", file.path, node.line, f"{owner} {key}".strip(), f'"{key}" is missing{where}')
    for key, value in node.value.items():
        subject = f"{owner} {key}".strip()
        if key in types and not isinstance(value.value, types[key]):
            wanted = " or ".join(_TYPE_NAMES[each] for each in types[key])
            yield Fault("type", file.path, value.line, subject, f'"{key}"{where} must be {wanted}')
        elif key == "name" and _BAD_NAME.search(value.text):
            cause = f'the name "{value.text}" must not be empty or hold spaces, @, : or slashes'
            yield Fault("name", file.path, value.line, subject, cause)
        elif key in ("keywords", "tags") and key in types and not all(isinstance(i.value, str) for i in value.items):
            yield Fault("type", file.path, value.line, subject, f'"{key}"{where} must be a list of text')


def _remote_faults(path: str, entry: Node) -> Iterator[Fault]:
    source, name = entry.get("source"), entry.get("name").text
    sort = source.get("source").text
    if not sort:
        cause = f'the source of {name} needs a "source" key, one of {", ".join(_REMOTE_SOURCES)}'
        yield Fault("required", path, source.line, f"{name} source", cause)
    for key in _REMOTE_SOURCES.get(sort, ()):
        if not source.get(key).text:
            yield Fault("required", path, source.line, f"{name} {key}", f'the {sort} source of {name} needs "{key}"')


def has_components(node: Node) -> bool:
    return any(key in node.mapping for key in _PATH_KEYS)


def listed_paths(tree: FileTree, file: str, node: Node, folder: str) -> tuple[list[Listed], list[Fault]]:
    """The paths that a manifest or entry gives for the plugin in `folder`."""
    listed, faults = [], []
    for key, allowed in _PATH_KEYS.items():
        value = node.get(key)
        if key == "commands" and isinstance(value.value, dict):
            named = [(name, each.get("source")) for name, each in value.value.items() if "source" in each.mapping]
        else:
            named = [("", item) for item in value.items] if isinstance(value.value, str | list) else []
        for name, item in named:
            if isinstance(item.value, str):
                path, fault = _resolve(tree, file, folder, key, item)
                listed += [Listed(key, path, name)] if path else []
                faults += [fault] if fault else []
            elif not (isinstance(item.value, dict) and dict in allowed and key != "commands"):
                faults.append(Fault("type", file, item.line, key, f'each item of "{key}" must be a path, as text'))
    return listed, faults


def _resolve(tree: FileTree, file: str, folder: str, key: str, item: Node) -> tuple[str | None, Fault | None]:
    """The path, where there is something to read at it, and what is wrong with it."""
    written = item.text
    if key == "mcpServers" and written.startswith("https://"):
        return None, None
    path = join(folder, written)
    where = f'"{key}" path {written}'
    if written.startswith(("/", "~", "$")) or not is_within(path, folder):
        return None, Fault("outside", file, item.line, written, f"{where} leaves the folder; write it as ./path")
    kind = tree.kind(path)
    if kind is None or (key == "source" and kind == "file"):
        return None, Fault("missing", file, item.line, written, f"{where} does not exist")
    if not written.startswith("./") and not (written == "." and key in ("skills", "source")):
        return path, Fault("bare", file, item.line, written, f"{where} must start with ./, as in ./{written}")
    if key == "agents" and kind == "folder":
        return path, Fault("folder", file, item.line, written, f"{where} is a folder; list each .md file")
    if key == "skills" and kind == "file":
        return None, Fault("folder", file, item.line, written, f"{where} is a file; list the skill's folder")
    return path, None
