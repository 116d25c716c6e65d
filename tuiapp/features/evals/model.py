"""Eval results as they were read."""

from collections.abc import Iterable
from statistics import fmean
from typing import Literal

from msgspec import Struct

Measure = Literal["pass_rate", "tokens", "seconds"]

SKILL_NAMES = ("with_skill", "new_skill")
BASELINE_NAMES = ("without_skill", "baseline", "old_skill")
"""In order of preference."""
SIDE_NAMES = (*SKILL_NAMES, *BASELINE_NAMES)


def side_name(written: str) -> str:
    """The usual spelling of a known configuration; any other name stays as written."""
    usual = written.strip().lower().replace("-", "_").replace(" ", "_")
    return usual if usual in SIDE_NAMES else written


def mean(values: Iterable[float | None]) -> float | None:
    measured = [value for value in values if value is not None]
    return fmean(measured) if measured else None


class Assertion(Struct, frozen=True, gc=False):
    id: str
    text: str
    passed: bool
    evidence: str
    core: bool


class Run(Struct, frozen=True, kw_only=True, gc=False):
    """What is recorded about one run. A value that was not measured is None."""

    file: str
    """Where its pass rate is recorded, from the folder that holds the iteration."""
    number: int = 1
    pass_rate: float | None = None
    tokens: float | None = None
    seconds: float | None = None
    assertions: tuple[Assertion, ...] = ()
    doubt: str = ""
    """How the record disagrees with itself."""


class Side(Struct, frozen=True):
    """The runs of one eval under one configuration, and their means."""

    runs: tuple[Run, ...] = ()
    pass_rate: float | None = None
    tokens: float | None = None
    seconds: float | None = None

    def value(self, measure: Measure) -> float | None:
        value: float | None = getattr(self, measure)
        return value

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(run.file for run in self.runs))


class Identity(Struct, frozen=True):
    """What an eval can be recognised by."""

    name: str
    id: str = ""
    aliases: frozenset[str] = frozenset()
    """Its names as slugs, without those that only repeat a number."""
    likely_id: str = ""
    """The 3 of `eval-3-tier-plan`, which may as well be part of the name."""
    fingerprint: tuple[Assertion, ...] = ()
    """Its first grading, by which a benchmark that shares no id or name with the folder is still recognised."""


class Recorded(Struct):
    """One eval as one source tells it: runs by configuration and number."""

    identity: Identity
    runs: dict[str, dict[int, Run]] = {}


class Eval(Struct, frozen=True):
    identity: Identity
    skill: Side
    baseline: Side

    @property
    def name(self) -> str:
        return self.identity.name

    @property
    def lift(self) -> float | None:
        if self.skill.pass_rate is None or self.baseline.pass_rate is None:
            return None
        return self.skill.pass_rate - self.baseline.pass_rate


class Stored(Struct, frozen=True):
    """A benchmark's own summary of one configuration."""

    means: Side = Side()
    deviation: float | None = None


class Iteration(Struct, frozen=True, kw_only=True):
    name: str
    number: int | None
    """None keeps it out of comparisons."""
    in_sequence: bool = False
    """It has no number in its name, but takes one from its place among its neighbours."""
    skill_name: str = ""
    made_up: bool = False
    skill_side: str = ""
    """The configuration's name; empty when nothing could be read for the skill."""
    baseline_side: str = ""
    ignored: tuple[str, ...] = ()
    evals: tuple[Eval, ...] = ()
    """Those with a graded run of the skill."""
    stored_skill: Stored = Stored()
    stored_baseline: Stored = Stored()
    stored_evals: int = 0
    """How many evals the benchmark says that it ran."""
    warnings: tuple[str, ...] = ()
    broken: tuple[str, ...] = ()
    """The warnings about files that could not be used."""

    @property
    def readable(self) -> bool:
        return bool(self.skill_side)

    @property
    def whole(self) -> tuple[str]:
        """What a finding cites when it rests on every run."""
        return (self.name if self.name.endswith(".json") else f"{self.name}/",)

    @property
    def benchmark_file(self) -> str:
        return f"{self.name}/benchmark.json"
