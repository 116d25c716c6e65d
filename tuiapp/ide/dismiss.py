"""Dismissing findings in the settings, and bringing them back."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from tuiapp.core.base.settings import Dismissed
from tuiapp.core.files.settings_edit import edit_entries, settings_path
from tuiapp.core.model.edit import Edit
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.snapshot import Snapshot, grouped


def dismiss(snapshot: Snapshot, *findings: Finding, reason: str = "") -> Edit:
    """The edit that dismisses one finding or more. Raises `SkillscapeError` if the settings file is broken."""
    scope = snapshot.scope
    folder = (scope.root / settings_path(scope)).parent
    entries = []
    for rule, path, subject in dict.fromkeys(each.key for each in findings):
        written = Path(os.path.relpath(scope.root / path, folder)).as_posix()
        entry = {"rule": rule, "path": written, "subject": subject, "reason": reason.strip()}
        entries.append({key: value for key, value in entry.items() if value})
    return Edit(f"Dismiss {findings[0].rule}", (edit_entries(scope, "dismissed", add=entries),))


def restore(snapshot: Snapshot, *findings: Finding) -> Edit:
    """The edit that removes the entries behind dismissed findings, or behind reports of stale dismissals."""
    dismissals = [each.dismissal for each in findings if each.dismissal]
    files = (
        edit_entries(snapshot.scope, "dismissed", remove=partial(_is_among, [each.entry for each in group]), path=file)
        for file, group in grouped(dismissals, lambda each: each.file).items()
    )
    return Edit(f"Remove the dismissal of {dismissals[0].entry.rule}", tuple(files))


def _is_among(entries: Iterable[Dismissed], table: Mapping[str, Any]) -> bool:
    written = table.get("rule"), table.get("path"), table.get("subject", "")
    return any((each.rule, each.path, each.subject) == written for each in entries)
