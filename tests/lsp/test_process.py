"""The wire itself, which a well-behaved client would never test."""

import json
import subprocess
import sys

import pytest

from tests.editing import COMMAND, SHIP, environment, kit


def framed(message):
    body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def started(root, **params):
    params = {"processId": None, "rootUri": root.as_uri(), "capabilities": {}, **params}
    return [{"id": "start", "method": "initialize", "params": params}, {"method": "initialized", "params": {}}]


def converse(*messages):
    """The answers, and the finished process. Anything on stdout but whole messages fails."""
    done = subprocess.run(
        COMMAND, input=b"".join(map(framed, messages)), capture_output=True, env=environment(), timeout=60
    )
    rest, answers = done.stdout, []
    while rest:
        head, _, rest = rest.partition(b"\r\n\r\n")
        size = int(head.split(b"\r\n")[0].removeprefix(b"Content-Length: "))
        answers.append(json.loads(rest[:size]))
        rest = rest[size:]
    return [each for each in answers if "id" in each], done


def hover(number, uri, line, character):
    params = {"textDocument": {"uri": uri}, "position": {"line": line, "character": character}}
    return {"id": number, "method": "textDocument/hover", "params": params}


def test_each_bad_request_gets_an_error_and_the_server_lives_on(tmp_path):
    uri = (kit(tmp_path) / SHIP).as_uri()
    answers, done = converse(
        hover(1, uri, 1, 1),
        *started(tmp_path),
        b"{not json",
        b"[1]",
        {"id": 2, "method": "textDocument/hover", "params": {"position": "here"}},
        hover(3, uri, -1, 0),
        {"id": 4, "method": "no/such", "params": {}},
        {"id": 5, "method": "workspace/executeCommand", "params": {"command": "skillscape.apply", "arguments": [1]}},
        {"method": "textDocument/didOpen", "params": {}},
        {
            "method": "textDocument/didChange",
            "params": {"textDocument": {"uri": uri, "version": 1}, "contentChanges": [{"text": ""}]},
        },
        hover(6, uri, 9_999, 9_999),
        hover(7, "untitled:one", 0, 0),
        hover(8, uri, 1, 1),
        {"method": "$/cancelRequest", "params": {"id": 8}},
        {"id": 9, "method": "shutdown"},
        hover(10, uri, 1, 1),
        {"method": "exit"},
    )
    assert [(each["id"], each.get("error", {}).get("code")) for each in answers] == [
        *((1, -32002), ("start", None), (None, -32700), (None, -32600), (2, -32602), (3, -32602), (4, -32601)),
        *((5, -32803), (6, None), (7, None), (8, None), (9, None), (10, -32600)),
    ]
    assert [bool(each["result"]) for each in answers if each["id"] in (6, 7, 8)] == [False, False, True]
    assert (done.returncode, done.stderr) == (0, b"")


def test_it_counts_in_the_encoding_that_the_editor_prefers_and_takes_ranges(tmp_path):
    uri = (kit(tmp_path) / "README.md").as_uri()
    where = {"start": {"line": 0, "character": 5}, "end": {"line": 0, "character": 6}}
    change = {"textDocument": {"uri": uri, "version": 2}, "contentChanges": [{"range": where, "text": "`kit:ship`"}]}
    answers, _done = converse(
        *started(tmp_path, capabilities={"general": {"positionEncodings": ["utf-8"]}}),
        {
            "method": "textDocument/didOpen",
            "params": {"textDocument": {"uri": uri, "languageId": "", "version": 1, "text": "🚀 x"}},
        },
        {"method": "textDocument/didChange", "params": change},
        hover(1, uri, 0, 7),
    )
    assert [each["character"] for each in answers[1]["result"]["range"].values()] == [6, 14]


def test_it_ends_with_its_input(tmp_path):
    answers, done = converse(*started(kit(tmp_path)))
    assert (len(answers), done.returncode, done.stderr) == (1, 1, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="it watches the client's process on POSIX only")
def test_it_ends_with_its_client_though_its_input_stays_open(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": environment()}
    with (
        subprocess.Popen([sys.executable, "-c", "input()"], **pipes) as client,
        subprocess.Popen(COMMAND, **pipes) as server,
    ):
        server.stdin.write(b"".join(map(framed, started(tmp_path, processId=client.pid))))
        server.stdin.flush()
        assert server.stdout.readline().startswith(b"Content-Length")
        client.communicate(b"\n")
        assert server.wait(30) == 1


def test_no_other_command_imports_it():
    script = (
        "import sys, tuiapp.api; from tuiapp.cli.main import COMMANDS, main;"
        "[main.get_command(None, each) for each in COMMANDS]; print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=environment(), check=True)
    modules = set(done.stdout.split())
    assert "tuiapp.cli.lsp" in modules and modules.isdisjoint({"pygls", "lsprotocol", "tuiapp.lsp"})
