"""The Usage view: what the transcripts say of the selection, and where real runs differ from its text."""

from collections.abc import Iterator
from functools import partial

from textual.app import ComposeResult

from tuiapp.core.base.text import compact, plural
from tuiapp.core.model.component import Component
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.features.usage.overlay import Counts, Failure, Overlay, Party
from tuiapp.features.usage.store import WHERE_TRANSCRIPTS_ARE, transcript_folder
from tuiapp.report.usage import wording as words
from tuiapp.ui.base import View
from tuiapp.ui.selection import Place, Selection
from tuiapp.ui.tones import Cell, Span, count_cell, glyph, joined
from tuiapp.ui.views.cells import named
from tuiapp.ui.widgets.row_layout import BLANK, Column, Row, heading, paragraph, wrapping
from tuiapp.ui.widgets.rows import RowList

_CHART, _WIDE_CHART = 10, 24
_MOST_LINES = 5
_COLUMNS = (
    Column("Name", middle=True),
    Column("Uses", 4, right=True),
    Column("User", 4, right=True, needs=44),
    Column("Model", 5, right=True, needs=44),
    Column("Others", 6, right=True, needs=44),
    Column("Failed", 6, right=True),
    Column(" Over time", _CHART + 1, needs=64),
    Column("Last use", 10, needs=76),
    Column("Tokens", 6, right=True, needs=96),
    Column("Time", 6, right=True, needs=96),
)


class UsageView(View):
    DEFAULT_CSS = """
    UsageView {
        #uses { height: auto; max-height: 50%; }
        #differences { height: 1fr; }
    }
    """
    SHOWS_USAGE = True

    def __init__(self) -> None:
        super().__init__()
        self._uses = RowList(*_COLUMNS, id="uses", classes="panel quiet")
        self._below = RowList(Column(width=1), Column(), id="differences", classes="panel quiet")

    def compose(self) -> ComposeResult:
        yield self._uses
        yield self._below

    def on_mount(self) -> None:
        self.usage.start(self.app.post_message)

    def enter(self) -> None:
        self.screen.set_focus(self._below if self.component and self._below.display else self._uses)

    def show(self, snapshot: Snapshot, selection: Selection, keep: bool) -> None:
        overlay, component = self.overlay, selection.of(snapshot)
        self._below.display = overlay is not None
        title: list[Span] = [(f"Usage · {selection.title(snapshot)}", "")]
        title += [(" · invented transcripts", "warning")] if self.usage.invented else []
        self._uses.set_title(title, words.coverage(overlay.history) if overlay else "")
        if not overlay:
            self._uses.show([], empty=self._why_empty())
        else:
            components = selection.components(snapshot)
            whole = len(components) == len(snapshot.focused) and not component
            rows = _component_rows(overlay, component) if component else _group_rows(overlay, components, whole)
            _show(self._uses, rows, keep, "Transcripts show no use of hooks and servers, only errors.")
            differences = _Differences(overlay, components, whole, alone=bool(component)).rows()
            self._below.set_title("What happened" if component else "Where runs differ")
            _show(self._below, differences, keep, _nothing_differs(overlay, components))
        self._uses.refresh(layout=True)

    def _why_empty(self) -> str:
        latest = self.usage.latest
        if latest.history is None:
            return f"Reading the transcripts… {latest.progress:.0%}"
        if latest.history.transcripts:
            return "Reading the bodies…"
        return f"No transcripts in {transcript_folder(self.usage.transcripts)} yet. {WHERE_TRANSCRIPTS_ARE}"


def _show(panel: RowList, rows: Iterator[Row], keep: bool, empty: str) -> None:
    """What is new comes first, so a list that was not scrolled stays at its top."""
    at_top = panel.top == 0
    panel.show(list(rows), keep=keep, empty=empty)
    if at_top:
        panel.scroll_to_line(0)


def _nothing_differs(overlay: Overlay, components: list[Component]) -> str:
    if any(map(overlay.has_activity, components)):
        return "No failed call, hook error, call or supporting file to show."
    if not any(each.is_markdown for each in components):
        return f"No error seen in {words.coverage(overlay.history)}."
    return f"{words.no_use(overlay.history).capitalize()}. Try it in another window, and watch it here."


