"""Other writers, hostile targets and damaged files."""

import ctypes
import errno
import json
import os
import shutil
import tempfile
import types
from pathlib import Path

import pytest

from tests.builders import write
from tests.deploying import MANIFEST, Site, actions, append, finish, stamps, start_child, tree
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.features.deploy.install import moves, system, target
from tuiapp.features.deploy.runs import carry_out

NOBODY = 65534


def test_deploys_at_once_take_turns(site):
    site.add(*"abcdef")
    children = [start_child(lambda: 0 if site.deploy().complete else 1) for _ in range(3)]
    assert [finish(child) for child in children] == [0, 0, 0]
    assert [run["added"] for run in site.manifest()["history"]] == [list("abcdef")]


def test_a_run_that_waited_plans_afresh(site):
    site.add("a")
    (holding, held), (going, go) = os.pipe(), os.pipe()

    def pause(progress):
        if progress.stage == "copying":
            os.write(held, b".")
            os.read(going, 1)

    first = start_child(lambda: 0 if carry_out(site.request(), pause).complete else 1)
    os.read(holding, 1)
    second = carry_out(site.add("b").request(), lambda progress: progress.stage == "waiting" and os.write(go, b"."))
    assert finish(first) == 0
    assert actions(second) == {"a": "keep", "b": "add"}


def test_a_lock_that_stays_held_refuses_the_run(site, monkeypatch):
    monkeypatch.setattr(target, "LOCK_SECONDS", 0.05)
    with target.Target(site.target).locked(print), pytest.raises(SkillscapeError, match="another run"):
        site.add("a").deploy()
    assert site.skills() == {}


def as_ordinary_user(check):
    """Permissions do not bind root, so the check runs in a child that is not."""
    with tempfile.TemporaryDirectory() as folder:
        # Whatever is imported late must be loaded while its files can still be read.
        Site(Path(folder, "warm")).add("a").deploy()

        def child():
            if os.geteuid() == 0:
                os.chown(folder, NOBODY, NOBODY)
                os.setuid(NOBODY)
            check(Site(Path(folder)))

        assert finish(start_child(child)) == 0


def test_an_unwritable_target_is_refused_untouched():
    def check(site):
        site.add("a").deploy()
        site.add("b").target.chmod(0o555)
        before = stamps(site.target)
        for attempt in (site.deploy, site.rollback, site.plan):
            with pytest.raises(SkillscapeError, match="not writable"):
                attempt()
        assert stamps(site.target) == before
        site.target.chmod(0o755)
        assert actions(site.deploy()) == {"a": "keep", "b": "add"}

    as_ordinary_user(check)


def test_unreadable_and_read_only_folders_spoil_only_themselves():
    def check(site):
        site.add("closed/inner", "locked", "secret", "sealed").deploy()
        old = site.skills()
        site.add("locked", "secret", "sealed", body="Newer.\n")
        (site.source / "closed").chmod(0)
        (site.source / "secret/SKILL.md").chmod(0)
        (site.source / "sealed").chmod(0o555)
        (site.target / "locked").chmod(0o555)
        assert actions(site.deploy(prune=True)) == {"locked": "fail", "secret": "fail", "sealed": "update"}
        assert site.skills() == old | {"sealed": tree(site.source / "sealed")}
        assert site.rollback().complete
        assert site.skills() == old

    as_ordinary_user(check)


def test_too_little_space_is_refused_before_any_change(site, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _path: types.SimpleNamespace(free=100))
    with pytest.raises(SkillscapeError, match="space for 100"):
        site.add("a").deploy()
    assert not site.target.exists()


def _at(path):
    return lambda data: data["skills"][0].update(name=path, deployed_path=path)


