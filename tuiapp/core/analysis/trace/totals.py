"""The tokens that a run loads into one context. Each file counts once, when it is first loaded."""

from bisect import bisect_right
from collections.abc import Iterator

from msgspec import Struct

from tuiapp.core.analysis.trace.pages import Action, Page, Pages
from tuiapp.core.model.component import Component

MOST_FILES = 60
"""How many files a usual run is followed through. Their conditions must be read, which takes time."""
MOST_ACTIONS = 20_000


class Totals(Struct, frozen=True):
    on_invocation: int
    usual: int
    """With what the unconditional steps load."""
    at_most: int
    """With the conditional steps too, and the files that a component merely names."""
    in_agents: int
    """What the agents and forked skills that it may start can load, in contexts of their own."""
    complete: bool
    """False if the run is too large to follow to its end, so that the figures are lower bounds."""


class UsualRun:
    """The unconditional steps of one context, in order."""

    def __init__(self, first: Page) -> None:
        self.total = first.tokens
        self.complete = True
        self._loaded_by: dict[str, Action | None] = {first.path: None}
        self._marks: dict[str, list[tuple[tuple[int, int], int]]] = {}
        """For each file, the total after each of its places that loaded something."""
        self._follow(first)

    def loads(self, action: Action) -> bool:
        """Whether this is the action that brings its file in."""
        return self._loaded_by.get(action.loads or "") is action

    def holds(self, path: str) -> bool:
        return path in self._loaded_by

    def before(self, path: str, line: int, column: int = 0) -> int | None:
        """The total when the run comes to a place. None in a file that it is not followed through."""
        marks = self._marks.get(path)
        return marks[bisect_right(marks, ((line, column), -1)) - 1][1] if marks else None

    def _follow(self, page: Page) -> None:
        if len(self._marks) >= MOST_FILES:
            self.complete = False
            return
        marks = self._marks[page.path] = [((0, 0), self.total)]
        for action in page.actions:
            if action.own_context or action.possible or not action.loads or action.loads in self._loaded_by:
                continue
            if not page.condition(action) and (opened := page.opened_by(action)):
                self._loaded_by[opened.path] = action
                self.total += opened.tokens
                self._follow(opened)
                marks.append(((action.line, action.column), self.total))


def add_up(first: Page, usual: UsualRun) -> Totals:
    preloaded = {each.loads: first.opened_by(each) for each in first.actions if each.by_host}
    walk = _Walk()
    most = sum(page.tokens for page in walk.through([first], into_agents=False))
    in_agents = sum(page.tokens for page in walk.through(walk.agents, into_agents=True))
    on_invocation = first.tokens + sum(page.tokens for page in preloaded.values() if page)
    return Totals(on_invocation, usual.total, max(most, usual.total), in_agents, usual.complete and walk.complete)


def at_most(pages: Pages, component: Component) -> tuple[int, bool]:
    """The figure of `Totals.at_most` alone, and whether it is complete. It reads no conditions, so it is quick."""
    walk = _Walk()
    tokens = sum(page.tokens for page in walk.through([pages.page(component.path, component)], into_agents=False))
    return tokens, walk.complete


class _Walk:
    def __init__(self) -> None:
        self.agents: list[Page] = []
        self.complete = True
        self._actions = 0

    def through(self, starts: list[Page], *, into_agents: bool) -> Iterator[Page]:
        """Every page that the starts can lead to."""
        seen = {page.path for page in starts}
        waiting, apart = list(starts), set[str]()
        for page in waiting:
            yield page
            if self._actions > MOST_ACTIONS:
                self.complete = False
                continue
            self._actions += len(page.actions)
            for action in page.actions:
                # One guess leads to the next, until the figure is the size of the whole plugin.
                if action.possible and (action.call or page.is_shared):
                    continue
                known, found = (apart, self.agents) if action.own_context and not into_agents else (seen, waiting)
                if action.loads not in known and (opened := page.opened_by(action)):
                    known.add(opened.path)
                    found.append(opened)
