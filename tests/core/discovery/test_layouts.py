"""Layouts in which not all that looks like a component is one that loads."""

import pytest

from tests.builders import load, page, plugin, write
from tests.check_builders import ROOT, alarms, hooks
from tests.core.discovery.test_discovery import found, marketplace
from tuiapp.core.discovery.locate import locate_installed
from tuiapp.core.workspace import Workspace

SHIP = {"skills/ship/SKILL.md": page("ship")}


def advice(snapshot, rule):
    return [each.message for each in snapshot.focused_findings if (each.rule, each.severity) == (rule, "advice")]


def test_a_catalogue_below_a_plugin_is_read_and_gets_a_word_for_each_kind(tmp_path):
    files = {
        "lib/agents/x/a.md": page("a"),
        "lib/agents/x/b.md": page("b"),
        "lib/agents/x/README.md": "# Agents\n",
        "lib/commands/y/c.md": page("c"),
        "lib/skills/z/d/SKILL.md": page("d", f"Read `{ROOT}/notes.md`.\n"),
        "skills/ship/agents/grader.md": page("grader"),
    }
    snapshot = load(plugin(tmp_path, SHIP | files))
    assert found(snapshot) == {"kit:ship": None, **dict.fromkeys(["kit:x:a", "kit:x:b", "kit:y:c", "kit:d"], "stray")}
    assert len(advice(snapshot, "stray-skill")) == 3
    assert alarms(tmp_path) == []


def test_a_call_to_a_catalogue_agent_still_finds_it(tmp_path):
    files = {"lib/agents/packer.md": page("packer"), "commands/go.md": 'Task(subagent_type="kit:packer")\n'}
    assert [call.target for call in load(plugin(tmp_path, files)).invocations] == ["lib/agents/packer.md"]


@pytest.mark.parametrize(("manifest", "name"), [(True, "kit:ship"), (False, "ship")])
def test_skills_linked_into_the_project_count_once(tmp_path, manifest, name):
    (plugin if manifest else write)(tmp_path, {"skills/ship/SKILL.md": page("ship", "See [notes](gone.md).\n")})
    (tmp_path / ".claude").mkdir()
    (tmp_path / ".claude/skills").symlink_to("../skills")
    assert [(each.host_name, each.path) for each in load(tmp_path).focused] == [(name, "skills/ship/SKILL.md")]
    assert len(alarms(tmp_path)) == 1


def test_two_plugins_each_keep_a_skill_that_they_share(tmp_path):
    plugin(tmp_path / "a", SHIP, name="a")
    (plugin(tmp_path / "b", {}, name="b") / "skills").symlink_to("../a/skills")
    assert found(load(tmp_path)) == {"a:ship": None, "b:ship": None}


def test_a_plugin_in_a_folder_named_agents_is_no_set_of_agents(tmp_path):
    files = {"agents/shop/README.md": "# Shop\n", "agents/shop/commands/buy.md": page("buy")}
    write(tmp_path, files | marketplace({"name": "shop", "source": "./agents/shop"}))
    assert [(each.kind, each.host_name) for each in load(tmp_path).focused] == [("command", "shop:buy")]


def test_a_marketplace_root_that_no_entry_names_does_not_load(tmp_path):
    write(tmp_path, SHIP | {"one/commands/a.md": "A.\n"} | marketplace({"name": "one", "source": "./one"}))
    assert found(load(tmp_path)) == {"one:a": None, "ship": "stray"}
    assert alarms(tmp_path) == []


def test_plugins_under_the_claude_folder_are_found(tmp_path):
    plugin(tmp_path / ".claude/plugins/kit", SHIP)
    write(tmp_path, {".claude/plugins/bare/commands/go.md": page("go")})
    assert found(load(tmp_path)) == {"kit:ship": None, "bare:go": None}


def test_only_a_sign_of_a_plugin_gives_a_prefix(tmp_path):
    assert found(load(write(tmp_path / "loose", SHIP))) == {"ship": None}
    assert "hooked:ship" in found(load(write(tmp_path / "hooked", SHIP | {"hooks/hooks.json": hooks()})))


@pytest.mark.parametrize(
    "files",
    [
        {".codex-plugin/plugin.json": {"skills": "./port/"}, "port/pack-up/SKILL.md": page("pack-up")},
        {"port/.codex-plugin/plugin.json": {"name": "kit"}, "port/skills/pack-up/SKILL.md": page("pack-up")},
        {".codex-plugin/plugin.json": {"skills": "./.codex-plugin/s"}, ".codex-plugin/s/pack-up/SKILL.md": "Pack.\n"},
        {"skills-gemini/pack-up/SKILL.md": page("pack-up")},
        *({f"{each}/skills/pack-up/SKILL.md": page("pack-up")} for each in (".agents", ".github", ".cursor")),
    ],
)
def test_a_copy_for_another_host_is_read_and_attracts_no_call(tmp_path, files):
    snapshot = load(plugin(tmp_path, {"skills/ship/SKILL.md": page("ship", "Run `/pack-up` now.\n"), **files}))
    assert snapshot.find("pack-up").obstacle.cause == "other-host"
    assert not any(call.target for call in snapshot.calls["skills/ship/SKILL.md"])
    assert len(advice(snapshot, "set-aside")) == 1


