"""Lines of a transcript as typed records. The host may change the format, so every field is optional."""

import json
from collections.abc import Iterator
from typing import BinaryIO, TypeVar

import msgspec
from msgspec import Raw, Struct

from tuiapp.core.base.limits import TRANSCRIPT_LINE_BYTES

T = TypeVar("T")

_NULL = Raw(b"null")
_KNOWN_TYPES = ("user", "assistant", "system", "attachment")


class Block(Struct, gc=False):
    """Large values stay raw, and are decoded only where they matter."""

    type: str = ""
    id: str = ""
    name: str = ""
    input: Raw = _NULL
    text: Raw = _NULL
    tool_use_id: str = ""
    is_error: bool | None = None
    content: Raw = _NULL


class TokenCounts(Struct, gc=False):
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None


class Message(Struct, gc=False):
    id: str | None = None
    model: str | None = None
    stop_reason: str | None = None
    usage: TokenCounts | None = None
    content: str | list[Block] | None = None


class Record(Struct, gc=False, rename="camel"):
    type: str = ""
    subtype: str | None = None
    uuid: str | None = None
    timestamp: str | None = None
    cwd: str | None = None
    is_meta: bool | None = None
    is_sidechain: bool | None = None
    is_compact_summary: bool | None = None
    attribution_skill: str | None = None
    message: Message | None = None
    tool_use_result: Raw = _NULL
    attachment: Raw = _NULL
    content: Raw = _NULL
    hook_errors: Raw = _NULL
    hook_infos: Raw = _NULL
    hook_run: str | None = msgspec.field(default=None, name="toolUseID")
    source_call: str | None = msgspec.field(default=None, name="sourceToolUseID")


class ToolInput(Struct, gc=False):
    skill: str | None = None
    command: str | None = None
    subagent_type: str | None = None
    file_path: str | None = None


class ToolResult(Struct, gc=False, rename="camel"):
    status: str | None = None
    agent_id: str | None = None
    total_duration_ms: float | None = None


class Attachment(Struct, gc=False, rename="camel"):
    type: str = ""
    hook_event: str | None = None
    command: str | None = None
    exit_code: int | None = None
    prompt: Raw = _NULL
    hook_run: str | None = msgspec.field(default=None, name="toolUseID")


class HookInfo(Struct, gc=False):
    command: str | None = None


class AgentInfo(Struct, gc=False, rename="camel"):
    """A file beside an agent's transcript, or the launch of a forked skill."""

    agent_id: str | None = None
    agent_type: str | None = None
    skill_name: str | None = None


def decoded(raw: Raw | bytes | str, shape: type[T]) -> T | None:
    """The value, if it has that shape."""
    try:
        return msgspec.json.decode(raw, type=shape)
    except (ValueError, msgspec.DecodeError, RecursionError):
        return None


def text_of(raw: Raw) -> str:
    """Content that is a string or a list of blocks, as one text."""
    text = decoded(raw, str)
    if text is None:
        return "\n".join(decoded(block.text, str) or "" for block in decoded(raw, list[Block]) or ())
    return text


class Lines:
    """The records from a file's position on. A last line that is only half written is left for the next time."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.offset = file.tell()
        """Where the next reading starts."""
        self.broken = 0

    def __iter__(self) -> Iterator[Record]:
        decode, readline = msgspec.json.Decoder(Record).decode, self._file.readline
        while line := readline(TRANSCRIPT_LINE_BYTES):
            try:
                record = decode(line)
            except (ValueError, msgspec.DecodeError, RecursionError):
                records, whole = ([], False) if len(line) == TRANSCRIPT_LINE_BYTES else _salvage(line)
                while len(line) == TRANSCRIPT_LINE_BYTES and not line.endswith(b"\n"):
                    line = readline(TRANSCRIPT_LINE_BYTES)
                if not whole and not line.endswith(b"\n"):
                    return
                self.broken += not whole
                self.offset = self._file.tell()
                yield from records
            else:
                self.offset += len(line)
                yield record


def _salvage(line: bytes) -> tuple[list[Record], bool]:
    """The records in a line that strict decoding refused, and whether they are all that it holds.

    Real lines hold several objects in a row, or half of a surrogate pair where the host cut a text short.
    """
    text, parser, at = line.decode("utf-8-sig", "replace").rstrip(), json.JSONDecoder(), 0
    records: list[Record] = []
    whole = True
    while at < len(text):
        if text[at].isspace():
            at += 1
            continue
        try:
            value, at = parser.raw_decode(text, at)
            if not isinstance(value, dict):
                return records, False
            if value.get("type") in _KNOWN_TYPES:
                record = decoded(json.dumps(value, ensure_ascii=False).encode(errors="replace"), Record)
                records += [record] if record else []
                whole = whole and record is not None
        except (ValueError, RecursionError):
            return records, False
    return records, whole
