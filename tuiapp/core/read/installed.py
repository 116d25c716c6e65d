"""The plugins that the user has installed."""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from tuiapp.core.read.json_nodes import read_json

REGISTRY = "plugins/installed_plugins.json"


class Installed(Struct, frozen=True):
    name: str
    folder: str
    enabled: bool


def installed_plugins(root: Path) -> Iterator[Installed]:
    """Follow the registry, since old versions stay in the cache for a while."""
    switches = read_json(root, "settings.json").root.get("enabledPlugins")
    for key, installs in read_json(root, REGISTRY).root.get("plugins").mapping.items():
        paths = (root / os.path.expanduser(text) for each in installs.items if (text := each.get("installPath").text))
        if path := next((path for path in paths if os.path.isdir(path)), None):
            folder = Path(os.path.relpath(path.resolve(), root)).as_posix()
            yield Installed(key.partition("@")[0], folder, switches.get(key).value is not False)
