"""Settings, from flags and an optional `.skillscape.toml`."""

from collections.abc import Mapping
from typing import Annotated, Literal

import msgspec

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.text import nearest

SETTINGS_FILE = ".skillscape.toml"

Positive = Annotated[int, msgspec.Meta(gt=0, le=10**9)]
Tokens = Annotated[int, msgspec.Meta(ge=0, le=10**9)]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    version: Literal[1] = 1
    window: Positive = 200_000
    tokenizer: Literal["claude-3", "claude-4.7"] = "claude-4.7"
    nesting_limit: Positive = 3
    agent_tokens: Tokens = 45_000
    skill_tokens: Tokens = 5_000
    overhead_tokens: Tokens = 10_000
    ignore_rules: tuple[str, ...] = ()
    ignore_paths: tuple[str, ...] = ()
    usage: bool = False


def make_settings(values: Mapping[str, object]) -> Settings:
    known = Settings.__struct_fields__
    for key, value in values.items():
        if key not in known:
            raise SkillscapeError(f"unknown setting '{key}'; try {' or '.join(nearest(key, known, 1) or known)}")
        try:
            msgspec.convert({key: value}, Settings)
        except msgspec.ValidationError as error:
            choices = getattr(Settings.__annotations__[key], "__args__", ())
            allowed = [repr(choice) for choice in choices if isinstance(choice, str | int)]
            cause = f"use {' or '.join(allowed)}" if allowed else str(error).partition(" - at ")[0].lower()
            raise SkillscapeError(f"setting '{key}' cannot be {value!r}: {cause}") from error
    return msgspec.convert(values, Settings)
