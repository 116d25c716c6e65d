"""What the commands that edit share: their flags, and making and reporting an edit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from tuiapp.cli.output import DIFF_COLOURS, emit, emit_json, note

if TYPE_CHECKING:
    from tuiapp.core.files.edits import Step
    from tuiapp.core.model.edit import Edit
    from tuiapp.core.model.scope import Scope

dry_run_option = click.option("--dry-run", is_flag=True, help="Print the changes as a diff, and write nothing.")


@dataclass(frozen=True)
class Outcome:
    """How to end a command. `lines` and `data` are what it has to say besides the changed paths."""

    scope: Scope
    output_format: str
    dry_run: bool
    lines: Sequence[str] = ()
    data: Mapping[str, object] | None = None

    def make(self, edit: Edit) -> None:
        from tuiapp.core.files import edits, journal

        steps = edits.preview(self.scope.root, edit)
        if not self.dry_run:
            journal.commit(self.scope.root, edit.title, steps)
        self.print(edit.title, steps)

    def print(self, title: str, steps: Sequence[Step]) -> None:
        from tuiapp.core.base.text import plural
        from tuiapp.core.files.edits import changed_paths, diff
        from tuiapp.report.data import SCHEMA

        shown = self.scope.shown
        changed = [shown(each) for each in changed_paths(steps)]
        moved = [{"from": shown(each.path), "to": shown(each.moved_to)} for each in steps if each.moved_to]
        if self.output_format == "json":
            extra = {**(self.data or {}), **({"diff": diff(steps, shown)} if self.dry_run else {})}
            emit_json({"schema": SCHEMA, "title": title, "changed": changed, "moved": moved, **extra})
        elif self.dry_run:
            emit(diff(steps, shown), DIFF_COLOURS)
            if self.lines:
                note("\n".join(self.lines))
        else:
            origins = {each["to"]: f"{each['from']} → " for each in moved}
            rows = (f"  {origins.get(each, '')}{each}" for each in changed)
            emit("\n".join([f"{title}: {plural(len(changed), 'path')} changed", *rows, *self.lines]))