def _chart(overlay: Overlay, counts: Counts, width: int) -> list[Span]:
    return [(each, "faint" if each == "·" else "primary") for each in words.sparkline(overlay.chart(counts, width))]


def _cells(overlay: Overlay, name: Cell, counts: Counts, is_agent: bool, misnamed: int = 0) -> list[Cell]:
    return [
        name,
        count_cell(counts.uses, "bold"),
        *(count_cell(each) for each in (counts.by_user, counts.by_model, counts.by_components)),
        count_cell(counts.failed + misnamed, "error"),
        [(" ", ""), *_chart(overlay, counts, _CHART)] if counts.uses else "",
        (words.day(counts.last_use) if counts.uses else "", "muted"),
        words.tokens_a_run(counts) if is_agent and counts.uses else "",
        words.duration(counts.median_duration) if is_agent and counts.uses else "",
    ]


def _row(overlay: Overlay, component: Component, place: Place) -> Row:
    def cells() -> list[Cell]:
        written = component.host_name if len(overlay.snapshot.plugins) > 1 else component.name
        name = [glyph(component.kind), (written, "" if overlay.has_activity(component) else "muted")]
        counts = overlay.counts(component.id)
        return _cells(overlay, name, counts, component.kind == "agent", overlay.misnamed(component.id))

    return Row(cells, component.id, place)


def _group_rows(overlay: Overlay, components: list[Component], whole: bool) -> Iterator[Row]:
    yield from (_row(overlay, each, Place(component=each.id, view="usage")) for each in overlay.by_use(components))
    if whole and (elsewhere := words.listed_elsewhere(overlay)):
        yield Row([("┄┄ names from elsewhere ┄┄", "muted")])
        for party, counts in elsewhere:
            yield Row(partial(_cells, overlay, _party(party), counts, party.kind == "agent"), party)


def _component_rows(overlay: Overlay, component: Component) -> Iterator[Row]:
    if not component.is_markdown:
        return
    counts = overlay.counts(component.id)
    yield _row(overlay, component, Place(component.path, component.line, component.id))
    if counts.uses:
        first, last = (words.day(each) for each in (overlay.history.first, overlay.history.last))
        yield Row([[(f"{first} ", "muted"), *_chart(overlay, counts, _WIDE_CHART), (f" {last}", "muted")]])
    else:
        yield paragraph((f"{words.no_use(overlay.history).capitalize()}.", "muted"))
    if facts := joined(_facts(component, counts)):
        yield paragraph([(text, "muted") for text, _tone in facts])


def _facts(component: Component, counts: Counts) -> Iterator[str]:
    if counts.uses:
        yield f"last used on {words.day(counts.last_use)}"
    if counts.tokens and component.kind == "agent":
        yield f"{words.tokens_a_run(counts)} tokens a run, over {plural(counts.measured_runs, 'run')}"
    elif counts.tokens:
        yield f"{compact(counts.tokens.total)} tokens of conversation while active"
    elif counts.uses and component.kind == "agent":
        yield "tokens unknown: its own transcripts are not here"
    if counts.durations:
        yield f"usually {words.duration(counts.median_duration)}"
    yield from (f"{what} {n:,}×" for what, n in (("cancelled", counts.cancelled), ("preloaded", counts.preloaded)) if n)


def _party(party: Party) -> list[Span]:
    return [glyph(party.kind), (party.name, "")]


