"""Settings, from flags and an optional `.skillscape.toml`."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal, get_args

import msgspec

from tuiapp.core.base.correction import Correction
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.text import nearest

SETTINGS_FILE = ".skillscape.toml"

HostName = Literal["codex", "copilot", "cursor", "gemini", "opencode", "spec"]
Positive = Annotated[int, msgspec.Meta(gt=0, le=10**9)]
Tokens = Annotated[int, msgspec.Meta(ge=0, le=10**9)]


class Dismissed(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One `[[dismissed]]` entry. Its path starts at the folder of the settings file."""

    rule: str
    path: str
    subject: str = ""
    reason: str = ""


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    version: Literal[1] = 1
    window: Positive = 200_000
    tokenizer: Literal["claude-3", "claude-4.7"] = "claude-4.7"
    nesting_limit: Positive = 3
    agent_tokens: Tokens = 45_000
    skill_tokens: Tokens = 5_000
    overhead_tokens: Tokens = 10_000
    hosts: tuple[HostName, ...] = ()
    ignore_rules: tuple[str, ...] = ()
    ignore_paths: tuple[str, ...] = ()
    external_names: tuple[str, ...] = ()
    dismissed: tuple[Dismissed, ...] = ()
    max_listing_tokens: Tokens | None = None
    max_invocation_tokens: Tokens | None = None
    corrections: tuple[Correction, ...] = ()
    usage: bool = False


def make_settings(values: Mapping[str, object]) -> Settings:
    known = Settings.__struct_fields__
    for key, value in values.items():
        if key not in known:
            raise SkillscapeError(f"unknown setting '{key}'; try {' or '.join(nearest(key, known, 1) or known)}")
        try:
            msgspec.convert({key: value}, Settings)
        except msgspec.ValidationError as error:
            if key == "hosts":
                names = " or ".join(map(repr, get_args(HostName)))
                raise SkillscapeError(f"setting 'hosts' cannot be {value!r}: use a list of {names}") from error
            if entry := re.search(r"\[(\d+)\]", str(error).partition(" - at ")[2]):
                cause = str(error).partition(" - at ")[0].lower()
                raise SkillscapeError(f"entry {int(entry[1]) + 1} of setting '{key}' is wrong: {cause}") from error
            choices = getattr(Settings.__annotations__[key], "__args__", ())
            allowed = [repr(choice) for choice in choices if isinstance(choice, str | int)]
            cause = f"use {' or '.join(allowed)}" if allowed else str(error).partition(" - at ")[0].lower()
            cause = cause.replace(" | null", "")  # TOML has none
            raise SkillscapeError(f"setting '{key}' cannot be {value!r}: {cause}") from error
    return msgspec.convert(values, Settings)
