"""Many transcripts as one history, in which everything counts once. It knows nothing of any plugin."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

from tuiapp.features.usage.transcript import MESSAGE, NOBODY, HookError, Kind, Outcome, Reason, Start, Transcript


class Tokens(Struct, frozen=True, gc=False):
    input: int = 0
    output: int = 0
    cache_creation: int = 0
    cache_read: int = 0
    at_least: bool = False
    """Some answer was never finalised, so the true output is larger."""

    @property
    def total(self) -> int:
        return self.input + self.output + self.cache_creation + self.cache_read

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(
            self.input + other.input,
            self.output + other.output,
            self.cache_creation + other.cache_creation,
            self.cache_read + other.cache_read,
            self.at_least or other.at_least,
        )


class Name(Struct, frozen=True, gc=False):
    """A skill or agent as a transcript names it, with what tells namesakes apart."""

    kind: Kind
    text: str
    """A bare name has got its prefix if the skill lay in an installed plugin."""
    folder: int = 0
    worked_in: tuple[int, ...] = ()


class Event(Struct, frozen=True, gc=False):
    name: Name
    time: int
    outcome: Outcome
    typed: bool
    caller: Name | None
    reason: Reason
    duration: int | None


class Spending(Struct, frozen=True, gc=False):
    """The tokens of one run of an agent, or of the messages while one start of a skill was active."""

    name: Name
    tokens: Tokens


class FileEvent(Struct, frozen=True, gc=False):
    run: bool
    caller: Name | None
    skill: Name | None
    """The skill whose folder holds the file. None for a file in an installed plugin."""
    path: int
    """The digest of the path from that folder, or else of `PLUGIN/PATH`."""


class History(Struct, frozen=True, kw_only=True):
    transcripts: int = 0
    first: int = 0
    last: int = 0
    broken_lines: int = 0
    unreadable_files: int = 0
    worked_in: frozenset[int] = frozenset()
    tokens: Tokens = Tokens()
    events: list[Event] = []
    spending: list[Spending] = []
    files: list[FileEvent] = []
    hook_errors: list[HookError] = []


def merge(by_path: Mapping[str, Transcript], since: int = 0, unreadable_files: int = 0) -> History:
    """Resuming or branching a session copies its records, so each is told by its id."""
    paths = sorted((path for path, each in by_path.items() if each.has_records), key=lambda p: (by_path[p].first, p))
    transcripts = [by_path[path] for path in paths]
    recent = [each for each in transcripts if each.last >= since]
    names = _Names(transcripts)
    total, spending, ends = _spending(transcripts, names, since)
    return History(
        transcripts=len(recent),
        first=max(since, min((each.first for each in recent if each.first), default=0)),
        last=max((each.last for each in recent), default=0),
        broken_lines=sum(each.broken_lines for each in by_path.values()),
        unreadable_files=unreadable_files,
        worked_in=frozenset(folder for each in transcripts for folder in each.folders),
        tokens=total,
        events=[each for each in _events(transcripts, names, ends) if each.time >= since],
        spending=spending,
        files=list(_file_events(paths, transcripts, names, since)),
        hook_errors=[each for each in _hook_errors(transcripts) if each.time >= since],
    )


class _Names:
    def __init__(self, transcripts: list[Transcript]) -> None:
        self._agents = {
            start.agent_id: self.of(each, start) for each in transcripts for start in each.starts if start.agent_id
        }

    def of(self, transcript: Transcript, start: Start) -> Name:
        lacks_prefix = start.plugin and not start.name.startswith(f"{start.plugin}:")
        text = f"{start.plugin}:{start.name}" if lacks_prefix and ":" not in start.name else start.name
        return Name(start.kind, text, start.folder, transcript.folders)

    def owner(self, transcript: Transcript) -> Name | None:
        """The agent, or the forked skill, whose run this is."""
        started = self._agents.get(transcript.agent_id)
        if transcript.agent and not (started and started.kind == "skill"):
            return Name(*transcript.agent, worked_in=transcript.folders)
        return started

    def caller(self, transcript: Transcript, index: int) -> Name | None:
        if index == NOBODY:
            return self.owner(transcript)
        start = transcript.starts[index]
        # An agent's lines may be attributed to the skill that started the agent.
        inherited = start.outcome == "active" and transcript.agent_id
        return (self.owner(transcript) if inherited else None) or self.of(transcript, start)


def _events(transcripts: list[Transcript], names: _Names, ends: dict[int, int]) -> Iterator[Event]:
    durations = {key: value for each in transcripts for key, value in each.durations.items()}
    best: dict[int, tuple[Transcript, Start]] = {}
    for transcript in transcripts:
        for start in transcript.starts:
            if start.key not in best or _worth(start) > _worth(best[start.key][1]):
                best[start.key] = transcript, start
    for transcript, start in best.values():
        if start.outcome != "active":
            duration = durations.get(start.agent_id) if start.duration is None else start.duration
            if duration is None and start.time and ends.get(start.key, 0) >= start.time:
                duration = ends[start.key] - start.time
            caller = None if start.typed else names.caller(transcript, start.caller)
            name = names.of(transcript, start)
            yield Event(name, start.time, start.outcome, start.typed, caller, start.reason, duration)


def _worth(start: Start) -> tuple[bool, ...]:
    """Which copy to believe: a copy may end before the result, or lack the skill's body."""
    return start.answered, not start.sidechain, bool(start.folder)


