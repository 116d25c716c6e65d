"""Arguments and flags that several commands share."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from tuiapp.cli.output import note
from tuiapp.core.base.tokens import FAMILIES

if TYPE_CHECKING:
    from tuiapp.core.model.snapshot import Snapshot
    from tuiapp.core.workspace import Workspace

F = TypeVar("F", bound=Callable[..., Any])

_SETTING_FLAGS: dict[str, tuple[Any, str]] = {
    "window": (int, "The context window, in tokens."),
    "tokenizer": (click.Choice(list(FAMILIES)), "The tokenizer family: Claude 3 to 4.6, or 4.7 and later."),
    "nesting_limit": (int, "How deep agents may nest."),
    "agent_tokens": (int, "Planning figure: tokens per agent."),
    "skill_tokens": (int, "Planning figure: tokens per skill."),
    "overhead_tokens": (int, "Planning figure: overhead per agent."),
}
no_cache_option = click.option("--no-cache", is_flag=True, help="Neither read nor write the disk cache.")


@dataclass(frozen=True)
class Subject:
    """What a command was asked to look at."""

    path: Path
    installed: bool
    overrides: dict[str, object]
    cached: bool
    beside_installed: bool = False
    """Whether both PATH and `--installed` were given. The subject is then PATH."""

    def workspace(self, all_phases: bool = True) -> Workspace:
        from tuiapp.core.discovery.locate import config_folder, locate, locate_installed
        from tuiapp.core.workspace import Workspace

        recover(config_folder() if self.installed else self.path)
        scope = locate_installed() if self.installed else locate(self.path)
        return Workspace(scope, self.overrides, cached=self.cached, all_phases=all_phases)

    def snapshot(self) -> Snapshot:
        return self.workspace().load()


def recover(path: Path) -> bool:
    """Take back any edit there that was cut short, and say whether there was one. PATH may be missing until then."""
    from tuiapp.core.files import journal

    said = journal.recover(Path(os.path.realpath(os.path.expanduser(path))))
    for line in said:
        note(line)
    return bool(said)


def takes_subject(function: Callable[..., None], allow_both: bool = False) -> Callable[..., None]:
    """Give a command PATH, `--installed` and the settings, as its `subject` argument."""

    @functools.wraps(function)
    def command(path: Path | None, installed: bool, no_cache: bool, **arguments: Any) -> None:
        both = bool(path and installed)
        if both and not allow_both:
            raise click.UsageError("Give PATH or --installed, not both.")
        flags = {name: arguments.pop(name) for name in _SETTING_FLAGS}
        overrides = {name: value for name, value in flags.items() if value is not None}
        function(subject=Subject(path or Path(), installed and not both, overrides, not no_cache, both), **arguments)

    no_cache_option(command)
    for name, (kind, description) in reversed(_SETTING_FLAGS.items()):
        click.option(f"--{name.replace('_', '-')}", type=kind, help=description)(command)
    place = "alone or beside PATH" if allow_both else "in place of PATH"
    click.option("--installed", is_flag=True, help=f"Your own skills and plugins, {place}.")(command)
    click.argument("path", required=False, type=click.Path(path_type=Path))(command)
    return command


def format_option(*formats: str) -> Callable[[F], F]:
    """`--format`, passed as `output_format`. The first is the default."""
    return click.option("--format", "output_format", type=click.Choice(formats), default=formats[0], show_default=True)


transcripts_option = click.option(
    "--transcripts",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Read Claude Code's transcripts from here, in place of ~/.claude/projects.",
)
