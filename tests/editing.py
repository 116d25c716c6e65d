"""A small plugin, and an editor that drives the real language server."""

import asyncio
import os
import re
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import attrs
import pytest_lsp
from lsprotocol import types
from pygls.uris import to_fs_path

from tests.builders import page, plugin

PROJECT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "tuiapp", "lsp"]
SHIP = "skills/ship/SKILL.md"
TESTER = "agents/test-runner.md"
HOOKS = "hooks/hooks.json"
_BODY = """# Ship

## Step 1: Verify

🚀🚀 Use the Task tool with subagent_type: "kit:test-runner" to run the tests.

## Step 2: Publish

Read [the guide](references/guide.md#signing) and follow it.
"""


def environment():
    return os.environ | {"PYTHONPATH": str(PROJECT)}


def kit(root, files=()):
    handler = {"type": "command", "command": '"${CLAUDE_PLUGIN_ROOT}/scripts/guard.sh"'}
    own = {
        SHIP: page("ship", _BODY, description="Ships a release. Use when the user asks to ship."),
        "skills/ship/references/guide.md": "# Guide\n\n## Signing\n\nSign it.\n",
        TESTER: page("test-runner", description="Runs the *tests*. Use when code has changed.", tools="Read, Bash"),
        "commands/release.md": "---\ndescription: Starts a release. Use when it is time.\n---\nRun /kit:ship now.\n",
        HOOKS: {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [handler]}]}},
        "scripts/guard.sh": "#!/bin/sh\nexit 0\n",
    }
    plugin(root, own | dict(files), version="1.0.0", description="A kit.")
    (root / "scripts/guard.sh").chmod(0o755)
    return root


def sample_from_manual(language, holding):
    blocks = re.findall(rf"```{language}\n(.*?)```", (PROJECT / "docs/editors.md").read_text(), re.DOTALL)
    return next(each for each in blocks if holding in each)


def offset(text, position):
    lines = text.split("\n")
    own = lines[position.line].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
    return sum(len(each) + 1 for each in lines[: position.line]) + len(own)


@attrs.define
class _ActionsResponse:
    id: int | str
    result: list[types.CodeAction]
    jsonrpc: str


class Editor:
    """Paths start at `root`. Positions are in UTF-16."""

    def __init__(self, client, root):
        self.client, self.root = client, root
        self.texts, self.version = {}, 0

    def uri(self, path):
        return (self.root / path).as_uri()

    def named(self, path):
        return types.TextDocumentIdentifier(self.uri(path))

    def text(self, path):
        return self.texts[path] if path in self.texts else (self.root / path).read_bytes().decode()

    def open(self, path, text=None):
        self.texts[path] = self.text(path) if text is None else text
        item = types.TextDocumentItem(self.uri(path), "markdown", self.version, self.texts[path])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, path, old, new):
        if path not in self.texts:
            self.open(path)
        assert old in self.texts[path]
        self.texts[path], self.version = self.texts[path].replace(old, new, 1), self.version + 1
        named = types.VersionedTextDocumentIdentifier(self.version, self.uri(path))
        change = types.TextDocumentContentChangeWholeDocument(self.texts[path])
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(named, [change]))

    def close(self, path):
        del self.texts[path]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.named(path)))

    def at(self, path, before):
        """The arguments for the position just after `before`."""
        lines = ("".join(self.text(path).partition(before)[:2])).split("\n")
        position = types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)
        return {"text_document": self.named(path), "position": position}

    def under(self, path, where):
        text = self.text(path)
        return text[offset(text, where.start) : offset(text, where.end)]

    def path(self, uri):
        return Path(os.path.relpath(to_fs_path(uri), self.root)).as_posix()

    async def diagnostics(self, path, until=bool):
        async with asyncio.timeout(30):
            while (found := self.client.diagnostics.get(self.uri(path))) is None or not until(list(found)):
                await asyncio.sleep(0.01)
        return list(found)

    async def actions(self, path, before, **context):
        position = self.at(path, before)["position"]
        params = types.CodeActionParams(
            self.named(path), types.Range(position, position), types.CodeActionContext([], **context)
        )
        return await self.client.text_document_code_action_async(params)

    def apply(self, edit):
        """Make a workspace edit, and save."""
        for path in list(self.texts):
            (self.root / path).write_bytes(self.text(path).encode())
            self.close(path)
        steps = [*(edit.changes or {}).items(), *(edit.document_changes or ())]
        for step in steps:
            if isinstance(step, types.RenameFile):
                os.renames(to_fs_path(step.old_uri), to_fs_path(step.new_uri))
            elif isinstance(step, types.CreateFile):
                Path(to_fs_path(step.uri)).parent.mkdir(parents=True, exist_ok=True)
                Path(to_fs_path(step.uri)).touch(exist_ok=False)
            else:
                uri, edits = step if isinstance(step, tuple) else (step.text_document.uri, step.edits)
                text = self.text(self.path(uri))
                for each in sorted(edits, key=lambda each: each.range.start, reverse=True):
                    text = text[: offset(text, each.range.start)] + each.new_text + text[offset(text, each.range.end) :]
                Path(to_fs_path(uri)).write_bytes(text.encode())


@asynccontextmanager
async def editing(root, folders=None, like="visual-studio-code", capabilities=None, editor=None):
    client = await pytest_lsp.ClientServerConfig(COMMAND, server_env=environment()).start()
    # lsprotocol takes a code action that has a command for a bare command, so the type is given here.
    result_type = client.protocol.get_result_type
    client.protocol.get_result_type = lambda method: (
        _ActionsResponse if method == types.TEXT_DOCUMENT_CODE_ACTION else result_type(method)
    )
    client.feature(types.WORKSPACE_CODE_LENS_REFRESH)(lambda *_: None)
    given = [types.WorkspaceFolder(each.as_uri(), each.name) for each in ([root] if folders is None else folders)]
    params = types.InitializeParams(
        capabilities or pytest_lsp.client_capabilities(like),
        client_info=editor,
        workspace_folders=given,
        initialization_options={"debounceMs": 0},
    )
    try:
        await client.initialize_session(params)
        yield Editor(client, root)
    finally:
        await asyncio.wait_for(client.shutdown_session(), 30)
        await client.stop()
