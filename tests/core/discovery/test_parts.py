"""Workflow scripts, output styles, LSP servers, monitors, channels and instruction files."""

import json

import pytest

from tests.builders import load, page, plugin, write
from tests.check_builders import alarms

SCRIPT = """// name: 'not this'
export const meta = {
  phases: [{ name: 'inner', title: "a } b" }],
  name: 'count-rows',
  "description": 'Count each row\\'s trees',
}
await agent('Count.')
"""
PARTS = {
    "skills/plan/SKILL.md": page("plan", "Run `/kit:count-rows` first.\n"),
    "workflows/rows.js": SCRIPT,
    "workflows/helper.js": "export const one = 1\n",
    "output-styles/terse.md": page("terse", "Be brief.\n", force_for_plugin="true"),
    "output-styles/warm.md": page("warm", "Be kind.\n"),
    ".lsp.json": {"go": {"command": "gopls", "extensionToLanguage": {".go": "go"}}},
    "monitors/monitors.json": [{"name": "log", "command": "tail -f x", "description": "The log"}],
    ".mcp.json": {"chat": {"command": "chat"}},
}


@pytest.fixture
def kit(tmp_path):
    return plugin(tmp_path, PARTS, channels=[{"server": "chat"}])


def test_each_kind_is_in_the_json_with_the_usual_fields(run, kit):
    components = json.loads(run("analyze", kit, "--format", "json").stdout)["components"]
    assert {(each["kind"], each["host_name"]) for each in components} == {
        *(("skill", "kit:plan"), ("workflow", "kit:count-rows"), ("mcp", "chat"), ("channel", "chat")),
        *(("output-style", "kit:terse"), ("output-style", "kit:warm"), ("lsp", "go"), ("monitor", "log")),
    }
    server = next(each for each in components if each["kind"] == "mcp")
    assert all(each.keys() >= server.keys() for each in components)


@pytest.mark.parametrize("saved", [SCRIPT, "\ufeff" + SCRIPT.replace("\n", "\r\n")])
def test_a_workflow_answers_to_the_name_in_its_meta(run, kit, saved):
    snapshot = load(write(kit, {"workflows/rows.js": saved}))
    assert [call.target for call in snapshot.invocations] == ["workflows/rows.js"]
    assert snapshot.find("count-rows").description == "Count each row's trees"
    assert alarms(kit) == []
    assert "plan" in run("graph", kit, "--to", "count-rows").stdout


def test_they_count_in_context(run, kit):
    report = json.loads(run("context", kit, "--format", "json").stdout)
    costs = {each["name"]: (each["always"], each["on_invocation"]) for each in report["components"]}
    assert [tuple(map(bool, costs[name])) for name in ("terse", "warm", "count-rows")] == [(1, 0), (0, 1), (1, 0)]
    assert report["total"]["unknowns"] == 4


def test_manifest_paths_replace_the_default_folders(tmp_path):
    plugin(tmp_path, {"flows/a.js": SCRIPT, "workflows/b.js": SCRIPT.replace("count", "sum")}, workflows="./flows")
    assert {each.name: each.loads for each in load(tmp_path).focused} == {"count-rows": True, "sum-rows": False}
    assert [each.rule for each in alarms(tmp_path)] == ["not-in-manifest"]


def test_a_projects_parts_have_no_prefix_and_its_instructions_are_listed_apart(run, tmp_path):
    write(tmp_path, {".claude/workflows/a.js": SCRIPT, "CLAUDE.md": "Top.\n", "web/CLAUDE.md": "Web.\n"})
    report = json.loads(run("analyze", tmp_path, "--format", "json").stdout)
    assert [each["host_name"] for each in report["components"]] == ["count-rows"]
    assert [each["path"] for each in report["instructions"]] == ["CLAUDE.md", "web/CLAUDE.md"]
