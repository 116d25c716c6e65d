"""Adding entries to `.skillscape.toml` and removing them. Comments, layout and line ends stay as they are."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.settings import SETTINGS_FILE
from tuiapp.core.files.reader import Reader
from tuiapp.core.files.settings import settings_folder
from tuiapp.core.model.edit import FileEdit, Replacement
from tuiapp.core.model.scope import Scope
from tuiapp.core.model.span import Span


def settings_path(scope: Scope) -> str:
    """The file to write to, from the root. A new one goes to the top of the repository, where every PATH finds it."""
    file = settings_folder(scope) / SETTINGS_FILE
    return Path(os.path.relpath(file, scope.root)).as_posix()


def edit_entries(
    scope: Scope,
    key: str,
    add: Sequence[Mapping[str, object]] = (),
    remove: Callable[[Mapping[str, Any]], bool] = lambda entry: False,
    path: str = "",
) -> FileEdit:
    """The change to the `[[key]]` tables of a settings file, for an `Edit`. Raises `SkillscapeError`."""
    import tomlkit

    path, reader = path or settings_path(scope), Reader(scope)
    exists = reader.mode(path) is not None
    try:
        old = reader.content(path).decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n") if exists else ""
        document = tomlkit.parse(old)
        entries = document.get(key, tomlkit.aot())
        if not isinstance(entries, list) or not all(isinstance(each, Mapping) for each in entries):
            raise SkillscapeError(f"'{key}' must be a list of tables")
    except (ValueError, SkillscapeError, tomlkit.exceptions.TOMLKitError) as error:
        raise SkillscapeError(f"{scope.shown(path)} cannot be changed: {error}") from error
    is_inline = isinstance(entries, tomlkit.items.Array)
    for index in reversed([index for index, each in enumerate(entries) if remove(each)]):
        if is_inline:
            del entries[index]
        else:
            entries[index].clear()
    for each in add if is_inline else ():
        row = tomlkit.inline_table()
        row.update(each)
        entries.append(row)
    # Deleting a table would take along the comments below it, so it is emptied and then loses its header.
    header = rf"""^[ \t]*\[\[[ \t]*["']?{re.escape(key)}["']?[ \t]*\]\].*\n?"""
    new = re.sub(
        rf"(?:^\n)?{header}(?=(?:[ \t]*(?:#.*)?\n)*[ \t]*(?:\[|(?:#.*)?\Z))", "", document.as_string(), flags=re.M
    )
    for each in () if is_inline else add:
        new = (new.rstrip("\n") + "\n\n" if new.strip() else "") + tomlkit.dumps({key: [each]})
    return FileEdit(path, (_difference(old, new),)) if exists else FileEdit(path, content=new.encode())


def _difference(old: str, new: str) -> Replacement:
    """One replacement that leaves out what both texts start and end with."""
    from rapidfuzz.distance import Postfix, Prefix

    start = Prefix.similarity(old, new)
    kept = Postfix.similarity(old[start:], new[start:])
    end = len(old) - kept

    def position(offset: int) -> tuple[int, int]:
        return old.count("\n", 0, offset) + 1, offset - old.rfind("\n", 0, offset)

    return Replacement(Span(*position(start), *position(end)), old[start:end], new[start : len(new) - kept])
