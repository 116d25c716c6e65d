"""`skillscape usage`."""

from datetime import datetime
from pathlib import Path

import click

from tuiapp.cli.options import Subject, format_option, takes_subject, transcripts_option
from tuiapp.cli.output import emit, emit_json


@click.command("usage")
@format_option("text", "json")
@transcripts_option
@click.option(
    "--since",
    type=click.DateTime(["%Y-%m-%d", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M:%S%z"]),
    metavar="DATE",
    help="Count from this day on, such as 2026-03-01.",
)
@takes_subject
def command(subject: Subject, output_format: str, transcripts: Path | None, since: datetime | None) -> None:
    """Show what Claude Code's transcripts say really happened: uses, calls, failures and file reads."""
    from tuiapp.features.usage.overlay import Overlay
    from tuiapp.features.usage.store import read_history
    from tuiapp.report.usage.data import usage_data
    from tuiapp.report.usage.text import usage_text

    snapshot = subject.snapshot()
    overlay = Overlay(snapshot, read_history(transcripts, since, cached=subject.cached))
    if output_format == "json":
        emit_json(usage_data(overlay))
    else:
        emit(usage_text(overlay), {"^(?:Failed calls|Hook errors)$": "red", "[▁-▇]+": "blue"})
