"""From a path or a skill to the analysis that the reports and the screen show."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from tuiapp.core.base.errors import SkillscapeError, Unreadable
from tuiapp.core.base.text import printable
from tuiapp.core.files.content import read_text
from tuiapp.core.host.paths import SKILL_FILE
from tuiapp.features.evals.assessment import Assessment, assess
from tuiapp.features.evals.benchmark import BENCHMARK
from tuiapp.features.evals.comparison import Comparison, compare
from tuiapp.features.evals.disk import Disk
from tuiapp.features.evals.figures import Figures, compute_figures
from tuiapp.features.evals.host_runner import AGGREGATE
from tuiapp.features.evals.iteration import numbered_in_sequence, read_iteration
from tuiapp.features.evals.model import Iteration
from tuiapp.features.evals.notation import DECIMALS, Notation, some
from tuiapp.features.evals.owners import Skill, folder_name, results_by_skill, skill_file_for
from tuiapp.features.evals.search import Results, find_iterations, is_named_iteration, results_of
from tuiapp.features.evals.sections import SkillText

LAYOUTS = (
    "iteration-N/benchmark.json (compact or skill-creator's), "
    "iteration-N/[runs/]<eval>/<with_skill or without_skill>/[run-N/]grading.json, "
    f"or the {AGGREGATE} of claude plugin eval"
)


class NoResults(SkillscapeError):
    def __init__(self, where: str, warnings: Sequence[str] = ()) -> None:
        self.where, self.warnings = where, tuple(warnings)
        causes = f" ({some(warnings, '; ')})" if warnings else ""
        super().__init__(f"no readable eval results in {where}{causes}: expected {LAYOUTS}")


class Point(Struct, frozen=True):
    """One iteration in the trend."""

    iteration: Iteration
    figures: Figures


class Analysis(Struct, frozen=True, kw_only=True):
    skill_name: str
    folder: str
    """The one that holds the iterations. Cited files start there."""
    skill: SkillText | None
    assessment: Assessment
    comparison: Comparison | None
    trend: list[Point]
    """Every iteration, readable or not: the numbered ones in order, then the others."""
    default: str
    """The iteration that is shown when none is asked for."""
    warnings: list[str]

    @property
    def choices(self) -> list[str]:
        """The names of the readable iterations, as the trend lists them."""
        return [each.iteration.name for each in self.trend if each.iteration.readable]

    @property
    def skill_path(self) -> str | None:
        """From `folder`, like every cited file."""
        return printable(os.path.relpath(self.skill.path, self.folder)) if self.skill else None


def analyse_path(disk: Disk, given: Path | str, wanted: str | None = None, notation: Notation = DECIMALS) -> Analysis:
    """`given` is an iteration, its benchmark, a folder above it, or the skill. `wanted` names an iteration."""
    path = os.path.abspath(os.path.expanduser(given))
    disk.notice(path)
    if not os.path.exists(path):
        raise SkillscapeError(f"{given} does not exist; expected {LAYOUTS}")
    folder, name = (path, "") if os.path.isdir(path) else os.path.split(path)
    if name not in ("", BENCHMARK, AGGREGATE, SKILL_FILE):
        disk.listing(folder)
        alone = [Results(folder, (name,))] if name.endswith(".json") else []
        return _first_readable(disk, alone, wanted, None, str(given), notation)
    if name in ("", SKILL_FILE) and SKILL_FILE in disk.listing(folder).files:
        skill = Skill(os.path.basename(folder), os.path.join(folder, SKILL_FILE))
        return analyse_skill(disk, skill, [skill, *_neighbours(disk, folder)], wanted, notation)
    found = [folder] if name else find_iterations(disk, folder)
    if found == [folder] and _has_siblings(disk, folder):
        home = os.path.dirname(folder)
        found = [path for each in disk.listing(home).folders if _has_siblings(disk, path := os.path.join(home, each))]
        wanted = wanted or os.path.basename(folder)
    return _first_readable(disk, results_of(found), wanted, None, str(given), notation)


def _has_siblings(disk: Disk, folder: str) -> bool:
    """Whether it is one of a series of iterations: numbered, or named by its time in the host runner's `results/`."""
    is_hosts = os.path.basename(folder)[:4].isdigit() and AGGREGATE in disk.listing(folder).files
    return is_hosts or is_named_iteration(folder)


