"""The files of a run, and the actions in each: what it reads, starts and runs."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from tuiapp.core.analysis.graph.agent_graph import built_in_agent
from tuiapp.core.base.errors import Unreadable
from tuiapp.core.base.tokens import estimate_tokens
from tuiapp.core.facts.directions.clauses import AS_NEEDED
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.core.model.facts import Facts, Link
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.scope import is_within, join, parent
from tuiapp.core.model.snapshot import Snapshot, grouped

if TYPE_CHECKING:
    from tuiapp.core.facts.directions.body import Body, Pause

ActionKind = Literal["skill", "command", "agent", "read", "script", "ask", "stop"]

_LINE = attrgetter("line")
_SCRIPTS = (".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".ps1")
_TEXTS = (".md", ".txt", ".json", ".yaml", ".yml", ".toml", ".csv", ".html", ".template")


class Action(Struct, frozen=True, gc=False):
    """Something that a line has the model do."""

    kind: ActionKind
    line: int
    column: int
    name: str = ""
    target: str | None = None
    """The file that it reads, starts or runs, if there is one."""
    possible: bool = False
    """The text names the target, and may not mean it to be used."""
    own_context: bool = False
    by_host: bool = False
    """The host loads it with the file, whatever the text around it says."""
    barred: bool = False
    """Only the user may invoke the target."""
    call: Call | None = None

    @property
    def loads(self) -> str | None:
        """The file whose text it brings into a context."""
        return None if self.kind == "script" or self.barred else self.target


class Page:
    """A file, as part of the run of `owner`."""

    def __init__(self, pages: Pages, path: str, owner: Component, facts: Facts | None) -> None:
        self.path = path
        self.owner = owner
        self._pages = pages
        self._facts = facts
        self.is_shared = facts is None
        """It lies outside the component, so the snapshot holds no facts of it."""

    @property
    def _snapshot(self) -> Snapshot:
        return self._pages.snapshot

    @cached_property
    def tokens(self) -> int:
        return self._facts.tokens if self._facts else estimate_tokens(self._text, self._snapshot.settings.tokenizer)

    @cached_property
    def body(self) -> Body:
        from tuiapp.core.facts.directions.body import read_body

        return read_body(self._text if self.path.endswith(".md") else "", self._snapshot.settings.tokenizer)

    @cached_property
    def phases(self) -> tuple[Phase, ...]:
        return self.owner.phases if self.path == self.owner.path else self.body.phases

    @cached_property
    def _known_phases(self) -> tuple[Phase, ...]:
        """Those of a supporting file are left out, since only they would need its text to be parsed."""
        is_known = self.path == self.owner.path or self.is_shared
        return tuple(each for each in self.phases if not each.is_whole_body) if is_known else ()

    @cached_property
    def actions(self) -> list[Action]:
        """In file order, without the questions and stops, which load nothing."""
        made = self._calls()
        # A prompt file often names the built-in agent that is to get it. That is no second agent.
        is_prompt = self.path in self._pages.prompts(self.owner)
        calls = [self._of_call(call) for call in made if not (is_prompt and not call.target and built_in_agent(call))]
        called = {(each.line, each.target) for each in calls}
        prompts = {each.target for each in calls if each.call and each.call.route == "prompt-file"}
        links = (each for each in self._of_links() if (each.line, each.target) not in called)
        found = sorted([*calls, *(each for each in links if each.target not in prompts)], key=_place)
        # An introduction or summary names what the phases do. That is not a second time, nor an earlier one.
        done = {each.target for each in found if each.target and not each.possible and self._is_in_a_step(each)}
        return [
            each
            for each in found
            if each.target not in done
            or each.by_host
            or (each.kind == "read" and not each.possible)
            or self._is_in_a_step(each)
        ]

    @cached_property
    def actions_and_pauses(self) -> list[Action]:
        return sorted([*self.actions, *map(self._of_pause, self.body.pauses)], key=_place)

    def _of_pause(self, pause: Pause) -> Action:
        """With no condition in sight, a stop is only possible. So is a question that no step plainly orders."""
        action = Action("ask" if pause.asks else "stop", pause.line, pause.column)
        is_planned = pause.is_order and (not self._known_phases or self._phases_around(action))
        return action if is_planned or self.condition(action) else replace(action, possible=True)

    def condition(self, action: Action) -> str:
        """Its own condition, or else that of a phase around it."""
        if action.by_host:
            return ""
        conditions, is_read = self.body.conditions, action.kind == "read"
        around = self._phases_around(action)
        place = action.line, action.column
        own = conditions.of_stop(*place) if action.kind == "stop" else conditions.at(*place, is_read=is_read)
        found = own or next(filter(None, map(self.phase_condition, around)), "")
        if not found and is_read and not around and not conditions.is_ordered(action.line, action.column):
            return AS_NEEDED
        return "" if found == AS_NEEDED and not action.name else found

    def _is_in_a_step(self, action: Action) -> bool:
        """A phase runs up to the next one, so it may take in a section that stands beside it, such as a roster.

        Such a section counts only if it has a condition.
        """
        if not (around := self._phases_around(action)):
            return False
        headings, start = self._facts.headings if self._facts else (), around[0].line
        inside = headings[bisect_left(headings, start, key=_LINE) : bisect_right(headings, action.line, key=_LINE)]
        is_beside = inside and inside[0].line == start and any(each.level <= inside[0].level for each in inside[1:])
        return not is_beside or bool(self.condition(action))

    def _phases_around(self, action: Action) -> list[Phase]:
        """Outermost first."""
        phases = self._known_phases
        found: list[Phase] = []
        while (at := bisect_right(phases, action.line, key=_LINE)) and action.line <= phases[at - 1].end_line:
            found.append(phases[at - 1])
            phases = phases[at - 1].children
        return found

    def phase_condition(self, phase: Phase) -> str:
        return "" if phase.is_whole_body else self.body.conditions.of_step(phase.title, phase.line)

    def opened_by(self, action: Action) -> Page | None:
        return self._pages.page(action.loads, self.owner) if action.loads else None

    @cached_property
    def _text(self) -> str:
        try:
            return Reader(self._snapshot.scope).text(self.path)
        except Unreadable:
            return ""

    def _calls(self) -> list[Call]:
        if self._facts:
            return self._pages.calls(self.owner, self.path)
        calls = self._snapshot.occurrences.calls_in(self.owner.id, self.path, self.body.facts)
        return [each for each in calls if each.relation == "invokes" or each.possible]

    def _of_call(self, call: Call) -> Action:
        line, column, possible = call.line, call.span.column, call.relation != "invokes"
        callee = self._snapshot.components.get(call.target or "")
        if callee is None:
            is_agent = bool(built_in_agent(call)) or call.route == "agent-tool" or call.wanted == "agent"
            kind: ActionKind = "agent" if is_agent else "command" if call.route == "slash" else "skill"
            name = self._short(call.target) if call.target else call.name
            return Action(kind, line, column, name, call.target, possible, is_agent, call=call)
        if call.route == "read":
            return Action("read", line, column, self._short(callee.path), callee.path, possible, call=call)
        if callee.kind not in ("skill", "command", "agent"):  # a workflow script, which has no steps to unfold
            return Action("script", line, column, self._short(callee.path), callee.path, possible, call=call)
        by_host = call.route in ("preload", "fork")
        apart = not by_host and (callee.kind == "agent" or callee.forks)
        name = callee.name if callee.plugin == self.owner.plugin else callee.host_name
        return Action(callee.kind, line, column, name, callee.path, possible, apart, by_host, callee.user_only, call)

    def _of_links(self) -> Iterator[Action]:
        yield from self._of_unusual_links()
        links = (self._facts or self.body.facts).links
        found = self._snapshot.occurrences.links(self.owner.id, self.path, links) if links else []
        named = {target for _link, target in found}
        yield from self._of_broken_links(set(links) - {link for link, _target in found})
        for link, target in found:
            if link.use == "output" or target in (self.path, self.owner.path):
                continue
            if not link.target.endswith("/"):
                yield from self._of_link(link, target)
            elif target != self.owner.folder and link.use != "sample":
                # Naming a folder leaves the choice of its pages to the model.
                inside = (each.path for each in self.owner.support if parent(each.path) == target)
                for path in (each for each in inside if each not in named and each != self.path):
                    yield Action("read", link.line, link.span.column, self._short(path), path, possible=True)

    def _of_unusual_links(self) -> Iterator[Action]:
        """A file in `~/.claude` is taken to be the installed copy of the one at that path here."""
        if "/.claude/" not in self._text and not self._pages.has_bare_files(self.owner):
            return
        links = self.body.unusual_links
        for link, target in self._snapshot.occurrences.links(self.owner.id, self.path, links) if links else ():
            if "/" in link.target and link.use in ("read", "run", "started") and target != self.path:
                if target.endswith((*_TEXTS, *_SCRIPTS)):
                    yield from self._of_link(link, target)
                elif target in self.owner.files:
                    yield Action("script", link.line, link.span.column, self._short(target), target)

    def _of_broken_links(self, unresolved: set[Link]) -> Iterator[Action]:
        """Most paths that lead nowhere are the user's own files. The checks know which are not."""
        findings = self._snapshot.findings_by_component.get(self.owner.id, ())
        alarms = grouped((each for each in findings if each.path == self.path), lambda each: each.line)
        for link in unresolved:
            if any(each.severity != "advice" and link.target in each.message for each in alarms.get(link.line, ())):
                if self.body.conditions.is_sample(link.line):
                    continue
                kind: ActionKind = "script" if link.target.endswith(_SCRIPTS) else "read"
                yield Action(kind, link.line, link.span.column, link.target)

    def _of_link(self, link: Link, target: str) -> Iterator[Action]:
        is_own = target in self.owner.files
        is_anchored = link.target.startswith(("$", "{", "../"))
        if not is_own and link.form == "path" and "/" not in link.target and parent(target) != parent(self.path):
            return  # a bare name such as README.md means the user's file, not the plugin's
        place = link.line, link.span.column, self._short(target), target
        if link.use in ("run", "started") and not target.endswith(_TEXTS):
            yield Action("script", *place)
        elif target.endswith(_SCRIPTS):
            if is_own or is_anchored:
                yield Action("script", *place, possible=True)
        elif target.endswith(_TEXTS) and target not in self._snapshot.components:
            is_attached = link.form == "attachment" and self.path == self.owner.path and self.owner.kind != "agent"
            is_read = is_attached or link.use in ("read", "run") or self._is_workflow(target)
            if is_read and self.is_shared and not self.body.conditions.is_ordered(link.line, link.span.column):
                yield Action("read", *place, possible=True)  # manuals link to each other without end
            elif is_read or is_own or is_anchored:
                yield Action("read", *place, possible=not is_read, by_host=is_attached)

    def _is_workflow(self, path: str) -> bool:
        return any(join(self.owner.folder, each.workflow_file or "") == path for each in self.owner.phases)

    def _short(self, path: str) -> str:
        folders = (self.owner.folder if self.owner.files else "", self._snapshot.plugins[self.owner.plugin].path)
        return next((path.removeprefix(f"{each}/") for each in folders if each and is_within(path, each)), path)


