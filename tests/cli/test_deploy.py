import json
import subprocess
import sys

import pytest

from tests.builders import write
from tests.deploying import Site, append


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path).add("web/django", body="[t](../../test/pytest/SKILL.md)\n").add("test/pytest", tags="[unit]")


@pytest.fixture
def deploy(run, site):
    return lambda *flags: run("deploy", site.source, "--target", site.target, *flags)


def test_a_dry_run_prints_the_plan_and_writes_nothing(deploy, site, home):
    result = deploy("--dry-run", "--with-dependencies")
    assert result.exit_code == 0
    assert "  add  web-django" in result.stdout
    assert "References: 1 will break; --fix-references mends 1" in result.stdout
    assert not site.target.exists() and not any(home.iterdir())


def test_deploy_edit_force_and_roll_back(deploy, run, site):
    assert deploy().stdout.endswith("2 added, 0 updated, 0 unchanged, 0 skipped, 0 pruned, 0 failed\n")
    append(site.target / "web-django/SKILL.md", "Mine.\n")
    skipped = deploy()
    assert skipped.exit_code == 1
    assert "skipped  web-django  edited: SKILL.md" in skipped.stdout
    assert f"Backup: {site.target}/.skillscape/backups/0002-" in deploy("--force").stdout
    assert run("deploy", "--rollback", "--target", site.target, "--dry-run").exit_code == 0
    assert not site.text("web-django/SKILL.md").endswith("Mine.\n")
    assert run("deploy", "--rollback", "--target", site.target).exit_code == 0
    assert site.text("web-django/SKILL.md").endswith("Mine.\n")


def test_verbose_lists_files_and_rewrites(deploy):
    text = deploy("--verbose", "--fix-references").stdout
    assert "SKILL.md:5: link ../../test/pytest/SKILL.md -> ../test-pytest/SKILL.md" in text
    assert text.count("      SKILL.md (") == 2


def test_the_dry_run_and_the_real_run_report_the_same_plan(deploy):
    flags = ("--format", "json", "--only", "django", "--with-dependencies", "--window", "1000000")
    dry, real = (json.loads(deploy(*flags, *more).stdout) for more in (["--dry-run"], []))
    assert real == dry | {"dry_run": False, "run": real["run"]}
    assert (real["schema"], real["counts"]["added"], real["listing"]["budget"]) == (1, 2, 40_000)
    assert real["skills"][0]["needed_by"] == "web-django"


def test_the_sources_settings_give_the_budget(deploy, site):
    write(site.source, {".skillscape.toml": "window = 400000"})
    assert "of 16,000" in deploy("--dry-run").stdout


def test_a_saved_bundle_deploys_and_is_never_overwritten(deploy, run, site, tmp_path):
    file = tmp_path / "unit/skills.list"
    assert run("deploy", site.source, "--tag", "unit", "--write-bundle", file).exit_code == 0
    assert deploy("--write-bundle", file).exit_code == 2
    assert file.read_text() == "test/pytest\n" and not site.target.exists()
    deploy("--bundle", file.parent)
    assert set(site.skills()) == {"test-pytest"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["my library"], "--target"),
        (["my library", "--target", ""], "--target"),
        (["--target", "skills"], "SOURCE"),
        (["nowhere", "--target", "skills"], "does not exist"),
        (["empty/README.md", "--target", "skills"], "not a folder"),
        (["empty", "--target", "skills"], "no skills"),
        (["--rollback", "--target", "skills"], "no deploy to undo"),
        (["--rollback", "--only", "x", "--target", "skills"], "whole deploy"),
        (["my library", "--target", "x" * 300], "too long"),
    ],
)
def test_a_refusal_is_one_line_and_changes_nothing(run, site, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(write(tmp_path, {"empty/README.md": ""}))
    result = run("deploy", *arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr
    assert sorted(each.name for each in tmp_path.iterdir()) == ["empty", "my library"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_file_names_stay_text(deploy, site):
    write(site.source, {"web/django/\x1b[31m\udcff.txt": "x"})
    assert "\x1b" not in deploy("--verbose").stdout
    assert json.loads(deploy("--format", "json").stdout)["counts"]["unchanged"] == 2


def test_a_plain_run_does_not_load_the_analysis(site):
    code = "import sys; from tuiapp.cli.main import main; main(standalone_mode=False); print(*sys.modules)"
    command = [sys.executable, "-c", code, "deploy", site.source, "--target", site.target]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "tuiapp.features.deploy.runs" in modules
    assert {"tuiapp.core.workspace", "rich", "textual", "networkx"}.isdisjoint(modules)


def test_after_fixing_references_check_finds_only_dead_links_that_the_plan_reported(deploy, run, site):
    body = (
        "See [tests](../../test/pytest/SKILL.md) and [the guide](../../docs/guide.md).\n\n"
        "Read `../flask/SKILL.md` first.\n\nRead references/shared.md too, and [this](../flask/gone.md).\n"
    )
    site.add("web/django", body=body).add("web/flask")
    write(site.source, {"docs/guide.md": "x", "references/shared.md": "x"})

    def dead(path):
        findings = json.loads(run("check", path, "--format", "json").stdout)["findings"]
        return {(each["line"], each["message"].split()[0]) for each in findings if "link" in each["rule"]}

    plan = json.loads(deploy("--fix-references", "--format", "json").stdout)
    reported = {(each["line"], each["message"].split("'")[1]) for each in plan["warnings"]}
    new = dead(site.target) - dead(site.source)
    assert {(7, "../flask/SKILL.md"), (9, "references/shared.md")} <= new <= reported
    assert "pytest" not in str(reported)


def test_an_empty_source_does_not_mean_the_current_folder(run, site, monkeypatch):
    monkeypatch.chdir(site.source)
    result = run("deploy", "", "--target", site.target)
    assert result.exit_code == 2 and "Give SOURCE" in result.stderr
    assert not site.target.exists()


def test_an_update_says_that_it_moves_the_users_repository(deploy, site):
    deploy()
    write(site.target, {"web-django/.git/HEAD": "mine"})
    assert ".git" not in deploy().stdout
    append(site.source / "web/django/SKILL.md", "More.\n")
    assert "web-django/.git in the target goes to the backup" in deploy("--dry-run").stdout
    assert deploy().exit_code == 0
    assert [file.read_text() for file in site.target.glob(".skillscape/backups/*/web-django/.git/HEAD")] == ["mine"]


def test_a_rollback_removes_and_restores_in_text_and_keeps_its_json(deploy, run, site):
    deploy()
    site.add("fresh", "test/pytest", body="Newer.\n")
    deploy()
    rollback = ("deploy", "--rollback", "--target", site.target)
    counts = json.loads(run(*rollback, "--dry-run", "--format", "json").stdout)["counts"]
    assert (counts["pruned"], counts["updated"]) == (1, 1)
    assert "  remove   fresh\n  restore  test-pytest\n" in run(*rollback, "--dry-run").stdout
    text = run(*rollback).stdout
    assert text.endswith("1 restored, 0 unchanged, 0 skipped, 1 removed, 0 failed\n") and "prune" not in text
