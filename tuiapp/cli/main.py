"""The `skillscape` command."""

import gc
import importlib
import io
import os
import sys

import click

from tuiapp import __version__
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.text import one_line, printable

DEFAULT_COMMAND = "explore"
JOBS = {
    "See what it does": {
        "explore": "Open the explorer (the default).",
        "trace": "What happens when a skill runs, step by step.",
        "analyze": "Phases, complexity and recommendations.",
        "graph": "Who calls whom.",
        "chains": "Agent chains, and whether they can run.",
        "context": "What it costs in tokens.",
        "diff": "What changed since a commit.",
    },
    "Check it": {
        "check": "What will break.",
        "route": "Which skill has the words of a request.",
    },
    "Change it": {
        "rename": "Rename a component or file everywhere.",
        "extract": "Move sections of a skill to references/.",
        "new": "Create a plugin, skill, agent or command.",
        "undo": "Reverse the last edit.",
    },
    "Learn from real runs": {
        "usage": "What really happened, from transcripts.",
        "evals": "Learn from eval results.",
        "review": "Record how well a skill worked.",
    },
    "Keep a library": {
        "gaps": "Which skill is missing for a task.",
        "deploy": "Copy a library into a skills folder.",
    },
    "Set it up": {
        "lsp": "The language server, for your editor.",
        "completion": "Print the shell completion script.",
    },
}
COMMANDS = [name for commands in JOBS.values() for name in commands]
"""Each is `command` in the module of its name, which is imported only when it runs."""


class Refusal(click.ClickException):
    exit_code = 2

    def show(self, file: object = None) -> None:
        click.echo(f"skillscape: {printable(one_line(self.message))}", err=True)


def _refuse_misspelt(word: str) -> None:
    from difflib import get_close_matches

    if meant := get_close_matches(word, COMMANDS, 1, cutoff=0.75):
        raise Refusal(f"{word} is neither a command nor a path; did you mean {meant[0]}?")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"tuiapp.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write("\nCommands:\n")
        width = max(map(len, COMMANDS))
        for job, commands in JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in commands.items()])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing and (not args or args[0] not in (*COMMANDS, "-h", "--help", "--version")):
            if args and args[0].isalpha() and not os.path.lexists(args[0]):
                _refuse_misspelt(args[0])
            args = [DEFAULT_COMMAND, *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            raise Refusal(f"{error.format_message()} See --help.") from error
        except SkillscapeError as error:
            raise Refusal(str(error)) from error
        except KeyboardInterrupt:
            ctx.exit(130)


@click.group(
    "skillscape",
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    subcommand_metavar="[PATH | COMMAND [ARGS]...]",
)
@click.version_option(__version__, message="skillscape %(version)s")
def main() -> None:
    """See what a Claude Code plugin will do, and see it again on every save.

    \b
    skillscape [PATH]        explore PATH, or the current folder
    skillscape --demo        explore a scratch copy of the sample plugin
    skillscape --installed   explore your own skills and plugins

    PATH is a marketplace, a plugin, a project with .claude/, a library of skills, a skill's folder or one file.
    """


def run() -> None:
    # Loading makes many objects and little garbage, so collecting at the usual pace only costs time.
    gc.set_threshold(50_000, 20, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a character that the encoding lacks comes out as "?"
    try:
        main()
    finally:
        gc.freeze()  # spares the collection at exit
