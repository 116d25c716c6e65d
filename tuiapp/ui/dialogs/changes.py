"""All that has changed since the explorer opened."""

from collections.abc import Iterator

from tuiapp.core.analysis.changes.compare import Changes, compare
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.report.change_report import change_details
from tuiapp.ui.dialogs.sheet import Sheet
from tuiapp.ui.selection import Place
from tuiapp.ui.tones import glyph
from tuiapp.ui.widgets.row_layout import Column, Row, heading, wrapping


def changes_sheet(first: Snapshot, latest: Snapshot) -> Sheet:
    rows = list(_rows(compare(first, latest)))
    empty = "Nothing yet. Save a file, and what it changed is listed here."
    return Sheet("Changes since the explorer opened", rows, Column(width=3, right=True), Column(), empty=empty)


def _rows(changes: Changes) -> Iterator[Row]:
    for title, findings in (("New problems", changes.new_findings), ("Fixed or gone", changes.fixed_findings)):
        if findings:
            yield heading(title)
        for index, each in enumerate(findings):
            mark = ("✓ ", "success") if findings is changes.fixed_findings else glyph(each.severity)
            text = [(each.message, ""), (f"  {each.path}:{each.line}", "muted")]
            yield wrapping([mark, text], (title, index), Place(each.path, each.line, each.component))
    for change in changes.components:
        component, exists = change.component, change.status != "removed"
        name = [glyph(component.kind), (component.name, "bold"), (f"  {change.status}", "muted")]
        yield Row([name], component.id, Place(component=component.id) if exists else None)
        for index, (detail, path, line) in enumerate(change_details(change)):
            yield wrapping(["", detail], (component.id, index), Place(path, line, component.id) if exists else None)
