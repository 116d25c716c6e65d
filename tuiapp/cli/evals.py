"""`skillscape evals`."""

from pathlib import Path

import click

from tuiapp.cli.options import format_option
from tuiapp.cli.output import emit, emit_json

_COLOURS = {
    r"(?<=^  )(?:Critical|High)(?=  )": "red",
    r"(?<=^  )Medium(?=  )|^Warnings$": "yellow",
    r"^(?:Skill Analysis Report: .*|\d\. .*|Comparison with .*|Iterations)$": "cyan",
}


@click.command("evals")
@click.argument("path", default=".", type=click.Path(path_type=Path))
@click.option("--iteration", metavar="NAME", help="The iteration to report. Default: the highest readable one.")
@format_option("text", "markdown", "json")
def command(path: Path, iteration: str | None, output_format: str) -> None:
    """Report how a skill did against its baseline, and what to mend first. Runs no evals.

    PATH is an iteration, its benchmark.json, a folder above them, or the skill that they lie in or beside.
    """
    from tuiapp.features.evals.analysis import analyse_path
    from tuiapp.features.evals.disk import Disk
    from tuiapp.report.evals.data import evals_data
    from tuiapp.report.evals.markdown import evals_markdown
    from tuiapp.report.evals.text import evals_text

    analysis = analyse_path(Disk(), path, iteration)
    if output_format == "json":
        emit_json(evals_data(analysis))
    elif output_format == "markdown":
        emit(evals_markdown(analysis))
    else:
        emit(evals_text(analysis), _COLOURS)
