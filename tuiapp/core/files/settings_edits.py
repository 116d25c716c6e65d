"""Adding and dropping entries of a list in `.skillscape.toml`. Comments, layout and line ends stay."""

import codecs
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import tomlkit
from msgspec import Struct
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.settings import SETTINGS_FILE
from tuiapp.core.files import edits
from tuiapp.core.files.content import decode, read_bytes
from tuiapp.core.files.settings import parse_settings, settings_folder
from tuiapp.core.model.edit import Edit, FileEdit
from tuiapp.core.model.scope import Scope

Entry = str | Mapping[str, object]


class SettingsEdit(Struct, frozen=True):
    folder: Path
    """Where the file is, which may be above the root. The edit's path starts here."""
    edit: Edit

    def commit(self) -> None:
        """Raises `SkillscapeError`, with the file untouched."""
        edits.apply(self.folder, edits.preview(self.folder, self.edit))


def edit_settings(
    scope: Scope, title: str, key: str, add: Sequence[Entry] = (), drop: Callable[[Any], bool] = lambda entry: False
) -> SettingsEdit:
    """Drop the entries of `key` that `drop` picks, then add those of `add` that it lacks. Raises `SkillscapeError`."""
    folder = settings_folder(scope)
    file = folder / SETTINGS_FILE
    try:
        read = read_bytes(file) if os.path.lexists(file) else None
        parse_settings(decode(read or b""))
        old = (read or b"").decode("utf-8-sig")
        new = _with_entries(old, key, add, drop)
        parse_settings(new)
    except (ValueError, RecursionError, TOMLKitError, SkillscapeError) as error:
        raise SkillscapeError(f"{file}: {error}") from error
    mark = codecs.BOM_UTF8 if read and read.startswith(codecs.BOM_UTF8) else b""
    changes = (FileEdit(SETTINGS_FILE, read=read, content=mark + new.encode()),) if new != old else ()
    return SettingsEdit(folder, Edit(title, changes))


def _with_entries(text: str, key: str, add: Sequence[Entry], drop: Callable[[Any], bool]) -> str:
    document = tomlkit.parse(text)
    key = next((each for each in document if each.replace("-", "_") == key), key)
    if key not in document:
        if not add:
            return text
        document[key] = tomlkit.array().multiline(True)
    entries: Any = document[key]
    for index in reversed(range(len(entries))):
        if drop(entries.unwrap()[index]):
            del entries[index]
    for entry in add:
        if entry in entries.unwrap():
            continue
        if isinstance(entry, str) or isinstance(entries, AoT):
            entries.append(entry)
        else:
            table = tomlkit.inline_table()
            table.update(entry)
            entries.multiline(True).append(table) if len(entries) < 2 else entries.append(table)
    return _in_style_of(text, tomlkit.dumps(document))


def _in_style_of(old: str, new: str) -> str:
    """New lines end as the first one does, and comment lines that tomlkit dropped with an entry come back."""
    old_lines, lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    kept = {line.strip() for line in lines}
    lost = [line for line in old_lines if line.lstrip().startswith("#") and line.strip() not in kept]
    if lost and lines and not lines[-1].endswith("\n"):
        lines[-1] += "\n"
    if old_lines and old_lines[0].endswith("\r\n"):
        known = set(old_lines)
        lines = [line if line in known or line.endswith("\r\n") else line.replace("\n", "\r\n") for line in lines]
    return "".join([*lines, *lost])
