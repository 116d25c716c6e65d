"""What a library has, and lacks, for a task."""

from typing import Literal

from msgspec import Struct

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.features.gaps.skill import COVERS, Evidence, Skill
from tuiapp.features.gaps.task import Focus, Term

GapKind = Literal["complete", "derivative", "compound", "depth"]
PRIORITIES: dict[GapKind, str] = {"complete": "High", "derivative": "Medium", "compound": "Medium", "depth": "Low"}
DERIVATIVE_QUESTIONS = (
    "Is the general skill stable?",
    "Is there enough specific material?",
    "Will the need recur?",
    "Is it worth having?",
)
"""What only the user can judge."""


class Match(Struct, frozen=True):
    skill: Skill
    score: int
    evidence: tuple[Evidence, ...]

    @property
    def covers(self) -> bool:
        return self.score >= COVERS


class Cover(Struct, frozen=True):
    """The skills for one keyword."""

    term: Term
    best: tuple[Match, ...]
    covering: int
    """How many skills cover it, listed or not."""


class Pair(Struct, frozen=True):
    subject: Term
    pattern: Term
    language: Term | None = None
    """The language of a plugin or extension, which the same skill must cover."""
    skills: tuple[Skill, ...] = ()
    """The best of those that cover every part."""

    @property
    def domain(self) -> str:
        return f"{self.subject.keyword.name}+{self.pattern.keyword.name}"

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.subject, self.pattern, self.language) if self.language else (self.subject, self.pattern)


class Gap(Struct, frozen=True, kw_only=True):
    domain: str
    kind: GapKind
    terms: tuple[Term, ...]
    reason: str
    name: str
    """The proposed skill's; for a depth gap, that of the skill to extend."""
    extends: Skill | None = None
    """A derivative's general skill, or the best skill of a depth gap."""

    @property
    def priority(self) -> str:
        return PRIORITIES[self.kind]

    @property
    def proposal(self) -> str:
        if self.kind == "depth":
            return f"extend {self.name}"
        return f"write {self.name}, extending {self.extends.name}" if self.extends else f"write {self.name}"


class UnusedWord(Struct, frozen=True):
    """A word of the task that is no keyword. It is neither cover nor a gap."""

    word: str
    mentions: int
    """The skills with it in a name, tag, description or heading."""
    best: tuple[Match, ...]
    resembles: str = ""
    """A keyword that it may be a slip for."""


class Answer(Struct, frozen=True, kw_only=True):
    task: str
    focus: Focus
    searched: int
    covers: tuple[Cover, ...]
    """Empty if no domain was recognised."""
    pairs: tuple[Pair, ...]
    gaps: tuple[Gap, ...]
    unused: tuple[UnusedWord, ...]
    related: tuple[Skill, ...]
    """The best matches over all keywords."""

    @property
    def listed_skills(self) -> list[Skill]:
        skills = [match.skill for cover in self.covers for match in cover.best]
        return list(dict.fromkeys([*skills, *(skill for pair in self.pairs for skill in pair.skills)]))

    @property
    def unmentioned(self) -> list[UnusedWord]:
        return [each for each in self.unused if not each.mentions]


def gaps_to_draft(answer: Answer, every: bool, domains: tuple[str, ...]) -> list[Gap]:
    """With `every`, the complete and derivative gaps; and those of any kind in `domains`."""
    named = [_gap_named(answer, domain) for domain in domains]
    return [gap for gap in answer.gaps if gap in named or (every and gap.kind in ("complete", "derivative"))]


def _gap_named(answer: Answer, domain: str) -> Gap:
    wanted = domain.strip().casefold()
    for gap in answer.gaps:
        if wanted in (gap.domain, "+".join(term.written for term in gap.terms).casefold()):
            return gap
    known = f"its gaps are {', '.join(gap.domain for gap in answer.gaps)}" if answer.gaps else "it has none"
    raise SkillscapeError(f"'{domain}' is not a gap of this task; {known}")
