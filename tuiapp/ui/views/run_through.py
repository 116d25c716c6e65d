"""The run-through: the steps of a component, the details of one step, and the lines behind those."""

from collections.abc import Callable
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from tuiapp.core.analysis.changes.compare import same_phase
from tuiapp.core.analysis.trace.pages import Pages
from tuiapp.core.analysis.trace.steps import Key, Root
from tuiapp.core.analysis.trace.unfolding import unfold_to_fit
from tuiapp.core.base.errors import Unreadable
from tuiapp.core.base.text import plural
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.component import Component
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.report.trace.wording import totals_words
from tuiapp.ui.base import View
from tuiapp.ui.selection import Drill, Place, Selection
from tuiapp.ui.tones import Cell, Span, glyph, joined, plain
from tuiapp.ui.tree_nodes import node_of
from tuiapp.ui.views import step_details
from tuiapp.ui.views.markdown_tones import inline
from tuiapp.ui.views.step_details import Evidence
from tuiapp.ui.views.step_list import StepList, step_name
from tuiapp.ui.widgets.row_layout import Column, Row, paragraph
from tuiapp.ui.widgets.rows import RowList

_BORDERS = 2
_NARROW = 76
_MOST_EVIDENCE = 400


class RunThroughView(View):
    DEFAULT_CSS = """
    RunThroughView {
        #details { width: 2fr; max-width: 56; }
        #evidence { width: 3fr; }
        &.-bare #steps, &.-bare #detail { display: none; }
        &.-narrow #details { max-width: 100%; }
        &.-narrow #evidence { display: none; }
        &.-narrow.-drilled #detail { layout: vertical; }
        &.-narrow.-drilled #evidence { display: block; width: 1fr; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "sort", "sort", tooltip="Steps: most tangled first, or in order"),
        Binding("w", "workflow", "draw the workflow", show=False, tooltip="Steps: draw the workflow"),
    ]
    SHOWS_USAGE = True

    def __init__(self) -> None:
        super().__init__()
        self._about = RowList(id="about")
        self._about.can_focus = False
        self._steps = StepList()
        self._details = RowList(*step_details.COLUMNS, id="details", classes="panel quiet")
        self._evidence = RowList(Column(width=4, right=True), Column(), id="evidence", classes="panel quiet")
        self._detail = Horizontal(self._details, self._evidence, id="detail")
        self._advice = RowList(Column(width=2), Column(), title="What to do first", id="advice", classes="panel quiet")
        self._pages: Pages | None = None
        self._unfolded: dict[str, set[Key]] = {}
        """By component, once the user has been in its steps. Until then, as much is unfolded as fits."""

    def compose(self) -> ComposeResult:
        yield from (self._about, self._steps, self._detail, self._advice)

    def on_resize(self) -> None:
        self.set_class(self.size.width < _NARROW, "-narrow")
        if self.selection:
            self._show_steps(keep=True)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self.set_class(event.widget in (self._details, self._evidence), "-drilled")
        self._share_height()

    def on_descendant_blur(self) -> None:
        if self.display:  # behind another tab it stays as it is, for Esc to come back to
            self.set_class(self.screen.focused in (self._details, self._evidence), "-drilled")
            self._share_height()

    @property
    def place(self) -> Place | None:
        return self._steps.place

    def show(self, snapshot: Snapshot, selection: Selection, keep: bool) -> None:
        if not (component := self.component):
            return
        self._pages = self._pages or Pages(snapshot)
        if self._pages.snapshot is not snapshot:
            self._pages.reset(snapshot)
        self.set_class(not component.is_markdown, "-bare")
        facts = step_details.about_facts(snapshot, component, self.overlay)
        self._about.set_title([glyph(component.kind), (component.host_name, "")], facts)
        self._about.show(list(step_details.about_rows(component)), keep=False)
        advice = list(step_details.advice_rows(snapshot, component))
        self._advice.set_title("What to do first", plural(len(advice), "item"))
        self._advice.show(advice, keep=keep)
        self._advice.display = bool(advice)
        before, steps = self._steps.root, self._steps
        steps.root = Root(self._pages, component) if component.is_markdown and snapshot.complete else None
        steps.overlay = self.overlay
        if keep and before:
            self._carry_over(before.opens.owner, component)
        self._show_steps(keep)

    def action_sort(self) -> None:
        self._steps.by_tangle = not self._steps.by_tangle
        self._show_steps(keep=True)

    def action_workflow(self) -> None:
        step = self._steps.step
        component = step.page.owner if step else self.component
        own = step.phase.workflow_file if step and step.phase else None
        if component and (file := own or next(iter(component.workflows), None)):
            from tuiapp.ui.graph.workflow import WorkflowScreen

            self.app.push_screen(WorkflowScreen(self.snapshot, node_of(component), file))

    @on(RowList.Moved, "#steps")
    def _step_moved(self) -> None:
        if self.component:
            self._unfolded[self.component.id] = self._steps.unfolded
        self._share_height()
        self._show_details(keep=False)

    @on(RowList.Moved, "#details")
    def _detail_moved(self) -> None:
        self._show_evidence(keep=False)

    @on(RowList.Opened, "#details")
    def _detail_opened(self) -> None:
        if self._evidence.current:
            self.post_message(Drill(self._evidence))

    def _carry_over(self, before: Component, after: Component) -> None:
        """A phase that got another title stays unfolded."""
        unfolded = self._unfolded.get(after.id, set())
        for name in {key[0] for key in unfolded if key} - {each.id for each in after.phases}:
            if phase := same_phase(name, before.phases, after.phases):
                unfolded |= {(phase.id, *key[1:]) for key in unfolded if key[:1] == (name,)}

    def _show_steps(self, keep: bool) -> None:
        steps, component = self._steps, self.component
        if not component or not self.selection:
            return
        wanted = tuple(self.selection.phase.split("/")) if self.selection.phase else ()
        if component.id in self._unfolded:
            steps.unfolded = self._unfolded[component.id]
        elif steps.root:
            steps.unfolded = unfold_to_fit(steps.root, self._heights(10_000)[1] - _BORDERS - 1)
        if wanted[1:] and not (keep and component.id in self._unfolded):
            steps.unfolded.add(wanted[:1])
        steps.rebuild(keep=keep, empty="The file cannot be read." if self.snapshot.complete else "Reading the body…")
        if wanted and not keep:
            steps.select(wanted)
        note = "most tangled first" if steps.by_tangle else ""
        invented = "invented uses" if steps.overlay and self.usage.invented else ""
        steps.set_title(self._totals(steps.root) if steps.root else "Run-through", joined([note, invented]))
        self._share_height()
        self._show_details(keep)

    def _totals(self, root: Root) -> list[Span]:
        """The fullest wording that fits the border."""

        def worded(brief: bool) -> list[Cell]:
            return [[(f"{name} ", ""), (figure, "accent")] for name, figure in totals_words(root.totals, brief=brief)]

        choices = (["Run-through", *worded(False)], worded(False), worded(True), worded(True)[:3])
        titles = [joined(each) for each in choices]
        return next((each for each in titles if len(plain(each)) <= self.size.width - 6), titles[-1])

    def _heights(self, step_lines: int) -> list[int]:
        """Of the description, steps, details and advice. Each gets its least, and then the wishes go in order."""
        height, width = self.size.height or 20, self.size.width or 80
        about = self._about.lines_at(width - _BORDERS) + _BORDERS
        advice = self._advice.lines_at(width - _BORDERS) + _BORDERS if self._advice.display else 0
        if self.has_class("-bare"):
            return [height - min(advice, height // 2), 0, 0, min(advice, height // 2)]
        low = height < 28
        heights = [min(about, 4 if low else 5), 5, 3 if low else height // 5, min(advice, 3 if low else height // 7)]
        wishes = [
            (2, height * 3 // 5 if low and self.has_class("-drilled") else 14 * self.has_class("-drilled")),
            (3, min(advice, height // 2) * self._advice.has_focus),
            (1, step_lines + _BORDERS + 1),
            (0, min(about, 8)),
            (2, 8),
            (3, min(advice, 8)),
            (2, height),
        ]
        for index, wish in wishes:
            heights[index] += max(0, min(wish - heights[index], height - sum(heights)))
        return heights

    def _share_height(self) -> None:
        panels = (self._about, self._steps, self._detail, self._advice)
        for panel, height in zip(panels, self._heights(self._steps.line_count), strict=True):
            panel.styles.height = height

    def _show_details(self, keep: bool) -> None:
        step = self._steps.step
        self._details.set_title([("".join(text for text, _ in step_name(step)), "")] if step else "Details")
        self._details.show(list(step_details.detail_rows(step, self.overlay)) if step else [], keep=keep)
        self._show_evidence(keep)

    def _show_evidence(self, keep: bool) -> None:
        evidence = self._details.current and self._details.current.value
        if not isinstance(evidence, Evidence):
            self._evidence.set_title("Evidence")
            self._evidence.show([])
            return
        try:
            lines = Reader(self.snapshot.scope).lines(evidence.path)
        except Unreadable:
            lines = []
        rows = [paragraph((evidence.note, "muted"))] if evidence.note else []
        for number in dict.fromkeys(evidence.lines[:_MOST_EVIDENCE]):
            if number <= len(lines) and (text := lines[number - 1].strip()[:600]):
                rows.append(Row(_line_cells(number, text), number, Place(evidence.path, number), text))
        self._evidence.set_title(evidence.title, evidence.path.rpartition("/")[2])
        self._evidence.show(rows, keep=keep, empty="No line in this phase counts here.")


def _line_cells(number: int, text: str) -> Callable[[], list[Cell]]:
    return lambda: [(str(number), "muted"), inline(text)]
