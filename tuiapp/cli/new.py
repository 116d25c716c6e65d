"""`skillscape new`."""

from pathlib import Path

import click

from tuiapp.cli.editing import Outcome, dry_run_option
from tuiapp.cli.options import Subject, format_option, no_cache_option


@click.command("new")
@click.argument("kind", type=click.Choice(["plugin", "skill", "agent", "command"]))
@click.argument("name")
@click.argument("path", required=False, default=".", type=click.Path(path_type=Path))
@dry_run_option
@no_cache_option
@format_option("text", "json")
def command(kind: str, name: str, path: Path, dry_run: bool, no_cache: bool, output_format: str) -> None:
    """Create a plugin in PATH/NAME, or a skill, agent or command in the plugin at PATH."""
    from tuiapp.ide.new import new_component, new_plugin

    snapshot = Subject(path, False, {}, not no_cache).workspace(all_phases=False).complete()
    edit = new_plugin(snapshot, name) if kind == "plugin" else new_component(snapshot, kind, name)
    Outcome(snapshot.scope, output_format, dry_run).make(edit)
