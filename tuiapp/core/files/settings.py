"""Finding and reading `.skillscape.toml`."""

import os
from collections.abc import Mapping
from pathlib import Path

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.settings import SETTINGS_FILE, Settings, make_settings
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.scope import Scope


def settings_places(scope: Scope) -> list[Path]:
    """Where a settings file may lie, from the root up to the boundary."""
    return [each / SETTINGS_FILE for each in (scope.root, *scope.root.parents) if each.is_relative_to(scope.boundary)]


def find_settings_file(scope: Scope) -> Path | None:
    reader, files = Reader(scope), settings_places(scope)
    return next(
        (each for each in files if os.path.islink(each) or reader.mode(os.path.relpath(each, scope.root))), None
    )


def settings_folder(scope: Scope) -> Path:
    """Where the file is, or would be made: at the top of the repository, where every PATH in it finds it."""
    if file := find_settings_file(scope):
        return file.parent
    return scope.boundary if scope.root.is_relative_to(scope.boundary) and scope.boundary != Path.home() else scope.root


def read_settings(scope: Scope, overrides: Mapping[str, object]) -> Settings:
    """The nearest file from the root up to the boundary, with the flags over it."""
    file = find_settings_file(scope)
    return make_settings({**(_values(scope, file) if file else {}), **overrides})


def parse_settings(text: str) -> dict[str, object]:
    """The values of a settings file. Raises `ValueError` or `SkillscapeError` if it is not valid."""
    import tomllib

    values = {key.replace("-", "_"): value for key, value in tomllib.loads(text).items()}
    make_settings(values)
    return values


def read_settings_file(scope: Scope, file: Path) -> Settings:
    return make_settings(_values(scope, file))


def _values(scope: Scope, file: Path) -> dict[str, object]:
    try:
        return parse_settings(Reader(scope).text(os.path.relpath(file, scope.root)))
    except (ValueError, RecursionError, SkillscapeError) as error:
        raise SkillscapeError(f"{file}: {error}") from error
