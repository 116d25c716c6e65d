"""Finding and reading `.skillscape.toml`."""

import os
from collections.abc import Mapping
from pathlib import Path

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.settings import SETTINGS_FILE, Settings, make_settings
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.scope import Scope


def find_settings_file(scope: Scope) -> Path | None:
    folders = (each for each in (scope.root, *scope.root.parents) if each.is_relative_to(scope.boundary))
    reader = Reader(scope)
    files = (each / SETTINGS_FILE for each in folders)
    return next(
        (each for each in files if os.path.islink(each) or reader.mode(os.path.relpath(each, scope.root))), None
    )


def read_settings(scope: Scope, overrides: Mapping[str, object]) -> Settings:
    """The nearest file from the root up to the boundary, with the flags over it."""
    file = find_settings_file(scope)
    return make_settings({**(_values(scope, file) if file else {}), **overrides})


def _values(scope: Scope, file: Path) -> dict[str, object]:
    import tomllib

    try:
        text = Reader(scope).text(os.path.relpath(file, scope.root))
        values = {key.replace("-", "_"): value for key, value in tomllib.loads(text).items()}
        make_settings(values)
    except (ValueError, RecursionError, SkillscapeError) as error:
        raise SkillscapeError(f"{file}: {error}") from error
    return values
