"""`skillscape route`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tuiapp.cli.options import Subject, format_option, no_cache_option
from tuiapp.cli.output import emit, emit_json, note
from tuiapp.core.base.errors import SkillscapeError

if TYPE_CHECKING:
    from tuiapp.core.model.snapshot import Snapshot

_SHARE = click.FloatRange(0, 1)
_COLOURS = {r"^No match\b|^Should .*": "yellow", r"^Dropped .*": "red"}


@click.command("route")
@click.argument("path", required=False, type=click.Path(path_type=Path))
@click.option("--request", "--task", metavar="TEXT", help="What a user would type.")
@click.option("--top", type=click.IntRange(1), default=10, show_default=True, help="How many candidates to list.")
@click.option("--test", is_flag=True, help="Run the trigger tests in evals/.")
@click.option("--floor", type=_SHARE, metavar="SHARE", help="Exit 1 if a smaller share of requests comes first.")
@click.option("--floor-top3", type=_SHARE, metavar="SHARE", help="The same, for the first three.")
@click.option("--against", metavar="GIT_REF", help="Exit 1 if a request has left the first three since this commit.")
@click.option("--installed", is_flag=True, help="Add your own skills as rivals; without PATH, only them.")
@no_cache_option
@format_option("text", "json")
def command(
    path: Path | None,
    request: str | None,
    top: int,
    test: bool,
    floor: float | None,
    floor_top3: float | None,
    against: str | None,
    installed: bool,
    no_cache: bool,
    output_format: str,
) -> None:
    """Rank the skills, commands and agents for a request, or run trigger tests.

    This compares the request's words with each name and description. It does not predict what the model will choose.
    """
    if test == (request is not None):
        raise click.UsageError("Give either --request TEXT or --test.")
    if request is not None and not request.strip():
        raise click.UsageError("The request is empty.")
    if not test and (floor, floor_top3, against) != (None, None, None):
        raise click.UsageError("--floor, --floor-top3 and --against need --test.")
    sides = [False, True] if path and installed else [installed]
    first, *others = (Subject(path or Path(), side, {}, not no_cache) for side in sides)
    workspace = first.workspace()
    snapshots = [workspace.load(), *_load_others(others)]
    before = None if against is None else workspace.at_commit(against)
    if request is not None:
        _print_ranking(snapshots, request, top, output_format)
    elif not _run_tests(snapshots, before, floor, floor_top3, against, output_format):
        raise click.exceptions.Exit(1)


def load_snapshots(subjects: Sequence[Subject]) -> list[Snapshot]:
    """Only the first must hold anything."""
    return [subjects[0].snapshot(), *_load_others(subjects[1:])]


def _load_others(subjects: Sequence[Subject]) -> list[Snapshot]:
    snapshots = []
    for subject in subjects:
        try:
            snapshots.append(subject.snapshot())
        except SkillscapeError as error:
            note(f"warning: no installed skill was searched: {error}")
    return snapshots


def _print_ranking(snapshots: list[Snapshot], request: str, top: int, output_format: str) -> None:
    from tuiapp.core.base.text import printable
    from tuiapp.features.routing.ranker import Ranker
    from tuiapp.report.routing.data import ranking_data
    from tuiapp.report.routing.text import ranking_text

    ranking = Ranker(snapshots).rank(printable(request))
    if output_format == "json":
        emit_json(ranking_data(ranking, top))
    else:
        emit(ranking_text(ranking, top), _COLOURS)


def _run_tests(
    snapshots: list[Snapshot],
    earlier: Snapshot | None,
    floor: float | None,
    floor_top3: float | None,
    against: str | None,
    output_format: str,
) -> bool:
    """Whether the floors were met and nothing dropped."""
    from tuiapp.features.routing.cases import read_suite
    from tuiapp.features.routing.ranker import Ranker
    from tuiapp.features.routing.results import run_cases, tally
    from tuiapp.report.routing.data import results_data
    from tuiapp.report.routing.text import results_text

    now, scope = snapshots[0], snapshots[0].scope
    suite = read_suite(now)
    for problem in suite.problems:
        note(f"warning: {scope.shown(problem.path)}:{problem.line}: {problem.message}")
    before = None if earlier is None else Ranker([earlier, *snapshots[1:]])
    results = run_cases(suite.cases, Ranker(snapshots), before)
    counts = tally(results)
    if not counts.requests and (floor, floor_top3) != (None, None):
        raise SkillscapeError("a floor needs trigger tests that should trigger, and none was found")
    if output_format == "json":
        emit_json(results_data(results, suite.problems, scope, against))
    else:
        emit(results_text(results, scope, against), _COLOURS)
    if missed := counts.misses(floor, floor_top3):
        note("skillscape: the floor was missed")
    return not missed and not any(each.dropped for each in results)
