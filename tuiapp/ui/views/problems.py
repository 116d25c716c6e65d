"""The Problems view: findings by rule or by file, with their fixes."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.text import plural
from tuiapp.core.checks import fixes
from tuiapp.core.checks.catalog import RULES
from tuiapp.core.files.edits import diff
from tuiapp.core.model.finding import SEVERITIES, Finding
from tuiapp.core.model.snapshot import Snapshot, grouped
from tuiapp.ui.base import View
from tuiapp.ui.dialogs.sheet import Confirm, diff_rows
from tuiapp.ui.selection import Place, Selection
from tuiapp.ui.tones import Cell, badges, glyph
from tuiapp.ui.views.cells import owner_of, place_of_finding
from tuiapp.ui.views.markdown_tones import inline
from tuiapp.ui.widgets.filter import FilterInput
from tuiapp.ui.widgets.row_layout import BLANK, Column, Row, paragraph
from tuiapp.ui.widgets.rows import RowList


class ProblemsView(View):
    DEFAULT_CSS = """
    ProblemsView {
        #findings { height: 1fr; }
        #explanation { height: 40%; max-height: 12; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f", "fix", "fix"),
        Binding("F", "fix_all", "fix all that are listed", show=False),
        Binding("a", "advice", "advice"),
        Binding("s", "group", "group"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._list = RowList(*_columns(80), id="findings")
        self._filter = FilterInput(self._list)
        self._explanation = RowList(id="explanation")
        self._listed: dict[object, Finding] = {}
        self._with_advice = False
        self._by_file = False

    def compose(self) -> ComposeResult:
        yield self._list
        yield self._filter
        yield self._explanation

    def on_resize(self, event: events.Resize) -> None:
        self._list.set_columns(_columns(event.size.width))

    @property
    def _finding(self) -> Finding | None:
        return self._listed.get(self._list.current and self._list.current.key)

    def show(self, snapshot: Snapshot, selection: Selection, keep: bool) -> None:
        everything = selection.findings(snapshot)
        words = self._filter.value.casefold().split()
        if words:
            findings = [each for each in everything if _matches(each, words)]
        else:
            findings = [each for each in everything if self._with_advice or each.severity != "advice"]
        rows = list(self._rows(findings))
        hidden = 0 if words else len(everything) - len(findings)
        advice = f"Press a to see {plural(hidden, 'piece')} of advice." if hidden else ""
        component = selection.of(snapshot)
        if component and component.obstacle and not words and not any(each.severity != "advice" for each in findings):
            cause = Place(component.obstacle.other or component.path)
            rows.insert(0, paragraph((f"⊘ Does not load: {component.obstacle.reason}.", "warning"), "obstacle", cause))
        if rows and advice:
            rows += [BLANK, paragraph((advice, "muted"))]
        empty = "No problem matches the filter." if words else f"✓ Nothing here will break. {advice}"
        self._list.set_title(f"Problems · {selection.title(snapshot)}", badges(everything, advice=True))
        self._list.show(rows, keep=keep, empty=empty if snapshot.complete else "Reading the bodies…")
        self._explain()

    def action_advice(self) -> None:
        self._with_advice = not self._with_advice
        self._redraw()

    def action_group(self) -> None:
        self._by_file = not self._by_file
        self._redraw()

    def action_fix(self) -> None:
        self._offer([self._finding] if self._finding else [])

    def action_fix_all(self) -> None:
        self._offer(list(self._listed.values()))

    @on(Input.Changed)
    def _redraw(self) -> None:
        if self.selection:
            self.show(self.snapshot, self.selection, keep=True)

    @on(RowList.Moved, "#findings")
    def _explain(self) -> None:
        finding = self._finding
        self._explanation.can_focus = finding is not None
        if not finding:
            self._explanation.set_title("Why")
            self._explanation.show(
                [],
                empty="An error stops something from loading or running. A warning makes it misbehave.",
            )
            return
        self._explanation.set_title([glyph(finding.severity), (finding.rule, "")])
        rows = [paragraph((finding.message, "bold"))]
        if finding.fix:
            rows.append(paragraph([("f ", "bold primary"), (finding.fix.title, "success")]))
        rows.append(paragraph((f"{self.snapshot.scope.shown(finding.path)}:{finding.line}", "muted")))
        self._explanation.show([*rows, BLANK, paragraph(inline(RULES[finding.rule].explanation))], keep=False)

    def _rows(self, findings: list[Finding]) -> Iterator[Row]:
        self._listed = {}
        ordered = sorted(findings, key=lambda each: SEVERITIES.index(each.severity))
        for group in grouped(ordered, lambda each: each.path if self._by_file else (each.severity, each.rule)).values():
            first = group[0]
            title = self.snapshot.scope.shown(first.path) if self._by_file else RULES[first.rule].title
            yield Row([[glyph(first.severity), (title, "bold"), (f"  {len(group)}", "muted")]])
            for each in group:
                key = each.identity if each.identity not in self._listed else (*each.identity, len(self._listed))
                self._listed[key] = each
                yield Row(partial(self._cells, each), key, place_of_finding(each))

    def _cells(self, finding: Finding) -> list[Cell]:
        owner = finding.rule if self._by_file else owner_of(self.snapshot, finding)
        return [
            [(f"  {owner}", finding.severity), (f":{finding.line}", "muted")],
            finding.message,
            ("fix", "success") if finding.fix else "",
        ]

    def _offer(self, findings: list[Finding]) -> None:
        root, shown = self.snapshot.scope.root, self.snapshot.scope.shown
        previews = fixes.preview(root, findings)
        if not previews:
            self.notify("No fix is certain here. Press e to edit the line.", severity="warning")
            return
        rows: list[Row] = []
        for each in previews:
            rows += [paragraph((title, "bold")) for title in each.titles]
            refusal = paragraph((f"{shown(each.path)}: {each.refusal}", "error"))
            rows += [refusal] if each.refusal else diff_rows(diff(each.steps, shown))

        def apply(confirmed: bool | None) -> None:
            try:
                for path, reason in fixes.Fixer(root).apply(previews if confirmed else ()).items():
                    self.notify(f"{shown(path)} was not fixed: {reason}", severity="error", markup=False)
            except SkillscapeError as error:
                self.notify(str(error), severity="error", markup=False)

        self.app.push_screen(Confirm(f"Change {plural(len(previews), 'file')}?", rows), apply)


def _columns(width: int) -> tuple[Column, ...]:
    return Column(width=max(16, min(30, width // 4)), middle=True), Column(), Column(width=3, needs=60)


def _matches(finding: Finding, words: list[str]) -> bool:
    text = f"{finding.severity} {finding.rule} {finding.path} {finding.message}".casefold()
    return all(word in text for word in words)
