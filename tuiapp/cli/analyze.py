"""`skillscape analyze`."""

import click

from tuiapp.cli.options import Subject, format_option, takes_subject
from tuiapp.cli.output import emit_json


@click.command("analyze")
@format_option("json")
@takes_subject
def command(subject: Subject, output_format: str) -> None:
    """Show the phases, complexity and recommendations of each skill."""
    from tuiapp.report.snapshot_data import snapshot_data

    snapshot = subject.snapshot()
    emit_json(snapshot_data(snapshot, snapshot.focused))
