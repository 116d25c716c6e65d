"""`skillscape trace`."""

import os

import click

from tuiapp.cli.options import Subject, format_option, takes_subject
from tuiapp.cli.output import emit, emit_json


@click.command("trace")
@click.option("--from", "name", metavar="NAME", help="The skill, command or agent. Not needed if PATH holds only one.")
@format_option("text", "markdown", "json")
@takes_subject
def command(subject: Subject, name: str | None, output_format: str) -> None:
    """Show what happens when a skill, command or agent runs, step by step."""
    from tuiapp.core.analysis.trace.pages import Pages
    from tuiapp.core.analysis.trace.steps import Root
    from tuiapp.core.base.errors import SkillscapeError
    from tuiapp.report.trace.formats import trace_data, trace_markdown, trace_text

    try:
        snapshot = subject.snapshot()
    except SkillscapeError as error:
        if name is None and len(subject.path.parts) == 1 and not os.path.lexists(subject.path):
            raise SkillscapeError(f"{error}. If it is a name, give --from {subject.path}") from error
        raise
    written = [each for each in snapshot.focused if each.is_markdown]
    if name is None and len(written) != 1:
        raise click.UsageError("Say which skill, command or agent to follow, with --from NAME.")
    component = written[0] if name is None else snapshot.find(name)
    if not component.is_markdown:
        raise SkillscapeError(f"only a skill, command or agent has steps to follow, and {name} is a {component.kind}")
    root = Root(Pages(snapshot), component)
    if output_format == "json":
        emit_json(trace_data(root, snapshot.scope))
    else:
        emit((trace_text if output_format == "text" else trace_markdown)(root, snapshot.scope))
