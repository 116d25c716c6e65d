"""Every assertion by every eval."""

from collections.abc import Iterator
from unicodedata import normalize

from msgspec import Struct

from tuiapp.features.evals.model import Assertion, Eval, Run, Side


class Verdict(Struct, frozen=True, gc=False):
    run: int
    passed: bool
    evidence: str
    file: str


class Tally(Struct, frozen=True):
    """One assertion in the runs of one side of one eval."""

    verdicts: list[Verdict] = []

    @property
    def runs(self) -> int:
        return len(self.verdicts)

    @property
    def failures(self) -> int:
        return sum(not each.passed for each in self.verdicts)

    @property
    def fails(self) -> bool:
        return 0 < self.runs <= 2 * self.failures

    @property
    def passes(self) -> bool:
        return self.runs > 2 * self.failures


class Cell(Struct, frozen=True):
    text: str
    """The assertion as this eval words it."""
    skill: Tally
    baseline: Tally

    @property
    def is_side_effect(self) -> bool:
        return self.skill.fails and self.baseline.passes


class Row(Struct):
    key: str
    name: str
    """Its id if that is a name, else its text."""
    text: str
    marked_core: bool = False
    cells: dict[str, Cell] = {}
    """By the eval's name."""

    @property
    def fails_in(self) -> list[str]:
        return [name for name, cell in self.cells.items() if cell.skill.fails]


def folded(text: str) -> str:
    return "".join(normalize("NFC", text).casefold().split())


def assertion_grid(evals: tuple[Eval, ...]) -> list[Row]:
    """Those that fail most with the skill come first, then those that fail most without it."""
    ids = {
        folded(each.text): each.id for one in evals for _run, each in _graded(one.skill, one.baseline) if _named(each)
    }
    rows: dict[str, Row] = {}
    for one in evals:
        numbered: dict[str, str] = {}
        for side in (one.skill, one.baseline):
            for run, each in _graded(side):
                # A bare number is a position in this eval's list; in another eval it means another assertion.
                text = numbered.setdefault(each.id, each.text) if each.id.isdecimal() else each.text
                name = each.id if _named(each) else ids.get(folded(text), text)
                key = folded(name)
                row = rows.get(key) or rows.setdefault(key, Row(key, name, text))
                row.marked_core |= each.core
                cell = row.cells.get(one.name) or row.cells.setdefault(one.name, Cell(text, Tally(), Tally()))
                _count(cell.skill if side is one.skill else cell.baseline, run, each)
    return sorted(rows.values(), key=_failures, reverse=True)


def _named(assertion: Assertion) -> bool:
    return bool(assertion.id) and not assertion.id.isdecimal()


def _graded(*sides: Side) -> Iterator[tuple[Run, Assertion]]:
    return ((run, each) for side in sides for run in side.runs for each in run.assertions if each.text)


def _count(tally: Tally, run: Run, assertion: Assertion) -> None:
    """Listed twice in one run, an assertion counts once, and a failure wins."""
    verdict = Verdict(run.number, assertion.passed, assertion.evidence, run.file)
    if not tally.verdicts or tally.verdicts[-1].run != run.number:
        tally.verdicts.append(verdict)
    elif not assertion.passed:
        tally.verdicts[-1] = verdict


def _failures(row: Row) -> tuple[int, int]:
    cells = row.cells.values()
    return sum(cell.skill.failures for cell in cells), sum(cell.baseline.failures for cell in cells)
