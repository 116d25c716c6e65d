"""`skillscape [PATH]`."""

import os
import sys
from dataclasses import replace
from pathlib import Path

import click

from tuiapp.cli.options import Subject, takes_subject, transcripts_option
from tuiapp.cli.output import emit, note


@click.command("explore")
@click.option("--demo", is_flag=True, help="Open a scratch copy of the sample plugin.")
@click.option(
    "--theme", type=click.Choice(["dark", "light"]), default="dark", envvar="SKILLSCAPE_THEME", show_envvar=True
)
@transcripts_option
@takes_subject
def command(subject: Subject, demo: bool, theme: str, transcripts: Path | None) -> None:
    """Open the explorer on PATH, or on the current folder. Without a terminal, print the overview."""
    greeting = ""
    if transcripts:
        subject = replace(subject, overrides={**subject.overrides, "usage": True})
    if demo:
        from tuiapp.demo import copy_sample

        if subject.installed or subject.path != Path():
            raise click.UsageError("--demo takes no PATH and no --installed.")
        subject = replace(subject, path=copy_sample(), cached=False)
        greeting = f"Edit this copy and watch: {subject.path}"
    if sys.stdin.isatty() and sys.stdout.isatty():
        _explore(subject, theme, greeting, transcripts, invented=demo and not transcripts)
    else:
        from tuiapp.report.overview import overview_text

        emit(overview_text(subject.snapshot()))
    if demo:
        note(f"The scratch copy of the sample is in {subject.path}")


def _explore(subject: Subject, theme: str, greeting: str, transcripts: Path | None, invented: bool) -> None:
    workspace = subject.workspace()
    try:
        outline = workspace.outline()
        os.environ.setdefault("TEXTUAL_FPS", "240")  # a repaint waits for the next frame
        from tuiapp.demo import TRANSCRIPTS
        from tuiapp.ui.app import Skillscape
        from tuiapp.ui.usage import Usage

        usage = Usage(TRANSCRIPTS if invented else transcripts, cached=subject.cached, invented=invented)
        app = Skillscape(workspace, outline, theme, greeting, usage)
        app.run()
    finally:
        workspace.close()
    if app.return_code:
        sys.exit(app.return_code)
