"""`skillscape rename`."""

import click

from tuiapp.cli.editing import Outcome, dry_run_option
from tuiapp.cli.options import Subject, format_option, takes_subject


@click.command("rename")
@click.option("--from", "old", metavar="NAME", required=True, help="A skill, agent, command or supporting file.")
@click.option("--to", "new", metavar="NAME", required=True, help="Its new name.")
@click.option("--all", "everywhere", is_flag=True, help="Change the doubtful places too, except in changelogs.")
@dry_run_option
@format_option("text", "json")
@takes_subject
def command(subject: Subject, old: str, new: str, everywhere: bool, dry_run: bool, output_format: str) -> None:
    """Rename a component or supporting file, with every place that surely names it."""
    from tuiapp.ide.rename import find_target, plan_rename
    from tuiapp.report.edit_report import left_data, left_lines

    snapshot = subject.workspace(all_phases=False).load()
    plan = plan_rename(snapshot, find_target(snapshot, old), new)
    ticked = plan.everywhere if everywhere else plan.sure
    left = plan.left(ticked) if dry_run else list(plan.left_afterwards(ticked))
    data = {"left": left_data(snapshot, left), "notes": plan.notes}
    lines = [*left_lines(snapshot, left), *plan.notes]
    Outcome(snapshot.scope, output_format, dry_run, lines, data).make(plan.edit(ticked))
