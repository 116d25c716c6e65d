"""The keys and types that the host demands of plugin.json and marketplace.json."""

import re
from collections.abc import Callable, Iterator

from tuiapp.core.host.manifests import (
    CHANNEL_TYPES,
    DEPENDENCY_TYPES,
    OPTION_KINDS,
    OPTION_TYPES,
    REMOTE_SOURCES,
    Types,
)
from tuiapp.core.model.data import Node
from tuiapp.core.model.layout import Fault, JsonFile

_TYPE_NAMES = {str: "a string", list: "a list (array)", dict: "an object", bool: "true or false", float: "a number"}
_MISTAKEN_SOURCES = frozenset({"git", "gitlab", "local", "path", "file", "directory", "relative", "http", "https"})
_BAD_NAME = re.compile(r"^$|[\s@:/\\]")


def shape_faults(
    file: JsonFile, node: Node, types: Types, required: tuple[str, ...], owner: str = ""
) -> Iterator[Fault]:
    """Bad JSON, missing keys, wrong types and a bad name."""
    where = f" in {owner}" if owner else ""
    if file.problem or not isinstance(node.value, dict):
        cause = file.problem or f"{owner or 'it'} must be a JSON object"
        yield Fault("json" if file.problem else "type", file.path, node, owner, cause)
        return
    for key in required:
        if key not in node.value:
            yield Fault(
                "required", file.path, node, f"{owner} {key}".strip(), f'the required "{key}" is missing{where}'
            )
    for key, value in node.value.items():
        subject = f"{owner} {key}".strip()
        if key in types and not isinstance(value.value, types[key]):
            wanted = " or ".join(_TYPE_NAMES[each] for each in types[key] if each is not int)
            yield Fault("type", file.path, value, subject, f'"{key}"{where} has the wrong type: it must be {wanted}')
        elif key == "name" and types.keys() & {"keywords", "plugins"} and _BAD_NAME.search(value.text):
            cause = f'the name "{value.text}" is invalid: write it in kebab-case, without spaces, @, : or slashes'
            yield Fault("name", file.path, value, subject, cause)
        elif key in ("keywords", "tags") and key in types and not all(isinstance(i.value, str) for i in value.items):
            yield Fault("type", file.path, value, subject, f'"{key}"{where} must be a list of strings')
        elif key == "owner" and key in types and not value.get("name").text:
            yield Fault("required", file.path, value, subject, 'the required "name" is missing in "owner"')
        elif key in types and key in _ENTRY_CHECKS:
            yield from _ENTRY_CHECKS[key](file, value)


def _option_faults(file: JsonFile, options: Node) -> Iterator[Fault]:
    for name, option in options.mapping.items():
        owner = f"the userConfig option {name}"
        if not re.fullmatch(r"[A-Za-z_]\w*", name):
            cause = f"{owner} has an invalid name; use letters, digits and underscores, and no digit first"
            yield Fault("name", file.path, option, owner, cause)
        yield from shape_faults(file, option, OPTION_TYPES, ("title", "description", "type"), owner)
        if (kind := option.get("type")).text and kind.text not in OPTION_KINDS:
            cause = f'{owner} has the invalid type "{kind.text}"; use one of {", ".join(OPTION_KINDS)}'
            yield Fault("type", file.path, kind, f"{owner} type", cause)


def _channel_faults(file: JsonFile, channels: Node) -> Iterator[Fault]:
    for channel in channels.items:
        yield from shape_faults(file, channel, CHANNEL_TYPES, ("server",), "a channel")


def _dependency_faults(file: JsonFile, dependencies: Node) -> Iterator[Fault]:
    for each in dependencies.items:
        if isinstance(each.value, dict):
            yield from shape_faults(file, each, DEPENDENCY_TYPES, ("name",), "a dependency")
        elif not each.text:
            cause = 'a dependency has the wrong type: it must be a plugin\'s name, or an object with "name"'
            yield Fault("type", file.path, each, "dependencies", cause)


_ENTRY_CHECKS: dict[str, Callable[[JsonFile, Node], Iterator[Fault]]] = {
    "userConfig": _option_faults,
    "channels": _channel_faults,
    "dependencies": _dependency_faults,
}


def remote_faults(path: str, entry: Node) -> Iterator[Fault]:
    source, name = entry.get("source"), entry.get("name").text
    sort = source.get("source").text
    if not sort or sort in _MISTAKEN_SOURCES or (sort not in REMOTE_SOURCES and sort.lower() in REMOTE_SOURCES):
        wrong = f' has the invalid type "{sort}"; it' if sort else ""
        cause = f'the source of {name}{wrong} needs a "source" key that is one of {", ".join(REMOTE_SOURCES)}'
        yield Fault("required", path, source, f"{name} source", cause)
    for key in REMOTE_SOURCES.get(sort, ()):
        if not source.get(key).text:
            yield Fault("required", path, source, f"{name} {key}", f'the {sort} source of {name} needs "{key}"')
