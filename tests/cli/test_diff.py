import json

import pytest

from tests.builders import page, plugin, write
from tests.repositories import commit, git

STEPS = "## Step 1: Plan\nThink.\n\n## Step 2: Act\nSee [notes](gone.md).\n"


@pytest.fixture
def root(tmp_path):
    kit = plugin(tmp_path / "plugins/my kit", {"skills/a/SKILL.md": page("a", STEPS), "agents/x.md": page("x")})
    commit(tmp_path)
    return kit


def diff(run, root):
    return json.loads(run("diff", root, "--against", "HEAD", "--format", "json").stdout)


def test_no_change(run, root):
    assert run("diff", root, "--against", "HEAD").stdout == "No change against HEAD.\n"


def test_phases_calls_tokens_and_findings(run, root):
    body = "## Step 1: Outline\n## Step 2: Act\nStart the `kit:x` agent.\n## Step 3: Tell\nSee [it](lost.md).\n"
    write(root, {"skills/a/SKILL.md": page("a", body)})
    status = git(root, "status", "--porcelain")
    report = diff(run, root)
    (change,) = report["components"]
    assert (change["phases_added"], change["phases_removed"], change["calls_added"]) == (["Tell"], [], ["x"])
    assert [(each["old_title"], each["title"]) for each in change["phases_changed"]] == [("Plan", "Outline")]
    assert change["tokens"] > 0
    assert ["lost.md" in each["message"] for each in report["new_findings"]] == [True]
    assert ["gone.md" in each["message"] for each in report["fixed_findings"]] == [True]
    assert git(root, "status", "--porcelain") == status


def test_a_finding_that_only_moved_is_not_new(run, root):
    write(root, {"skills/a/SKILL.md": page("a", f"An opening.\n\n{STEPS}")})
    report = diff(run, root)
    assert (report["new_findings"], report["fixed_findings"]) == ([], [])


def test_markdown_keeps_names_as_text(run, root):
    (root / "agents/x.md").unlink()
    write(root, {"commands/a|<b>.md": "Hello."})
    text = run("diff", root, "--against", "HEAD", "--format", "markdown").stdout
    assert r"| kit:a\|\<b\> | command | added |" in text
    assert "| kit:x | agent | removed |" in text


def test_a_wrong_reference_or_no_repository_is_named(run, root, tmp_path_factory):
    result = run("diff", root, "--against", "--output=x")
    assert (result.exit_code, "no commit" in result.stderr) == (2, True)
    loose = plugin(tmp_path_factory.mktemp("loose"), {"agents/x.md": page("x")})
    assert "not in a git repository" in run("diff", loose, "--against", "HEAD").stderr
