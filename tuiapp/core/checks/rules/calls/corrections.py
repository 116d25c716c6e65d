"""Corrections of calls that no longer apply."""

from collections.abc import Iterator

from tuiapp.core.base.correction import StoredCorrection
from tuiapp.core.base.settings import SETTINGS_FILE
from tuiapp.core.checks.rule import Rule
from tuiapp.core.checks.wording import brief
from tuiapp.core.link.corrections import CORRECTED, lines_of, places
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.snapshot import Snapshot, grouped

STALE_CORRECTION = Rule(
    "stale-correction",
    "warning",
    "A correction that no longer matches",
    f"A `[[corrections]]` entry in `{SETTINGS_FILE}` says whether a use of a name is a call. It finds its line by the "
    "words around the name, so it stops holding when those words, the name or the file change. Correct the line "
    "again, or delete the entry.",
)
RULES = (STALE_CORRECTION,)


def check_corrections(snapshot: Snapshot) -> Iterator[Finding]:
    for path, corrections in grouped(snapshot.corrections, lambda each: each.path).items():
        lines = lines_of(snapshot.scope, path) if snapshot.scope.covers(path) else None
        for each in corrections:
            if lines is not None and (cause := _cause(each, lines, snapshot)):
                entry = each.entry
                said = f"{brief(entry.name)} is {'' if entry.call else 'not '}a call in {brief(entry.path)}"
                subject = f"{entry.path} {entry.name} {entry.text}"
                yield STALE_CORRECTION.at(each.file, each.line, f"the correction that {said} {cause}", subject)


def _cause(correction: StoredCorrection, lines: list[str], snapshot: Snapshot) -> str:
    if not lines:
        return "does nothing, as the file is gone or cannot be read; delete it or mend its path"
    numbers = {span.line for span in places(correction.entry, lines)}
    if not numbers:
        return "matches no line; delete it, and correct the line again if need be"
    calls = snapshot.calls.get(correction.path) or snapshot.invocations
    made = (each for each in calls if each.rule == CORRECTED and each.source == correction.path)
    if correction.entry.call and not any(each.line in numbers for each in made):
        return "makes no call, as nothing has that name or nothing leads to the file; delete it"
    return ""
