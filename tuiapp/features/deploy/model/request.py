"""What a user asks of a deploy or a rollback."""

import os
from pathlib import Path
from typing import Literal

from msgspec import Struct

from tuiapp.core.base.settings import Settings

Mode = Literal["flat", "hierarchical"]


class Selection(Struct, frozen=True, kw_only=True):
    """The values of one field mean "or"; different fields mean "and". With none, the whole library is chosen."""

    only: tuple[str, ...] = ()
    bundles: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    with_dependencies: bool = False


class Options(Struct, frozen=True, kw_only=True):
    mode: Mode | None = None
    """None keeps the target's mode, and is flat for a new target."""
    force: bool = False
    fix_references: bool = False
    prune: bool = False
    selection: Selection = Selection()


class Request(Struct, frozen=True):
    source: Path | None
    """None asks for a rollback."""
    target: Path
    options: Options = Options()
    settings: Settings = Settings()
    """They give the listing's budget."""
    skip_bad_names: bool = False
    """Whether a name that collides, or cannot be a folder, skips that skill. Otherwise it refuses the run."""


def real_path(given: Path) -> Path:
    return Path(os.path.realpath(os.path.expanduser(given)))
