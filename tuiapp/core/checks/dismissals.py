"""Findings that the author has dismissed, and dismissals that no longer match one."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from tuiapp.core.base.settings import SETTINGS_FILE, Settings
from tuiapp.core.checks.rule import Rule
from tuiapp.core.checks.rules import history
from tuiapp.core.checks.wording import brief
from tuiapp.core.files.settings_entries import stored_entries
from tuiapp.core.files.tree import FileTree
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


def read_dismissals(tree: FileTree, settings: Settings) -> tuple[Dismissal, ...]:
    return tuple(Dismissal(*each) for each in stored_entries(tree, settings, "dismissed"))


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
