import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.builders import page, plugin, write
from tuiapp import __version__
from tuiapp.cli.main import COMMANDS
from tuiapp.demo import SAMPLE


def refusal(result):
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    return result.stderr


def modules_loaded_by(*arguments):
    script = (
        "import sys; from tuiapp.cli.main import main; main(sys.argv[1:], standalone_mode=False); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, *map(str, arguments)], capture_output=True, text=True)
    return set(done.stdout.splitlines()[-1].split())


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(run, name):
    assert name in run("--help").stdout
    assert run(name, "--help").stdout.startswith(f"Usage: skillscape {name}")


def test_version_and_completion(run):
    assert run("--version").stdout == f"skillscape {__version__}\n"
    assert "_SKILLSCAPE_COMPLETE" in run("completion", "zsh").stdout


def test_without_a_terminal_it_prints_the_overview(run):
    assert "4 skills" in run(SAMPLE).stdout


def test_the_demo_says_where_its_copy_is(run, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    copy = Path(run("--demo").stderr.split()[-1])
    assert copy.is_relative_to(tmp_path)
    assert (copy / "skills/ship/SKILL.md").read_bytes() == (SAMPLE / "skills/ship/SKILL.md").read_bytes()


def test_unusable_input_is_one_line(run, tmp_path):
    assert "does not exist" in refusal(run(tmp_path / "nowhere"))
    assert "looked for .claude-plugin/" in refusal(run(write(tmp_path, {"README.md": "# Hi"})))
    assert "--format" in refusal(run("check", "--format", "pdf"))


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("windw = 1", "try window"),
        ('window = "big"', "'window'"),
        ("window = 0", "'window'"),
        ("= 1", "line 1"),
        ('tokenizer = "x"', "claude-3"),
        ("version = 2", "'version'"),
    ],
)
def test_a_wrong_setting_is_named(run, tmp_path, text, named):
    plugin(tmp_path, {"skills/a/SKILL.md": page("a"), ".skillscape.toml": text})
    assert named in refusal(run("context", tmp_path))


def test_a_flag_beats_the_settings_file(run, tmp_path):
    plugin(
        tmp_path, {"skills/a/SKILL.md": page("a"), ".skillscape.toml": "\ufeffwindow = 1000\r\ntokenizer = 'claude-3'"}
    )
    report = json.loads(run("context", tmp_path, "--window", 5000, "--format", "json").stdout)
    assert (report["window"], report["tokenizer"]) == (5000, "claude-3")


def test_commands_import_only_what_they_need(tmp_path):
    assert modules_loaded_by("--help").isdisjoint({"msgspec", "textual", "rich", "yaml"})
    root = plugin(tmp_path, {"skills/a/SKILL.md": page("a")})
    assert modules_loaded_by("check", root).isdisjoint({"textual", "rich", "networkx", "watchfiles"})
    assert modules_loaded_by("check", root).isdisjoint({"yaml", "mistune"})


def test_checking_one_skill_shows_the_manifest_that_stops_it(run, tmp_path):
    plugin(tmp_path, {"skills/a/SKILL.md": page("a"), "agents/x.md": page("x", allowed_tools="Read")}, version=1)
    findings = json.loads(run("check", tmp_path / "skills/a", "--format", "json").stdout)["findings"]
    assert [each["path"] for each in findings] == ["../../.claude-plugin/plugin.json"]


def test_a_misspelt_command_is_named(run):
    assert "did you mean trace?" in refusal(run("trce", "--from", "ship"))


def test_a_request_has_the_same_flags_in_route_and_gaps(run):
    for command in ("route", "gaps"):
        first, second = (run(command, SAMPLE, flag, "ship a version") for flag in ("--request", "--task"))
        assert (first.exit_code, first.stdout) == (0, second.stdout)


def test_the_sample_has_trigger_tests_that_pass_and_that_fail(run):
    result = json.loads(run("route", SAMPLE, "--test", "--format", "json").stdout)
    assert 0 < result["summary"]["first"] < result["summary"]["requests"]
    assert result["problems"] == []