def _spending(
    transcripts: list[Transcript], names: _Names, since: int
) -> tuple[Tokens, list[Spending], dict[int, int]]:
    """All tokens, those of each agent and skill, and the time of each skill's last message."""
    sums: dict[tuple[int, int], list[int]] = defaultdict(lambda: [0] * 6)
    for number, (_key, time, fresh, output, written, read, active, final, _sidechain) in _messages(transcripts):
        if time >= since:
            row = sums[number, active]
            row[:] = row[0] + fresh, row[1] + output, row[2] + written, row[3] + read, row[4] or not final, time
    total, spending = Tokens(), []
    by_file: dict[int, Tokens] = defaultdict(Tokens)
    ends: dict[int, int] = {}
    for (number, active), row in sums.items():
        transcript, tokens = transcripts[number], Tokens(row[0], row[1], row[2], row[3], bool(row[4]))
        total += tokens
        by_file[number] += tokens
        if active != NOBODY:
            start = transcript.starts[active]
            name, owner = names.of(transcript, start), names.owner(transcript)
            if not (owner and (owner.kind, owner.text) == (name.kind, name.text)):
                spending.append(Spending(name, tokens))
            ends[start.key] = max(row[5], ends.get(start.key, 0))
    spending += (Spending(owner, each) for at, each in by_file.items() if (owner := names.owner(transcripts[at])))
    return total, spending, ends


def _messages(transcripts: list[Transcript]) -> Iterator[tuple[int, tuple[Any, ...]]]:
    """Each message once, with the number of its transcript. Only those with copies are held in memory."""
    seen: set[int] = set()
    copied: set[int] = set()
    for transcript in transcripts:
        for message in MESSAGE.iter_unpack(transcript.messages):
            (copied if message[0] in seen else seen).add(message[0])
    del seen
    best: dict[int, tuple[int, bytes]] = {}
    for number, transcript in enumerate(transcripts):
        for message in MESSAGE.iter_unpack(transcript.messages):
            key = message[0]
            if key not in copied:
                yield number, message
            elif key not in best or _fullness(message) > _fullness(MESSAGE.unpack(best[key][1])):
                best[key] = number, MESSAGE.pack(*message)
    yield from ((number, MESSAGE.unpack(packed)) for number, packed in best.values())


def _fullness(message: tuple[Any, ...]) -> tuple[bool, int, bool]:
    return not message[8], sum(message[2:6]), message[7]


def _file_events(paths: list[str], transcripts: list[Transcript], names: _Names, since: int) -> Iterator[FileEvent]:
    """Authors read their own files. So outside an installed plugin, a read counts only once its skill has started."""
    sessions = [path.partition("/subagents/")[0].removesuffix(".jsonl") for path in paths]
    started: dict[tuple[str, int], tuple[int, Name]] = {}
    for session, transcript in zip(sessions, transcripts, strict=True):
        for start in transcript.starts:
            if start.folder and start.time < started.get((session, start.folder), (start.time + 1,))[0]:
                started[session, start.folder] = start.time, names.of(transcript, start)
    seen: set[int] = set()
    for session, transcript in zip(sessions, transcripts, strict=True):
        for use in transcript.files:
            time, skill = started.get((session, use.folder), (0, None))
            if use.key not in seen and use.time >= since and (use.installed or (skill and time <= use.time)):
                seen.add(use.key)
                yield FileEvent(use.run, names.caller(transcript, use.caller), skill, use.installed or use.inner)


def _hook_errors(transcripts: list[Transcript]) -> list[HookError]:
    reported = {run for each in transcripts for run in each.reported_runs}
    errors = (error for each in transcripts for error in each.hook_errors)
    return list({each.key: each for each in errors if not (each.from_summary and each.run in reported)}.values())
