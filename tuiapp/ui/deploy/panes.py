"""The list of skills or of past runs, and the details of the one under the cursor."""

from functools import partial

from textual import on, work
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.widgets import Input

from tuiapp.features.deploy.install.recovery import PastRun
from tuiapp.features.deploy.model.plan import Plan, Step
from tuiapp.features.deploy.planning.diff import skill_diff
from tuiapp.ui.deploy import bars, rows
from tuiapp.ui.deploy.draft import Draft, Forecast
from tuiapp.ui.dialogs.sheet import Sheet
from tuiapp.ui.widgets.filter import FilterInput
from tuiapp.ui.widgets.row_layout import Row, paragraph
from tuiapp.ui.widgets.rows import RowList


class Panes(Container):
    SCOPED_CSS = False  # it depends on the screen's width class
    DEFAULT_CSS = """
    Panes {
        height: 1fr;
        #lists { height: 3fr; }
        #lists RowList { height: 1fr; }
        #details { height: 2fr; }
    }
    .-wide Panes {
        layout: horizontal;
        #lists, #details { width: 1fr; height: 1fr; }
    }
    """

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.skills = RowList(*rows.SKILL_COLUMNS, id="skills")
        self.history = RowList(*rows.HISTORY_COLUMNS, title="History", id="history")
        self.history.display = False
        self.filter = FilterInput(self.skills)
        self._details = RowList(id="details")
        self._draft = draft
        self._forecast = Forecast(draft)
        self._described: object = None

    def compose(self) -> ComposeResult:
        yield Vertical(self.skills, self.history, self.filter, id="lists")
        yield self._details

    @property
    def step(self) -> Step | None:
        value = self.skills.current.value if self.skills.current and self.skills.display else None
        return value if isinstance(value, Step) else None

    @property
    def listed(self) -> list[Step]:
        return [row.value for row in self.skills.rows if isinstance(row.value, Step)]

    def show(self, draft: Draft, forecast: Forecast) -> None:
        """The draft may be ahead of the forecast, so that a key shows at once."""
        self._draft, self._forecast = draft, forecast
        self.history.show([rows.history_row(past) for past in forecast.history], empty="Nothing was deployed here yet.")
        self._list_skills()

    def switch(self) -> None:
        """Between the skills and the history."""
        self.filter.action_cancel()
        self.skills.display, self.history.display = self.history.display, self.skills.display
        self.history.action_edge(-1)
        self.screen.set_focus(self.skills if self.skills.display else self.history)
        self._describe()

    @on(Input.Changed)
    def _list_skills(self) -> None:
        draft, forecast = self._draft, self._forecast
        planned = {step.source_path: step for step in forecast.plan.steps} if forecast.plan else {}
        words = self.filter.value.casefold().split()
        listed = [
            Row(
                partial(rows.skill_cells, step, self._planned(step, planned), draft.is_chosen(step)),
                (step.name, step.source_path),
                step,
            )
            for step in forecast.steps
            if all(
                word in f"{step.name} {rows.STATES[step.state][0].split(maxsplit=1)[1]}".casefold() for word in words
            )
        ]
        self.skills.set_title(*bars.choice_titles(draft, forecast))
        if forecast.refusal and not forecast.steps:
            listed = [
                paragraph((forecast.refusal, "error")),
                paragraph(("T changes the target, S the source.", "muted")),
            ]
        waiting = "Comparing…" if draft.target else "Press T to choose the folder to deploy to."
        self.skills.show(listed, empty="No skill matches the filter." if forecast.steps else waiting)
        self._describe()

    def _planned(self, step: Step, planned: dict[str, Step]) -> Step | None:
        if self._draft.is_chosen(step) or (step.state == "gone" and planned):
            return step
        return found if (found := planned.get(step.source_path)) and found.needed_by else None

    @on(RowList.Moved, "#skills, #history")
    def _describe(self) -> None:
        past = self.history.current.value if self.history.display and self.history.current else None
        step, plan = self.step, self._forecast.whole
        if (subject := past or step) is self._described:
            return
        self._described = subject
        if isinstance(past, PastRun):
            self._details.set_title(f"{past.run.action.capitalize()} {past.run.id}")
            self._details.show(list(rows.past_run_rows(past)), keep=False)
        elif step and plan:
            self._details.set_title(step.name)
            self._details.show(list(rows.step_rows(plan, step)), keep=False)
            if rows.has_diff(step):
                self._compare(plan, step)
        else:
            self._details.set_title("")
            self._details.show([])

    @work(thread=True, exclusive=True, group="diff", description="diff")
    def _compare(self, plan: Plan, step: Step) -> None:
        self.call_later(self._add_diff, step, list(rows.step_diff_rows(skill_diff(plan, step))))

    def _add_diff(self, step: Step, diff: list[Row]) -> None:
        if step is self._described and self._forecast.whole:
            self._details.show(list(rows.step_rows(self._forecast.whole, step, diff)), keep=False)

    def on_row_list_opened(self) -> None:
        title = self.step.name if self.step else "History"
        self.app.push_screen(Sheet(title, self._details.rows))
