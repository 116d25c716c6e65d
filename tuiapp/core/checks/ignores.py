"""The rules and paths that the settings ignore."""

import os
from collections.abc import Callable, Collection, Iterator
from functools import cache, lru_cache
from pathlib import Path

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.base.settings import SETTINGS_FILE, Settings
from tuiapp.core.base.text import nearest
from tuiapp.core.checks.rule import Rule
from tuiapp.core.checks.wording import brief
from tuiapp.core.files.reader import Reader
from tuiapp.core.files.settings import find_settings_file
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.scope import Scope, join

UNKNOWN_RULE = Rule(
    "unknown-rule",
    "warning",
    "An ignored rule that does not exist",
    f"`ignore_rules` in `{SETTINGS_FILE}` takes the names of rules, as `check` prints them. A wrong name ignores "
    f"nothing.",
)
RULES = (UNKNOWN_RULE,)
_RETIRED_RULES = ("unknown-key",)
"""No longer raised, but settings may still name them."""


def check_ignored_rules(settings: Settings, scope: Scope, known: Collection[str]) -> Iterator[Finding]:
    for name in dict.fromkeys(settings.ignore_rules):
        if name not in known and name not in _RETIRED_RULES:
            near = "".join(f"; did you mean {each}?" for each in nearest(name, known, 1))
            message = f"ignore_rules names {brief(name)}, which is not a rule{near}"
            yield UNKNOWN_RULE.at(*setting_place(scope, name or "ignore"), message, name)


def path_filter(settings: Settings, scope: Scope) -> Callable[[str], bool]:
    """Tells whether `ignore_paths` covers a path from the root."""
    return _matcher(settings.ignore_paths, scope.root.relative_to(_settings_file(scope).parent).as_posix())


@lru_cache(maxsize=8)
def _matcher(patterns: tuple[str, ...], root: str) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    lines: list[str] = []
    for pattern in patterns:
        try:
            GitIgnoreSpec.from_lines([pattern])
        except ValueError:
            continue  # as git passes over a malformed pattern
        lines.append(pattern[1:] if pattern.startswith("./") else pattern)
    rules = GitIgnoreSpec.from_lines(lines)
    return cache(lambda path: rules.match_file(join(root, path)))


def _settings_file(scope: Scope) -> Path:
    return find_settings_file(scope) or scope.root / SETTINGS_FILE


def setting_place(scope: Scope, text: str) -> tuple[str, int]:
    """The settings file, from the root, and its first line with this text."""
    file = Path(os.path.relpath(_settings_file(scope), scope.root)).as_posix()
    try:
        before, found, _rest = Reader(scope).text(file).partition(text)
    except Unreadable:
        return file, 1
    return file, before.count("\n") + 1 if found else 1
