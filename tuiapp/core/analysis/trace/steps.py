"""The steps of a run, as a tree that is worked out only as far as it is unfolded."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import Literal

from tuiapp.core.analysis.trace.pages import Action, ActionKind, Page, Pages
from tuiapp.core.analysis.trace.totals import Totals, UsualRun, add_up
from tuiapp.core.model.component import Component
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.snapshot import grouped

StepKind = ActionKind | Literal["phase", "section"]
"""A `section` gathers actions that lie in no phase, or many under one heading."""
Key = tuple[str, ...]
"""The way from the root to a step. It outlives edits that move lines."""

_MOST_LOOSE_ACTIONS = 3


class Step:
    """What all steps have. Each stands at `line` of `page`; the root stands at the top of its own."""

    kind: StepKind
    title: str
    tokens: int | None = None
    condition = ""
    action: Action | None = None
    phase: Phase | None = None
    opens: Page | None = None
    """The file that holds its steps, if that is another."""
    is_loop = False
    """It leads back to a file that is already running, so it is not unfolded."""

    def __init__(self, parent: Step | None, name: str, page: Page, line: int) -> None:
        self.parent = parent
        self.key: Key = (*parent.key, name) if parent else ()
        self.page = page
        self.line = line
        self.run: UsualRun | None = parent.inner_run if parent else None
        """The usual run that passes through the place where it stands, if one does."""

    @property
    def inner_run(self) -> UsualRun | None:
        return self.run

    @cached_property
    def children(self) -> list[Step]:
        return list(self._children())

    @property
    def has_children(self) -> bool:
        return bool(self.actions or (self.phase and self.phase.children))

    @property
    def actions(self) -> list[Action]:
        """All that happens inside it, without going into other files."""
        return []

    @property
    def so_far(self) -> tuple[int, int] | None:
        """The running total as it starts, and when all inside it is done. None if a usual run leaves it out."""
        return None

    @property
    def component(self) -> Component | None:
        """The component that it starts or reads."""
        return self.opens.owner if self.opens and self.opens.path == self.opens.owner.path else None

    @property
    def in_agent(self) -> bool:
        """Whether it runs in another context than the root."""
        return any(each.action and each.action.own_context for each in self.ancestors())

    def ancestors(self) -> Iterator[Step]:
        step = self.parent
        while step:
            yield step
            step = step.parent

    def _children(self) -> Iterator[Step]:
        return iter(())

    def _arrange(self, page: Page, phases: tuple[Phase, ...], actions: list[Action]) -> Iterator[Step]:
        """The phases, each with its actions, and between them the actions that lie in none."""
        names: Counter[str] = Counter()
        at = 0
        for phase in phases:
            first = next((i for i in range(at, len(actions)) if actions[i].line >= phase.line), len(actions))
            end = next((i for i in range(first, len(actions)) if actions[i].line > phase.end_line), len(actions))
            yield from self._loose(
                page, actions[at:first], names, "Between the steps" if phase is not phases[0] else "Before the steps"
            )
            yield PhaseStep(self, page, phase, actions[first:end])
            at = end
        yield from self._loose(page, actions[at:], names, "After the steps" if phases else "")

    def _loose(self, page: Page, actions: list[Action], names: Counter[str], title: str) -> Iterator[Step]:
        """Beside a file's phases they share one row, with `title`. Elsewhere, many under one heading do."""
        distinct = self._distinct(page, actions)
        if title and self.opens and len(distinct) > 1:
            yield SectionStep(self, _unique(f"#{title}", names), page, distinct[0].line, title, distinct)
            return
        start = self.line if self.page is page and not self.opens else 0
        for heading, group in groupby(distinct, key=lambda each: page.body.conditions.heading(each.line)):
            members = list(group)
            if heading and heading.line > start and _MOST_LOOSE_ACTIONS < len(members) < len(distinct):
                text = page.body.conditions.sentence(heading.line, 1)
                yield SectionStep(self, _unique(f"#{text}", names), page, heading.line, text, members)
            else:
                yield from (ActionStep(self, _unique(_name(each), names), page, each) for each in members)

    def _distinct(self, page: Page, actions: list[Action]) -> list[Action]:
        """One action for each target: the one that loads it, else the surest."""
        run = self.inner_run

        def doubt(action: Action) -> tuple[bool, bool, bool]:
            return not (run and run.loads(action)), action.possible, bool(page.condition(action))

        same = grouped(actions, lambda each: (each.kind, each.target or each.name or each.line)).values()
        kept = (min(group, key=doubt) if group[1:] else group[0] for group in same)
        return sorted(kept, key=lambda each: (each.line, each.column))


