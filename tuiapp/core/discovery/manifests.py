"""plugin.json and marketplace.json: what they say, and what the host would refuse in them."""

import re

from msgspec import Struct
from msgspec.structs import replace

from tuiapp.core.discovery.manifest_shapes import remote_faults, shape_faults
from tuiapp.core.files.tree import FileTree
from tuiapp.core.host.manifests import ENTRY_TYPES, MARKETPLACE_TYPES, PATH_KEYS
from tuiapp.core.host.paths import MARKETPLACE
from tuiapp.core.model.data import Node
from tuiapp.core.model.layout import Fault, JsonFile, Marketplace
from tuiapp.core.model.scope import is_within, join
from tuiapp.core.syntax.json_nodes import read_json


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
    return read_json(tree, path)


def read_marketplace(tree: FileTree, folder: str) -> tuple[Marketplace, list[Entry]]:
    file = load_json(tree, join(folder, MARKETPLACE))
    faults = list(shape_faults(file, file.root, MARKETPLACE_TYPES, ("name", "owner", "plugins")))
    entries = []
    listing = file.root.get("plugins")
    names: set[str] = set()
    for node in listing.items if isinstance(listing.value, list) else ():
        if (name := node.get("name")).text and name.text in names:
            cause = f"the name {name.text} is a duplicate: two entries share it, so only one can be installed"
            faults.append(Fault("conflict", file.path, name, f"entry {name.text}", cause))
        names.add(name.text)
        faults += shape_faults(file, node, ENTRY_TYPES, ("name", "source"), f"entry {node.get('name').text}".strip())
        source = node.get("source")
        if isinstance(source.value, dict):
            faults += remote_faults(file.path, node)
        elif isinstance(source.value, str):
            path, fault = _local_source(tree, file, folder, source)
            faults += [fault] if fault else []
            if path:
                tree.include(path)
                entries.append(Entry(file.path, path, node))
    return Marketplace(file.root.get("name").text, folder, file, tuple(faults)), entries


def _local_source(tree: FileTree, file: JsonFile, folder: str, source: Node) -> tuple[str | None, Fault | None]:
    written = source.text
    if "://" in written or written.startswith(("git@", "github:")):
        cause = f'the source {written} must be an object, such as {{"source": "url", "url": "..."}}; text is a ./path'
        return None, Fault("type", file.path, source, written, cause)
    if (base := file.root.get("metadata").get("pluginRoot").text) and not written.startswith("."):
        written = f"./{join(base, written)}"
    return _resolve(tree, file.path, folder, "source", replace(source, value=written))


def listed_paths(tree: FileTree, file: str, node: Node, folder: str) -> tuple[list[Listed], list[Fault]]:
    """The paths that a manifest or entry gives for the plugin in `folder`."""
    listed, faults = [], []
    for key, allowed in PATH_KEYS.items():
        value = node.get(key)
        if key == "commands" and isinstance(value.value, dict):
            named = [(name, each.get("source")) for name, each in value.value.items() if "source" in each.mapping]
            faults += [
                Fault(
                    "required",
                    file,
                    each,
                    name,
                    f'the command {name} must be an object with "source" or "content"',
                )
                for name, each in value.value.items()
                if not each.mapping.keys() & {"source", "content"}
            ]
        else:
            named = [("", item) for item in value.items] if isinstance(value.value, str | list) else []
        for name, item in named:
            if isinstance(item.value, str):
                path, fault = _resolve(tree, file, folder, key, item)
                listed += [Listed(key, path, name)] if path else []
                faults += [fault] if fault else []
            elif not (isinstance(item.value, dict) and dict in allowed and key != "commands"):
                faults.append(Fault("type", file, item, key, f'each item of "{key}" must be a path, as text'))
    return listed, faults


def _resolve(tree: FileTree, file: str, folder: str, key: str, item: Node) -> tuple[str | None, Fault | None]:
    """The path, where there is something to read at it, and what is wrong with it."""
    written = item.text
    if key == "mcpServers" and written.startswith("https://"):
        return None, None
    path = join(folder, written)
    whole = "marketplace" if key == "source" else "plugin"
    where = f'"{key}" path {written}'
    if written.startswith(("/", "~", "$")) or not is_within(path, folder):
        cause = f"{where} is absolute or outside the {whole}; it must be relative, start with ./ and stay inside"
        return None, Fault("outside", file, item, written, cause)
    kind = tree.kind(path)
    if kind is None or not written or (key == "source" and kind == "file"):
        hint = (
            "use forward slashes and no wildcards"
            if re.search(r"[\\*]", written)
            else f"paths start at the {whole} root, and letter case counts"
        )
        return None, Fault("missing", file, item, written, f"{where} does not exist; {hint}")
    if not written.startswith("./") and not (written == "." and key in ("skills", "source")):
        return path, Fault("bare", file, item, written, f"{where} must start with ./, as in ./{written}")
    if key == "agents" and kind == "folder":
        return path, Fault(
            "folder",
            file,
            item,
            written,
            f"{where} is a folder (directory), which the host refuses; list each .md file",
        )
    if key == "skills" and kind == "file":
        return None, Fault("folder", file, item, written, f"{where} is a file; list the skill's folder (directory)")
    if key in ("hooks", "mcpServers", "lspServers") and kind == "folder":
        return None, Fault("folder", file, item, written, f"{where} is a folder (directory); name a .json file")
    if key in ("agents", "hooks") and not path.endswith(ending := ".md" if key == "agents" else ".json"):
        return None, Fault("folder", file, item, written, f"{where} must be a {ending} file")
    return path, None
