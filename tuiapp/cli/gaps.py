"""`skillscape gaps`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tuiapp.cli.options import Subject, format_option, no_cache_option
from tuiapp.cli.output import emit, emit_json, note
from tuiapp.cli.route import load_snapshots
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.tokens import FAMILIES

if TYPE_CHECKING:
    from tuiapp.features.gaps.library import Library
    from tuiapp.features.reviews.store import History
    from tuiapp.report.document import Part

_REPOSITORY = re.compile(r"\w[\w.-]{0,99}(?:/[\w.-]{1,100}){1,2}", re.ASCII)
_COLOURS = {r"\bcomplete gap": "red", r"\b(?:derivative|compound|depth) gap|no skill mentions it": "yellow"}

vocabulary_option = click.option(
    "--vocabulary",
    "vocabularies",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A TOML file of further keywords. Repeatable.",
)
store_option = click.option(
    "--store", type=click.Path(path_type=Path), metavar="FILE", help="The review store, in place of your own."
)


@click.command("gaps")
@click.argument("path", required=False, type=click.Path(path_type=Path))
@click.option("--task", "--request", metavar="TEXT", help="What you want to do, in your own words.")
@click.option("--installed", is_flag=True, help="Also search your own skills; without PATH, only them.")
@vocabulary_option
@click.option("--issue", is_flag=True, help="Draft an issue for each complete or derivative gap.")
@click.option("--issue-for", "domains", multiple=True, metavar="DOMAIN", help="Draft an issue for this gap.")
@click.option("--repo", "repository", metavar="OWNER/NAME", help="The repository in the printed gh command.")
@store_option
@click.option("--tokenizer", type=click.Choice(list(FAMILIES)), help="The tokenizer family, for tokens saved.")
@no_cache_option
@format_option("text", "markdown", "json")
def command(
    path: Path | None,
    task: str | None,
    installed: bool,
    vocabularies: tuple[Path, ...],
    issue: bool,
    domains: tuple[str, ...],
    repository: str | None,
    store: Path | None,
    tokenizer: str | None,
    no_cache: bool,
    output_format: str,
) -> None:
    """Show which skills cover a task, and which are missing.

    Without --task: the coverage by domain, the descriptions that compete, and the sections to move out of long
    skills. Nothing is edited, and the gh command of an issue draft is printed, never run.
    """
    if task is None and (issue or domains):
        raise click.UsageError("An issue draft needs --task.")
    if repository is not None and not _REPOSITORY.fullmatch(repository):
        raise click.UsageError(f"--repo takes OWNER/NAME, not '{repository[:80]}'.")
    overrides: dict[str, object] = {"tokenizer": tokenizer} if tokenizer else {}
    sides = [False, True] if path and installed else [installed]
    subjects = [Subject(path or Path(), side, overrides, not no_cache) for side in sides]
    library = load_library(subjects, vocabularies, needs_skills=task is not None)
    history = _history(store)
    if task is None:
        _print_survey(library, history, output_format)
    else:
        _print_answer(task, library, history, output_format, issue, domains, repository)


def load_library(subjects: Sequence[Subject], vocabularies: Sequence[Path], needs_skills: bool = True) -> Library:
    """The skills of all the subjects. Without `needs_skills`, commands or agents alone will do."""
    from tuiapp.features.gaps.library import Library
    from tuiapp.features.gaps.vocabulary import load_vocabulary

    vocabulary = load_vocabulary(vocabularies)
    snapshots = load_snapshots(subjects)
    library = Library(snapshots, vocabulary)
    if not library.skills and (needs_skills or not any(each.is_markdown for each in snapshots[0].focused)):
        scope = snapshots[0].scope
        raise SkillscapeError(f"no skills in {scope.root / scope.focus}: agents and commands are not searched for gaps")
    for warning in library.warnings:
        note(f"warning: {warning}")
    return library


def warn_of_damage(history: History, store: Path) -> None:
    if lines := history.damaged_lines:
        numbers = ", ".join(map(str, lines[:10])) + (", …" if len(lines) > 10 else "")
        note(f"warning: {store}: skipped and kept damaged line{'s' * (len(lines) > 1)} {numbers}")


def _history(given: Path | None) -> History:
    """Reviews only refine the advice, so trouble with the user's own store does not stop it."""
    from tuiapp.features.reviews.store import History, default_store, read_history

    store = given.expanduser() if given else default_store()
    try:
        history = read_history(store)
    except SkillscapeError as error:
        if given:
            raise
        note(f"warning: {error}")
        return History()
    warn_of_damage(history, store)
    return history


def emit_parts(parts: Iterable[Part], output_format: str, colours: dict[str, str] | None = None) -> None:
    from tuiapp.report.document import as_markdown, as_outline

    if output_format == "markdown":
        emit(as_markdown(parts))
    else:
        emit(as_outline(parts), colours)


def _print_survey(library: Library, history: History, output_format: str) -> None:
    from tuiapp.features.gaps.survey import survey
    from tuiapp.features.routing.ranker import Ranker
    from tuiapp.features.routing.rivals import find_rivals
    from tuiapp.report.gaps.data import survey_data
    from tuiapp.report.gaps.text import survey_parts

    result = survey(library, history.sections_used)
    rivals = find_rivals(Ranker(library.snapshots))
    if output_format == "json":
        emit_json(survey_data(result, rivals))
    else:
        emit_parts(survey_parts(result, rivals, library), output_format)


def _print_answer(
    task: str,
    library: Library,
    history: History,
    output_format: str,
    issue: bool,
    domains: tuple[str, ...],
    repository: str | None,
) -> None:
    from tuiapp.features.gaps.answer import gaps_to_draft
    from tuiapp.features.gaps.search import search
    from tuiapp.features.gaps.survey import advise
    from tuiapp.report.gaps.data import answer_data
    from tuiapp.report.gaps.issue import draft_issue, without_controls
    from tuiapp.report.gaps.text import answer_parts, draft_parts
    from tuiapp.report.gaps.wording import no_domain_message

    answer = search(without_controls(task), library)
    if not answer.covers:
        raise SkillscapeError(no_domain_message(answer, library))
    advice = advise(answer.listed_skills, library, history.sections_used)
    drafts = [draft_issue(gap, answer, library, repository) for gap in gaps_to_draft(answer, issue, domains)]
    if output_format == "json":
        emit_json(answer_data(answer, advice, drafts))
        return
    parts = [*answer_parts(answer, advice, library), *(draft_parts(drafts) if issue or domains else ())]
    emit_parts(parts, output_format, _COLOURS)
