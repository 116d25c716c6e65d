"""The Route screen: type a request, and see which skill has its words and which is missing."""

from typing import TYPE_CHECKING, ClassVar, cast

from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.widgets import Input
from textual.worker import get_current_worker

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.text import plural
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.features.gaps.answer import Answer, Gap
from tuiapp.features.gaps.disclosure import LONG_LINES, Weight, weigh
from tuiapp.features.gaps.library import Library
from tuiapp.features.gaps.search import search
from tuiapp.features.gaps.survey import Survey, advise, survey
from tuiapp.features.gaps.vocabulary import Vocabulary, built_in_vocabulary, load_vocabulary
from tuiapp.features.reviews.store import usable_history
from tuiapp.features.routing.cases import keep_request
from tuiapp.features.routing.ranker import Ranker
from tuiapp.features.routing.rivals import MOST_PAIRS, Rivals, find_rivals
from tuiapp.report.gaps.issue import draft_issue
from tuiapp.report.routing.text import CAVEAT
from tuiapp.ui.base import FeatureScreen
from tuiapp.ui.gaps import ranking, rows
from tuiapp.ui.gaps.widgets import DraftSheet, ItemList, TaskInput
from tuiapp.ui.selection import Place, Selection
from tuiapp.ui.tones import content
from tuiapp.ui.widgets.rows import RowList
from tuiapp.ui.writing import write

if TYPE_CHECKING:
    from tuiapp.ui.app import Skillscape

_READING = "Reading the skills…"
_NO_SKILLS = "There are no skills here. Agents and commands are not searched for gaps."


