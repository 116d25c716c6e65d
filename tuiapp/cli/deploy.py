"""`skillscape deploy`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tuiapp.cli.options import format_option
from tuiapp.cli.output import emit, emit_json, note

if TYPE_CHECKING:
    from tuiapp.features.deploy.model.plan import Progress
    from tuiapp.features.deploy.model.request import Mode, Request, Selection

_PATH = click.Path(path_type=Path)
_WAITING = "Another run holds the target; waiting for it."
_COLOURS = {
    r"^  (?:add|added)\b": "green",
    r"^  (?:update|updated|prune|pruned)\b": "cyan",
    r"^  (?:skip|skipped|left)\b|^warning:": "yellow",
    r"^  (?:fail|failed)\b|^Error:": "red",
}


@click.command("deploy")
@click.argument("source", required=False, type=click.Path())
@click.option("--target", metavar="DIR", help="The skills folder, such as ~/.claude/skills. It has no default.")
@click.option("--dry-run", is_flag=True, help="Check and print the plan; write nothing.")
@click.option("--force", is_flag=True, help="Replace edited or foreign folders, after a backup.")
@click.option("--fix-references", is_flag=True, help="Mend names and links in the copies.")
@click.option("--prune", is_flag=True, help="Remove deployed skills that have left SOURCE.")
@click.option("--rollback", is_flag=True, help="Undo the latest deploy; SOURCE may be omitted.")
@click.option("--mode", type=click.Choice(["flat", "hierarchical"]), help="The layout of a new target. [default: flat]")
@click.option("--only", metavar="NAME", multiple=True, help="Choose a skill by name or path.")
@click.option("--bundle", "bundles", multiple=True, help="Choose a skills.list, its folder, or a name in .bundles/.")
@click.option("--tag", "tags", multiple=True, help="Choose the skills with this tag.")
@click.option("--category", "categories", multiple=True, help="Choose a category, toolchain or parent folder.")
@click.option("--with-dependencies", is_flag=True, help="Add the skills that chosen ones call, link to or require.")
@click.option(
    "--write-bundle", metavar="FILE", type=_PATH, help="Save the choice as a new skills.list; deploy nothing."
)
@click.option("--window", type=int, help="The context window in tokens, which sets the listing's budget.")
@click.option("--verbose", is_flag=True, help="List every file and rewrite.")
@format_option("text", "json")
def command(
    source: str | None,
    target: str | None,
    dry_run: bool,
    force: bool,
    fix_references: bool,
    prune: bool,
    rollback: bool,
    mode: Mode | None,
    write_bundle: Path | None,
    window: int | None,
    verbose: bool,
    output_format: str,
    **choice: Any,
) -> None:
    """Copy the skills of SOURCE, a nested library, into the flat folder that Claude Code loads.

    SOURCE is never changed, your own edits in the target are never lost, and a deploy can be undone.
    Repeating a flag that chooses skills means "or"; different flags mean "and".

    Exit 0: all done. Exit 1: something was skipped or failed. Exit 2: refused before any change.
    """
    from tuiapp.core.discovery.locate import locate
    from tuiapp.core.files.settings import read_settings
    from tuiapp.features.deploy.model.request import Options, Request, Selection

    selection = Selection(**choice)
    if rollback and (selection != Selection() or write_bundle or prune or fix_references):
        raise click.UsageError("--rollback undoes a whole deploy, so it takes no flag that chooses or changes skills.")
    if not source and not rollback:  # an unset shell variable must not mean the current folder
        raise click.UsageError("Give SOURCE, the library to deploy.")
    if source and write_bundle:
        _save_bundle(Path(source), selection, write_bundle, dry_run, output_format)
        return
    if not target:
        raise click.UsageError("Give --target DIR, such as ~/.claude/skills; there is no default.")
    options = Options(mode=mode, force=force, fix_references=fix_references, prune=prune, selection=selection)
    request = Request(None, Path(target), options)
    if source and not rollback:
        settings = read_settings(locate(Path(source)), {} if window is None else {"window": window})
        request = Request(Path(source), Path(target), options, settings)
    _run(request, dry_run, verbose, output_format)


def _run(request: Request, dry_run: bool, verbose: bool, output_format: str) -> None:
    from tuiapp.features.deploy.model.plan import Outcome
    from tuiapp.features.deploy.runs import carry_out, preview
    from tuiapp.report.deploy.data import deploy_data
    from tuiapp.report.deploy.text import deploy_text

    if dry_run:
        outcome = Outcome(plan=preview(request), dry_run=True)
    else:
        with _progress_bar() as report:
            outcome = carry_out(request, report)
    if output_format == "json":
        emit_json(deploy_data(outcome))
    else:
        emit(deploy_text(outcome, verbose), _COLOURS)
    if not outcome.complete:
        click.get_current_context().exit(1)


def _save_bundle(source: Path, selection: Selection, file: Path, dry_run: bool, output_format: str) -> None:
    from tuiapp.core.base.text import plural
    from tuiapp.features.deploy.planning.selection import choose, write_bundle
    from tuiapp.features.deploy.source.library import Library
    from tuiapp.features.deploy.source.placement import Placement
    from tuiapp.report.deploy.data import bundle_data

    skills = choose(Placement(Library(source), "flat"), selection).skills
    if not dry_run:
        write_bundle(file, skills)
    if output_format == "json":
        emit_json(bundle_data(file, skills, dry_run))
    else:
        done = "Dry run: would write" if dry_run else "Wrote"
        emit("\n".join([*(skill.path for skill in skills), f"{done} {plural(len(skills), 'skill')} to {file}"]))


@contextmanager
def _progress_bar() -> Iterator[Callable[[Progress], None]]:
    """A bar on a terminal; elsewhere only word of a wait."""
    if not sys.stderr.isatty():
        yield lambda progress: note(_WAITING) if progress.stage == "waiting" else None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn
    from rich.progress import Progress as Bar

    with Bar(
        "{task.description}", BarColumn(), MofNCompleteColumn(), console=Console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task("Planning", total=None)

        def report(progress: Progress) -> None:
            stage = _WAITING if progress.stage == "waiting" else progress.stage.capitalize()
            bar.update(task, description=stage, completed=progress.done, total=progress.total or None)

        yield report
