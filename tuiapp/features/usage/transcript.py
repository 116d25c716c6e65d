"""All that is kept of one transcript: names, counts, times and digests.

Transcripts hold prompts and secrets. So an id, a path or a command is kept only as a digest, which can be compared
with the digest of something in the plugin, and cannot be shown.
"""

import re
import struct
from hashlib import blake2b
from typing import Literal

from msgspec import Struct

Kind = Literal["skill", "agent"]
"""Transcripts do not tell a command from a skill."""
Outcome = Literal["used", "failed", "cancelled", "preloaded", "active"]
"""`active` is no start of its own: the skill was running already."""
Reason = Literal["unknown-name", "not-invocable", "bad-input", "shell-command", "other"]

NOBODY = -1
MESSAGE = struct.Struct("<Qq4Ii??")
"""An API message: id, time, four token counts, the active skill's start, is it final, is it an agent's line."""

NOT_A_NAME = "(not a name)"
_NAME = re.compile(r"[\w:.@/-]{1,120}(?: [\w:.&-]{1,30}){0,4}")
_IN_CACHE = re.compile(r"/(?:plugins/cache|cache(?=(?:/[^/]+){3}/skills/))/[^/]+/([^/]+)/[^/]+(?=/)")


def digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest())


def as_name(text: str) -> str:
    """A model can put anything where a name belongs. What does not look like one is not kept."""
    name = text.strip().removeprefix("/")
    return name if _NAME.fullmatch(name) else NOT_A_NAME


def in_plugin_cache(path: str) -> tuple[str, str] | None:
    """For a path in an installed plugin of any version, the plugin's name and the path inside it."""
    match = _IN_CACHE.search(path)
    return (match[1], path[match.end() + 1 :]) if match else None


class Start(Struct, array_like=True, gc=False):
    """A skill or an agent was asked for."""

    key: int
    """The same in every copy of the record."""
    kind: Kind
    name: str
    time: int
    """In milliseconds since 1970, as all times here are. 0 is unknown."""
    outcome: Outcome = "used"
    typed: bool = False
    caller: int = NOBODY
    """The active skill, as an index into the transcript's starts."""
    sidechain: bool = False
    answered: bool = False
    reason: Reason = "other"
    plugin: str = ""
    """The installed plugin that a skill's folder lies in."""
    folder: int = 0
    agent_id: int = 0
    duration: int | None = None


class FileUse(Struct, array_like=True, gc=False):
    """A file that may be a skill's was read, or named in a shell command."""

    key: int
    time: int
    run: bool
    caller: int
    installed: int
    """The digest of `PLUGIN/PATH`, for a file in an installed plugin."""
    folder: int
    """The skill's folder."""
    inner: int
    """The path from that folder."""


class HookError(Struct, array_like=True, gc=False):
    key: int
    time: int
    event: str
    commands: tuple[int, ...]
    """One of these failed. A summary of Stop hooks does not say which."""
    run: int
    from_summary: bool = False
    exit_code: int | None = None


class Transcript(Struct, array_like=True):
    agent_id: int = 0
    """Set in an agent's own file."""
    agent: tuple[Kind, str] | None = None
    """Whose run it is, by the file beside it."""
    first: int = 0
    last: int = 0
    folders: tuple[int, ...] = ()
    """The working directory at the start, and each folder above it."""
    has_records: bool = False
    broken_lines: int = 0
    starts: list[Start] = []
    messages: bytearray = bytearray()
    files: list[FileUse] = []
    hook_errors: list[HookError] = []
    reported_runs: set[int] = set()
    """Runs of hooks whose error or block has a record of its own."""
    durations: dict[int, int] = {}
    """Of background agents, by id."""

    # The rest lets reading go on where it stopped.
    offset: int = 0
    stamp: tuple[int, int] = (0, 0)
    """The file's size and time of change."""
    checksum: int = 0
    active: int = NOBODY
    typed: int = NOBODY
    awaits_body: int = NOBODY
    calls: dict[int, int] = {}
    """The starts that have no result yet, by key."""
    launched: dict[int, int] = {}
    """The calls that started a skill, whose body names the call."""
    named: dict[str, int] = {}
    """The latest start of each skill."""
    reads: dict[int, FileUse] = {}
    """Reads that have no result yet."""
    skill_folders: dict[int, int] = {}
    """The length of each skill's folder, by its digest."""