def test_skills_for_other_hosts_alone_pass_the_check(run, tmp_path):
    write(tmp_path, {".agents/skills/a/SKILL.md": page("a"), ".github/workflows/ci.yml": "on: push\n"})
    assert [run("check", tmp_path / each, "--strict").exit_code for each in (".", ".agents/skills/a")] == [0, 0]


def test_a_manifest_may_list_the_folder_of_another_host(tmp_path):
    plugin(tmp_path, {".agents/skills/a/SKILL.md": page("a")}, skills="./.agents/skills")
    assert found(load(tmp_path)) == {"kit:a": None}


def test_a_sample_gets_a_word_and_is_checked_when_named(tmp_path):
    plugin(tmp_path, SHIP | {"docs/try/SKILL.md": page("try", "See [notes](gone.md).\n")})
    assert "under docs/" in advice(load(tmp_path), "set-aside")[0]
    assert [each.rule for each in alarms(tmp_path / "docs/try/SKILL.md")] == ["dead-link"]


@pytest.mark.parametrize("folder", ["_archived", "deprecated", "_drafts", "old-skills", "legacy", "archive/2024"])
def test_a_retired_skill_raises_no_alarm(tmp_path, folder):
    plugin(tmp_path, SHIP | {f"skills/{folder}/pack/SKILL.md": page("pack", "See [notes](gone.md).\n")})
    snapshot = load(tmp_path)
    assert (snapshot.find("pack").retired, snapshot.find("ship").retired, alarms(tmp_path)) == (True, False, [])
    assert len(advice(snapshot, "set-aside")) == 1


def test_a_subject_is_not_taken_for_retirement(tmp_path):
    write(tmp_path, {"cobol/legacy/port/SKILL.md": page("port"), "archive/SKILL.md": page("archive")})
    assert not any(each.retired for each in load(tmp_path).focused)


def test_a_retired_command_still_loads_and_is_told_so(tmp_path):
    snapshot = load(plugin(tmp_path, {"commands/deprecated/go.md": page("go")}))
    assert [(each.retired, each.loads) for each in snapshot.focused] == [(True, True)]
    assert "still load" in advice(snapshot, "set-aside")[0]


@pytest.mark.parametrize("base", ["", ".claude/"])
@pytest.mark.parametrize("fragment", ["_shared/tone.md", "_tone.md", "tone.md"])
def test_a_fragment_among_agents_is_advice(tmp_path, base, fragment):
    files = {f"{base}agents/a.md": page("a", f"Read [it]({fragment}).\n"), f"{base}agents/{fragment}": "# Tone\n"}
    assert alarms((write if base else plugin)(tmp_path, files)) == []


def test_an_agent_is_no_fragment_for_sharing_a_file_name(tmp_path):
    files = {"agents/a.md": page("a", "Update the project's web/README.md.\n"), "agents/README.md": "# Agents\n"}
    assert [each.rule for each in alarms(plugin(tmp_path, files))] == ["agent-undescribed"]


def test_data_that_a_command_names_is_no_command(tmp_path):
    data = "name: rates\ndescription: Prices\n"
    files = {"commands/go.md": "Read rates.yaml.\n", "commands/rates.yaml": data, "commands/lost.yaml": data}
    assert found(load(plugin(tmp_path, files))) == {"kit:go": None, "kit:lost": "misnamed"}


def test_the_folder_name_synced_is_reserved_outside_plugins(tmp_path):
    (only,) = alarms(write(tmp_path / "a", {".claude/skills/Synced/SKILL.md": page("synced")}))
    assert "reserved" in only.message
    assert alarms(plugin(tmp_path / "b", {"skills/synced/SKILL.md": page("synced")})) == []


def test_a_skill_past_the_limit_of_depth_gets_a_finding(tmp_path):
    plugin(tmp_path, SHIP | {"skills/" + "d/" * 33 + "SKILL.md": page("deep")})
    assert [each.rule for each in alarms(tmp_path)] == ["past-limit"]


def test_a_disabled_plugin_is_quiet_and_the_cache_is_never_fixed(home):
    root, faulty = home / ".claude", {"agents/a.md": page("a", allowed_tools="Read")}
    on = plugin(root / "plugins/cache/shop/on/1", faulty, name="on")
    off = plugin(root / "plugins/cache/shop/off/1", faulty | {"hooks/hooks.json": "{"}, name="off", author="x")
    installs = {"on@shop": [{"installPath": str(on)}], "off@shop": [{"installPath": str(off)}]}
    write(root, {"plugins/installed_plugins.json": {"plugins": installs}, **faulty})
    write(root, {"settings.json": {"enabledPlugins": {"off@shop": False}}})
    findings = [each for each in Workspace(locate_installed()).load().findings if each.severity != "advice"]
    assert {each.path: bool(each.fix) for each in findings} == {
        "agents/a.md": True,
        "plugins/cache/shop/on/1/agents/a.md": False,
    }
    assert [each.fix for each in alarms(on)] == [None]
