"""`skillscape undo`."""

from pathlib import Path

import click

from tuiapp.cli.editing import Outcome, dry_run_option
from tuiapp.cli.options import format_option, recover


@click.command("undo")
@click.argument("path", required=False, default=".", type=click.Path(path_type=Path))
@dry_run_option
@format_option("text", "json")
def command(path: Path, dry_run: bool, output_format: str) -> None:
    """Reverse the last edit that Skillscape made here, a fix included."""
    from tuiapp.core.discovery.locate import locate
    from tuiapp.core.files import journal

    was_cut_short = recover(path)
    scope = locate(path)
    outcome = Outcome(scope, output_format, dry_run)
    if was_cut_short:  # that was the last edit, and the one before it must stay
        outcome.print("Undo an edit that was cut short", [])
        return
    record = journal.last(scope.root)
    if not dry_run:
        journal.undo(record)
    outcome.print(f"Undo '{record.title}'", record.inverse(scope.root))
