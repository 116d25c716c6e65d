"""`skillscape completion`."""

import click


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(ctx: click.Context, shell: str) -> None:
    """Print the shell completion script. Load it with: eval "$(skillscape completion bash)"."""
    from click.shell_completion import shell_complete

    shell_complete(ctx.find_root().command, {}, "skillscape", "_SKILLSCAPE_COMPLETE", f"{shell}_source")
