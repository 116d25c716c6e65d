"""A run from the screen: plan it afresh, have it confirmed, carry it out, say how it went."""

from collections.abc import Callable
from functools import partial

from textual.screen import Screen

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.features.deploy.model.plan import Outcome, Plan, Progress
from tuiapp.features.deploy.model.request import Request
from tuiapp.features.deploy.runs import carry_out, preview
from tuiapp.report.deploy.text import counts_line, step_remark
from tuiapp.ui.deploy.rows import PLAN_COLUMNS, plan_rows
from tuiapp.ui.dialogs.sheet import Confirm, Sheet
from tuiapp.ui.tones import Cell, bar
from tuiapp.ui.widgets.row_layout import paragraph, wrapping


class Runner:
    """Only a confirmed plan is carried out, and only if it is still the plan once the target is locked."""

    def __init__(self, screen: Screen[None], say: Callable[[Cell], None], after_run: Callable[[], None]) -> None:
        self.busy = False
        self._screen = screen
        self._say = say
        self._after_run = after_run

    def offer(self, request: Request) -> None:
        if not self.busy:
            self.busy = True
            self._say(("Planning…", "muted"))
            self._in_thread(lambda: partial(self._confirm, request, preview(request)))

    def _in_thread(self, work: Callable[[], Callable[[], None]]) -> None:
        """`work` returns what to do next, which then runs on the screen's thread."""

        def guarded() -> None:
            try:
                self._screen.call_later(work())
            except SkillscapeError as error:
                self._screen.call_later(self._refused, str(error))

        self._screen.run_worker(guarded, thread=True, group="run")

    def _confirm(self, request: Request, plan: Plan) -> None:
        def answered(confirmed: bool | None) -> None:
            if confirmed:
                self._say(("Starting…", "muted"))
                self._in_thread(lambda: partial(self._finished, carry_out(request, self._progressed, plan)))
            else:
                self._end("")

        if not self._screen.is_active:  # the user has gone elsewhere, where a stray `y` means something else
            self._end("")
        elif not plan.moves() and not plan.interrupted:
            skipped = [step for step in plan.steps if step.action == "skip"]
            hint = " Force (f) goes ahead with skipped skills." if any(step.found for step in skipped) else ""
            self._end((f"Nothing to do: {counts_line(plan, brief=True)}.{hint}", "warning" if skipped else "success"))
        else:
            self._say("")
            title = f"Roll back deploy {plan.undoes}?" if plan.undoes else "Deploy?"
            self._screen.app.push_screen(Confirm(title, list(plan_rows(plan)), *PLAN_COLUMNS), answered)

    def _progressed(self, progress: Progress) -> None:
        line: Cell = ("Another run holds the target; waiting for it…", "warning")
        if progress.total:
            count = f" {progress.done:,}/{progress.total:,}  {progress.name}"
            line = [
                (f"{progress.stage.capitalize():11}", ""),
                *bar(progress.done / progress.total, 20),
                (count, "muted"),
            ]
        self._screen.call_later(self._say, line)

    def _finished(self, outcome: Outcome) -> None:
        verb = "Rolled back" if outcome.plan.undoes else "Deployed"
        backup = " · H shows the backup" if outcome.backup else ""
        undo = " · u undoes it" if outcome.run and not outcome.plan.undoes else ""
        text = f"{verb}: {counts_line(outcome.plan, brief=True)}{undo}{backup}"
        self._end((f"✓ {text}", "success") if outcome.complete else (f"▲ {text}", "warning"))
        self._after_run()
        failed = [step for step in outcome.plan.steps if step.action == "fail"]
        if failed or outcome.problem:
            rows = [wrapping([("fail", "error"), f"{step.name}  {step_remark(step)}"]) for step in failed]
            rows += [paragraph((outcome.problem, "error"))] if outcome.problem else []
            self._screen.app.push_screen(Sheet("Not everything was done", rows, *PLAN_COLUMNS))

    def _refused(self, reason: str) -> None:
        self._end("")
        self._after_run()
        self._screen.notify(reason, title="Refused", severity="error", markup=False)

    def _end(self, message: Cell) -> None:
        self.busy = False
        self._say(message)
