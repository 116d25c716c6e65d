"""`skillscape graph`."""

import click

from tuiapp.cli.options import Subject, format_option, takes_subject
from tuiapp.cli.output import emit, emit_json

_COLOURS = {r"(?<=  )missing(?=  )": "red", r"\bcycle$": "yellow"}


@click.command("graph")
@click.option("--from", "caller", metavar="NAME", help="Only what NAME calls, directly or not.")
@click.option("--to", "callee", metavar="NAME", help="Only what calls NAME, directly or not.")
@click.option("--depth", type=click.IntRange(min=1), help="With --from or --to, follow at most this many calls.")
@click.option("--mentions", is_flag=True, help="Also show names that are mentioned but not called.")
@click.option("--possible/--no-possible", default=None, help="Show possible calls; the default, except in JSON.")
@format_option("text", "mermaid", "dot", "json")
@takes_subject
def command(
    subject: Subject,
    caller: str | None,
    callee: str | None,
    depth: int | None,
    mentions: bool,
    possible: bool | None,
    output_format: str,
) -> None:
    """Show who calls whom, with the line of each call."""
    from tuiapp.core.analysis.graph.call_graph import CallGraph, Direction, extract
    from tuiapp.report.graph_report import graph_data, graph_dot, graph_mermaid, graph_text

    if depth and caller is None and callee is None:
        raise click.UsageError("--depth needs --from or --to.")
    snapshot = subject.snapshot()
    names: dict[Direction, str | None] = {"callees": caller, "callers": callee}
    graph = CallGraph(snapshot, mentions=mentions, possible=output_format != "json" if possible is None else possible)
    part = extract(graph, {way: snapshot.find(name).id for way, name in names.items() if name is not None}, depth)
    if output_format == "json":
        emit_json(graph_data(graph, part))
    elif output_format == "text":
        emit(graph_text(graph, part), _COLOURS)
    else:
        emit(graph_dot(graph, part) if output_format == "dot" else graph_mermaid(graph, part))
