"""The Phases view: phase, then metric, then the lines behind it."""

from collections.abc import Callable
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container

from tuiapp.core.analysis.skills.analysis import analyze_skill
from tuiapp.core.base.errors import Unreadable
from tuiapp.core.base.text import plural
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ui.base import View
from tuiapp.ui.selection import Drill, Place, Selection
from tuiapp.ui.tones import Cell, glyph
from tuiapp.ui.tree_nodes import node_of
from tuiapp.ui.views import phase_rows
from tuiapp.ui.views.markdown_tones import inline
from tuiapp.ui.views.phase_rows import Evidence
from tuiapp.ui.widgets.row_layout import Column, Row, paragraph
from tuiapp.ui.widgets.rows import RowList

_LOW = 34
_BARS = 4


class PhasesView(View):
    DEFAULT_CSS = """
    PhasesView {
        #about { height: 6; }
        #phases { height: 1fr; }
        #detail { height: 13; layout: horizontal; }
        #metrics { width: 42; }
        #evidence { width: 1fr; }
        #advice { height: 8; }
        &.-bare #about { height: 1fr; }
        &.-bare #phases, &.-bare #detail { display: none; }

        &.-stacked #detail { layout: vertical; height: 7; }
        &.-stacked #metrics { width: 1fr; height: 7; }
        &.-stacked #evidence { display: none; }
        &.-stacked.-drilled #detail { height: 2fr; }
        &.-stacked.-drilled #evidence { display: block; }
        &.-stacked.-drilled #advice { height: 3; }

        &.-low #about { display: none; }
        &.-low #detail { height: 7; }
        &.-low #advice { height: 4; }
        &.-low.-advising #advice { height: 10; }
        &.-low.-advising #detail { height: 3; }
        &.-low.-bare #about { display: block; }
        &.-low.-stacked.-drilled #detail { height: 14; }
        &.-low.-stacked.-drilled #advice { display: none; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "sort", "sort"),
        Binding("w", "workflow", "draw the workflow", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._about = RowList(id="about")
        self._about.can_focus = False
        self._phases = RowList(*phase_rows.PHASE_COLUMNS, id="phases")
        self._metrics = RowList(*phase_rows.METRIC_COLUMNS, id="metrics")
        self._evidence = RowList(Column(width=4, right=True), Column(), id="evidence", classes="panel quiet")
        self._advice = RowList(Column(width=2), Column(), title="What to do first", id="advice", classes="panel quiet")
        self._by_tangle = False

    def compose(self) -> ComposeResult:
        yield self._about
        yield self._phases
        yield Container(self._metrics, self._evidence, id="detail")
        yield self._advice

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width < 84, "-stacked")
        self.set_class(event.size.height < _LOW, "-low")

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self.set_class(event.widget in (self._metrics, self._evidence), "-drilled")
        self.set_class(event.widget is self._advice, "-advising")

    @property
    def _phase(self) -> Phase | None:
        return phase if (row := self._phases.current) and isinstance(phase := row.value, Phase) else None

    @property
    def place(self) -> Place | None:
        return Place(self.component.path, self._phase.line) if self.component and self._phase else None

    def show(self, snapshot: Snapshot, selection: Selection, keep: bool) -> None:
        if not (component := self.component):
            return
        analysis = analyze_skill(component)
        self.set_class(not component.is_markdown, "-bare")
        self._about.set_title([glyph(component.kind), (component.host_name, "")])
        self._about.show(list(phase_rows.about_rows(snapshot, component)), keep=False)
        summary = f"{analysis.aggregate_complexity} overall · workflow coverage {analysis.coverage}"
        title = f"Phases · {component.name}" + (" · most tangled first" if self._by_tangle else "")
        self._phases.set_title(title, (phase_rows.review_note(component) or summary) if component.phases else "")
        # On a low screen the phases come first; the tree always has their steps.
        steps = self.app.size.height >= _LOW + _BARS or "/" in (selection.phase or "")
        empty = "The file cannot be read." if snapshot.complete else "Reading the body…"
        self._phases.show(list(phase_rows.phase_rows(component, self._by_tangle, steps)), keep=keep, empty=empty)
        if selection.phase and not keep:
            self._phases.select(selection.phase)
        advice = list(phase_rows.advice_rows(snapshot, component, analysis))
        self._advice.set_title("What to do first", plural(len(advice), "item") if advice else "")
        self._advice.show(advice, keep=keep, empty="Nothing to mend." if snapshot.complete else "")
        self._show_metrics(keep)

    def action_sort(self) -> None:
        self._by_tangle = not self._by_tangle
        assert self.selection
        self.show(self.snapshot, self.selection, keep=True)

    def action_workflow(self) -> None:
        component, phase = self.component, self._phase
        if component and (file := (phase and phase.workflow_file) or next(iter(component.workflows), None)):
            from tuiapp.ui.graph.workflow import WorkflowScreen

            self.app.push_screen(WorkflowScreen(self.snapshot, node_of(component), file))

    @on(RowList.Moved, "#phases")
    def _phase_moved(self) -> None:
        self._show_metrics(keep=False)

    @on(RowList.Moved, "#metrics")
    def _metric_moved(self) -> None:
        self._show_evidence(keep=False)

    @on(RowList.Opened, "#phases")
    def _phase_opened(self) -> None:
        if self._phase and self._phase.workflow_file:
            self.action_workflow()
        else:
            self.post_message(Drill(self._metrics))

    @on(RowList.Opened, "#metrics")
    def _metric_opened(self) -> None:
        if self._evidence.current:
            self.post_message(Drill(self._evidence))

    def _show_metrics(self, keep: bool) -> None:
        component, phase = self.component, self._phase
        self._metrics.set_title(f"Complexity · {phase.title}" if phase else "Complexity")
        self._metrics.show(list(phase_rows.metric_rows(component, phase)) if component and phase else [], keep=keep)
        if phase and not keep:
            self._metrics.select(phase.dominant)
        self._show_evidence(keep)

    def _show_evidence(self, keep: bool) -> None:
        evidence = self._metrics.current and self._metrics.current.value
        if not isinstance(evidence, Evidence):
            self._evidence.set_title("Evidence")
            self._evidence.show([])
            return
        try:
            lines = Reader(self.snapshot.scope).lines(evidence.path)
        except Unreadable:
            lines = []
        rows = [paragraph((evidence.note, "muted"))] if evidence.note else []
        for number in dict.fromkeys(evidence.lines):
            if number <= len(lines) and (text := lines[number - 1].strip()[:600]):
                rows.append(Row(_line_cells(number, text), number, Place(evidence.path, number), text))
        self._evidence.set_title(f"Evidence · {evidence.title}")
        self._evidence.show(rows, keep=keep, empty="No line in this phase counts here.")


def _line_cells(number: int, text: str) -> Callable[[], list[Cell]]:
    return lambda: [(str(number), "muted"), inline(text)]
