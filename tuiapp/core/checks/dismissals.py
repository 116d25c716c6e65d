"""Findings that the author has dismissed, and dismissals that no longer match one."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from tuiapp.core.base.errors import SkillscapeError, Unreadable
from tuiapp.core.base.settings import SETTINGS_FILE, Settings
from tuiapp.core.checks.rule import Rule
from tuiapp.core.checks.rules import history
from tuiapp.core.checks.wording import brief
from tuiapp.core.files.settings import find_settings_file, read_settings_file, settings_places
from tuiapp.core.files.tree import FileTree, child
from tuiapp.core.model.finding import STALE_DISMISSAL, Dismissal, Finding
from tuiapp.core.model.scope import Scope

STALE = Rule(
    STALE_DISMISSAL,
    "advice",
    "A dismissal that no longer matches",
    f"A `[[dismissed]]` entry in `{SETTINGS_FILE}` matches no finding: the fault was mended, or its file was renamed "
    "or removed. Delete the entry, or press `x` on it in Problems, so that it cannot hide a later fault.",
)
RULES = (STALE,)

_ENTRY = re.compile(r"\s*\[\[\s*dismissed\s*\]\]")


def read_dismissals(tree: FileTree, settings: Settings) -> tuple[Dismissal, ...]:
    """Those of every settings file above and below the root, so that each PATH sees the same ones."""
    scope, nearest = tree.scope, find_settings_file(tree.scope)
    below = (child(folder, SETTINGS_FILE) for folder, each in tree.listings.items() if SETTINGS_FILE in each.files)
    found: list[Dismissal] = []
    for file in dict.fromkeys((*(_from_root(scope, each) for each in settings_places(scope)), *below)):
        if not tree.mode(file):
            continue
        place = Path(os.path.normpath(scope.root / file))
        try:
            entries = (settings if place == nearest else read_settings_file(scope, place)).dismissed
        except SkillscapeError:
            continue  # it is refused by name where it is the nearest file
        lines = _entry_lines(tree, file) if entries else iter(())
        found += (
            Dismissal(file, next(lines, 1), each, _from_root(scope, place.parent / each.path)) for each in entries
        )
    return tuple(found)


def split_dismissed(
    findings: Iterable[Finding], dismissals: Iterable[Dismissal]
) -> tuple[list[Finding], list[Finding]]:
    """The findings that stand, and the dismissed ones."""
    by_key = {each.key: each for each in dismissals}
    standing, dismissed = [], []
    for each in findings:
        if by_key and (dismissal := by_key.get(each.key)):
            dismissed.append(replace(each, dismissal=dismissal))
        else:
            standing.append(each)
    return standing, dismissed


def check_stale(dismissals: Iterable[Dismissal], dismissed: Iterable[Finding], scope: Scope) -> Iterator[Finding]:
    """The dismissals under PATH that matched nothing. Those of rules that need a commit cannot be judged."""
    used, unjudged = {each.key for each in dismissed}, {each.id for each in history.RULES}
    for each in dismissals:
        if each.key not in used and each.entry.rule not in unjudged and scope.covers(each.path):
            yield _stale(each)


def _stale(dismissal: Dismissal) -> Finding:
    entry = dismissal.entry
    about = f" about {brief(entry.subject)}" if entry.subject else ""
    message = f"{brief(entry.path)} has no {brief(entry.rule)}{about} any more; remove the dismissal"
    finding = STALE.at(dismissal.file, dismissal.line, message, f"{entry.rule} {entry.path} {entry.subject}")
    return replace(finding, dismissal=dismissal)


def _entry_lines(tree: FileTree, file: str) -> Iterator[int]:
    try:
        return (number for number, line in enumerate(tree.lines(file), 1) if _ENTRY.match(line))
    except Unreadable:
        return iter(())


def _from_root(scope: Scope, path: Path) -> str:
    return Path(os.path.relpath(path, scope.root)).as_posix()
