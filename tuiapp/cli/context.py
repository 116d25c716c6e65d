"""`skillscape context`."""

from dataclasses import replace
from functools import partial

import click

from tuiapp.cli.options import Subject, format_option, takes_subject
from tuiapp.cli.output import emit, emit_json


@click.command("context")
@format_option("text", "json")
@click.option("--listing", is_flag=True, help="Also print the skill listing as the model gets it.")
@partial(takes_subject, allow_both=True)
def command(subject: Subject, output_format: str, listing: bool) -> None:
    """Show the tokens that are always loaded, loaded on invocation and loaded on demand."""
    from tuiapp.report.context_report import context_data, context_text

    snapshot = subject.snapshot()
    installed = replace(subject, installed=True).workspace().complete() if subject.beside_installed else None
    if output_format == "json":
        emit_json(context_data(snapshot, installed))
    else:
        emit(context_text(snapshot, listing, installed), {"█+": "red", "▓+": "blue", "░+": "cyan"})
