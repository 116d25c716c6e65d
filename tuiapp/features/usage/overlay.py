"""A history laid over a snapshot: where real runs agree with the plugin's text, and where they differ."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import median

from msgspec import Struct, field

from tuiapp.core.analysis.context.cost import cost_of, is_counted
from tuiapp.core.analysis.graph.agent_graph import built_in_agent
from tuiapp.core.base.settings import Settings
from tuiapp.core.link.names.index import fold
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.core.model.scope import Scope
from tuiapp.core.model.snapshot import Snapshot, grouped
from tuiapp.features.usage.history import Event, History, Name, Tokens
from tuiapp.features.usage.matching import Matcher
from tuiapp.features.usage.transcript import Kind, Reason


class Party(Struct, frozen=True, gc=False):
    """One end of a call: a component of the snapshot, or else a name from elsewhere."""

    kind: Kind
    name: str
    id: str | None = None


class Counts(Struct):
    times: list[int] = []
    """Of each use."""
    by_user: int = 0
    by_model: int = 0
    callers: Counter[Party] = field(default_factory=Counter)
    failed: int = 0
    cancelled: int = 0
    preloaded: int = 0
    tokens: Tokens | None = None
    """An agent's own. A skill's are those spent while it was active, so they hold the whole conversation."""
    measured_runs: int = 0
    """How many runs `tokens` covers. An agent's own transcript may be gone."""
    durations: list[int] = []

    @property
    def uses(self) -> int:
        return len(self.times)

    @property
    def by_components(self) -> int:
        return self.callers.total()

    @property
    def last_use(self) -> int:
        return max(self.times, default=0)

    @property
    def median_duration(self) -> int | None:
        return round(median(self.durations)) if self.durations else None


class Failure(Struct, frozen=True):
    """The calls from one caller that failed in the same way."""

    called: Party
    caller: Party | None
    typed: bool
    reason: Reason
    count: int
    last: int
    meant: Component | None
    """The component that has nearly that name."""
    lines: tuple[Call, ...]
    """The lines that could have made the call, likeliest first."""

    @property
    def components(self) -> set[str]:
        """The ids of those that it concerns."""
        ends = (self.called, self.caller, self.meant)
        return {each.id for each in ends if each and each.id} | {call.caller for call in self.lines}


class HookErrors(Struct):
    sure: int = 0
    possible: int = 0
    """Errors of this hook or of another that ran with it."""
    last: int = 0
    exit_code: int | None = None


class FileCounts(Struct):
    reads: int = 0
    runs: int = 0
    """Shell commands that named it."""

    @property
    def seen(self) -> bool:
        return bool(self.reads or self.runs)