def analyse_skill(
    disk: Disk, skill: Skill, skills: Sequence[Skill], wanted: str | None = None, notation: Notation = DECIMALS
) -> Analysis:
    """`skills` are all that could own the results around it."""
    found = results_by_skill(disk, skills, [skill]).get(skill, [])
    return _first_readable(disk, found, wanted, skill, f"or beside {skill.folder}", notation)


def _neighbours(disk: Disk, folder: str) -> list[Skill]:
    home, own = os.path.split(folder)
    files = ((name, os.path.join(home, name, SKILL_FILE)) for name in disk.listing(home).folders if name != own)
    return [Skill(name, file) for name, file in files if os.path.isfile(file)]


def _first_readable(
    disk: Disk, found: list[Results], wanted: str | None, skill: Skill | None, where: str, notation: Notation
) -> Analysis:
    warnings: list[str] = []
    for results in found:
        iterations = [read_iteration(disk, os.path.join(results.folder, name)) for name in results.names]
        iterations = numbered_in_sequence(iterations)
        chosen = _chosen(iterations, wanted)
        if chosen and chosen.readable:
            others = [printable(os.path.relpath(each.folder, results.folder)) for each in found if each is not results]
            elsewhere = [f"other results are not shown; give their folder: {some(others, ', ')}"] if others else []
            passed_over = [] if wanted else iterations[iterations.index(chosen) + 1 :]
            warnings = [line for each in passed_over for line in _passed_over(each, chosen)]
            return _analysis(disk, results, iterations, chosen, skill, warnings + elsewhere, notation)
        warnings += [line for each in ([chosen] if chosen and wanted else iterations) for line in each.warnings]
    names = [name for results in found for name in results.names]
    if wanted and names and not any(_is_called(name, wanted) for name in names):
        raise SkillscapeError(f"there is no iteration '{wanted}'; there are: {', '.join(dict.fromkeys(names))}")
    raise NoResults(where, warnings)


def _is_called(name: str, wanted: str) -> bool:
    return wanted.strip().rstrip("/") in (name, name.removeprefix("iteration-"))


def _chosen(iterations: list[Iteration], wanted: str | None) -> Iteration | None:
    fitting = (each for each in reversed(iterations) if (_is_called(each.name, wanted) if wanted else each.readable))
    return next(fitting, None)


def _passed_over(iteration: Iteration, chosen: Iteration) -> list[str]:
    return [*iteration.warnings, f"{iteration.name} has nothing readable, so {chosen.name} is shown"]


def _analysis(
    disk: Disk,
    results: Results,
    iterations: list[Iteration],
    chosen: Iteration,
    skill: Skill | None,
    warnings: list[str],
    notation: Notation,
) -> Analysis:
    stated = chosen.skill_name or next((each.skill_name for each in reversed(iterations) if each.skill_name), "")
    file = skill.file if skill else skill_file_for(os.path.join(results.folder, chosen.name), stated)
    text = None
    if file:
        disk.notice(file)
        disk.listing(os.path.dirname(file))
        try:
            text = SkillText(file, read_text(file))
        except Unreadable as error:
            warnings.append(f"{printable(os.path.relpath(file, results.folder))} is skipped: {error}")
    assessment = assess(chosen, text, notation)
    numbered = [each for each in iterations if each.number is not None]
    before = numbered[: numbered.index(chosen)] if chosen.number is not None else []
    earlier = next((each for each in reversed(before) if each.readable), None)
    # What is broken in these changes the comparison.
    warnings += [line for each in before[before.index(earlier) if earlier else 0 :] for line in each.broken]
    ordered = [*numbered, *(each for each in iterations if each.number is None)]
    return Analysis(
        skill_name=printable(stated or (skill.name if skill else folder_name(results))),
        folder=results.folder,
        skill=text,
        assessment=assessment,
        comparison=compare(assess(earlier), assessment) if earlier else None,
        trend=[Point(each, compute_figures(each)) for each in ordered],
        default=(_chosen(iterations, None) or chosen).name,
        warnings=[*chosen.warnings, *warnings],
    )
