"""Where authors keep trigger tests."""

import re
from collections.abc import Iterator

from msgspec import Struct

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.component import Component
from tuiapp.core.model.scope import is_within, join, parent
from tuiapp.core.model.snapshot import Snapshot

_BY_NAME = re.compile(r"triggers/(.+)\.json|([^/]+)/[^/]+\.json|([^/]+?)(?:[-_.]triggers?(?:[-_]evals?)?)?\.json")
_RESULTS = re.compile(r"^(?!triggers/)(?:.*[-_/])?results?(?:\.json$|/)")


class TriggerFile(Struct, frozen=True):
    path: str
    plugin: str
    owner: Component | None
    """The component that its place names. Without one, each test must name its `expected_skill`."""


def trigger_files(snapshot: Snapshot) -> Iterator[TriggerFile]:
    """Those in a skill's `evals/`, and those in a plugin's `evals/`, where a file or folder has a component's name."""
    reader = Reader(snapshot.scope)
    for key, components in snapshot.components_by_plugin.items():
        plugin, skills = snapshot.plugins[key], [each for each in components if each.kind == "skill"]
        for skill in skills:
            yield from (TriggerFile(path, key, skill) for path in _tests_in(reader, join(skill.folder, "evals")))
        named = {each.name: each for each in components if each.is_markdown}
        named |= {name: each for each in skills for name in (each.folder.rpartition("/")[2], each.name)}
        homes = {plugin.path, parent(plugin.path) if plugin.layout == "project" else plugin.path}
        for home in sorted(homes - {each.folder for each in skills}):
            for path in _tests_in(reader, folder := join(home, "evals")):
                found = _BY_NAME.fullmatch(path.removeprefix(f"{folder}/"))
                yield TriggerFile(path, key, named.get("".join(found.groups("")) if found else ""))


def _tests_in(reader: Reader, folder: str) -> Iterator[str]:
    boundary = str(reader.scope.boundary).rstrip("/")
    listing = reader.scan(folder)
    below = (f"{inner}/{name}" for inner in listing.folders for name in reader.scan(f"{folder}/{inner}").files)
    for name in (*listing.files, *below):
        path = f"{folder}/{name}"
        if not name.endswith(".json") or _RESULTS.search(name):
            continue
        if is_within(reader.real(path), boundary) and ("trigger" in name.lower() or _holds_tests(reader, path)):
            yield path


def _holds_tests(reader: Reader, path: str) -> bool:
    try:
        content = reader.content(path)
    except Unreadable:
        return False
    return b'"should_trigger"' in content or b'"expected_skill"' in content
