"""The user's choices on the Deploy screen, and the plans that follow from them."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.settings import Settings
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.features.deploy.install.recovery import NEXT_TO_UNDO, PastRun, past_runs
from tuiapp.features.deploy.model.plan import Plan, Step
from tuiapp.features.deploy.model.request import Options, Request, Selection
from tuiapp.features.deploy.runs import preview

_PROJECT_SKILLS = ".claude/skills/"


class Draft(Struct, frozen=True):
    source: Path
    settings: Settings
    target: Path | None = None
    options: Options = Options()
    chosen: frozenset[str] | None = None
    """Source paths; None is every skill, those that appear later too."""
    with_dependencies: bool = False

    def is_chosen(self, step: Step) -> bool:
        return self.chosen is None or step.source_path in self.chosen

    def whole(self) -> Request:
        assert self.target
        return Request(self.source, self.target, self.options, self.settings, skip_bad_names=True)

    def request(self, steps: Sequence[Step]) -> Request | None:
        """For the chosen ones among the library's steps; None if there are none."""
        if self.chosen is None:
            return self.whole()
        only = tuple(sorted(self.chosen & _paths(steps)))
        options = replace(self.options, selection=Selection(only=only, with_dependencies=self.with_dependencies))
        return replace(self.whole(), options=options) if only else None

    def toggled(self, some: Sequence[Step], steps: Sequence[Step]) -> frozenset[str] | None:
        """The choice with `some` added, or taken out if they are all in it."""
        everything, paths = _paths(steps), _paths(some)
        chosen = everything if self.chosen is None else self.chosen
        chosen = chosen - paths if paths <= chosen else chosen | paths
        return None if chosen >= everything else chosen

    def rollback(self) -> Request:
        return replace(self.whole(), source=None, options=Options(force=self.options.force))


class Forecast(Struct, frozen=True):
    draft: Draft
    whole: Plan | None = None
    """For every skill, chosen or not."""
    plan: Plan | None = None
    """For the chosen ones; None if there are none."""
    history: list[PastRun] = []
    refusal: str = ""

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.whole.steps if self.whole else ()

    @property
    def can_roll_back(self) -> bool:
        return any(past.standing == NEXT_TO_UNDO for past in self.history)

    @property
    def was_mended(self) -> bool:
        """Whether the latest deploy to the target fixed references."""
        return any(past.run.options.fix_references for past in self.history if past.standing == NEXT_TO_UNDO)


def forecast(draft: Draft, earlier: Forecast | None) -> Forecast:
    """`earlier` is given if the disk is not known to have changed since."""
    assert draft.target
    result = Forecast(draft)
    try:
        result = replace(result, history=past_runs(draft.target))
        reusable = (
            earlier.whole if earlier and earlier.draft.target and earlier.draft.whole() == draft.whole() else None
        )
        whole = reusable or preview(draft.whole())
        result = replace(result, whole=whole)
        request = draft.request(whole.steps)
        return replace(result, plan=whole if request == draft.whole() else preview(request) if request else None)
    except (SkillscapeError, OSError) as error:
        return replace(result, refusal=str(error))


def default_source(snapshot: Snapshot) -> Path:
    """The folder that is being explored; for a project, its skills folder, since hidden ones are not searched."""
    paths = [each.path for each in snapshot.focused if each.kind == "skill"]
    in_project = paths and all(path.startswith(_PROJECT_SKILLS) for path in paths) and snapshot.scope.base == "."
    return snapshot.scope.root / (_PROJECT_SKILLS if in_project else snapshot.scope.base)


def _paths(steps: Sequence[Step]) -> frozenset[str]:
    return frozenset(step.source_path for step in steps if step.state != "gone")
