"""The entries of every settings file above and below the root, so that each PATH sees the same ones."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tuiapp.core.base.errors import SkillscapeError, Unreadable
from tuiapp.core.base.settings import SETTINGS_FILE, Settings
from tuiapp.core.files.settings import find_settings_file, read_settings_file, settings_places
from tuiapp.core.files.tree import FileTree, child
from tuiapp.core.model.scope import Scope


def stored_entries(tree: FileTree, settings: Settings, key: str) -> Iterator[tuple[str, int, Any, str]]:
    """Each `[[key]]` entry: its file, its line, itself, and its `path` from the root."""
    scope, nearest = tree.scope, find_settings_file(tree.scope)
    below = (child(folder, SETTINGS_FILE) for folder, each in tree.listings.items() if SETTINGS_FILE in each.files)
    for file in dict.fromkeys((*(_from_root(scope, each) for each in settings_places(scope)), *below)):
        if not tree.mode(file):
            continue
        place = Path(os.path.normpath(scope.root / file))
        try:
            entries = getattr(settings if place == nearest else read_settings_file(scope, place), key)
        except SkillscapeError:
            continue  # it is refused by name where it is the nearest file
        lines = _header_lines(tree, file, key) if entries else iter(())
        yield from ((file, next(lines, 1), each, _from_root(scope, place.parent / each.path)) for each in entries)


def _header_lines(tree: FileTree, file: str, key: str) -> Iterator[int]:
    header = re.compile(rf"\s*\[\[\s*{key}\s*\]\]")
    try:
        return (number for number, line in enumerate(tree.lines(file), 1) if header.match(line))
    except Unreadable:
        return iter(())


def _from_root(scope: Scope, path: Path) -> str:
    return Path(os.path.relpath(path, scope.root)).as_posix()
