"""`skillscape review`."""

import os
import sys
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from tuiapp.cli.gaps import emit_parts, load_library, store_option, vocabulary_option, warn_of_damage
from tuiapp.cli.options import Subject, format_option, transcripts_option
from tuiapp.cli.output import emit_json, note
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.text import one_line, printable
from tuiapp.features.reviews.review import QUESTIONS, SYMPTOMS, Outcome, Review

if TYPE_CHECKING:
    from tuiapp.features.usage.overlay import Overlay

_SCALE = "0 no, 1 partly, 2 mostly, 3 fully"
_SCORE = click.Choice(["0", "1", "2", "3"])
_FOR_SUMMARY = ("summary", "task", "library", "usage", "transcripts", "vocabularies", "store", "output_format")


def _score_options(function: Callable[..., None]) -> Callable[..., None]:
    for name, question in reversed(QUESTIONS.items()):
        function = click.option(f"--{name}", type=_SCORE, metavar="N", help=question)(function)
    return function


@click.command("review")
@click.argument("skill", required=False)
@_score_options
@click.option("--task", default="", help="The task that the skill was used for.")
@click.option("--outcome", type=click.Choice(["success", "failure"]), help="How the task ended.")
@click.option(
    "--symptom", "symptoms", multiple=True, type=click.Choice([each.name for each in SYMPTOMS]), help="Repeatable."
)
@click.option("--section", "sections", multiple=True, help="A section that was used. Repeatable.")
@click.option("--correction", "corrections", multiple=True, help="Something you had to correct. Repeatable.")
@click.option("--missing", multiple=True, help="A topic that the skill lacked. Repeatable.")
@click.option("--summary", is_flag=True, help="Print the usage summary of the stored reviews.")
@click.option(
    "--library",
    type=click.Path(path_type=Path),
    metavar="PATH",
    help="With --summary, add the task's gaps in these skills; otherwise, check SKILL against them.",
)
@click.option("--usage", is_flag=True, help="With --summary, add the uses seen in Claude Code's transcripts.")
@transcripts_option
@vocabulary_option
@store_option
@format_option("text", "markdown", "json")
@click.pass_context
def command(
    ctx: click.Context,
    /,
    skill: str | None,
    task: str,
    summary: bool,
    library: Path | None,
    usage: bool,
    transcripts: Path | None,
    vocabularies: tuple[Path, ...],
    store: Path | None,
    output_format: str,
    **answers: Any,
) -> None:
    """Record how well a skill worked, and get a verdict and advice.

    SKILL is a name or a skill's folder. Each score is 0 no, 1 partly, 2 mostly or 3 fully; in a terminal, a missing
    one is asked for. Review after a task, after correcting the model or supplying what the skill lacked, or when much
    of the skill went unused.
    """
    from tuiapp.features.reviews.store import default_store

    store = store.expanduser() if store else default_store()
    task = printable(task.strip())
    if summary:
        _refuse_review_arguments(ctx)
        overlay = _overlay(library, transcripts) if usage or transcripts else None
        _print_summary(store, task, library, vocabularies, overlay, output_format)
    elif usage or transcripts:
        raise click.UsageError("--usage and --transcripts go with --summary.")
    elif skill and skill.strip():
        _record(_review(_skill_name(skill.strip(), library, store), task, **answers), store, output_format)
    else:
        raise click.UsageError("Give a SKILL to review, or --summary.")


def _refuse_review_arguments(ctx: click.Context) -> None:
    """Ignoring them would lose a review."""
    for each in ctx.command.params:
        if each.name not in _FOR_SUMMARY and ctx.get_parameter_source(each.name or "") == ParameterSource.COMMANDLINE:
            raise click.UsageError(
                f"--summary records nothing, so it takes no {each.opts[0].replace('skill', 'SKILL')}."
            )


