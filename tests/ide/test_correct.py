import json

import pytest

from tests.builders import load, page, plugin, write
from tests.call_builders import may_call, starts
from tuiapp.core.analysis.chains.search import find_chains
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.files import edits, journal
from tuiapp.ide.correct import correct, uses_on_line

BOSS = "agents/boss.md"


def kit(root, body, **fields):
    files = {BOSS: page("boss", body, **fields), "agents/hand.md": page("hand"), "skills/notes/SKILL.md": page("notes")}
    return plugin(root, files)


def say(root, line, is_call, path=BOSS, owner=BOSS):
    snapshot = load(root)
    edit = correct(snapshot, uses_on_line(snapshot, snapshot.components[owner], path, line), is_call)
    journal.commit(root, edit.title, edits.preview(root, edit))


def called(root):
    return [(each.target or each.name, each.line) for each in load(root).invocations]


def rules(root):
    return [each.rule for each in load(root).findings if each.severity != "advice"]


def test_not_a_call_holds_in_chains_and_checks_and_is_undone(tmp_path, run):
    root = kit(tmp_path, starts("kit:hand", "kit:ghost"))
    assert find_chains(load(root)) and "missing-target" in rules(root)
    say(root, 5, False)
    say(root, 7, False)
    assert (called(root), find_chains(load(root)), rules(root)) == ([], (), [])
    edges = json.loads(run("graph", root, "--mentions", "--format", "json").stdout)["edges"]
    assert [(each["relation"], each["rule"]) for each in edges] == [("mentions", "correction")]
    run("undo", root)
    assert called(root) == [("kit:ghost", 7)]


@pytest.mark.parametrize(
    ("body", "line", "target"),
    [
        (may_call("kit:notes"), 5, "skills/notes/SKILL.md"),
        ("Unlike `kit:hand`, it is slow.\n\nThe `kit:hand` agent is next.\n", 7, "agents/hand.md"),
        ("It is over to hand now.\n", 5, "agents/hand.md"),
        ("The rest is in ../skills/notes/SKILL.md today.\n", 5, "skills/notes/SKILL.md"),
    ],
)
def test_any_name_can_be_made_a_call(tmp_path, body, line, target):
    root = kit(tmp_path, body)
    assert called(root) == []
    say(root, line, True)
    assert (called(root), rules(root)) == ([(target, line)], [])


def test_it_follows_its_line_and_no_other(tmp_path):
    root = kit(tmp_path, "1. Launch the `kit:hand` agent to look.\n")
    say(root, 5, False)
    moved = "1. Think.\n2. Launch the `kit:hand` agent.\n3.  Launch the `kit:hand` agent to look. Then wait.  \n"
    (root / BOSS).write_bytes(page("boss", moved).replace("\n", "\r\n").encode())
    assert (called(root), rules(root)) == ([("agents/hand.md", 6)], [])


@pytest.mark.parametrize(("old", "new"), [("hand", "right-hand"), ("boss", "chief")])
def test_a_rename_carries_it_along(tmp_path, run, old, new):
    root = kit(tmp_path, starts("kit:hand"))
    say(root, 5, False)
    assert run("rename", root, "--from", old, "--to", new).exit_code == 0
    assert (called(root), rules(root)) == ([], [])


def test_the_other_key_replaces_it_and_the_same_key_takes_it_back(tmp_path):
    root, before = kit(tmp_path, may_call("kit:notes")), b"# Ours\r\nwindow = 9000\r\n"
    (settings := root / ".skillscape.toml").write_bytes(before)
    say(root, 5, True)
    say(root, 5, False)
    assert settings.read_bytes().startswith(before) and settings.read_bytes().count(b"[[corrections]]\r\n") == 1
    assert [(each.relation, each.possible) for each in load(root).calls[BOSS]] == [("mentions", False)]
    say(root, 5, False)
    assert settings.read_bytes() == before


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda root: write(root, {BOSS: page("boss", "Rest.")}), "matches no line"),
        (lambda root: (root / BOSS).unlink(), "the file is gone"),
        (lambda root: (root / "skills/notes/SKILL.md").unlink(), "nothing has that name"),
    ],
)
def test_one_that_no_longer_matches_is_reported_at_its_entry(tmp_path, change, cause):
    root = write(kit(tmp_path, may_call("kit:notes")), {".skillscape.toml": "window = 9000\n"})
    say(root, 5, True)
    change(root)
    (found,) = (each for each in load(root).findings if each.rule == "stale-correction")
    assert (found.path, found.line, cause in found.message) == (".skillscape.toml", 3, True)


def test_it_holds_for_the_plugin_and_for_the_repository_around_it(tmp_path, run):
    (tmp_path / ".git").mkdir()
    root = kit(tmp_path / "plugins/kit", starts("kit:hand"))
    say(root, 5, False)
    assert (called(root), called(tmp_path)) == ([], [])
    write(root, {BOSS: page("boss", "Rest.")})
    assert "stale-correction" in run("check", root).stdout
    run("undo", root)
    assert not (tmp_path / ".skillscape.toml").exists()


def test_one_in_a_plugins_own_settings_holds_for_the_repository_and_is_taken_back_there(tmp_path):
    (tmp_path / ".git").mkdir()
    root = write(kit(tmp_path / "kit", starts("kit:hand")), {".skillscape.toml": "window = 9000\n"})
    say(root, 5, False)
    assert called(tmp_path) == []
    say(tmp_path, 5, False, f"kit/{BOSS}", f"kit/{BOSS}")
    assert called(root) == [("agents/hand.md", 5)]


@pytest.mark.parametrize(("line", "cause"), [(4, "from the frontmatter"), (6, "names no skill")])
def test_what_cannot_be_corrected_says_why(tmp_path, line, cause):
    with pytest.raises(SkillscapeError, match=cause):
        say(kit(tmp_path, "Rest.", skills="kit:notes"), line, False)
