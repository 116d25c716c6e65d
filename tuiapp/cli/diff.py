"""`skillscape diff`."""

import click

from tuiapp.cli.options import Subject, format_option, takes_subject
from tuiapp.cli.output import emit, emit_json


@click.command("diff")
@click.option("--against", required=True, metavar="GIT_REF", help="The commit, branch or tag to compare with.")
@format_option("text", "markdown", "json")
@takes_subject
def command(subject: Subject, against: str, output_format: str) -> None:
    """Show what changed in fields, phases, calls, tokens and findings since a commit. No file is touched."""
    from tuiapp.core.analysis.changes.compare import compare
    from tuiapp.report.change_report import changes_data, changes_markdown, changes_text

    workspace = subject.workspace()
    now = workspace.load()
    changes = compare(workspace.at_commit(against), now)
    if output_format == "json":
        emit_json(changes_data(now, changes, against))
    elif output_format == "markdown":
        emit(changes_markdown(now, changes, against))
    else:
        emit(changes_text(now, changes, against), {r"^added\b": "green", r"^removed\b": "red", r"^changed\b": "yellow"})