class GapsScreen(FeatureScreen):
    TITLE = "Route"
    AUTO_FOCUS = "TaskInput"
    DEFAULT_CSS = """
    GapsScreen {
        #task { height: 3; border: round $faint; }
        #task { border-title-color: $muted; border-title-style: bold; border-subtitle-color: $muted; }
        #task:focus-within { border: round $primary; border-title-color: $primary; }
        #lists { height: 1fr; layout: grid; grid-size: 2 2; }
        #lists RowList { height: 100%; }
        #lists #ranking { height: 4fr; }
        #lists #gaps { height: 3fr; }
        #answer, .-asked .survey { display: none; }
        .-asked #answer { display: block; }
        &.-narrow #lists.-landed { grid-size: 2 3; grid-rows: 4 6 1fr; }
        &.-narrow .-landed .lower { column-span: 2; }
        #lists.-asked { grid-size: 1 2; grid-rows: 1fr 6; }
        &.-wide #lists.-asked { grid-size: 2 1; grid-rows: 1fr; grid-columns: 5fr 3fr; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "back"),
        Binding("slash", "type", "type a request", tooltip="Route: type a request"),
        Binding("ctrl+t", "keep", "keep as a test", tooltip="Keep the request as a trigger test"),
        Binding("X", "split", "extract", tooltip="Extract the planned sections of this long skill"),
        Binding("d", "drill", "details", tooltip="Route: go to the details"),
    ]

    def __init__(self, snapshot: Snapshot, selection: Selection) -> None:
        super().__init__(snapshot, selection)
        self._ranked = ItemList(*ranking.RANKING_COLUMNS, title="Ranking", id="ranking")
        self._found = ItemList(*rows.ANSWER_COLUMNS, id="gaps", classes="panel quiet")
        self._domains = ItemList(*rows.DOMAIN_COLUMNS, title="Coverage by domain", classes="panel survey quiet")
        self._rivals = ItemList(*ranking.RIVAL_COLUMNS, title="Competing descriptions", classes="panel survey")
        self._long = ItemList(*rows.LONG_COLUMNS, title="Long skills", classes="panel survey quiet lower")
        self._details = RowList(classes="panel quiet lower")
        answer = Container(self._ranked, self._found, id="answer")
        self._lists = Container(answer, self._rivals, self._domains, self._long, self._details, id="lists")
        self._input = TaskInput(self._rivals, "Type what a user would ask, such as: review my pull request")
        self._frame = Container(self._input, id="task")
        self._frame.border_title = "Request"
        self._explained = self._browsed = self._rivals
        self._shown_selection: str | None = None
        self._library: Library | None = None
        self._ranker: Ranker | None = None
        self._surveyed: Library | None = None
        self._answer: Answer | None = None

    @property
    def _active_list(self) -> ItemList:
        """The list that the arrows move in while the user types."""
        return self._ranked if self._input.value.strip() else self._browsed

    @property
    def place(self) -> Place | None:
        return self._input.rows.place

    def compose_body(self) -> ComposeResult:
        yield self._frame
        yield self._lists

    def on_mount(self) -> None:
        self._vocabulary = self._load_vocabulary()
        for each in self._lists.query(ItemList):
            each.show_items([], empty=_READING)

    def on_screen_resume(self) -> None:
        """Tags and reviews can change without a new snapshot."""
        self.refresh_contents()

    def refresh_contents(self) -> None:
        if self.snapshot.complete and self.is_active:
            self._index(self.snapshot)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "split":
            return self._planned is not None
        if action == "keep":
            return bool(self._input.value.strip())
        return action != "type" or self.focused is not self._input

    @property
    def _planned(self) -> str | None:
        """The skill whose plan is under the cursor."""
        key = self._explained.current and self._explained.current.key
        return key[1] if isinstance(key, tuple) and key[0] == "plan" else None

    def action_split(self) -> None:
        skills = [each for each in self._library.skills if each.component.id == self._planned] if self._library else []
        if skills and self._library:
            plans = advise(skills, self._library, usable_history().sections_used).plans
            lines = [move.section.line for plan in plans for move in plan.moves]
            cast("Skillscape", self.app).explorer.refactorings.extract(skills[0].component.id, lines)

    def action_drill(self) -> None:
        """Tab would pass through the other lists, and so change the details."""
        self.set_focus(self._details)

    async def action_back(self) -> None:
        if self.focused is self._details:
            self.set_focus(self._explained)
        else:
            await self.app.run_action("leave")

    def action_type(self) -> None:
        self.set_focus(self._input)

    def action_keep(self) -> None:
        """The request becomes a trigger test of the row under the ranking's cursor."""
        row, snapshot = self._ranked.current, self.snapshot
        if component := snapshot.components.get(str(row.key)) if row else None:
            done = f"Kept as a test of {component.name} in"
            write(self, snapshot, lambda: keep_request(snapshot, component, self._input.value), done)
        else:
            self.notify("Nothing is ranked. Select the skill in the explorer first.", severity="warning")

    @on(Input.Changed)
    def _typed(self) -> None:
        self._activate_list()
        self._draw(keep=False)

    def _activate_list(self) -> None:
        active = self._active_list
        if self._input.rows is not active:
            self._input.rows = active
            self._lists.set_class(active is self._ranked, "-asked")
            self._lists.set_class(active is self._long, "-landed")
            for each in (self._rivals, self._long):
                each.set_class(each is not active, "quiet")
            self.refresh_bindings()

    @on(Input.Submitted)
    def _submitted(self) -> None:
        # Called from here, its message would have this screen as sender, and so would bubble no further.
        self._input.rows.call_later(self._input.rows.action_open)

    @on(RowList.Opened)
    def _draft(self, event: RowList.Opened) -> None:
        if isinstance(gap := event.row.value, Gap) and self._answer and self._library:
            self.app.push_screen(DraftSheet(draft_issue(gap, self._answer, self._library)))

    @on(RowList.Moved)
    @on(events.DescendantFocus)
    def _explain(self) -> None:
        if self.focused is self._details:
            return
        self._explained = self.focused if isinstance(self.focused, ItemList) else self._active_list
        details = self._explained.details
        self.refresh_bindings()
        self._details.set_title(details.title if details else "Details")
        self._details.show(details.rows if details else [], keep=False, empty="The data behind the selected row.")

    def _load_vocabulary(self) -> Vocabulary:
        try:
            return load_vocabulary()
        except SkillscapeError as error:
            self.notify(str(error), severity="error", markup=False)
            return built_in_vocabulary()

    @work(thread=True, exclusive=True, group="index", description="index")
    def _index(self, snapshot: Snapshot) -> None:
        library = Library([snapshot], self._vocabulary, self._library)
        ranker = Ranker([snapshot])
        if not get_current_worker().is_cancelled:
            self.call_later(self._indexed, library, ranker)

    def _indexed(self, library: Library, ranker: Ranker) -> None:
        self._library, self._ranker = library, ranker
        warnings = library.warnings
        problem = f"▲ {warnings[0]}" + f" (and {len(warnings) - 1} more)" * (len(warnings) > 1) if warnings else ""
        self._frame.border_subtitle = content((problem, "warning") if problem else CAVEAT)
        self._draw(keep=True)

    def _draw(self, keep: bool) -> None:
        library, ranker, task = self._library, self._ranker, self._input.value.strip()
        if library and ranker and task:
            ranked = ranker.rank(task)
            selected = ranker.choice(self.selection.component or "")
            self._ranked.set_title("Ranking", ranking.note(ranked, ranker, selected))
            self._ranked.show_items(ranking.ranking_items(ranked, selected), keep=keep)
            self._answer = answer = search(task, library)
            advice = advise(answer.listed_skills, library, usable_history().sections_used)
            items = rows.answer_items(answer, advice, library) if library.skills else ()
            self._found.set_title(
                "Cover and gaps", f"{plural(len(answer.gaps), 'gap')} · focus {answer.focus}" if answer.covers else ""
            )
            self._found.show_items(items, keep=keep, empty=_NO_SKILLS)
        elif library and ranker and library is not self._surveyed:
            self._surveyed = library
            self._survey(library, ranker, self.selection.component)
        self._explain()

    @work(thread=True, exclusive=True, group="survey", description="survey")
    def _survey(self, library: Library, ranker: Ranker, selected: str | None) -> None:
        skill = next((each for each in library.skills if each.component.id == selected), None)
        weight = weigh(skill, library.tokenizer) if skill else None
        found = survey(library, usable_history().sections_used)
        self.call_later(self._show_survey, found, find_rivals(ranker), weight, library)

    def _show_survey(self, found: Survey, rivals: list[Rivals], weight: Weight | None, library: Library) -> None:
        if library is not self._surveyed:
            return
        no_domain = "No skill names a language, tool or other domain." if library.skills else _NO_SKILLS
        self._domains.set_title("Coverage by domain", plural(len(found.domains), "domain"))
        self._domains.show_items(rows.domain_items(found, library), empty=no_domain)
        cut = f"closest {MOST_PAIRS} of " * (len(rivals) > MOST_PAIRS)
        self._rivals.set_title("Competing descriptions", cut + plural(len(rivals), "pair"))
        self._rivals.show_items(ranking.rival_items(rivals[:MOST_PAIRS]), empty="✓ No two descriptions are alike.")
        self._long.set_title("Long skills", f"{len(found.advice.plans)} over {LONG_LINES} lines")
        self._long.show_items(rows.long_items(found, weight, library), empty="✓ No skill needs sections moved out.")
        self._show_selected_skill()
        self._explain()

    def _show_selected_skill(self) -> None:
        """On the selected skill, if it is long or heavy. Once for a selection, so that a save leaves the cursor."""
        selected = self.selection.component
        if selected != self._shown_selection:
            self._shown_selection = selected
            is_listed = self._long.select(("plan", selected), centre=True)
            self._browsed = self._long if is_listed else self._rivals
            self._activate_list()
            self.set_focus(self._input)
