"""The counting rules for one transcript: from records to starts, tokens, file reads and hook errors."""

import posixpath
import re
from datetime import datetime

from tuiapp.core.host.tools import tool_name
from tuiapp.features.usage.records import (
    AgentInfo,
    Attachment,
    Block,
    HookInfo,
    Message,
    Record,
    TokenCounts,
    ToolInput,
    ToolResult,
    decoded,
    text_of,
)
from tuiapp.features.usage.transcript import (
    MESSAGE,
    NOBODY,
    FileUse,
    HookError,
    Kind,
    Reason,
    Start,
    Transcript,
    as_name,
    digest,
    in_plugin_cache,
)

_BASE = "Base directory for this skill: "
_STOPPED = ("[Request interrupted", "The user doesn't want to proceed")
_REASONS: tuple[tuple[re.Pattern[str], Reason], ...] = (
    (re.compile(r"Unknown (?:skill|slash command)|Agent type .* not found"), "unknown-name"),
    (re.compile(r"Skill \S+ (?:is not a prompt-based|cannot be used with)"), "not-invocable"),
    (re.compile(r"InputValidationError"), "bad-input"),
    (re.compile(r"(?:Bash|Shell) command (?:permission check )?failed for pattern"), "shell-command"),
)
_COMMAND_NAME = re.compile(r"<command-name>([^<]*)</command-name>")
_FORKED = re.compile(r"<forked-skill-launch>([^<]*)</")
_AGENT_ID = re.compile(r"^agentId: ([\w-]+)", re.MULTILINE)
_TASK_ID = re.compile(r"<task-id>([^<]*)</task-id>")
_DURATION = re.compile(r"duration_ms(?:>|: )(\d{1,12})")
_SKILL_FOLDER = re.compile(r".*/skills/[^/]+(?=/)")
_SHELL_WORD = re.compile(r""""([^"\n]*)"|'([^'\n]*)'|([^\s"';|&<>()=]+)""")
_PLUGIN_ROOT = re.compile(r"""(?<![^\s"'=])/[^\s"'=]*?/plugins/cache(?:/[^/\s]+){3}""")
_MOST_TOKENS = 2**32 - 1
_LATEST_TIME = 32_503_680_000_000
_LONGEST_PATH = 4096
_MOST_HOOKS = 100