@pytest.mark.parametrize(
    "damage",
    [
        "",
        '{"skills": [',
        "[]",
        "{}",
        pytest.param("[" * 100_000, id="deep"),
        b"\xff\xfe\x00",
        *map(_at, ["../outside", "/outside", "a/../../outside", ".", "", ".skillscape", "..\\outside", "a\0"]),
        lambda data: data["skills"][0].update(deployed_path="other"),
        lambda data: data["skills"][0].update(file_hashes={"../../outside/keep": ""}),
        lambda data: data["skills"].append(data["skills"][0]),
        lambda data: data["history"][0].update(id="../../../outside"),
        lambda data: data["history"][0].update(backup="../outside"),
        lambda data: data.update(deployment_version="1.1.0"),
        lambda data: data.update(deployment_version=None),
    ],
)
def test_a_damaged_or_newer_manifest_is_refused_untouched(site, tmp_path, damage):
    site.add("a").deploy()
    if callable(damage):
        damage(data := site.manifest())
        damage = json.dumps(data)
    write(tmp_path, {f"skills/{MANIFEST}": damage, "outside/keep": "mine"})
    before = tree(tmp_path)
    for attempt in (lambda: site.deploy(force=True, prune=True), lambda: site.rollback(force=True)):
        with pytest.raises(SkillscapeError, match=MANIFEST):
            attempt()
    assert tree(tmp_path) == before


def test_a_manifest_saved_by_an_editor_still_reads(site):
    site.add("a").deploy()
    write(site.target, {MANIFEST: "\ufeff" + site.text(MANIFEST).replace("\n", "\r\n")})
    assert actions(site.deploy()) == {"a": "keep"}


@pytest.mark.parametrize(("journal", "cause"), [("{", "damaged"), ({"version": 2}, "upgrade")])
def test_a_damaged_or_newer_journal_is_refused_untouched(site, journal, cause):
    site.add("a").deploy()
    before = tree(write(site.target, {".skillscape/journal.json": journal, ".skillscape/staging/x/f": "staged"}))
    with pytest.raises(SkillscapeError, match=cause):
        site.add("b").deploy()
    assert tree(site.target) == before


def test_a_backup_record_that_leads_outside_is_refused(site):
    site.add("a").deploy()
    (record,) = site.target.glob(".skillscape/backups/*/.backup.json")
    record.write_text(record.read_text().replace('"a"', '"../my library"'))
    with pytest.raises(SkillscapeError, match="inside the target"):
        site.rollback(force=True)
    assert (site.source / "a").is_dir()


@pytest.mark.parametrize(
    "path", [".skillscape", ".skillscape/staging", ".skillscape/backups", ".skillscape/lock", MANIFEST]
)
def test_our_own_files_are_never_reached_through_a_link(site, tmp_path, path):
    outside = write(tmp_path / "outside", {"keep": "mine"})
    (site.target / path).parent.mkdir(parents=True)
    (site.target / path).symlink_to(outside / "keep" if path.endswith(("lock", "json")) else outside)
    with pytest.raises(SkillscapeError):
        site.add("a").deploy(force=True)
    assert tree(outside) == {"keep": b"mine"}


@pytest.mark.parametrize("dangling", [False, True])
def test_a_link_in_the_target_is_moved_and_never_written_through(site, tmp_path, swaps, dangling):
    outside = write(tmp_path / "outside", {"SKILL.md": "mine"})
    site.add("a").target.mkdir()
    (site.target / "a").symlink_to(link := "nowhere" if dangling else str(outside))
    assert actions(site.deploy()) == {"a": "skip"}
    assert os.readlink(site.deploy(force=True).backup / "a") == link
    assert not (site.target / "a").is_symlink()
    site.rollback()
    assert os.readlink(site.target / "a") == link
    assert tree(outside) == {"SKILL.md": b"mine"}


def test_a_linked_parent_in_a_hierarchy_is_never_written_through(site, tmp_path):
    site.add("web/a", "web/b").deploy(mode="hierarchical")
    outside = (site.target / "web").rename(tmp_path / "outside")
    (site.target / "web").symlink_to(outside)
    before = tree(outside)
    shutil.rmtree(site.add("web/a", body="Newer.\n").source / "web/b")
    assert set(actions(site.deploy(force=True, prune=True)).values()) == {"skip"}
    assert set(actions(site.rollback(force=True)).values()) == {"skip"}
    assert tree(outside) == before


