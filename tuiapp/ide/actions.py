"""The edits on offer at a place in a file."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.model.edit import Edit
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.occurrence import location
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ide.dismiss import dismiss
from tuiapp.ide.extract import extract, sections_of
from tuiapp.ide.links import lines_of
from tuiapp.ide.new import create_missing
from tuiapp.ide.rename import Change, Rename


class Action(Struct, frozen=True):
    kind: Literal["fix", "create", "dismiss", "extract"]
    edit: Edit
    finding: Finding | None = None


def finding_actions(snapshot: Snapshot, path: str, first: int, last: int) -> Iterator[Action]:
    """For the findings on these lines."""
    findings = [each for each in snapshot.findings if each.path == path and first <= each.line <= last]
    for finding in findings:
        if finding.fix:
            yield Action("fix", finding.fix, finding)
        if created := create_missing(snapshot, finding):
            yield Action("create", created, finding)
    for finding in (each for each in findings if not each.dismissal):
        with suppress(SkillscapeError):  # broken settings have a finding of their own
            edit = dismiss(snapshot, finding)
            # A line may have several findings of one rule.
            yield Action(
                "dismiss", replace(edit, title=": ".join(filter(None, (edit.title, finding.subject)))), finding
            )


def extract_action(snapshot: Snapshot, path: str, line: int, only_at_heading: bool) -> Action | None:
    """For the innermost section around a line of a skill, if it can move."""
    if skill := snapshot.components.get(path):
        with suppress(SkillscapeError):
            sections = sections_of(snapshot, skill)
            around = [each for each in sections if each.line <= line <= (each.line if only_at_heading else each.last)]
            return Action("extract", extract(snapshot, skill, around[-1:])) if around else None
    return None


def in_place(plan: Rename, target: str) -> Rename | None:
    """A rename that moves no file, if a `name` in the frontmatter is what names the component."""
    snapshot = plan.snapshot
    component = snapshot.components.get(target)
    if not component or component.kind == "command" or not component.frontmatter.get("name").text:
        return None
    if component.kind == "skill" and snapshot.plugins[component.plugin].layout != "plugin":
        return None

    def is_name(change: Change) -> bool:
        found = change.occurrence
        if found.target != target or found.form == "path":
            return False
        return not lines_of(snapshot, found.path)[found.span.line - 1][: found.span.column - 1].endswith("s/")

    note = f"{snapshot.scope.shown(location(component))} keeps its name, since this editor cannot move it."
    return replace(plan, changes=tuple(filter(is_name, plan.changes)), moves=(), rebased=(), notes=(note,))