class Reader:
    """Adds records to a transcript. A marker counts only at the start of a text, since tool output quotes them."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._message_id, self._message_key = "", 0

    def add(self, record: Record) -> None:
        kind, transcript = record.type, self._transcript
        if kind == "assistant" and record.message:
            self._assistant(record, record.message)
        elif kind == "user" and record.message:
            self._user(record, record.message)
        elif kind == "attachment":
            self._attachment(record)
        elif kind == "system":
            self._system(record)
        else:
            return
        if not transcript.first:
            transcript.has_records = True
            transcript.first = self._time(record)
        if not transcript.folders and record.cwd:
            parts = _normal(record.cwd).split("/")
            transcript.folders = tuple(digest("/".join(parts[:end])) for end in range(len(parts), 0, -1))

    def _time(self, record: Record) -> int:
        try:
            time = round(datetime.fromisoformat(record.timestamp or "").timestamp() * 1000)
        except (ValueError, OverflowError, OSError):
            return 0
        if not 0 < time < _LATEST_TIME:
            return 0
        if time > self._transcript.last:
            self._transcript.last = time
        return time

    def _assistant(self, record: Record, message: Message) -> None:
        transcript = self._transcript
        if record.is_sidechain and not transcript.agent_id:
            active = NOBODY
        elif record.attribution_skill:
            active = self._attributed(record.attribution_skill)
        else:
            active = transcript.active
        if message.usage and message.model != "<synthetic>":
            self._count_tokens(record, message, message.usage, active)
        if isinstance(message.content, list):
            for block in message.content:
                if block.type == "tool_use":
                    self._call(record, block, active)

    def _attributed(self, written: str) -> int:
        named = self._transcript.named
        if written not in named and (written := as_name(written)) not in named:
            named[written] = self._start(Start(0, "skill", written, 0, "active"))
        return named[written]

    def _count_tokens(self, record: Record, message: Message, usage: TokenCounts, active: int) -> None:
        """A message is written as several lines, each with the counts so far. The largest is the true one."""
        counts = (
            usage.input_tokens or 0,
            usage.output_tokens or 0,
            usage.cache_creation_input_tokens or 0,
            usage.cache_read_input_tokens or 0,
        )
        if not 0 <= counts[0] | counts[1] | counts[2] | counts[3] <= _MOST_TOKENS:
            return
        messages, final = self._transcript.messages, message.stop_reason is not None
        message_id = message.id or record.uuid or str(len(messages))
        if message_id != self._message_id:
            self._message_id, self._message_key = message_id, digest(message_id)
        if messages and (before := MESSAGE.unpack_from(messages, -MESSAGE.size))[0] == self._message_key:
            del messages[-MESSAGE.size :]
            final = final or before[7]
            if sum(before[2:6]) > sum(counts):
                counts = before[2:6]
        messages += MESSAGE.pack(self._message_key, self._time(record), *counts, active, final, record.is_sidechain)

    def _call(self, record: Record, block: Block, active: int) -> None:
        if block.name in ("Read", "Bash"):
            self._file_call(record, block, active)
        elif block.name in ("Agent", "Task", "Skill", "SlashCommand"):
            given = decoded(block.input, ToolInput) or ToolInput()
            kind: Kind = "agent" if tool_name(block.name) == "Agent" else "skill"
            if kind == "agent":
                name = as_name(given.subagent_type or "general-purpose")
            else:
                name = _first_word(given.skill or given.command or "")
            start = Start(digest(block.id), kind, name, self._time(record), caller=active)
            start.sidechain = bool(record.is_sidechain)
            transcript = self._transcript
            if kind == "skill" and transcript.typed != NOBODY and transcript.starts[transcript.typed].name == name:
                start.outcome = "active"
            transcript.calls[start.key] = self._start(start)

    def _start(self, start: Start) -> int:
        self._transcript.starts.append(start)
        return len(self._transcript.starts) - 1

    def _activate(self, index: int) -> None:
        transcript = self._transcript
        transcript.active = transcript.awaits_body = transcript.named[transcript.starts[index].name] = index

    def _file_call(self, record: Record, block: Block, active: int) -> None:
        transcript, raw = self._transcript, bytes(block.input)
        if not transcript.skill_folders and b"skills" not in raw and b"plugins" not in raw:
            return
        given = decoded(raw, ToolInput) or ToolInput()
        if block.name == "Read":
            if use := self._file_use(record, block.id, given.file_path or "", active, run=False):
                transcript.reads[use.key] = use
        elif "/" in (command := given.command or ""):
            words = dict.fromkeys("".join(parts) for parts in _SHELL_WORD.findall(command))
            paths = (word for word in words if word.startswith(("/", "~/")) or word[1:3] in (":/", ":\\"))
            uses = (self._file_use(record, block.id + path, path, active, run=True) for path in paths)
            transcript.files += filter(None, uses)

    def _file_use(self, record: Record, key: str, written: str, active: int, run: bool) -> FileUse | None:
        path = _normal(written)
        if cached := in_plugin_cache(path):
            return FileUse(digest(key), self._time(record), run, active, digest("/".join(cached)), 0, 0)
        known = self._transcript.skill_folders
        ends = (end for folder, end in known.items() if path[end : end + 1] == "/" and digest(path[:end]) == folder)
        end = max(ends, default=0) or ((match := _SKILL_FOLDER.match(path)) and match.end())
        if not end:
            return None
        return FileUse(digest(key), self._time(record), run, active, 0, digest(path[:end]), digest(path[end + 1 :]))

    def _user(self, record: Record, message: Message) -> None:
        if isinstance(message.content, str):
            self._text(record, message.content)
            return
        texts = []
        for block in message.content or ():
            if block.type == "tool_result":
                self._result(record, block)
            elif block.type == "text":
                texts.append(decoded(block.text, str) or "")
        if texts:
            self._text(record, "\n".join(texts))

    def _result(self, record: Record, block: Block) -> None:
        transcript = self._transcript
        if not transcript.calls and not transcript.reads:
            return
        key = digest(block.tool_use_id)
        if (read := transcript.reads.pop(key, None)) and not block.is_error:
            transcript.files.append(read)
        if (index := transcript.calls.pop(key, None)) is None:
            return
        start = transcript.starts[index]
        start.answered = True
        if block.is_error:
            text = text_of(block.content)[:400].lstrip().removeprefix("<tool_use_error>").removeprefix("Error: ")
            start.outcome = "cancelled" if text.startswith(_STOPPED) else "failed"
            start.reason = next((reason for pattern, reason in _REASONS if pattern.match(text)), "other")
            return
        result = decoded(record.tool_use_result, ToolResult) or ToolResult()
        if start.kind == "skill" and result.status != "forked":
            transcript.launched[key] = index
            self._activate(index)
            return
        if agent_id := result.agent_id or "".join(_AGENT_ID.findall(text_of(block.content))[-1:]):
            start.agent_id = digest(agent_id)
        if result.total_duration_ms is not None and 0 <= result.total_duration_ms < _LATEST_TIME:
            start.duration = round(result.total_duration_ms)

    def _text(self, record: Record, text: str) -> None:
        transcript, text = self._transcript, text.lstrip()
        if record.is_compact_summary or (record.is_sidechain and not transcript.agent_id):
            return
        if record.is_meta:
            self._meta(record, text)
            return
        transcript.typed = transcript.awaits_body = transcript.active = NOBODY
        self._time(record)
        self._notification(text)
        tagged = not transcript.agent_id and text.startswith(("<command-message>", "<command-name>"))
        # A built-in command has its name first, and never a plugin's prefix.
        if tagged and (match := _COMMAND_NAME.search(text)) and (match.start() or ":" in match[1]):
            transcript.typed = self._start(self._typed(record, match[1]))
            self._activate(transcript.typed)

    def _typed(self, record: Record, written: str) -> Start:
        name = _first_word(written)
        key = digest(f"{record.timestamp or record.uuid} {name}")
        return Start(key, "skill", name, self._time(record), typed=True, answered=True)

    def _meta(self, record: Record, text: str) -> None:
        """The body of a skill, which may say where the skill lies."""
        transcript = self._transcript
        index = transcript.launched.get(digest(record.source_call or ""), transcript.awaits_body)
        head = text[:_LONGEST_PATH]
        is_preload = head.startswith("<command-") and "<skill-format>true</skill-format>" in head
        if is_preload and (match := _COMMAND_NAME.search(head)):
            key = digest(f"{record.uuid} {match[1]}")
            index = self._start(Start(key, "skill", _first_word(match[1]), self._time(record), "preloaded"))
            head = head.partition("</skill-format>")[2].lstrip()
        if index != NOBODY and head.startswith(_BASE):
            start, folder = transcript.starts[index], _normal(head.removeprefix(_BASE).partition("\n")[0].strip())
            start.folder, transcript.awaits_body = digest(folder), NOBODY
            transcript.skill_folders[start.folder] = len(folder)
            if cached := in_plugin_cache(f"{folder}/"):
                start.plugin = as_name(cached[0])

    def _notification(self, text: str) -> None:
        if text.startswith("<task-notification>") and (task := _TASK_ID.search(text)):
            for duration in _DURATION.findall(text)[-1:]:
                self._transcript.durations[digest(task[1])] = int(duration)

    def _attachment(self, record: Record) -> None:
        attachment = decoded(record.attachment, Attachment) or Attachment()
        if attachment.type == "queued_command":
            self._notification(text_of(attachment.prompt))
        elif attachment.type in ("hook_non_blocking_error", "hook_blocking_error"):
            run = digest(attachment.hook_run) if attachment.hook_run else 0
            self._transcript.reported_runs |= {run} - {0}
            if attachment.type == "hook_non_blocking_error":
                error = self._hook_error(record, as_name(attachment.hook_event or ""), [attachment.command], run)
                error.exit_code = attachment.exit_code if abs(attachment.exit_code or 0) < 2**32 else None

    def _system(self, record: Record) -> None:
        if record.subtype == "stop_hook_summary":
            commands = [each.command for each in decoded(record.hook_infos, list[HookInfo]) or ()][:_MOST_HOOKS]
            for number in range(min(_MOST_HOOKS, len(decoded(record.hook_errors, list[object]) or ()))):
                error = self._hook_error(record, "Stop", commands, digest(record.hook_run or ""))
                error.key, error.from_summary = error.key ^ number, True
        elif record.subtype == "local_command":
            text = text_of(record.content)
            launch = decoded(match[1], AgentInfo) if (match := _FORKED.search(text)) else None
            if launch and launch.skill_name:
                start = self._typed(record, launch.skill_name)
                start.agent_id = digest(launch.agent_id) if launch.agent_id else 0
                self._start(start)
        elif record.subtype == "informational" and (text := text_of(record.content)).startswith("Unknown command: /"):
            start = self._typed(record, text.removeprefix("Unknown command: ").partition(". ")[0])
            start.outcome, start.reason = "failed", "unknown-name"
            # Any line that starts with a slash ends up here, even a pasted path. Only a prefix makes it a name.
            if ":" in start.name and "/" not in start.name:
                self._start(start)

    def _hook_error(self, record: Record, event: str, commands: list[str | None], run: int) -> HookError:
        errors = self._transcript.hook_errors
        key = digest(record.uuid or f"{record.timestamp} {len(errors)}")
        written = (_PLUGIN_ROOT.sub("${CLAUDE_PLUGIN_ROOT}", each or "").strip() for each in commands)
        errors.append(HookError(key, self._time(record), event, tuple(map(digest, written)), run))
        return errors[-1]


def _first_word(text: str) -> str:
    """A skill's name, without the arguments that may follow it."""
    return as_name("".join(text.split(maxsplit=1)[:1]))


def _normal(path: str) -> str:
    return posixpath.normpath(path[:_LONGEST_PATH].replace("\\", "/"))
