"""`skillscape chains`."""

import click

from tuiapp.cli.options import Subject, format_option, takes_subject
from tuiapp.cli.output import emit, emit_json

_COLOURS = {r"^  cannot run\b": "red", r"^  loop\b": "yellow"}


@click.command("chains")
@format_option("text", "json")
@takes_subject
def command(subject: Subject, output_format: str) -> None:
    """Show each chain of agents that start agents: its depth, its cost and whether it can run."""
    from tuiapp.core.analysis.chains.search import focused_chains
    from tuiapp.report.chain_report import chains_data, chains_text

    # Finding nothing is a result here, so a folder without components is not refused.
    snapshot = subject.workspace().complete()
    chains = focused_chains(snapshot)
    if output_format == "json":
        emit_json(chains_data(snapshot, chains))
    else:
        emit(chains_text(snapshot, chains, str(snapshot.scope.root if subject.installed else subject.path)), _COLOURS)
