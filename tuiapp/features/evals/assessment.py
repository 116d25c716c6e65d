"""Everything that one iteration shows by itself."""

from msgspec import Struct

from tuiapp.core.base.text import plural
from tuiapp.features.evals.figures import TOO_FEW, TREND_EVALS, Figures, compute_figures
from tuiapp.features.evals.grid import Row, assertion_grid
from tuiapp.features.evals.model import Iteration
from tuiapp.features.evals.notation import DECIMALS, Notation, denoised
from tuiapp.features.evals.sections import SkillText
from tuiapp.features.evals.strengths import Strength, find_strengths
from tuiapp.features.evals.weakness import MOST_SUGGESTIONS, Weakness, find_weaknesses

MADE_UP = "These results are made up, as an example: no eval was run."


class Assessment(Struct, frozen=True):
    iteration: Iteration
    figures: Figures
    grid: list[Row]
    strengths: list[Strength]
    weaknesses: list[Weakness]
    """In order of priority."""
    notation: Notation
    """How the figures in its sentences are written."""

    @property
    def suggestions(self) -> list[Weakness]:
        return self.weaknesses[:MOST_SUGGESTIONS]

    @property
    def suggestions_cut(self) -> int:
        return len(self.weaknesses) - len(self.suggestions)

    @property
    def all_clear(self) -> str:
        """What to say in place of weaknesses."""
        perfect = denoised(self.figures.pass_rate.value or 0) == 1
        ceiling = " Everything passed, so these evals cannot show further gains." if perfect else ""
        return f"No weakness found in this data.{ceiling}"

    @property
    def notes(self) -> list[str]:
        """What a reader must know to weigh the figures."""
        iteration, count, compared = self.iteration, self.figures.pass_rate.evals, self.figures.lift.evals
        notes = [MADE_UP] if iteration.made_up else []
        if not iteration.evals:
            notes.append(f"No run is recorded, so these are the stored means of {iteration.benchmark_file}.")
        if 0 < count < TREND_EVALS:
            notes.append(f"{plural(count, 'eval')}: {TOO_FEW}.")
        elif 0 < compared < count:
            few = f": {TOO_FEW} in the lift" if compared < TREND_EVALS else ""
            notes.append(f"The baseline covers {compared} of {count} evals{few}.")
        if iteration.ignored:
            notes.append(f"Ignored configurations: {', '.join(iteration.ignored)}.")
        return notes


def assess(iteration: Iteration, skill: SkillText | None = None, notation: Notation = DECIMALS) -> Assessment:
    figures, grid = compute_figures(iteration), assertion_grid(iteration.evals)
    weaknesses = find_weaknesses(iteration, figures, grid, notation)
    placed = [skill.placed(each) for each in weaknesses] if skill else weaknesses
    return Assessment(iteration, figures, grid, find_strengths(iteration, figures, grid, notation), placed, notation)
