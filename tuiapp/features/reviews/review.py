"""One review, and the verdict and advice that follow from its scores."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

VERSION = 1
BEST_TOTAL = 12
QUESTIONS = {
    "relevance": "Did the skill fit the task?",
    "coverage": "Did it hold what was needed?",
    "precision": "Was most of it used?",
    "accuracy": "Was it correct?",
}

Score = Annotated[int, Meta(ge=0, le=3)]
Outcome = Literal["success", "failure"]
Effectiveness = Literal["Low", "Medium", "High"]


class Symptom(Struct, frozen=True):
    name: str
    raised_by: str
    """The score that raises it when 1 or less, if there is one."""
    cause: str
    advice: str


SYMPTOMS = (
    Symptom("unused-sections", "precision", "fires too widely", "narrow the description's keywords"),
    Symptom("missing-info", "coverage", "coverage gap", "add the missing section"),
    Symptom("wrong-approach", "accuracy", "out of date", "correct the guidance"),
    Symptom("too-generic", "", "no derivative", "write a domain-specific skill"),
    Symptom("not-helpful", "relevance", "trigger too broad", "sharpen the trigger phrases"),
)
VERDICTS: dict[Effectiveness, str] = {"Low": "major revision needed", "Medium": "room to refine", "High": "effective"}


def effectiveness_of(total: float) -> Effectiveness:
    return "Low" if total < 6 else "Medium" if total < 10 else "High"


class Review(Struct, frozen=True, kw_only=True):
    """Its fields are the stored format."""

    version: Literal[1] = 1
    time: Annotated[datetime, Meta(tz=True)]
    skill: str
    relevance: Score
    coverage: Score
    precision: Score
    accuracy: Score
    task: str = ""
    outcome: Outcome | None = None
    symptoms: tuple[str, ...] = ()
    """Those that the user named."""
    sections: tuple[str, ...] = ()
    corrections: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()

    @property
    def scores(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in QUESTIONS}

    @property
    def total(self) -> int:
        return sum(self.scores.values())

    @property
    def effectiveness(self) -> Effectiveness:
        return effectiveness_of(self.total)

    @property
    def verdict(self) -> str:
        return VERDICTS[self.effectiveness]

    @property
    def diagnosis(self) -> list[Symptom]:
        """The symptoms that the user named or a low score raises."""
        low = {name for name, score in self.scores.items() if score <= 1}
        return [each for each in SYMPTOMS if each.name in self.symptoms or each.raised_by in low]
