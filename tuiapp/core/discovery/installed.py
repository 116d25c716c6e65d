"""The plugins that the user has installed."""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from tuiapp.core.files.reader import Reader
from tuiapp.core.host.paths import REGISTRY
from tuiapp.core.syntax.json_nodes import read_json


class Installed(Struct, frozen=True):
    name: str
    folder: str
    enabled: bool
    exists: bool
    line: int
    """Of its `installPath` in the registry."""


def installed_plugins(reader: Reader) -> Iterator[Installed]:
    """Follow the registry, since old versions stay in the cache for a while."""
    root = reader.root
    switches = read_json(reader, "settings.json").root.get("enabledPlugins")
    for key, installs in read_json(reader, REGISTRY).root.get("plugins").mapping.items():
        nodes = (each.get("installPath") for each in installs.items)
        lines = {
            root / os.path.expanduser(node.text): node.line for node in nodes if node.text and "\0" not in node.text
        }
        if path := max(lines, key=os.path.isdir, default=None):
            folder = Path(os.path.relpath(os.path.realpath(path), root)).as_posix()
            enabled = switches.get(key).value is not False
            yield Installed(key.partition("@")[0], folder, enabled, os.path.isdir(path), lines[path])
