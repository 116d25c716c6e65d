"""Invented transcripts, in the shapes that Claude Code writes."""

import json
from datetime import UTC, datetime, timedelta

from tests.builders import load
from tuiapp.features.usage.overlay import Overlay
from tuiapp.features.usage.store import read_history

INSTALLED = "/home/user/.claude/plugins/cache/market/kit/1.0.0"


class Session:
    """Each method adds records, a second apart, and returns the session."""

    def __init__(self, name="s1", day="2026-03-02", cwd="/home/user/app", **common):
        self.name, self.records = name, []
        self._common = {"cwd": cwd, **common}
        self._start = datetime.fromisoformat(f"{day}T12:00:00").replace(tzinfo=UTC)

    def _id(self, prefix):
        return f"{prefix}{self.name}-{len(self.records)}"

    def add(self, type, **fields):
        time = (self._start + timedelta(seconds=len(self.records))).strftime("%Y-%m-%dT%H:%M:%S.000Z")
        self.records.append({"type": type, "uuid": self._id(""), "timestamp": time, **self._common, **fields})
        return self

    def prompt(self, text="Go on.", **fields):
        return self.add("user", message={"content": text}, **fields)

    def body(self, folder, text="Do the work.", **fields):
        base = f"Base directory for this skill: {folder}\n\n" if folder else ""
        return self.prompt([{"type": "text", "text": base + text}], isMeta=True, **fields)

    def types(self, name, folder=None, arguments=""):
        tags = f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>"
        return self.prompt(f"{tags}\n<command-args>{arguments}</command-args>").body(folder)

    def answer(self, *blocks, id=None, tokens=(1, 10, 100, 1000), stop="end_turn", model="claude", **fields):
        names = ("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
        message = {"id": id or self._id("msg-"), "model": model, "stop_reason": stop, "content": list(blocks)}
        return self.add("assistant", message={**message, "usage": dict(zip(names, tokens, strict=True))}, **fields)

    def call(self, tool, given, text="Done.", error=None, result=None, answered=True, **fields):
        self.last_call = self._id("toolu-")
        self.answer({"type": "tool_use", "id": self.last_call, "name": tool, "input": given}, **fields)
        block = {
            "type": "tool_result",
            "tool_use_id": self.last_call,
            "content": error or text,
            "is_error": bool(error),
        }
        return self.prompt([block], toolUseResult=error or result) if answered else self

    def skill(self, name, folder=None, **options):
        self.call("Skill", {"skill": name}, **options)
        return self if options.get("error") else self.body(folder, sourceToolUseID=self.last_call)

    def agent(self, name, id="a0", milliseconds=30_000, **options):
        result = {"status": "completed", "agentId": id, "totalDurationMs": milliseconds, "totalTokens": 7}
        return self.call("Agent", {"subagent_type": name}, **{"result": result, **options})

    def unknown_agent(self, name):
        return self.agent(name, error=f"Agent type '{name}' not found.")

    def read(self, path, **options):
        return self.call("Read", {"file_path": str(path)}, **options)

    def hook_error(self, event, command, run="run", type="hook_non_blocking_error", **fields):
        attachment = {"type": type, "hookEvent": event, "command": command, "toolUseID": run, "exitCode": 1, **fields}
        return self.add("attachment", attachment=attachment)

    def stop_summary(self, commands, run="run", error="Failed."):
        infos = [{"command": each} for each in commands]
        return self.add("system", subtype="stop_hook_summary", toolUseID=run, hookInfos=infos, hookErrors=[error])

    def text(self):
        return "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in self.records)

    def save(self, folder, path=None):
        """Write it below a configuration folder. Saving again only adds to the file, as the host does."""
        file = folder / "projects" / "app" / (path or f"{self.name}.jsonl")
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("a") as out:
            out.write(self.text()[out.tell() :])
        return file


def agent_run(id, **options):
    return Session(f"agent-{id}", isSidechain=True, agentId=id, **options).prompt("Your task.")


def lay_over(root, folder, *sessions):
    for each in sessions:
        each.save(folder, f"s1/subagents/{each.name}.jsonl" if each.name.startswith("agent-") else None)
    return Overlay(load(root), read_history(folder))
