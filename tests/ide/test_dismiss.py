import json

import pytest

from tests.builders import load, page, plugin, write
from tuiapp.core.files import edits, journal
from tuiapp.ide.dismiss import dismiss, restore

BODY = "See [notes](gone.md).\n\nRun `${CLAUDE_SKILL_DIR}/go.sh` now.\n"


@pytest.fixture
def root(tmp_path):
    (tmp_path / ".git").mkdir()
    return plugin(tmp_path / "plugins/kit", {"skills/a/SKILL.md": page("a", BODY), "skills/a/go.sh": "#!/bin/sh\n"})


def make(snapshot, edit):
    journal.commit(snapshot.scope.root, edit.title, edits.preview(snapshot.scope.root, edit))


def dismiss_all(path, reason=""):
    snapshot = load(path)
    make(snapshot, dismiss(snapshot, *snapshot.findings, reason=reason))


@pytest.mark.parametrize("own_settings", [False, True])
@pytest.mark.parametrize("where", [".", "../.."])
def test_a_dismissal_holds_for_moved_lines_and_every_path(root, where, own_settings):
    write(root, {".skillscape.toml": "window = 9000\n"} if own_settings else {})
    dismiss_all(root / where)
    write(root, {"skills/a/SKILL.md": page("a", f"An opening.\n\n{BODY}")})
    for path in (root.parents[1], root, root / "skills/a"):
        snapshot = load(path)
        assert snapshot.focused_findings == []
        assert sorted(each.rule for each in snapshot.focused_dismissed) == ["dead-link", "not-executable"]


def test_check_counts_and_shows_dismissed_findings(run, root):
    dismiss_all(root, "made by the build")
    result = run("check", root, "--strict")
    assert (result.exit_code, "--dismissed shows 2 more" in result.stdout) == (0, True)
    assert "reason: made by the build" in run("check", root, "--dismissed").stdout
    report = json.loads(run("check", root, "--format", "json").stdout)
    assert (report["findings"], [each["reason"] for each in report["dismissed"]]) == ([], ["made by the build"] * 2)


def test_a_dismissal_that_matches_nothing_is_reported_and_can_be_removed(run, root):
    dismiss_all(root)
    other = plugin(root.parent / "other", {"agents/x.md": page("x")}, "other")
    write(root, {"skills/a/gone.md": "Here."})
    assert "has no dead-link about gone.md any more" in run("check", root).stdout
    assert load(other).findings == ()
    snapshot = load(root)
    (stale,) = snapshot.focused_findings
    make(snapshot, restore(snapshot, stale))
    assert (load(root).findings, len(load(root).dismissed)) == ((), 1)


def test_undo_takes_a_dismissal_back(run, root):
    dismiss_all(root)
    assert run("undo", root).exit_code == 0
    assert not (root.parents[1] / ".skillscape.toml").exists()


def test_a_wrong_entry_is_named(run, root):
    write(root, {".skillscape.toml": '[[dismissed]]\nrule = "dead-link"\n'})
    result = run("check", root)
    assert (result.exit_code, "entry 1 of setting 'dismissed'" in result.stderr) == (2, True)
