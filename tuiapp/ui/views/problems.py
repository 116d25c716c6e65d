"""The Problems view: findings by rule or by file, to fix or to dismiss."""

from collections.abc import Hashable, Iterator
from functools import partial
from typing import TYPE_CHECKING, ClassVar, cast

from msgspec.structs import replace
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from tuiapp.core.base.text import plural
from tuiapp.core.checks.catalog import RULES
from tuiapp.core.model.edit import Edit
from tuiapp.core.model.finding import SEVERITIES, Finding, by_cause
from tuiapp.core.model.snapshot import Snapshot, grouped
from tuiapp.ide.dismiss import dismiss, restore
from tuiapp.ide.new import create_missing
from tuiapp.ui.base import View
from tuiapp.ui.dialogs.reason import Reason
from tuiapp.ui.selection import Place, Selection
from tuiapp.ui.tones import Cell, Span, badges, glyph, joined
from tuiapp.ui.views.cells import owner_of, place_of_finding
from tuiapp.ui.views.markdown_tones import inline
from tuiapp.ui.widgets.filter import FilterInput
from tuiapp.ui.widgets.row_layout import BLANK, Column, Row, paragraph
from tuiapp.ui.widgets.rows import RowList
from tuiapp.ui.writing import write

if TYPE_CHECKING:
    from tuiapp.ui.app import Skillscape
    from tuiapp.ui.refactor.actions import Refactorings