def test_the_target_itself_may_be_a_link(site, tmp_path):
    (tmp_path / "dotfiles").mkdir()
    site.target.symlink_to("dotfiles")
    assert site.add("a").deploy().complete
    assert site.target.is_symlink() and (tmp_path / "dotfiles/a/SKILL.md").is_file()


def _updating(site):
    site.add("a").deploy()
    return site.add("a", body="Newer.\n").skills()


def test_an_edit_between_plan_and_swap_is_skipped(site):
    _updating(site)
    outcome = carry_out(site.request(), lambda now: now.name and append(site.target / "a/SKILL.md", "Mine.\n"))
    assert actions(outcome) == {"a": "skip"}
    assert site.text("a/SKILL.md").endswith("Mine.\n")


def test_a_source_that_changes_during_the_run_fails_the_check_and_keeps_the_old_version(site):
    old = _updating(site)
    outcome = carry_out(
        site.add("b").request(), lambda now: now.name == "a" and append(site.source / "a/SKILL.md", "!")
    )
    assert actions(outcome) == {"a": "fail", "b": "add"}
    assert site.skills()["a"] == old["a"]
    assert site.manifest()["validation"]["post_deployment"]["integrity_check"] == "failed"


@pytest.mark.parametrize("moment", ["before", "after"])
def test_a_file_saved_in_the_instant_of_the_swap_is_kept_for_good(site, monkeypatch, swaps, moment):
    old = _updating(site)

    def make(self, real=moves.MovePaths.make):
        acts = [lambda: write(self.live, {"note": "mine"}), lambda: real(self)]
        for act in acts if moment == "before" else reversed(acts):
            act()

    with monkeypatch.context() as patch:
        patch.setattr(moves.MovePaths, "make", make)
        assert actions(site.deploy()) == {"a": "update" if moment == "before" else "fail"}
    assert (site.skills() == old) == (moment == "after")
    for number in range(12):
        site.add("a", body=f"{number}\n").deploy()
    assert [file.read_text() for file in site.target.rglob("note")] == ["mine"]


def test_a_plan_that_is_no_longer_the_confirmed_one_is_refused(site):
    old = _updating(site)
    confirmed = site.plan(force=True)
    write(site.target, {"a/note": "mine"})
    with pytest.raises(SkillscapeError, match="changed after the plan"):
        carry_out(site.request(force=True), confirmed=confirmed)
    assert site.skills() == {"a": old["a"] | {"note": b"mine"}}


def test_a_file_system_that_refuses_the_swap_gets_two_renames(site, monkeypatch):
    def renameat2(*_arguments):
        ctypes.set_errno(errno.EINVAL)
        return -1

    _updating(site)
    monkeypatch.setattr(system, "_c_library", lambda: types.SimpleNamespace(renameat2=renameat2))
    assert site.deploy().complete
    assert site.skills() == {"a": tree(site.source / "a")}


def test_macos_is_asked_for_its_own_swap(monkeypatch):
    calls = []
    library = types.SimpleNamespace(renamex_np=lambda *arguments: calls.append(arguments) or 0)
    monkeypatch.setattr(system, "_c_library", lambda: library)
    assert system.exchange(Path("one"), Path("other"))
    assert calls == [(b"one", b"other", 2)]


def test_a_drive_that_shows_every_file_as_executable_works(site, monkeypatch):
    real_chmod = os.chmod
    monkeypatch.setattr(os, "chmod", lambda path, _mode, **_options: real_chmod(path, 0o777))
    (write(site.target, {".skillscape/lock": ""}) / ".skillscape/lock").chmod(0o777)
    assert actions(site.add("a").deploy()) == {"a": "add"}
    assert actions(site.deploy()) == {"a": "keep"}
