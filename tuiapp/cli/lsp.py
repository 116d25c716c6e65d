"""`skillscape lsp`."""

import click


@click.command("lsp")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors add it
def command() -> None:
    """Serve an editor with the Language Server Protocol, on stdin and stdout."""
    from tuiapp.lsp.main import serve

    click.get_current_context().exit(serve())
