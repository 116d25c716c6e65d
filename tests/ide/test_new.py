import json

import pytest

from tests.builders import load, on_disk, page, plugin, write
from tuiapp.core.files import edits
from tuiapp.ide.new import create_missing


def test_from_an_empty_folder_to_a_plugin_without_a_finding(run, tmp_path):
    result = run("new", "plugin", "kit", tmp_path, "--format", "json")
    assert json.loads(result.stdout)["changed"] == ["kit/.claude-plugin/plugin.json"]
    assert run("check", tmp_path / "kit", "--strict").exit_code == 0
    for kind, name, path in (("skill", "pack", "kit"), ("agent", "scout", "."), ("command", "db:up", "kit")):
        assert run("new", kind, name, tmp_path / path).exit_code == 0
    snapshot = load(tmp_path / "kit")
    assert sorted(each.host_name for each in snapshot.components.values()) == ["kit:db:up", "kit:pack", "kit:scout"]
    assert not snapshot.findings
    for _edit in range(4):
        assert run("undo", tmp_path).exit_code == 0
    assert on_disk(tmp_path) == {}


@pytest.mark.parametrize(
    ("kind", "listed", "then"),
    [
        ("agent", ["./agents/a.md"], ["./agents/a.md", "./agents/b.md"]),
        ("agent", "./agents/a.md", ["./agents/a.md", "./agents/b.md"]),
        ("agent", [], ["./agents/b.md"]),
        ("command", "./commands/", "./commands/"),
        ("command", {"a": {"source": "./commands/a.md"}}, {n: {"source": f"./commands/{n}.md"} for n in "ab"}),
        ("skill", ["./skills/a"], ["./skills/a", "./skills/b"]),
    ],
)
def test_a_manifest_that_lists_the_kind_gets_the_new_one(run, tmp_path, kind, listed, then):
    files = {path: page("a") for path in ("agents/a.md", "commands/a.md", "skills/a/SKILL.md")}
    run("new", kind, "b", plugin(tmp_path, files, **{f"{kind}s": listed}))
    text = (tmp_path / ".claude-plugin/plugin.json").read_text()
    assert json.loads(text)[f"{kind}s"] == then
    assert load(tmp_path).find("b").loads


def test_a_marketplace_lists_its_new_plugin(run, tmp_path):
    shop = {"name": "shop", "owner": {"name": "Us"}, "plugins": [{"name": "one", "source": "./kits/one"}]}
    plugin(write(tmp_path, {".claude-plugin/marketplace.json": shop}) / "kits/one", {}, "one")
    run("new", "plugin", "two", tmp_path)
    assert "give the folder of one" in run("new", "skill", "pack", tmp_path).stderr
    run("new", "skill", "pack", tmp_path / "kits/two")
    assert load(tmp_path).find("two:pack").loads and not load(tmp_path).findings
    assert "taken" in run("new", "plugin", "two", tmp_path).stderr


def test_a_project_gets_it_in_its_claude_folder(run, tmp_path):
    (tmp_path / ".claude").mkdir()
    run("new", "agent", "scout", tmp_path)
    assert load(tmp_path).find("scout").path == ".claude/agents/scout.md"


@pytest.mark.parametrize(("kind", "name", "reason"), [("command", "a", "taken"), ("agent", "../x", "not a valid")])
def test_a_taken_or_invalid_name_is_refused(run, tmp_path, kind, name, reason):
    result = run("new", kind, name, plugin(tmp_path, {"skills/a/SKILL.md": page("a")}))
    assert result.exit_code == 2 and reason in result.stderr


@pytest.mark.parametrize(
    ("body", "path"),
    [
        ('Task(subagent_type="kit:log-reader")\n', "agents/log-reader.md"),
        ("Start the `log-reader` agent.\n", "agents/log-reader.md"),
        ('Skill(skill="kit:pack-it")\n', "skills/pack-it/SKILL.md"),
        ("Read [the styles](references/styles.md).\n", "skills/a/references/styles.md"),
    ],
)
def test_what_a_finding_misses_can_be_created(tmp_path, body, path):
    snapshot = load(plugin(tmp_path, {"skills/a/SKILL.md": page("a", body)}))
    edits.apply(tmp_path, edits.preview(tmp_path, create_missing(snapshot, snapshot.findings[0])))
    assert (tmp_path / path).exists() and not load(tmp_path).findings


def test_a_link_that_nearly_names_a_page_is_mended_and_no_stub_is_made(tmp_path):
    files = {
        "skills/a/SKILL.md": page("a", "Read [it](references/style.md).\n"),
        "skills/a/references/styles.md": "So.\n",
    }
    snapshot = load(plugin(tmp_path, files))
    edits.apply(tmp_path, edits.preview(tmp_path, create_missing(snapshot, snapshot.findings[0])))
    assert (tmp_path / "skills/a/SKILL.md").read_text().endswith("(references/styles.md).\n")
    assert not (tmp_path / "skills/a/references/style.md").exists()
