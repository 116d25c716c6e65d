"""One iteration against an earlier one."""

from typing import Literal

from msgspec import Struct

from tuiapp.features.evals.assessment import Assessment
from tuiapp.features.evals.figures import TOO_FEW, TREND_EVALS, Pair, paired
from tuiapp.features.evals.grid import Row, folded
from tuiapp.features.evals.identity import by_id, by_likely_id, by_name, pair_up
from tuiapp.features.evals.model import Eval
from tuiapp.features.evals.notation import denoised
from tuiapp.features.evals.weakness import Weakness

Fate = Literal["resolved", "new", "remaining", "changed", "not_retested"]
FATES: dict[Fate, str] = {
    "resolved": "Resolved",
    "new": "New",
    "remaining": "Remaining",
    "changed": "Still failing, in another form",
    "not_retested": "Not retested",
}
_OF_EVALS = ("regression", "low-score")


class Flip(Struct, frozen=True):
    assertion: str
    eval: str
    passes: bool
    """Now."""


class Comparison(Struct, frozen=True, kw_only=True):
    earlier: str
    shared_evals: int
    pass_rate: Pair | None
    tokens: Pair | None
    weaknesses: dict[Fate, list[Weakness]]
    flips: list[Flip]
    evals_not_retested: list[str]

    @property
    def direction(self) -> str:
        if not self.pass_rate or self.shared_evals < TREND_EVALS:
            return TOO_FEW
        change = denoised(self.pass_rate.change)
        return "improving" if change > 0 else "declining" if change < 0 else "unchanged"


def compare(before: Assessment, after: Assessment) -> Comparison:
    retest = _Retest(before, after)
    sides = [
        (retest.evals[each.name].skill, each.skill) for each in before.iteration.evals if each.name in retest.evals
    ]
    current = {(each.kind, _subject(each)): each for each in after.weaknesses}
    fates: dict[Fate, list[Weakness]] = {fate: [] for fate in FATES}
    for earlier in before.weaknesses:
        if same := current.pop((earlier.kind, retest.subject(earlier)), None):
            fates["remaining"].append(same)
        else:
            fates[retest.fate(earlier)].append(earlier)
    fates["new"] = list(current.values())
    return Comparison(
        earlier=before.iteration.name,
        shared_evals=len(sides),
        pass_rate=paired(sides, "pass_rate"),
        tokens=paired(sides, "tokens"),
        weaknesses=fates,
        flips=retest.flips(),
        evals_not_retested=[each.name for each in before.iteration.evals if each.name not in retest.evals],
    )


def _is_of_assertion(weakness: Weakness) -> bool:
    return bool(weakness.evals) and weakness.kind not in _OF_EVALS


def _subject(weakness: Weakness) -> str:
    return weakness.failures[0].key if _is_of_assertion(weakness) else weakness.subject


class _Retest:
    """What the earlier iteration's evals and assertions are in the later one."""

    def __init__(self, before: Assessment, after: Assessment) -> None:
        self._before, self._after = before, after
        old, new = before.iteration.evals, after.iteration.evals
        # Names come first here, because an iteration that reruns a few evals often numbers them afresh.
        pairs = pair_up(
            [each.identity for each in old], [each.identity for each in new], (by_name, by_id, by_likely_id)
        )
        self.evals: dict[str, Eval] = {old[ours].name: new[theirs] for ours, theirs in pairs.items()}
        rows = {folded(row.text): row for row in after.grid} | {row.key: row for row in after.grid}
        matches = ((row.key, rows.get(row.key) or rows.get(folded(row.text))) for row in before.grid)
        self._rows: dict[str, Row] = {key: row for key, row in matches if row}

    def subject(self, earlier: Weakness) -> str:
        subject = _subject(earlier)
        if earlier.kind in _OF_EVALS:
            return self.evals[subject].name if subject in self.evals else ""
        return self._rows[subject].key if _is_of_assertion(earlier) and subject in self._rows else subject

    def fate(self, earlier: Weakness) -> Fate:
        """What became of a weakness that is no longer reported."""
        affected = earlier.evals or [each.name for each in self._before.iteration.evals]
        if any(name not in self.evals for name in affected):
            return "not_retested"
        if not earlier.evals:
            figures = self._after.figures
            figure = figures.consistency if earlier.kind == "inconsistent" else getattr(figures, earlier.goal.measure)
            return "not_retested" if figure.trend is None else "resolved"
        if _is_of_assertion(earlier):
            now = [self._failures(_subject(earlier), name) for name in affected]
            return "not_retested" if None in now else "changed" if any(now) else "resolved"
        return self._fate_of_eval(earlier, self.evals[earlier.subject])

    def flips(self) -> list[Flip]:
        flips = []
        for row in self._before.grid:
            later = self._rows.get(row.key)
            for name, cell in row.cells.items():
                now = later.cells.get(self.evals[name].name) if later and name in self.evals else None
                if later and now and now.skill.runs and cell.skill.runs and now.skill.fails != cell.skill.fails:
                    flips.append(Flip(later.name, self.evals[name].name, now.skill.passes))
        return sorted(flips, key=lambda flip: not flip.passes)

    def _fate_of_eval(self, earlier: Weakness, later: Eval) -> Fate:
        if earlier.kind == "regression" and later.lift is None:
            return "not_retested"
        if earlier.kind == "low-score" and denoised(later.skill.pass_rate or 0) < 1:
            return "changed"
        # Deleting the assertions that failed raises a score without mending anything.
        listed = any(run.assertions for run in later.skill.runs)
        dropped = [self._failures(each.key, earlier.subject) is None for each in earlier.failures]
        return "not_retested" if listed and dropped and all(dropped) else "resolved"

    def _failures(self, key: str, earlier_eval: str) -> int | None:
        """How often an assertion now fails in an eval; None if it is not graded there."""
        cell = self._rows[key].cells.get(self.evals[earlier_eval].name) if key in self._rows else None
        return cell.skill.failures if cell and cell.skill.runs else None
