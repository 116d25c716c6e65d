"""The Source view: a file, with its phases, calls and problems in the margin."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tuiapp.core.base.correction import Correction
from tuiapp.core.base.errors import SkillscapeError, Unreadable
from tuiapp.core.base.text import plural
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.snapshot import Snapshot, grouped
from tuiapp.ide.correct import Use, corrected_lines, uses_on_line
from tuiapp.ui.correcting import CorrectingView
from tuiapp.ui.selection import Go, Place, Selection
from tuiapp.ui.tones import GLYPHS, Cell, Span
from tuiapp.ui.tree_nodes import phase_at
from tuiapp.ui.views.markdown_tones import Highlighter
from tuiapp.ui.widgets.row_layout import Column, Row, wrapping
from tuiapp.ui.widgets.rows import RowList


def place_of(snapshot: Snapshot, selection: Selection) -> Place | None:
    """The file and line that stand for the selection."""
    if component := selection.of(snapshot):
        phase = phase_at(component, selection.phase)
        return (
            Place(selection.file) if selection.file else Place(component.path, phase.line if phase else component.line)
        )
    markets = [each.file.path for each in snapshot.marketplaces if selection.marketplace in (None, each.file.path)]
    plugins = [snapshot.plugins.get(selection.plugin or "")] if selection.plugin else list(snapshot.plugins.values())
    if len(plugins) == 1 and (plugin := plugins[0]):
        if plugin.manifest:
            return Place(plugin.manifest.path)
        return Place(plugin.marketplace, plugin.entry.line) if plugin.entry else None
    return Place(markets[0]) if markets else None


class SourceView(CorrectingView):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "mark(1)", "next mark", tooltip="Source: next mark"),
        Binding("N", "mark(-1)", "previous mark", show=False, tooltip="Source: previous mark"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._list = RowList(Column(width=4, right=True), Column(width=1), Column(), id="source")
        self._path: str | None = None
        self._lines: list[str] = []
        self._marks: dict[int, Span] = {}
        self._targets: dict[int, Place] = {}
        self._corrections: dict[int, list[Correction]] = {}

    def compose(self) -> ComposeResult:
        yield self._list

    @property
    def place(self) -> Place | None:
        key = self._list.current and self._list.current.key
        return Place(self._path, key if isinstance(key, int) else 1) if self._path else None

    def show(self, snapshot: Snapshot, selection: Selection, keep: bool) -> None:
        if keep and self._path:
            self._load(self._path, keep=True)
        elif place := place_of(snapshot, selection):
            self.open(place)
        else:
            self._path = None
            self._list.set_title("Source")
            self._list.show([], empty="This has no file of its own. Select a skill, agent or command in the tree.")

    def open(self, place: Place) -> None:
        assert place.path
        self._load(place.path, keep=False)
        self._list.select(max(1, min(place.line, len(self._lines))), centre=True)

    def choices(self) -> list[list[Use]]:
        component, here = self.component, self.place
        if not component or not here or not here.path:
            raise SkillscapeError("Only the lines of a skill, agent or command can be calls.")
        return [[each] for each in uses_on_line(self.snapshot, component, here.path, here.line)]

    def action_mark(self, step: int) -> None:
        if (here := self.place) and self._marks:
            order = sorted(self._marks, reverse=step < 0)
            self._list.select(next((line for line in order if (line - here.line) * step > 0), order[0]), centre=True)

    def on_row_list_opened(self, event: RowList.Opened) -> None:
        if isinstance(event.row.key, int) and (target := self._targets.get(event.row.key)):
            self.post_message(Go(target))

    def _load(self, path: str, keep: bool) -> None:
        self._path, shown = path, self.snapshot.scope.shown(path)
        try:
            self._lines = Reader(self.snapshot.scope).lines(path)
        except Unreadable as error:
            self._lines = []
            self._list.set_title(shown)
            self._list.show([], empty=f"This file cannot be shown: {error}.")
            return
        component = self.component
        findings = grouped((each for each in self.snapshot.findings if each.path == path), lambda each: each.line)
        self._mark(path, component, findings)
        lost = component.facts.lost_from if component and component.path == path else None
        self._list.set_columns((Column(width=max(3, len(str(len(self._lines)))), right=True), *self._list.columns[1:]))
        self._list.set_title("/".join(shown.split("/")[-3:]), plural(len(self._lines), "line"))
        self._list.show(list(self._rows(Highlighter(path, self._lines), findings, lost)), keep=keep)

    def _mark(self, path: str, component: Component | None, findings: dict[int, list[Finding]]) -> None:
        self._marks, self._targets, self._corrections = {}, {}, {}
        for use, correction in corrected_lines(self.snapshot, path).items():
            self._corrections.setdefault(use.line, []).append(correction.entry)
        if component:
            if component.path == path:
                self._marks = {phase.line: ("▶", phase.level or "muted") for phase in component.real_phases}
            self._marks |= dict.fromkeys(self._corrections, ("≠", "muted"))
            calls = [each for each in self.snapshot.calls.get(component.id, ()) if each.source == path]
            calls = [each for each in calls if each.possible or each.relation == "invokes"]
            for call in reversed(calls):  # the first on a line wins, and calls come before possible calls
                self._marks[call.line] = ("⇢", "muted") if call.possible else ("→", "secondary")
                if call.target:
                    self._targets[call.line] = Place(call.target)
        self._marks |= {line: (GLYPHS[found[0].severity], found[0].severity) for line, found in findings.items()}

    def _rows(self, highlighter: Highlighter, findings: dict[int, list[Finding]], lost: int | None) -> Iterator[Row]:
        def cells(number: int, text: str) -> list[Cell]:
            return [(str(number), "muted"), self._marks.get(number, ""), highlighter.spans(number, text)]

        for number, line in enumerate(self._lines, 1):
            if number == lost:
                yield Row([("┄┄ compaction drops the rest ┄┄", "warning")])
            text = line.expandtabs(4)
            yield Row(partial(cells, number, text), number, wrap=text)
            for said in self._corrections.get(number, ()):
                verdict, key = ("is a call", "y") if said.call else ("is not a call", "x")
                note = f"you said that {said.name} {verdict}; {key} takes that back"
                yield wrapping(["", ("╰", "muted"), (note, "italic muted")])
            for each in findings.get(number, ()):
                yield wrapping(["", ("╰", each.severity), (each.message, f"italic {each.severity}")])
