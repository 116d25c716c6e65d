"""Printing results."""

import os
import re
from collections.abc import Mapping

import click

from tuiapp.core.base.text import printable, without_lone_surrogates

DIFF_COLOURS = {r"^\+(?!\+\+ ).*": "green", r"^-(?!-- ).*": "red", r"^@@.*": "cyan"}


def emit(text: str, colours: Mapping[str, str] | None = None) -> None:
    """Print a result as text. On a terminal, what matches a pattern in `colours` gets that colour."""
    text = printable(text.rstrip("\n"))
    if not os.environ.get("NO_COLOR"):
        for pattern, colour in (colours or {}).items():
            text = re.sub(pattern, click.style(r"\g<0>", fg=colour), text, flags=re.MULTILINE)
    click.echo(text)


def emit_json(data: object) -> None:
    import json

    import msgspec

    click.echo(msgspec.json.format(without_lone_surrogates(json.dumps(data, allow_nan=False)), indent=2))


def note(text: str) -> None:
    """Print progress or a warning, apart from the result."""
    click.echo(printable(text), err=True)