def _skill_name(given: str, library: Path | None, store: Path) -> str:
    """The name that the explorer knows the skill by."""
    path = Path(os.path.expanduser(given))
    folder = path.parent if path.name == "SKILL.md" else path
    if os.path.isfile(folder / "SKILL.md"):
        snapshot = Subject(folder / "SKILL.md", False, {}, False).snapshot()
        name, home = snapshot.focused[0].name, folder
    elif library:
        snapshot = Subject(library, False, {}, True).snapshot()
        skill = snapshot.find(given if "/" in given else f"skill:{given}")
        name, home = skill.host_name if ":" in given else skill.name, snapshot.scope.root / skill.folder
    elif "/" in given:
        raise SkillscapeError(f"{given} holds no SKILL.md; give a skill's name or folder")
    else:
        name, home = printable(one_line(given)), None
    for above in Path(os.path.realpath(store)).parents:
        if os.path.isfile(above / "SKILL.md") and (above.name == name or (home and above.samefile(home))):
            raise SkillscapeError(
                f"{store} is inside the skill, which would then ship its reviews; give another --store"
            )
    return name


def _review(
    skill: str,
    task: str,
    outcome: Outcome | None,
    symptoms: tuple[str, ...],
    sections: tuple[str, ...],
    corrections: tuple[str, ...],
    missing: tuple[str, ...],
    **given: str | None,
) -> Review:
    lacking = [f"--{name}" for name in QUESTIONS if given[name] is None]
    if lacking and not sys.stdin.isatty():
        raise click.UsageError(f"Missing {', '.join(lacking)}: give each a score ({_SCALE}).")
    scores = {name: int(given[name] or _ask(name)) for name in QUESTIONS}
    return Review(
        time=datetime.now(UTC).replace(microsecond=0),
        skill=skill,
        relevance=scores["relevance"],
        coverage=scores["coverage"],
        precision=scores["precision"],
        accuracy=scores["accuracy"],
        task=task,
        outcome=outcome,
        symptoms=_tidied(symptoms),
        sections=_tidied(sections),
        corrections=_tidied(corrections),
        missing=_tidied(missing),
    )


def _ask(name: str) -> str:
    try:
        return str(click.prompt(f"{QUESTIONS[name]} ({_SCALE})", type=_SCORE, show_choices=False, err=True))
    except click.Abort as error:
        raise SkillscapeError(f"no score for {name}, so nothing was stored") from error


def _tidied(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(printable(text.strip()) for text in texts if text.strip()))


def _record(review: Review, store: Path, output_format: str) -> None:
    from tuiapp.features.reviews.store import append_review
    from tuiapp.report.review_report import review_data, review_parts

    warn_of_damage(append_review(store, review), store)
    if output_format == "json":
        emit_json(review_data(review, store))
    else:
        emit_parts(review_parts(review, store), output_format)


def _overlay(library: Path | None, transcripts: Path | None) -> "Overlay":
    from tuiapp.features.usage.overlay import Overlay, without_plugin
    from tuiapp.features.usage.store import read_history

    history = read_history(transcripts, cached=True)
    return Overlay(Subject(library, False, {}, True).snapshot(), history) if library else without_plugin(history)


def _print_summary(
    store: Path,
    task: str,
    library: Path | None,
    vocabularies: tuple[Path, ...],
    overlay: "Overlay | None",
    output_format: str,
) -> None:
    from tuiapp.features.gaps.search import search
    from tuiapp.features.reviews.store import read_history
    from tuiapp.features.reviews.summary import summarise
    from tuiapp.report.review_report import summary_data, summary_parts

    history = read_history(store)
    warn_of_damage(history, store)
    skills = load_library([Subject(library, False, {}, True)], vocabularies) if library else None
    summary = summarise(history.reviews, task)
    answer = search(summary.task, skills) if skills and summary.task else None
    if library and not summary.task:
        note("warning: --library was not searched, because the reviews have no one task; give --task")
    if output_format == "json":
        emit_json(summary_data(summary, answer, overlay))
    else:
        emit_parts(summary_parts(summary, answer, overlay), output_format)