class Overlay:
    """Everything here is by component id or by path from the snapshot's root."""

    def __init__(self, snapshot: Snapshot, history: History) -> None:
        self.snapshot = snapshot
        self.history = history
        self._matcher = Matcher(snapshot, history)
        self._counts: dict[Party, Counts] = defaultdict(Counts)
        self._calls: dict[str, Counter[Party]] = defaultdict(Counter)
        self._preloads: Counter[tuple[str | None, str | None]] = Counter()
        self._reads: Counter[tuple[str | None, str]] = Counter()
        self._files: dict[str, FileCounts] = defaultdict(FileCounts)
        self.hook_errors: dict[str, HookErrors] = {}
        self.hook_errors_elsewhere = 0
        for event in history.events:
            self._count(event)
        for each in history.spending:
            counts = self._counts[self._party(each.name)]
            counts.tokens, counts.measured_runs = each.tokens + (counts.tokens or Tokens()), counts.measured_runs + 1
        self._by_id = {party.id: counts for party, counts in self._counts.items() if party.id}
        self._count_files()
        self._count_hook_errors()
        self.failures = self._failures()
        """Those that concern what the user asked about, latest first."""

    @property
    def by_name_alone(self) -> bool:
        return self._matcher.by_name_alone

    @property
    def elsewhere(self) -> list[tuple[Party, Counts]]:
        """The names outside PATH, most used first."""
        focused = {each.id for each in self.snapshot.focused}
        outside = (pair for pair in self._counts.items() if pair[0].id not in focused)
        return sorted(outside, key=lambda pair: (-pair[1].uses, -pair[1].failed, pair[0].name, pair[0].kind))

    def counts(self, component_id: str) -> Counts:
        return self._by_id.get(component_id) or Counts()

    def file(self, path: str) -> FileCounts:
        return self._files.get(path) or FileCounts()

    def times_seen(self, call: Call) -> int | None:
        """How often the caller made this call, from any of its lines. None if transcripts would not show it."""
        if call.route in ("read", "prompt-file") and call.target:
            return self._reads[call.caller, call.target] or self._times_started(call)
        if call.route == "preload":
            return self._preloads[call.caller, call.target] or None
        unseen = None if call.route == "fork" or call.status == "dynamic" else 0
        return self._times_started(call) or unseen

    def edges(self, component_id: str) -> list[tuple[Call, int | None]]:
        """For each thing that the component calls, its first call and `times_seen`."""
        calls = (each for each in self.snapshot.calls.get(component_id, ()) if each.relation == "invokes")
        by_target = grouped(calls, lambda call: call.target or fold(call.name)).values()
        return [max(((call, self.times_seen(call)) for call in each), key=lambda p: p[1] or 0) for each in by_target]

    def calls_without_edge(self, component_id: str) -> list[tuple[Party, int]]:
        """What started while the component was active, though no line of it calls that. It is no fault."""
        calls = [each for each in self.snapshot.calls.get(component_id, ()) if each.relation == "invokes"]
        return [
            (party, count)
            for party, count in self._calls.get(component_id, Counter()).most_common()
            if not any(_leads_to(call, party) or built_in_agent(call) == party.name for call in calls)
        ]

    def misnamed(self, component_id: str) -> int:
        """The failed calls that meant the component but had another name. They are not among its own `failed`."""
        return sum(each.count for each in self.failures if each.meant and each.meant.id == component_id)

    def counts_of_skill(self, name: str) -> Counts | None:
        """For a name as people give it, perhaps without its prefix. None if it could mean several."""
        wanted = fold(name)
        own = [each for each in self.snapshot.focused if each.kind in ("skill", "command") and each.loads]
        found = [self.counts(each.id) for each in own if wanted in (fold(each.name), fold(each.host_name))]
        seen = [(fold(party.name), counts) for party, counts in self._counts.items() if party.kind == "skill"]
        found = found or [counts for full, counts in seen if counts.uses and f":{full}".endswith(f":{wanted}")]
        found = found or [counts for full, counts in seen if full == wanted]
        return None if len(found) > 1 else found[0] if found else Counts()

    def is_unused(self, component: Component) -> bool:
        """No use, preload or read of it was seen."""
        counts = self.counts(component.id)
        return not (counts.uses or counts.preloaded or counts.tokens or component.path in self._files)

    def has_activity(self, component: Component) -> bool:
        counts = self.counts(component.id)
        return bool(counts.failed or counts.cancelled or self.misnamed(component.id)) or not self.is_unused(component)

    def by_use(self, components: Iterable[Component]) -> list[Component]:
        """The skills, commands and agents among them, most used first."""
        markdown = (each for each in components if each.is_markdown)
        return sorted(markdown, key=lambda each: (-self.counts(each.id).uses, not self.has_activity(each), each.name))

    def unused_listing(self, components: Iterable[Component]) -> list[tuple[Component, int]]:
        """The components with no use seen that cost tokens in every session, with those tokens, dearest first."""
        unused = (each for each in components if each.is_markdown and self.is_unused(each))
        costs = ((each, cost_of(self.snapshot, each).always) for each in unused if is_counted(self.snapshot, each))
        return sorted((pair for pair in costs if pair[1]), key=lambda pair: -pair[1])

    def chart(self, counts: Counts, columns: int) -> list[int]:
        """The uses in equal stretches of the time that the transcripts cover."""
        first, span = self.history.first, self.history.last - self.history.first + 1
        found = Counter(max(0, time - first) * columns // span for time in counts.times if time)
        return [found[column] for column in range(columns)]

    def _times_started(self, call: Call) -> int:
        return sum(count for party, count in self._calls.get(call.caller, {}).items() if _leads_to(call, party))

    def _party(self, name: Name) -> Party:
        component = self._matcher.component(name)
        return Party(name.kind, component.host_name, component.id) if component else Party(name.kind, name.text)

    def _caller(self, event: Event) -> Party | None:
        return self._party(event.caller) if event.caller else None

    def _count(self, event: Event) -> None:
        party, caller = self._party(event.name), self._caller(event)
        counts = self._counts[party]
        if event.outcome == "failed":
            counts.failed += 1
        elif event.outcome == "cancelled":
            counts.cancelled += 1
        elif event.outcome == "preloaded":
            counts.preloaded += 1
            self._preloads[caller.id if caller else None, party.id] += 1
        else:
            counts.times.append(event.time)
            counts.durations += [] if event.duration is None else [event.duration]
            counts.by_user += event.typed
            counts.by_model += not event.typed and not caller
            if caller:
                counts.callers[caller] += 1
                if caller.id:
                    self._calls[caller.id][party] += 1

    def _count_files(self) -> None:
        for event, count in Counter(self.history.files).items():
            if path := self._matcher.file(event):
                self._files[path].runs += count * event.run
                self._files[path].reads += count * (not event.run)
                caller = self._matcher.component(event.caller)
                self._reads[caller.id if caller else None, path] += count

    def _count_hook_errors(self) -> None:
        focused = {each.id for each in self.snapshot.focused}
        for error in sorted(self.history.hook_errors, key=lambda each: each.time):
            hooks = self._matcher.hooks(error)
            sure = len(hooks) == len(error.commands) == 1
            self.hook_errors_elsewhere += focused.isdisjoint(each.id for each in hooks)
            for hook in (each for each in hooks if each.id in focused):
                errors = self.hook_errors.setdefault(hook.id, HookErrors())
                errors.sure += sure
                errors.possible += not sure
                errors.last, errors.exit_code = error.time, error.exit_code

    def _failures(self) -> list[Failure]:
        matcher, focused = self._matcher, {each.id for each in self.snapshot.focused}
        failed = (each for each in self.history.events if each.outcome == "failed")
        groups = grouped(failed, lambda e: (self._party(e.name), self._caller(e), e.typed, e.reason))
        failures = []
        for (called, by, typed, reason), events in groups.items():
            name, caller = events[0].name, matcher.component(events[0].caller)
            known = matcher.component(name)
            meant = None if known else matcher.meant_by(name, caller)
            if any(each and each.id in focused for each in (known, caller, meant)) or matcher.has_our_prefix(name):
                lines = () if typed else matcher.possible_lines(name, caller, known or meant)
                last = max(each.time for each in events)
                failures.append(Failure(called, by, typed, reason, len(events), last, meant, lines))
        return sorted(failures, key=lambda each: -each.last)


def without_plugin(history: History) -> Overlay:
    """An overlay in which every name is from elsewhere."""
    return Overlay(Snapshot(scope=Scope(root=Path(), boundary=Path()), settings=Settings()), history)


def _leads_to(call: Call, party: Party) -> bool:
    return call.target == party.id if call.target else fold(call.name) == fold(party.name)
