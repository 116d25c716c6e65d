"""The Evals screen: whether the skill helped, and what to mend first."""

from typing import ClassVar

from msgspec.structs import replace
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.features.evals.analysis import Analysis, NoResults
from tuiapp.features.evals.owners import Skill, skills_of
from tuiapp.ui.base import FeatureScreen
from tuiapp.ui.evals import findings, header, scores, sheets
from tuiapp.ui.evals.follower import Analysed, Follower, Request
from tuiapp.ui.evals.grid import AssertionGrid
from tuiapp.ui.evals.picker import ResultsPicker
from tuiapp.ui.selection import Place, Selection
from tuiapp.ui.widgets.bars import Bar, ButtonBar
from tuiapp.ui.widgets.rows import RowList

_ROOMY_WIDTH, _ROOMY_HEIGHT = 120, 34
_NEEDS_RESULTS = ("page", "step", "details", "warnings")


class EvalsScreen(FeatureScreen):
    """A large terminal shows every panel. A small one shows a page at a time."""

    TITLE = "Evals"
    DEFAULT_CSS = """
    EvalsScreen #results, EvalsScreen #lists, EvalsScreen #empty { height: 1fr; }
    EvalsScreen #scores { layout: grid; grid-size: 3 1; grid-columns: 42 2fr 3fr; height: 30%; min-height: 10; }
    EvalsScreen RowList { width: 1fr; height: 100%; }
    EvalsScreen #pages, EvalsScreen #empty { display: none; }

    EvalsScreen.-paged #pages { display: block; }
    EvalsScreen.-paged #scores { grid-size: 2 2; grid-columns: 1fr; grid-rows: 9 1fr; height: 1fr; display: none; }
    EvalsScreen.-paged #bars { column-span: 2; }
    EvalsScreen.-paged.-scores #scores { display: block; }
    EvalsScreen.-paged.-scores #lists,
    EvalsScreen.-paged.-weaknesses #assertions,
    EvalsScreen.-paged.-assertions #weaknesses { display: none; }

    EvalsScreen.-empty #empty { display: block; }
    EvalsScreen.-empty #results, EvalsScreen.-empty.-paged #pages { display: none; }
    """
    SCOPED_CSS = False
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p", "pick", "pick results", tooltip="Evals: pick the results"),
        Binding("left_square_bracket", "step(-1)", "older", tooltip="Evals: older results"),
        Binding("right_square_bracket", "step(1)", "newer", tooltip="Evals: newer results"),
        Binding("d", "details", "details", tooltip="Evals: show the details"),
        Binding(
            "exclamation_mark", "warnings", "figures and warnings", show=False, tooltip="Evals: figures and warnings"
        ),
        *(
            Binding(key, f"page('{name}')", name, show=False, tooltip=f"Evals: show the {name}")
            for name, key in header.PAGES.items()
        ),
    ]

    def __init__(self, snapshot: Snapshot, selection: Selection) -> None:
        super().__init__(snapshot, selection)
        self.analysis: Analysis | None = None
        self._request = Request()
        self._opened_on: Selection | None = None
        self._followers: list[Follower] = []
        self._page = "scores"
        self._subject, self._notice, self._pages = Bar("subject"), Bar("notice"), ButtonBar("pages")
        self._figures = RowList(*scores.FIGURE_COLUMNS, title="Figures", id="figures", classes="panel quiet")
        self._trend = scores.PairedBars(title="Iterations", id="trend", classes="panel quiet")
        self._evals = scores.PairedBars(title="Pass rate and lift by eval", id="bars", classes="panel quiet")
        self._findings = findings.FindingList("weaknesses")
        self._grid = AssertionGrid("assertions")
        self._empty = RowList(title="Eval results", id="empty")

    def compose_body(self) -> ComposeResult:
        yield self._subject
        yield self._pages
        with Container(id="results"):
            yield Container(self._figures, self._trend, self._evals, id="scores")
            yield Horizontal(self._findings, self._grid, id="lists")
        yield self._empty
        yield self._notice

    @property
    def place(self) -> Place | None:
        """What `e` edits, away from a weakness that has a line."""
        return findings.place_in_skill(self.analysis, self.snapshot.scope.root, 1) if self.analysis else None

    def on_screen_resume(self) -> None:
        self.refresh_contents()

    def on_screen_suspend(self) -> None:
        if self not in self.app.screen_stack:
            self._stop()

    def on_unmount(self) -> None:
        self._stop()
        for follower in self._followers:
            follower.join(timeout=2)

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width < _ROOMY_WIDTH or event.size.height < _ROOMY_HEIGHT, "-paged")

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self.focused:
            self._turn_to(event.widget.id if event.widget.id in header.PAGES else "scores")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in _NEEDS_RESULTS or self.analysis is not None

    def refresh_contents(self) -> None:
        request = replace(self._request, skills=tuple(skills_of(self.snapshot)))
        if self.selection != self._opened_on or isinstance(request.subject, tuple):
            among = tuple(skills_of(self.snapshot, self.selection.components(self.snapshot)))
            among = among or tuple(skills_of(self.snapshot, self.snapshot.focused))
            is_skill = bool(among) and among[0].id == self.selection.component
            iteration = request.iteration if self.selection == self._opened_on else None
            request = Request(request.skills, among[0] if is_skill else among, iteration)
        self._opened_on = self.selection
        self._follow(request)

    def on_analysed(self, event: Analysed) -> None:
        if event.request is not self._request:
            return
        outcome = event.outcome
        if isinstance(outcome, Analysis):
            self._draw(outcome)
        elif self.analysis and isinstance(outcome, NoResults) and outcome.warnings:
            self._notice.show(header.stale_notice(outcome))  # most likely a file that is being written
        elif self._request.iteration:
            self._follow(replace(self._request, iteration=None))
        else:
            self._clear(outcome)

    def action_pick(self) -> None:
        def picked(subject: object) -> None:
            if isinstance(subject, Skill | str):
                self._follow(Request(self._request.skills, subject))

        self.app.push_screen(ResultsPicker(self._request.skills, self.snapshot.scope.root), picked)

    def action_page(self, name: str) -> None:
        self._turn_to(name)
        self.set_focus({"weaknesses": self._findings, "assertions": self._grid}.get(name, self._evals))

    def action_step(self, step: int) -> None:
        assert self.analysis
        names, wanted = self.analysis.choices, self._request.iteration or self.analysis.default
        if wanted in names and 0 <= (index := names.index(wanted) + step) < len(names):
            self._choose(names[index])

    def action_warnings(self) -> None:
        assert self.analysis
        self.app.push_screen(sheets.figures_sheet(self.analysis))

    def action_details(self) -> None:
        assert self.analysis
        key = self._findings.current.key if self._findings.has_focus and self._findings.current else None
        weakness = next((w for w in self.analysis.assessment.weaknesses if findings.weakness_key(w) == key), None)
        if weakness:
            self.app.push_screen(sheets.weakness_sheet(self.analysis, weakness))
        elif self._grid.has_focus and self._grid.assertion:
            self.app.push_screen(sheets.evidence_sheet(self.analysis, self._grid.assertion, self._grid.eval_name))
        else:
            self.action_warnings()

    @on(RowList.Opened)
    def _opened(self, event: RowList.Opened) -> None:
        if not self.analysis:
            return
        name = str(event.row.key)
        if event.rows is self._evals:
            self.action_page("assertions")
            self._grid.show_eval(name)
        elif event.rows is not self._trend:
            self.action_details()
        elif name in self.analysis.choices:
            self._choose(name)
        else:
            causes = next(each.iteration.warnings for each in self.analysis.trend if each.iteration.name == name)
            self.notify("\n".join(causes[:3]), severity="warning", markup=False)

    def _choose(self, iteration: str) -> None:
        """Choosing the newest goes on following the newest."""
        assert self.analysis
        self._follow(replace(self._request, iteration=None if iteration == self.analysis.default else iteration))

    def _follow(self, request: Request) -> None:
        if request == self._request and any(not each.stopping.is_set() for each in self._followers):
            return
        if request.subject != self._request.subject or not self._followers:
            self._clear(None)
        self._stop()
        self._request = request
        self._followers = [*filter(Follower.is_alive, self._followers), Follower(request, self.post_message)]
        self._followers[-1].start()

    def _stop(self) -> None:
        for follower in self._followers:
            follower.stopping.set()

    def _turn_to(self, page: str) -> None:
        self._page = page
        for name in header.PAGES:
            self.set_class(name == page, f"-{name}")
        self._pages.show_buttons(header.page_buttons(page, self.analysis))

    def _clear(self, error: SkillscapeError | None) -> None:
        self.analysis = None
        self.add_class("-empty")
        self._subject.show(header.waiting_for(self._request.subject), header.WATCHING)
        self._notice.show("")
        self._empty.show(header.empty_rows(error), keep=False)
        self.set_focus(None)
        self.refresh_bindings()

    def _draw(self, analysis: Analysis) -> None:
        before, self.analysis = self.analysis, analysis
        assessment, keep = analysis.assessment, before is not None
        self.remove_class("-empty")
        self._subject.show(header.subject(analysis), header.WATCHING)
        self._notice.show(*header.notice(analysis))
        self._figures.show(scores.figure_rows(assessment), keep=keep)
        self._trend.show_trend(analysis, keep)
        self._trend.set_title("Iterations", analysis.comparison.direction if analysis.comparison else "")
        self._evals.show_evals(assessment, keep)
        same = before is not None and before.assessment.iteration.name == assessment.iteration.name
        self._findings.show(list(findings.finding_rows(analysis, self.snapshot.scope.root)), keep=same)
        self._grid.present(assessment, keep=same)
        if not same:
            self._trend.select(assessment.iteration.name)
        if keep:
            self._turn_to(self._page)
        else:
            self.action_page("scores" if self.has_class("-paged") else "weaknesses")
            self.refresh_bindings()