class Pages:
    """The pages of one snapshot, each worked out once."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.reset(snapshot)

    def reset(self, snapshot: Snapshot) -> None:
        """Go on with another snapshot. Old steps wait for the garbage collector, and should not keep theirs alive."""
        self.snapshot = snapshot
        self._pages: dict[tuple[str, str], Page] = {}
        self._bare: dict[str, bool] = {}
        self._calls: dict[str, dict[str, list[Call]]] = {}

    def page(self, path: str, reader: Component) -> Page:
        owner = self.snapshot.components.get(path, reader)
        if (key := (path, owner.id)) not in self._pages:
            support = (each.facts for each in owner.support if each.path == path)
            self._pages[key] = Page(self, path, owner, owner.facts if path == owner.path else next(support, None))
        return self._pages[key]

    def has_bare_files(self, owner: Component) -> bool:
        if owner.id not in self._bare:
            self._bare[owner.id] = any("." not in each.rpartition("/")[2] for each in owner.files)
        return self._bare[owner.id]

    def prompts(self, owner: Component) -> set[str | None]:
        """The supporting files that it hands to agents."""
        calls = self.snapshot.calls.get(owner.id, ()) if owner.support else ()
        return {call.target for call in calls if call.route == "prompt-file"}

    def calls(self, owner: Component, source: str) -> list[Call]:
        if owner.id not in self._calls:
            calls = self.snapshot.calls.get(owner.id, ())
            made = (each for each in calls if each.relation == "invokes" or each.possible)
            self._calls[owner.id] = grouped(made, lambda call: call.source)
        return self._calls[owner.id].get(source, [])


def _place(action: Action) -> tuple[int, int]:
    return action.line, action.column
