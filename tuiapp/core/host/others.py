"""Where other hosts look for skills, and what they make of a skill that is written for Claude Code.

The facts come from each host's source or documentation of 2026. One that could not be verified is left out.
"""

from itertools import pairwise
from typing import Literal

from msgspec import Struct

OTHER_HOST_FOLDERS = frozenset({".agents", ".codex", ".github", ".cursor", ".gemini", ".opencode"})
"""Each may hold a `skills` folder."""
OTHER_MANIFESTS = (".codex-plugin/plugin.json", ".cursor-plugin/plugin.json", "gemini-extension.json")
HOST_WORDS = frozenset({"codex", "copilot", "cursor", "gemini", "opencode"})


def is_copy_for_other_host(path: str) -> bool:
    """Whether it lies among another host's skills, agents or commands, and not in, say, `.github/workflows`.

    Hosts that are not listed above count too: changing such a copy's name without its folder would break it.
    """
    return any(
        top.startswith(".") and top not in ("..", ".claude") and below in ("skills", "agents", "commands", "prompts")
        for top, below in pairwise(path.split("/")[:-1])
    )


Trait = Literal[
    "no-frontmatter",
    "bom",
    "loose-colon",  # description: Use for x: always
    "loose-brackets",  # argument-hint: [a] [b]
    "hint-list",  # argument-hint: [a]
    "flow-style",  # allowed-tools: [Read, Grep]
    "metadata-text",
    "no-name",
    "long-name",
    "name-form",
    "name-not-folder",
    "name-not-ascii",
    "name-with-separator",
    "no-description",
    "long-description",
    "long-compatibility",
    "extra-keys",
    "user-only",
    "when-to-use",
    "fork",
    "arguments",
    "inline-shell",
    "path-variable",
]


class OtherHost(Struct, frozen=True, kw_only=True):
    title: str
    folders: tuple[str, ...] = ()
    """The folders of a project whose `skills/` it reads. With none, the place is not judged."""
    home_folders: tuple[str, ...] = ()
    depth: int | None = None
    """How many levels below `skills/` it looks, if it stops."""
    manifest: str = ""
    """A file without which it loads no plugin."""
    skips: tuple[Trait, ...] = ()
    differs: dict[Trait, str] = {}
    """What happens instead."""


LONGEST_NAME = 64
LONGEST_DESCRIPTION = 1_024
LONGEST_COMPATIBILITY = 500
SPEC_KEYS = ("name", "description", "license", "compatibility", "metadata", "allowed-tools")

_WHEN_TO_USE: dict[Trait, str] = {"when-to-use": "the key is not read, so move its trigger words to the description"}
_CLAUDE_ONLY: dict[Trait, str] = _WHEN_TO_USE | {
    "user-only": "the key is ignored, so the model may start the skill by itself",
    "fork": "the skill runs in the conversation instead",
    "arguments": "it stays as text",
    "inline-shell": "the command is not run",
    "path-variable": "it stays as text, so write the path from the skill's folder",
}

HOSTS: dict[str, OtherHost] = {
    "codex": OtherHost(
        title="Codex",
        folders=(".agents", ".codex"),
        home_folders=(".agents", ".codex"),
        depth=6,
        skips=("no-frontmatter", "metadata-text", "long-name", "no-description"),
        differs=_CLAUDE_ONLY
        | {
            "user-only": "the key is ignored, so set policy.allow_implicit_invocation: false in agents/openai.yaml",
            "long-description": "the listing cuts it there",
        },
    ),
    "copilot": OtherHost(
        title="Copilot CLI",
        folders=(".agents", ".github", ".claude"),
        home_folders=(".agents", ".copilot"),
        skips=("loose-colon", "hint-list", "name-not-ascii", "long-description"),
        differs=_WHEN_TO_USE
        | {"arguments": "its skill tool does not fill it", "inline-shell": "the command is not run"},
    ),
    "cursor": OtherHost(
        title="Cursor",
        folders=(".agents", ".cursor", ".claude", ".codex"),
        home_folders=(".agents", ".cursor", ".claude", ".codex"),
        skips=("no-description",),
        differs=_WHEN_TO_USE,
    ),
    "gemini": OtherHost(
        title="Gemini CLI",
        folders=(".agents", ".gemini"),
        home_folders=(".agents", ".gemini"),
        depth=1,
        manifest="gemini-extension.json",
        skips=("no-frontmatter", "bom", "no-name", "no-description"),
        differs=_CLAUDE_ONLY | {"name-with-separator": "each becomes a hyphen"},
    ),
    "opencode": OtherHost(
        title="OpenCode",
        folders=(".agents", ".opencode", ".claude"),
        home_folders=(".agents", ".claude"),
        skips=("no-frontmatter", "loose-brackets", "no-name"),
        differs=_CLAUDE_ONLY
        | {
            "no-description": "the skill loads but is not listed",
            "arguments": "it is filled only if the user types the skill's name, and $1 is then the first",
            "inline-shell": "the command runs only if the user types the skill's name",
        },
    ),
    "spec": OtherHost(
        title="the Agent Skills specification",
        skips=(
            *("no-frontmatter", "bom", "loose-colon", "loose-brackets", "flow-style", "extra-keys"),
            *("no-name", "long-name", "name-form", "name-not-folder"),
            *("no-description", "long-description", "long-compatibility"),
        ),
        differs=dict.fromkeys(("arguments", "inline-shell", "path-variable"), "it defines no substitutions"),
    ),
}