class Root(Step):
    """A component, as its user or caller starts it."""

    opens: Page

    def __init__(self, pages: Pages, component: Component) -> None:
        assert component.kind in ("skill", "command", "agent")
        page = pages.page(component.path, component)
        super().__init__(None, "", page, 1)
        self.kind, self.title, self.tokens, self.opens = component.kind, component.name, page.tokens, page
        self._usual = UsualRun(page)

    @property
    def inner_run(self) -> UsualRun:
        return self._usual

    @cached_property
    def totals(self) -> Totals:
        return add_up(self.opens, self._usual)

    @property
    def so_far(self) -> tuple[int, int]:
        return self.opens.tokens, self._usual.total

    def _children(self) -> Iterator[Step]:
        return self._arrange(self.opens, self.opens.phases, self.opens.actions_and_pauses if self.opens.phases else [])


class PhaseStep(Step):
    kind = "phase"
    phase: Phase

    def __init__(self, parent: Step, page: Page, phase: Phase, actions: list[Action]) -> None:
        super().__init__(parent, phase.id, page, phase.line)
        self.phase, self.tokens, self._actions = phase, phase.tokens, actions
        self.title = "Whole body" if phase.is_whole_body else phase.caption
        self.condition = page.phase_condition(phase)

    @property
    def actions(self) -> list[Action]:
        return self._actions

    @property
    def so_far(self) -> tuple[int, int] | None:
        return None if self.condition else _between(self, self.phase.end_line)

    def _children(self) -> Iterator[Step]:
        return self._arrange(self.page, self.phase.children, self._actions)


class SectionStep(Step):
    kind = "section"

    def __init__(self, parent: Step, name: str, page: Page, line: int, title: str, actions: list[Action]) -> None:
        super().__init__(parent, name, page, line)
        self.title, self._actions = title, actions

    @property
    def actions(self) -> list[Action]:
        return self._actions

    @property
    def so_far(self) -> tuple[int, int] | None:
        totals = _between(self, self._actions[-1].line)
        return totals if totals and totals[0] != totals[1] else None

    def _children(self) -> Iterator[Step]:
        names: Counter[str] = Counter()
        return (ActionStep(self, _unique(_name(each), names), self.page, each) for each in self._actions)


class ActionStep(Step):
    action: Action

    def __init__(self, parent: Step, name: str, page: Page, action: Action) -> None:
        super().__init__(parent, name, page, action.line)
        self.kind, self.action, self.opens = action.kind, action, page.opened_by(action)
        self.title = action.name or self._pausing()
        self.tokens = self.opens.tokens if self.opens else None
        self.is_loop = any(each.opens and each.opens.path == action.loads for each in self.ancestors())

    def _pausing(self) -> str:
        if self.kind == "stop":
            return "may stop" if self.action.possible else "stops"
        # A subagent has no way to reach the user.
        return f"{'may ask' if self.action.possible else 'asks'} {'its caller' if self.in_agent else 'the user'}"

    @cached_property
    def condition(self) -> str:  # type: ignore[override]
        return self.page.condition(self.action)

    @property
    def repeats(self) -> str:
        return self.page.body.conditions.repeats(self.line, self.action.column)

    @property
    def sentence(self) -> str:
        return self.page.body.conditions.sentence(self.line, self.action.column)

    @property
    def is_loaded_elsewhere(self) -> bool:
        """Whether another step of the usual run loads its file, so that it adds nothing."""
        action, run = self.action, self.run
        return bool(
            run and action.loads and run.holds(action.loads) and not run.loads(action) and not action.own_context
        )

    @cached_property
    def inner_run(self) -> UsualRun | None:
        if self.action.own_context and self.opens:
            return UsualRun(self.opens)
        return self.run if self.run and self.run.loads(self.action) else None

    @property
    def actions(self) -> list[Action]:
        return self.opens.actions_and_pauses if self.opens and not self.is_loop else []

    @property
    def has_children(self) -> bool:
        return bool(self.opens and not self.is_loop and (self.opens.actions or self.phases or self.actions))

    @property
    def phases(self) -> tuple[Phase, ...]:
        """Those of the file that it opens."""
        found = self.opens.phases if self.opens and not self.is_loop else ()
        return tuple(each for each in found if not each.is_whole_body)

    @property
    def so_far(self) -> tuple[int, int] | None:
        if not (self.run and self.opens and self.run.loads(self.action)):
            return None
        start = self.run.before(self.opens.path, 1)
        end = self.run.before(self.page.path, self.line, self.action.column + 1)
        return None if end is None else (start or end, end)

    def _children(self) -> Iterator[Step]:
        return self._arrange(self.opens, self.phases, self.actions) if self.opens else iter(())


def _between(step: Step, end_line: int) -> tuple[int, int] | None:
    start = step.run.before(step.page.path, step.line) if step.run else None
    end = step.run.before(step.page.path, end_line + 1) if step.run else None
    return None if start is None or end is None else (start, end)


def _name(action: Action) -> str:
    return f"{action.kind}:{action.target or action.name}"


def _unique(name: str, names: Counter[str]) -> str:
    names[name] += 1
    return name if names[name] == 1 else f"{name}:{names[name]}"
