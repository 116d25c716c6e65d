"""A workflow file, drawn, with its anti-patterns."""

import posixpath
from collections.abc import Iterator
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container

from tuiapp.core.base.text import plural
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.core.model.workflow import AntiPattern, Workflow, WorkflowEdge
from tuiapp.ui.base import FeatureScreen
from tuiapp.ui.graph.diagram import Diagram
from tuiapp.ui.graph.stack import Cursor
from tuiapp.ui.graph.workflow_scene import WorkflowScene
from tuiapp.ui.selection import Go, Place, Selection
from tuiapp.ui.tones import Cell, Span, glyph, joined
from tuiapp.ui.widgets.row_layout import Row, paragraph
from tuiapp.ui.widgets.rows import RowList


class WorkflowScreen(FeatureScreen):
    TITLE = "Workflow"
    AUTO_FOCUS = "Diagram"
    DEFAULT_CSS = """
    WorkflowScreen #body, WorkflowScreen Diagram, WorkflowScreen RowList { width: 1fr; height: 1fr; }
    WorkflowScreen #beside { layout: horizontal; height: 6; }
    WorkflowScreen.-wide #body { layout: horizontal; }
    WorkflowScreen.-wide #beside { layout: vertical; width: 46; height: 1fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "next_fault", "next anti-pattern", tooltip="Workflow: next anti-pattern"),
        Binding("space", "centre", "centre", tooltip="Workflow: centre on this step"),
    ]

    def __init__(self, snapshot: Snapshot, selection: Selection, file: str) -> None:
        super().__init__(snapshot, selection)
        self.file = file
        self.diagram = Diagram(downwards=True)
        self._about = RowList(id="about")
        self._faults = RowList(id="faults")
        self._scene = WorkflowScene(Workflow())
        self._path = file
        self._centre: str | None = None
        """Of a workflow that is too large to draw whole."""

    def compose_body(self) -> ComposeResult:
        yield Container(self.diagram, Container(self._about, self._faults, id="beside"), id="body")

    def on_mount(self) -> None:
        self.refresh_contents()

    def reopened(self, snapshot: Snapshot) -> FeatureScreen:
        return WorkflowScreen(snapshot, self.selection, self.file)

    @property
    def place(self) -> Place:
        cursor, scene = self.diagram.cursor, self._scene
        if not cursor:
            return self._at(scene.workflow.problem_line)
        if cursor.wire:
            return self._at(scene.edges(cursor.wire)[0].line)
        key = scene.folds.get(cursor.box, [cursor.box])[0]
        return self._at(scene.nodes[key].line if key in scene.nodes else scene.arriving[key][0].line)

    def refresh_contents(self) -> None:
        skill = self.selection.of(self.snapshot)
        gone = Workflow(problem="it is no longer there")
        workflow = skill.workflows.get(self.file, gone) if skill else gone
        self._path = posixpath.normpath(posixpath.join(skill.folder, self.file)) if skill else self._path
        self._scene = WorkflowScene(workflow)
        self._faults.set_title(plural(len(workflow.anti_patterns), "anti-pattern"))
        rows = [self._fault_row(each, index) for index, each in enumerate(workflow.anti_patterns)]
        self._faults.show(rows, empty="" if workflow.problem else "None found.")
        self._draw(self.diagram.cursor, stay=True)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"centre": not self._scene.is_whole, "next_fault": bool(self._scene.faults)}.get(action, True)

    def action_centre(self) -> None:
        if cursor := self.diagram.cursor:
            self._centre = self._scene.folds.get(cursor.far_end, [cursor.far_end])[0]
            self._draw(Cursor("", self._centre))

    def action_next_fault(self) -> None:
        current = self._current_fault()
        if current and (not current.node or (self.diagram.cursor and self.diagram.cursor.box == current.node)):
            self._faults.select((self._faults.cursor + 1) % len(self._faults.rows))
        self._show_fault()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self._faults:
            self._show_fault()

    @on(RowList.Moved, "#faults")
    def _show_fault(self) -> None:
        if (fault := self._current_fault()) and fault.node:
            self._centre = fault.node
            self._draw(Cursor("", fault.node))

    def on_diagram_moved(self) -> None:
        self._describe(keep=False)

    def on_diagram_opened(self, event: Diagram.Opened) -> None:
        if event.cursor.box in self._scene.folds and not event.cursor.wire:
            self.action_centre()
        else:
            self.post_message(Go(self.place))

    def _current_fault(self) -> AntiPattern | None:
        return self._scene.workflow.anti_patterns[self._faults.cursor] if self._faults.current else None

    def _draw(self, cursor: Cursor | None, stay: bool = False) -> None:
        workflow, metrics = self._scene.workflow, self._scene.workflow.metrics
        endings = plural(metrics.ending_count, "ending") if metrics.ending_count else ""
        extent = "" if self._scene.is_whole else "part drawn"
        figures: list[Cell] = [
            ", ".join(filter(None, [plural(metrics.node_count, "node"), endings, extent])),
            f"depth {metrics.branch_depth}",
            (f"cyclomatic {metrics.cyclomatic_complexity}", metrics.complexity),
        ]
        self.diagram.set_title(self.snapshot.scope.shown(self._path), "" if workflow.problem else joined(figures))
        empty = "This file cannot be drawn." if workflow.problem else "This workflow has no nodes."
        self.diagram.show(self._scene.sections(self._centre), cursor, stay=stay, empty=empty)
        self._describe(keep=stay)

    def _describe(self, keep: bool) -> None:
        cursor, scene = self.diagram.cursor, self._scene
        title: Cell = "File"
        rows: list[Row] = []
        if not cursor and (problem := scene.workflow.problem):
            rows = [paragraph((f"Line {scene.workflow.problem_line}: {problem}", "error"), "problem", self.place)]
        elif cursor and cursor.wire:
            title, rows = "Route", [self._route_row(edge, f"{edge.source} ") for edge in scene.edges(cursor.wire)]
        elif cursor and cursor.box in scene.folds:
            title, rows = "Not drawn", [Row([key]) for key in scene.folds[cursor.box]]
        elif cursor:
            title, rows = cursor.box, list(self._node_rows(cursor.box))
        self._about.set_title(title)
        self._about.show(rows, keep=keep)

    def _node_rows(self, key: str) -> Iterator[Row]:
        scene = self._scene
        if node := scene.nodes.get(key):
            steps = plural(node.steps, "step") if node.steps else ""
            yield Row(
                [joined([(node.type, scene.glyph(key)[1]), steps, f"line {node.line}"])], "node", self._at(node.line)
            )
            if node.description:
                yield paragraph(node.description)
        else:
            yield paragraph(
                "Chosen when it runs." if scene.arriving[key][0].dynamic else "No node or ending has this id."
            )
        yield from (self._fault_row(each, index) for index, each in enumerate(scene.faults.get(key, ())))
        yield from (self._route_row(edge) for edge in scene.leaving.get(key, ()))

    def _route_row(self, edge: WorkflowEdge, source: str = "") -> Row:
        cell: list[Span] = [(source, ""), (f"{edge.label} → ", "muted"), (edge.target, "")]
        return Row([cell], edge, self._at(edge.line))

    def _fault_row(self, fault: AntiPattern, key: int) -> Row:
        return paragraph([glyph(fault.severity), (fault.message, "")], key, self._at(fault.line))

    def _at(self, line: int) -> Place:
        return Place(self._path, line, component=self.selection.component)