class _Differences:
    """For one component `alone` it lists all that happened; for several, only what differs from their text."""

    def __init__(self, overlay: Overlay, components: list[Component], whole: bool, alone: bool) -> None:
        self._overlay, self._snapshot = overlay, overlay.snapshot
        self._components, self._whole, self._alone = components, whole, alone
        self._used = [each for each in overlay.by_use(components) if alone or not overlay.is_unused(each)]

    def rows(self) -> Iterator[Row]:
        sections = (
            (heading("Failed calls"), self._failures()),
            (heading("Hook errors"), self._hook_errors()),
            (heading("Started by"), self._callers()),
            (heading("Calls" if self._alone else "Calls not seen"), self._edges()),
            (heading("Calls that no line makes", "while it was active"), self._unwritten()),
            (heading("Supporting files"), self._files()),
            (heading("Notes"), self._notes()),
        )
        rows = [row for title, found in sections if (body := list(found)) for row in (BLANK, title, *body)]
        yield from rows[1:]

    def _failures(self) -> Iterator[Row]:
        ids = {each.id for each in self._components}
        for failure in self._overlay.failures:
            if self._whole or not ids.isdisjoint(failure.components):
                yield from self._failure(failure)

    def _failure(self, failure: Failure) -> Iterator[Row]:
        key = (failure.called, failure.caller, failure.typed, failure.reason)
        places = [Place(call.source, call.line, call.caller) for call in failure.lines[:_MOST_LINES]]
        known = failure.meant.id if failure.meant else failure.called.id
        story = f" {failure.count:,}× {words.failure_caller(failure)}"
        text = [glyph("error"), (failure.called.name, "bold"), (story, "")]
        yield paragraph(text, key, places[0] if places else Place(known) if known else None)
        yield wrapping(["", words.failure_cause(failure)])
        for place in places:
            where = f"{self._snapshot.scope.shown(place.path or '')}:{place.line}"
            yield Row([[("  perhaps at ", "muted"), (where, "accent")]], (key, place), place)

    def _hook_errors(self) -> Iterator[Row]:
        for hook in self._components:
            if errors := self._overlay.hook_errors.get(hook.id):
                text = [*named(hook), (f" {words.hook_summary(errors)}", "error" if errors.sure else "warning")]
                yield paragraph(text, hook.id, Place(hook.path, hook.line, hook.id))

    def _callers(self) -> Iterator[Row]:
        for each in self._components if self._alone else ():
            for party, count in self._overlay.counts(each.id).callers.most_common():
                place = Place(component=party.id, view="usage") if party.id else None
                yield Row([[*_party(party), (f"  {count:,}×", "muted")]], ("caller", party), place)

    def _edges(self) -> Iterator[Row]:
        for caller in self._used:
            for call, seen in self._overlay.edges(caller.id):
                if self._alone or seen == 0:
                    mark = ("✓ ", "success") if seen else ("○ ", "warning" if seen == 0 else "muted")
                    target = self._snapshot.components.get(call.target or "")
                    note = f"  {words.edge_summary(seen)}" if self._alone else ""
                    text = [mark, *self._arrow(caller), (target.name if target else call.name, ""), (note, "muted")]
                    key = ("edge", caller.id, call.target or call.name)
                    yield Row([text], key, Place(call.source, call.line, caller.id))

    def _unwritten(self) -> Iterator[Row]:
        for caller in self._used:
            for party, count in self._overlay.calls_without_edge(caller.id):
                text = [("+ ", "accent"), *self._arrow(caller), (party.name, ""), (f"  {count:,}×", "muted")]
                yield Row([text], ("unwritten", caller.id, party), Place(caller.path, caller.line, caller.id))

    def _files(self) -> Iterator[Row]:
        for skill in self._used:
            for path in skill.files:
                counts = self._overlay.file(path)
                if self._alone or not counts.seen:
                    mark = ("✓ ", "success") if counts.seen else ("○ ", "warning")
                    name = ("" if self._alone else f"{skill.name}/") + path.removeprefix(f"{skill.folder}/")
                    text = [mark, (name, ""), (f"  {words.file_summary(counts)}", "muted")]
                    yield paragraph(text, path, Place(path, component=skill.id))

    def _notes(self) -> Iterator[Row]:
        notes = list(words.caveats(self._overlay))
        if not self._alone and self._overlay.unused_listing(self._components):
            notes.insert(0, words.listing_summary(self._overlay, self._components))
        yield from (paragraph((each, "muted")) for each in notes)

    def _arrow(self, caller: Component) -> list[Span]:
        return [] if self._alone else [(caller.name, ""), (" → ", "muted")]
