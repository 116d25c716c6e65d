"""Each kind of file, as people really save it, is read and edited as a clean one is."""

import json
import re

import pytest

from tests.builders import load, on_disk, page, plugin, write
from tuiapp.core.discovery.locate import locate
from tuiapp.core.files import edits, journal
from tuiapp.core.workspace import Workspace
from tuiapp.features.routing.cases import keep_request, read_suite
from tuiapp.ide.dismiss import dismiss

BODY = "## Step 1: Check\n\nStart the `log-reader` agent.\n\n## Step 2: Send\n\nSee [é](#notes).\n\n## Notes\n\nNone.\n"
TRIGGERS = "skills/ship/evals/trigger-evals.json"
DATA = {
    "hooks/hooks.json": {"hooks": {"stop": [{"hooks": [{"type": "command", "command": "echo"}]}]}},
    ".lsp.json": {"go": {"command": "gopls", "extensionToLanguage": {".go": "go"}}},
    "monitors/monitors.json": [{"name": "logs", "command": "tail -f log", "description": "Logs"}],
    ".claude/settings.json": {"permissions": {"deny": ["Agent(log-reader)"]}},
    TRIGGERS: [{"query": "ship it", "should_trigger": True}],
}
FILES = {
    **{path: json.dumps(value, indent=2) + "\n" for path, value in DATA.items()},
    "skills/ship/SKILL.md": page("ship", BODY, allowed_tool="Read"),
    ".claude/commands/go.md": page("go"),
    "agents/log-reader.md": page("log-reader"),
    "workflows/sweep.js": "export const meta = {\n  name: 'sweep',\n  description: 'Sweeps',\n}\n",
    "output-styles/terse.md": page("terse"),
    "CLAUDE.md": "# Notes\n\nAsk the log-reader agent.\n",
    ".skillscape.toml": '# Ours.\nignore_paths = [\n  "scratch/*",\n]\n',
}
WAYS = {
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no final newline": lambda text: text.rstrip("\n"),
    "trailing spaces": lambda text: text.replace("\n", " \n"),
    "tabs": lambda text: re.sub(r"(?m)^(?:  )+", lambda indent: "\t" * (len(indent[0]) // 2), text),
}


def make(root, edit):
    journal.commit(root, edit.title, edits.preview(root, edit))


def worked_on(run, root, files):
    """What is found before and after each kind of edit, and the words of every file then. All is undone."""
    before = on_disk(plugin(root, files))
    snapshot = load(root)
    seen = [[(each.kind, each.name, len(each.phases)) for each in snapshot.components.values()]]
    seen += [[(each.rule, each.path, each.line) for each in snapshot.findings]]
    make(root, dismiss(snapshot, snapshot.findings[0]))
    make(root, keep_request(snapshot, snapshot.find("ship"), "send it"))
    seen += [run("rename", root, "--from", "log-reader", "--to", "scout").stdout, run("check", root, "--fix").stdout]
    seen += [run("extract", root / "skills/ship", "--section", "Notes").stdout]
    seen += [{path: text and text.decode("utf-8-sig").split() for path, (_mode, text) in on_disk(root).items()}]
    assert [run("undo", root).exit_code for _ in range(5)] == [0] * 5
    assert on_disk(root) == before
    return seen


@pytest.mark.parametrize("way", WAYS)
def test_the_way_of_saving_changes_nothing(run, tmp_path, way):
    saved = {path: WAYS[way](text) for path, text in FILES.items()}
    assert worked_on(run, tmp_path / "my kit ü/kit", saved) == worked_on(run, tmp_path / "kit", FILES)


@pytest.mark.parametrize("path", [each for each in FILES if each not in (".skillscape.toml", TRIGGERS)])
def test_a_utf_16_file_is_named_until_it_is_saved_again(tmp_path, path):
    def named(snapshot):
        return [each.path for each in snapshot.findings if "save it as UTF-8" in each.message]

    workspace = Workspace(locate(plugin(tmp_path, {**FILES, path: FILES[path].encode("utf-16")})))
    assert named(workspace.load()) == [path]
    write(tmp_path, {path: FILES[path]})
    assert named(workspace.reload()) == []


def test_an_empty_json_file_is_called_empty(tmp_path):
    [finding] = load(plugin(tmp_path, {"agents/a.md": page("a"), "hooks/hooks.json": ""})).findings[:1]
    assert "it is empty" in finding.message


def test_a_request_is_kept_in_an_empty_file_and_undo_takes_it_back(run, tmp_path):
    snapshot = load(plugin(tmp_path, {**FILES, TRIGGERS: "\n"}))
    make(tmp_path, keep_request(snapshot, snapshot.find("ship"), "send it"))
    assert [each.query for each in read_suite(load(tmp_path)).cases] == ["send it"]
    run("undo", tmp_path)
    assert (tmp_path / TRIGGERS).read_text() == "\n"


def test_one_undo_takes_back_the_saved_analyses(run, tmp_path):
    before = on_disk(plugin(tmp_path, {**FILES, "skills/pack/SKILL.md": page("pack")}))
    run("analyze", tmp_path, "--save")
    assert len(list(tmp_path.rglob("analysis.yaml"))) == 2
    run("undo", tmp_path)
    assert on_disk(tmp_path) == before


@pytest.mark.parametrize("title", ["\x1b[1;32mStep {}: Go\x1b[0m", "\x1b[1mStep {}\x1b[m: Go", "Step {}: \x1b[4mGo"])
def test_colour_codes_in_a_heading_keep_its_phase(tmp_path, title):
    body = "".join(f"## {title.format(number)}\n\nWork.\n\n" for number in (1, 2))
    phases = load(plugin(tmp_path, {"skills/a/SKILL.md": page("a", body)})).find("a").phases
    assert [(each.number, each.title) for each in phases] == [("1", "Go"), ("2", "Go")]
