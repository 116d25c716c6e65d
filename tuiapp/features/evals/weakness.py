"""A weakness, what to do about it, and how urgent that is."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from tuiapp.features.evals.notation import decimal, settled

Kind = Literal["regression", "side-effect", "core-failure", "repeated-failure", "low-score", "inconsistent", "costly"]
Severity = Literal["Critical", "High", "Medium", "Low"]
Difficulty = Literal["Low", "Medium", "High"]

SEVERITY: dict[Severity, int] = {"Critical": 4, "High": 3, "Medium": 2, "Low": 1}
DIFFICULTY: dict[Difficulty, int] = {"Low": 1, "Medium": 2, "High": 3}
MOST_SUGGESTIONS = 5


class Goal(Struct, frozen=True):
    measure: str
    current: float
    target: float
    text: str


class Place(Struct, frozen=True):
    """Where in the skill's file to start. Without a line, `text` says why there is no such place."""

    text: str
    line: int | None = None
    title: str = ""
    words: tuple[str, ...] = ()


class Failure(Struct, frozen=True):
    """An assertion that failed with the skill in at least one run of an eval."""

    key: str
    name: str
    text: str
    eval: str
    evidence: str
    """The grader's, from the first run that failed."""


class Weakness(Struct, frozen=True, kw_only=True):
    kind: Kind
    subject: str
    severity: Severity
    evidence: str
    files: tuple[str, ...]
    evals: tuple[str, ...] = ()
    """Those that it affects; none for a weakness of the whole iteration."""
    all_evals: int = 0
    failures: tuple[Failure, ...] = ()
    action: str
    goal: Goal
    difficulty: Difficulty
    place: Place | None = None
    """None when the skill's file is not at hand."""

    @property
    def title(self) -> str:
        return f"{self.kind.replace('-', ' ').capitalize()}: {self.subject}"

    @property
    def scope(self) -> float:
        return len(self.evals) / self.all_evals if self.evals else 1.0

    @property
    def score(self) -> float:
        return SEVERITY[self.severity] * self.scope / DIFFICULTY[self.difficulty]

    @property
    def arithmetic(self) -> str:
        scope = f"{len(self.evals)}/{self.all_evals}" if self.evals else "1"
        factors = f"severity {SEVERITY[self.severity]} × scope {scope} ÷ difficulty {DIFFICULTY[self.difficulty]}"
        return f"{factors} = {decimal(self.score)}"

    @property
    def quick_win(self) -> bool:
        return self.severity == "Medium" and self.difficulty == "Low"

    @property
    def mark(self) -> str:
        """What sets its turn apart from its score."""
        return "quick win" if self.quick_win else {"Critical": "always first", "Low": "backlog"}.get(self.severity, "")


def by_priority(weaknesses: Iterable[Weakness]) -> list[Weakness]:
    def rank(each: Weakness) -> tuple[bool, bool, float, int, str]:
        severity = each.severity
        return severity != "Critical", severity == "Low", -settled(each.score), -SEVERITY[severity], each.subject

    return sorted(weaknesses, key=rank)
