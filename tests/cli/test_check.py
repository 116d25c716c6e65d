import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.builders import page, plugin, write
from tests.check_builders import AGENT, SKILL

PRICED = page("ship", "It costs $1.\n", allowed_tools="Crane")
FLAT = {"skills/flat.md": page("flat")}


@pytest.mark.parametrize(
    ("files", "code", "strict_code"),
    [({SKILL: page("ship", allowed_tools="Crane")}, 0, 0), ({SKILL: PRICED}, 0, 1), (FLAT, 1, 1)],
)
def test_exit_codes(run, tmp_path, files, code, strict_code):
    plugin(tmp_path, files)
    assert (run("check", tmp_path).exit_code, run("check", tmp_path, "--strict").exit_code) == (code, strict_code)


def test_text_lists_alarms_and_counts_advice(run, tmp_path):
    first, _gap, totals = run("check", plugin(tmp_path, {SKILL: PRICED})).stdout.splitlines()
    assert first.startswith(f"{SKILL}:6: warning: $1 is an argument placeholder")
    assert first.endswith("[dollar-replaced] (fixable)")
    assert totals == "0 errors and 1 warning in 1 component. --advice shows 1 piece of advice. --fix mends 1."
    assert f"{SKILL}:4: advice: " in run("check", tmp_path, "--advice").stdout


def test_json_has_the_findings_of_analyze(run, tmp_path):
    plugin(tmp_path, {SKILL: PRICED, **FLAT})
    report = json.loads(run("check", tmp_path, "--format", "json").stdout)
    assert (report["schema"], report["counts"]) == (1, {"error": 1, "warning": 1, "advice": 1})
    assert report["findings"] == json.loads(run("analyze", tmp_path, "--format", "json").stdout)["findings"]


def test_one_file_is_checked_with_its_plugin_around_it(run, tmp_path):
    plugin(tmp_path, {SKILL: page("ship", 'Use `subagent_type: "tester"`.\n'), AGENT: page("tester"), **FLAT})
    (finding,) = json.loads(run("check", tmp_path / SKILL, "--format", "json").stdout)["findings"]
    assert (finding["rule"], finding["path"]) == ("missing-prefix", "SKILL.md")


def test_ci_formats_give_escaped_paths_from_the_repository(run, tmp_path):
    root = plugin(write(tmp_path, {".git/HEAD": ""}) / "my kit,1", {SKILL: page("ship", "See [a](100%25.md).\n")})
    assert run("check", root, "--format", "github").stdout.startswith(
        f"::warning file=my kit%2C1/{SKILL},line=5,col=9,endColumn=18,title=dead-link::100%25.md does not exist"
    )
    sarif = json.loads(run("check", root, "--format", "sarif").stdout)
    (result,) = sarif["runs"][0]["results"]
    assert (sarif["version"], result["level"]) == ("2.1.0", "warning")
    assert sarif["runs"][0]["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "dead-link"
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": f"my%20kit%2C1/{SKILL}"},
        "region": {"startLine": 5, "startColumn": 9, "endColumn": 18},
    }


def test_sarif_suits_a_code_host(run, tmp_path):
    plugin(tmp_path, {"lib/ship/SKILL.md": page("ship", "Read ${CLAUDE_SKILL_DIR}/gone.md.\n"), "skills/.keep": ""})
    (tmp_path / "skills/ship").symlink_to("../lib/ship")
    (result,) = json.loads(run("check", tmp_path, "--format", "sarif").stdout)["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "lib/ship/SKILL.md"
    assert result["message"]["text"].startswith("${{CLAUDE_SKILL_DIR}}/gone.md")
    assert result["partialFingerprints"].keys() == {"identity/v1", "primaryLocationLineHash"}


def test_a_dry_run_prints_the_diff_and_writes_nothing(run, tmp_path):
    result = run("check", plugin(tmp_path, {SKILL: PRICED}), "--fix", "--dry-run")
    assert f"--- a/{SKILL}\n" in result.stdout
    assert "-It costs $1.\n+It costs \\$1.\n" in result.stdout
    assert (tmp_path / SKILL).read_text() == PRICED


def test_fix_mends_what_was_asked_about_and_checks_again(run, tmp_path):
    plugin(tmp_path, {SKILL: PRICED, "commands/go.md": "$1 each.\n"})
    result = run("check", tmp_path / "skills/ship", "--fix", "--strict")
    assert (result.exit_code, result.stderr) == (0, "Fixed SKILL.md: Escape $1\n")
    assert result.stdout.startswith("No errors or warnings")
    assert (tmp_path / "commands/go.md").read_text() == "$1 each.\n"


def test_explain(run):
    assert run("check", "--explain", "too-deep").stdout.startswith("too-deep (error): A skill nested too deep\n\n")
    result = run("check", "--explain", "to-deep")
    assert (result.exit_code, "nearest: too-deep" in result.stderr) == (2, True)


@pytest.mark.parametrize("flags", [["--dry-run"], ["--fix", "--watch"], ["--fix", "--dry-run", "--format", "json"]])
def test_flags_that_do_not_go_together(run, tmp_path, flags):
    result = run("check", plugin(tmp_path, {SKILL: PRICED}), *flags)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)


def test_watch_reports_each_save_until_it_is_interrupted(tmp_path):
    command = [sys.executable, "-m", "tuiapp", "check", "--watch", str(plugin(tmp_path, {SKILL: page("ship")}))]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            assert any(line.startswith(("Watching", "Polling")) for line in process.stdout)
            write(tmp_path, {SKILL: PRICED})
            assert any("[dollar-replaced]" in line for line in process.stdout)
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == 130
        finally:
            process.kill()


def test_the_pre_commit_hook_fails_on_an_error(run, tmp_path, monkeypatch):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    monkeypatch.chdir(plugin(tmp_path, FLAT))
    assert (run(*hook["entry"].split()[1:]).exit_code, hook["pass_filenames"]) == (1, False)
