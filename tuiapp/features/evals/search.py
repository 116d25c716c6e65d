"""Finding iterations on the disk. Git-ignored folders are searched too, since results usually lie in one."""

import os
import re
from collections import deque
from collections.abc import Iterable

from msgspec import Struct

from tuiapp.features.evals.benchmark import BENCHMARK
from tuiapp.features.evals.disk import Disk
from tuiapp.features.evals.folders import eval_folders, holds_sides
from tuiapp.features.evals.host_runner import AGGREGATE
from tuiapp.features.evals.identity import natural_order
from tuiapp.features.evals.iteration import iteration_number

RESULT_WORDS = re.compile(r"workspace|(?<![a-z])eval|bench|result|^iter|^tests?$", re.IGNORECASE)
_ITERATION = re.compile(r"iter(?:ation)?[-_ ]?[0-9]", re.IGNORECASE)
_NEVER_SEARCHED = frozenset({"node_modules", "__pycache__", "site-packages", "venv", "outputs"})
_DEPTH, _MOST_FOLDERS = 7, 20_000


class Results(Struct, frozen=True):
    """The iterations of one skill."""

    folder: str
    names: tuple[str, ...]
    """Unnumbered ones by name, then numbered ones by number: the last readable one is the default."""


def results_of(iterations: Iterable[str]) -> list[Results]:
    """The iterations, grouped by the folder that holds them."""
    homes: dict[str, list[str]] = {}
    for path in iterations:
        homes.setdefault(os.path.dirname(path), []).append(os.path.basename(path))
    return [Results(home, tuple(sorted(names, key=_order))) for home, names in homes.items()]


def is_named_iteration(folder: str) -> bool:
    return bool(_ITERATION.match(os.path.basename(folder)))


def find_iterations(disk: Disk, folder: str, depth: int = _DEPTH) -> list[str]:
    """Those at or below the folder, nearest first."""
    found: list[str] = []
    queue = deque([(folder, 0)])
    budget = len(disk.listings) + _MOST_FOLDERS
    while queue and len(disk.listings) < budget:
        path, level = queue.popleft()
        listing = disk.listing(path)
        if not any(map(_ITERATION.match, listing.folders)):
            if is_named_iteration(path) or AGGREGATE in listing.files or _holds_evals(disk, path):
                found.append(path)
                continue
            found += [path] if BENCHMARK in listing.files else []
        if level < depth:
            queue.extend((os.path.join(path, name), level + 1) for name in listing.folders if _is_searched(name))
    # A link such as `latest` is not one more iteration.
    real = {os.path.realpath(path): path for path in sorted(found, key=lambda path: not os.path.islink(path))}
    kept = set(real.values())
    return [path for path in found if path in kept]


def _holds_evals(disk: Disk, folder: str) -> bool:
    names = (name for name in eval_folders(disk, folder) if _is_searched(name))
    return any(holds_sides(disk, f"{folder}/{name}") for name in names)


def _is_searched(name: str) -> bool:
    if name.startswith("."):
        return name == ".claude" or bool(RESULT_WORDS.search(name))
    return name not in _NEVER_SEARCHED


def _order(name: str) -> tuple[int, list[tuple[int, str]]]:
    number = iteration_number(name)
    return -1 if number is None else number, natural_order(name)
