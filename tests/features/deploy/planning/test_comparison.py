"""Incremental updates, the user's own files, history and rollback."""

import os
import shutil

import pytest

from tests.builders import write
from tests.deploying import MANIFEST, Site, actions, append, stamps, tree
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.features.deploy.planning.diff import skill_diff


def test_only_what_changed_is_updated_and_times_play_no_part(site):
    site.add("a", "b", "c").deploy()
    os.utime(site.source / "a/SKILL.md", (1, 1))
    write(site.target, {"a/.DS_Store": "x", "a/__pycache__/x.pyc": "x"})
    before = stamps(site.target / "a"), (site.target / MANIFEST).stat().st_ino
    assert set(actions(site.deploy()).values()) == {"keep"}
    assert (stamps(site.target / "a"), (site.target / MANIFEST).stat().st_ino) == before
    (site.add("b", body="Newer.\n").source / "c/SKILL.md").chmod(0o755)
    outcome = site.deploy()
    assert actions(outcome) == {"a": "keep", "b": "update", "c": "update"}
    assert (outcome.backup / "b/SKILL.md").read_text().endswith("Do the work.\n")
    counts = [site.manifest()[f"skills_{word}"] for word in ("total", "deployed", "skipped", "failed")]
    assert counts == [3, 2, 1, 0]


@pytest.mark.parametrize(
    ("edit", "file"),
    [
        (lambda folder: append(folder / "SKILL.md", "Mine.\n"), "SKILL.md"),
        (lambda folder: write(folder, {".notes/today": "mine"}), ".notes/today"),
        (lambda folder: (folder / "SKILL.md").unlink(), "SKILL.md"),
        (lambda folder: (folder / "SKILL.md").chmod(0o755), "SKILL.md"),
        (lambda folder: (folder / "link").symlink_to("nowhere"), "link"),
    ],
)
def test_an_edited_skill_is_skipped_until_forced_and_comes_back_on_rollback(site, swaps, edit, file):
    site.add("a").deploy()
    edit(site.target / "a")
    mine = site.skills()
    (step,) = site.add("a", body="Newer.\n").deploy().plan.steps
    assert (step.state, step.action, step.differing) == ("edited", "skip", (file,))
    assert site.skills() == mine
    assert tree(site.deploy(force=True).backup / "a") == mine["a"]
    site.rollback()
    assert site.skills() == mine


def test_an_edit_copied_back_to_the_source_is_no_longer_an_edit(site):
    site.add("a").deploy()
    for root in (site.source, site.target):
        append(root / "a/SKILL.md", "Better.\n")
    assert actions(site.deploy()) == {"a": "keep"}
    assert len(site.manifest()["history"]) == 1
    assert actions(site.add("a", body="Newer.\n").deploy()) == {"a": "update"}


def test_folders_that_are_not_ours_are_skipped_and_never_pruned(site, tmp_path):
    other = Site(tmp_path / "other").add("theirs", "only-theirs", body="Theirs.\n")
    other.target = write(site.target, {"own/SKILL.md": "mine", "file": "mine"})
    other.deploy()
    before, entries = site.skills(), site.manifest()["skills"]
    plan = site.add("own", "file", "theirs").deploy(prune=True).plan
    assert [(step.state, step.action) for step in plan.steps] == [("conflict", "skip")] * 3
    assert site.deploy(force=True, prune=True).plan.counts()["updated"] == 3
    site.rollback()
    assert (site.skills(), site.manifest()["skills"]) == (before, entries)


def test_pruning(site):
    site.add("stays", "unchosen", "gone", "gone-edited", "gone-deleted").deploy()
    append(site.target / "gone-edited/SKILL.md", "Mine.\n")
    for folder in (*site.source.glob("gone*"), site.target / "gone-deleted"):
        shutil.rmtree(folder)
    reported = site.deploy()
    assert reported.complete and list(actions(reported).values()).count("leave") == 3
    pruned = actions(site.deploy(prune=True, only=("stays",)))
    assert pruned == {"stays": "keep", "gone": "prune", "gone-deleted": "prune", "gone-edited": "skip"}
    assert (site.deploy(prune=True, force=True).backup / "gone-edited/SKILL.md").read_text().endswith("Mine.\n")
    assert set(site.skills()) == {entry["name"] for entry in site.manifest()["skills"]} == {"stays", "unchosen"}


def test_rollbacks_step_back_through_every_deploy(site, swaps):
    states = [({}, [])]
    for change in (
        lambda: site.add("a", "b"),
        lambda: site.add("a", "c", body="2\n"),
        lambda: shutil.rmtree(site.source / "b"),
    ):
        change()
        site.deploy(prune=True)
        states.append((site.skills(), site.manifest()["skills"]))
    for state in reversed(states[:-1]):
        assert site.rollback().complete
        assert (site.skills(), site.manifest()["skills"]) == state
    with pytest.raises(SkillscapeError, match="no deploy to undo"):
        site.rollback()
    assert [run["action"] for run in site.manifest()["history"]] == ["deploy"] * 3 + ["rollback"] * 3


def test_a_rollback_skips_a_skill_edited_since_and_force_finishes_the_same_deploy(site):
    site.add("first").deploy()
    site.add("a", "b").deploy()
    write(site.target, {"a/note": "mine"})
    assert actions(site.rollback()) == {"a": "skip", "b": "prune"}
    assert (site.rollback(force=True).backup / "a/note").read_text() == "mine"
    assert set(site.skills()) == {"first"}


def test_a_rollback_whose_backup_was_taken_away_removes_nothing(site):
    site.add("a").deploy()
    shutil.rmtree(site.add("a", body="Newer.\n").deploy().backup / "a")
    before = site.skills()
    assert actions(site.rollback()) == {"a": "fail"}
    assert site.rollback(force=True).complete
    assert site.skills() == before


def test_ten_backups_are_kept_and_those_with_the_users_own_files_for_good(site):
    site.add("a").deploy()
    kept = []
    for number, own in enumerate(["a/note", "a/.git/HEAD", None, *[""] * 12]):
        write(site.target, {own: "mine"} if own else {})
        backup = site.add("a", body=f"{number}\n").deploy(force=True).backup
        if own is None:
            write(backup, {(own := "a/saved-late"): "mine"})
        kept += [backup / own] if own else []
    assert [file.read_text() for file in kept] == ["mine"] * 3
    assert len(os.listdir(site.target / ".skillscape/backups")) == 13
    for _ in range(10):
        assert site.rollback().complete
    with pytest.raises(SkillscapeError, match="backup is gone"):
        site.rollback()


def test_the_diff_of_a_changed_skill(site):
    write(site.add("a").source, {"a/old.txt": "old\n"})
    site.deploy()
    (site.source / "a/old.txt").unlink()
    write(site.add("a", body="Newer.\n").source, {"a/logo.png": b"\0"})
    plan = site.plan()
    lines = [line for line in skill_diff(plan, plan.steps[0]) if line[0] not in " @"]
    assert lines == [
        "=== SKILL.md: changed",
        "-Do the work.",
        "+Newer.",
        "=== logo.png: added",
        "=== old.txt: removed",
        "-old",
    ]