class ProblemsView(View):
    DEFAULT_CSS = """
    ProblemsView {
        #findings { height: 1fr; }
        #explanation { height: 40%; max-height: 12; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f", "fix", "fix", tooltip="Fix this problem"),
        Binding("F", "fix_all", "fix all that are listed", show=False, tooltip="Fix all the listed problems"),
        Binding("x", "dismiss", "dismiss", tooltip="Dismiss this problem, or bring it back"),
        Binding("D", "dismissed", "show or hide dismissed", show=False, tooltip="Show or hide dismissed problems"),
        Binding("a", "advice", "advice", tooltip="Show or hide advice"),
        Binding("s", "group", "group", tooltip="Group problems by rule or by file"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._list = RowList(*_columns(80), id="findings")
        self._filter = FilterInput(self._list)
        self._explanation = RowList(id="explanation")
        self._listed: dict[object, list[Finding]] = {}
        self._unfolded: set[Hashable] = set()
        self._with_dismissed = False
        self._with_advice = False
        self._by_file = False

    def compose(self) -> ComposeResult:
        yield self._list
        yield self._filter
        yield self._explanation

    def on_resize(self, event: events.Resize) -> None:
        self._list.set_columns(_columns(event.size.width))

    @property
    def _chosen(self) -> list[Finding]:
        """The finding under the cursor, or all the places of a cause."""
        return self._listed.get(self._list.current and self._list.current.key, [])

    @property
    def _refactorings(self) -> "Refactorings":
        return cast("Skillscape", self.app).explorer.refactorings

    @property
    def place(self) -> Place | None:
        return place_of_finding(self._chosen[0]) if self._chosen else None

    def show(self, snapshot: Snapshot, selection: Selection, keep: bool) -> None:
        everything = selection.findings(snapshot)
        dismissed = selection.findings(replace(snapshot, findings=snapshot.dismissed)) if snapshot.dismissed else []
        words = self._filter.value.casefold().split()
        if words:
            findings = [each for each in everything if _matches(each, words)]
        else:
            findings = [each for each in everything if self._with_advice or each.is_prominent]
        rows = list(
            self._rows(findings, [each for each in dismissed if self._with_dismissed and _matches(each, words)])
        )
        hidden = (
            0 if words or self._with_advice else len(by_cause(each for each in everything if not each.is_prominent))
        )
        hints = [f"Press a to see {plural(hidden, 'piece')} of advice."] if hidden else []
        if dismissed and not self._with_dismissed:
            hints.append(f"Press D to see {len(by_cause(dismissed)):,} dismissed.")
        advice = " ".join(hints)
        component = selection.of(snapshot)
        if component and component.obstacle and not words and not any(each.severity != "advice" for each in findings):
            cause = Place(component.obstacle.other or component.path)
            rows.insert(0, paragraph((f"⊘ Does not load: {component.obstacle.reason}.", "warning"), "obstacle", cause))
        if rows and advice:
            rows += [BLANK, paragraph((advice, "muted"))]
        empty = "No problem matches the filter." if words else f"✓ Nothing here will break. {advice}"
        aside = [(f"{len(by_cause(dismissed)):,} dismissed", "muted")] if dismissed else []
        counts = joined([badges(everything, advice=True), aside], "  ")
        self._list.set_title(f"Problems · {selection.title(snapshot)}", counts)
        self._list.show(rows, keep=keep, empty=empty if snapshot.complete else "Reading the bodies…")
        self._explain()

    def action_advice(self) -> None:
        self._with_advice = not self._with_advice
        self._redraw()

    def action_group(self) -> None:
        self._by_file = not self._by_file
        self._redraw()

    def action_fix(self) -> None:
        if self._chosen and (edit := self._creation(self._chosen[0])):
            self._refactorings.offer(edit)
        else:
            self._refactorings.fix(self._chosen)

    def _creation(self, finding: Finding) -> Edit | None:
        """Where no fix is certain, the author may create what is missing."""
        return None if finding.fix else create_missing(self.snapshot, finding)

    def action_fix_all(self) -> None:
        self._refactorings.fix([each for places in self._listed.values() for each in places if not each.is_dismissed])

    def action_dismissed(self) -> None:
        self._with_dismissed = not self._with_dismissed
        self._redraw()

    def action_dismiss(self) -> None:
        """Dismiss the chosen findings, bring dismissed ones back, or remove a stale dismissal."""
        if not (chosen := self._chosen):
            self.notify("Choose a problem to dismiss first.", severity="warning")
        elif chosen[0].dismissal:
            write(self, self.snapshot, lambda: restore(self.snapshot, *chosen), "Removed the dismissal from")
        else:

            def record(reason: str | None) -> None:
                if reason is not None:
                    write(self, self.snapshot, lambda: dismiss(self.snapshot, *chosen, reason=reason), "Dismissed in")

            keys = {each.key for each in chosen}  # a dismissal covers the repeats in its file too
            count = sum(each.key in keys for each in self.snapshot.findings)
            title = f"Dismiss {chosen[0].rule}" + (f" at {count:,} places" if count > 1 else "")
            self.app.push_screen(Reason(title, chosen[0].message), record)

    @on(RowList.Opened, "#findings")
    def _fold(self, event: RowList.Opened) -> None:
        self._unfolded ^= {event.row.key}
        self._redraw()

    @on(Input.Changed)
    def _redraw(self) -> None:
        if self.selection:
            self.show(self.snapshot, self.selection, keep=True)

    @on(RowList.Moved, "#findings")
    def _explain(self) -> None:
        finding = next(iter(self._chosen), None)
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
        if edit := finding.fix or self._creation(finding):
            rows.append(paragraph([("f ", "bold primary"), (edit.title, "success")]))
        if finding.dismissal:
            said = finding.dismissal.entry.reason
            action = "Bring it back" if finding.is_dismissed else "Remove the dismissal"
            rows.insert(0, paragraph([("x ", "bold primary"), (action, ""), (said and f"  Reason: {said}", "muted")]))
        more = f" and {len(self._chosen) - 1:,} more; Enter folds and unfolds them" if self._chosen[1:] else ""
        rows.append(paragraph((f"{self.snapshot.scope.shown(finding.path)}:{finding.line}{more}", "muted")))
        self._explanation.show([*rows, BLANK, paragraph(inline(RULES[finding.rule].explanation))], keep=False)

    def _rows(self, findings: list[Finding], dismissed: list[Finding]) -> Iterator[Row]:
        self._listed = {}
        ordered = sorted(findings, key=lambda each: SEVERITIES.index(each.severity))
        for group in grouped(ordered, lambda each: each.path if self._by_file else (each.severity, each.rule)).values():
            first = group[0]
            title = self.snapshot.scope.shown(first.path) if self._by_file else RULES[first.rule].title
            yield from self._group([glyph(first.severity), (title, "bold")], group)
        if dismissed:
            yield from self._group([("○ Dismissed", "bold")], dismissed)

    def _group(self, title: list[Span], findings: list[Finding]) -> Iterator[Row]:
        """A heading and a row for each cause. One with several places unfolds to them."""
        causes = by_cause(findings)
        yield Row([[*title, (f"  {len(causes)}", "muted")]])
        for places in causes:
            first, is_open = places[0], False
            if len(places) > 1:
                fold = (first.cause_key, first.is_dismissed, self._by_file and first.path)
                is_open = fold in self._unfolded
                self._listed[fold] = places
                yield Row(partial(self._cause_cells, places, is_open), fold)
            for each in places if is_open or len(places) == 1 else ():
                # The cursor stays in the list when its finding is dismissed, and does not follow it.
                key: Hashable = (each.identity, each.is_dismissed)
                key = (key, len(self._listed)) if key in self._listed else key
                self._listed[key] = [each]
                yield Row(partial(self._place_cells if is_open else self._cells, each), key, place_of_finding(each))

    def _cells(self, finding: Finding) -> list[Cell]:
        owner = finding.rule if self._by_file else owner_of(self.snapshot, finding)
        return [[(f"  {owner}", _tone(finding)), (f":{finding.line}", "muted")], finding.message, _fix_cell([finding])]

    def _cause_cells(self, places: list[Finding], is_open: bool) -> list[Cell]:
        fold = [("▾ " if is_open else "▸ ", "muted"), (f"{len(places):,} places", _tone(places[0]))]
        return [fold, places[0].message, _fix_cell(places)]

    def _place_cells(self, finding: Finding) -> list[Cell]:
        owner = [(f"    {owner_of(self.snapshot, finding)}", _tone(finding)), (f":{finding.line}", "muted")]
        return [owner, (self.snapshot.scope.shown(finding.path), "muted"), _fix_cell([finding])]


def _columns(width: int) -> tuple[Column, ...]:
    return Column(width=max(16, min(30, width // 4)), middle=True), Column(), Column(width=3, needs=60)


def _tone(finding: Finding) -> str:
    return "muted" if finding.is_dismissed else finding.severity


def _fix_cell(places: list[Finding]) -> Cell:
    return ("fix", "success") if any(each.fix for each in places) else ""


def _matches(finding: Finding, words: list[str]) -> bool:
    text = f"{finding.severity} {finding.rule} {finding.path} {finding.message}".casefold()
    return all(word in text for word in words)
