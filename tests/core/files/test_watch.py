"""Through the real watcher, the state ends as a cold load gives it."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import watchfiles
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.builders import page, plugin, write
from tests.edits import cold, edits, perform, start
from tuiapp.core.discovery.locate import locate
from tuiapp.core.files import watch
from tuiapp.core.workspace import Workspace


class Follower:
    def __init__(self, root):
        self.root = root
        self.workspace = Workspace(locate(root))
        self.latest = self.workspace.load()
        self.refusals = []

    def run(self, stop):
        for snapshot in self.workspace.follow(stop, self.refusals.append):
            self.latest = snapshot

    def settles(self):
        wanted = cold(self.root)
        return eventually(lambda: self.latest == wanted)


def eventually(holds):
    deadline = time.monotonic() + 20
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.01)
    return holds()


@contextmanager
def following(root):
    follower, stop = Follower(root), threading.Event()
    thread = threading.Thread(target=follower.run, args=(stop,))
    thread.start()
    try:
        assert eventually(lambda: follower.refusals)
        yield follower
    finally:
        stop.set()
        thread.join()


@settings(max_examples=12)
@given(st.lists(st.lists(edits, min_size=1, max_size=4), min_size=1, max_size=4))
def test_any_edits_end_in_the_state_of_a_cold_load(bursts):
    with tempfile.TemporaryDirectory() as folder, following(start(Path(folder).resolve())) as follower:
        for burst in bursts:
            for edit in burst:
                perform(follower.root, edit)
            assert follower.settles()


def test_a_checkout_of_hundreds_of_files(tmp_path):
    def git(*arguments):
        subprocess.run(
            ["git", "-c", "user.name=t", "-c", "user.email=t@t", *arguments],
            cwd=tmp_path,
            check=True,
            capture_output=True,
        )

    git("init", "-b", "small")
    plugin(tmp_path, {f"skills/s{n}/SKILL.md": page(f"s{n}") for n in range(100)})
    git("add", "-A")
    git("commit", "-m", "small")
    git("checkout", "-b", "large")
    write(tmp_path, {f"skills/s{n}/SKILL.md": page(f"s{n}", f"Invoke the `s{n - 1}` skill.\n") for n in range(50, 350)})
    git("add", "-A")
    git("commit", "-m", "large")
    with following(tmp_path) as follower:
        for branch, count in (("small", 100), ("large", 350)):
            git("checkout", branch)
            assert follower.settles()
            assert len(follower.latest.components) == count


def test_a_skill_linked_in_later_is_followed_at_its_target(tmp_path):
    root = plugin(tmp_path / "kit", {"skills/a/SKILL.md": page("a")})
    write(tmp_path, {"elsewhere/b/SKILL.md": page("b")})
    with following(root) as follower:
        (root / "skills/b").symlink_to(tmp_path / "elsewhere/b")
        assert follower.settles()
        write(tmp_path, {"elsewhere/b/SKILL.md": page("renamed")})
        assert follower.settles()
        assert follower.latest.components["skills/b/SKILL.md"].name == "renamed"


def test_the_root_may_go_and_come_back(tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "POLL_SECONDS", 0.05)
    root = plugin(tmp_path / "kit", {"skills/a/SKILL.md": page("a")})
    with following(root) as follower:
        shutil.rmtree(root)
        assert eventually(lambda: any("is gone" in each.message for each in follower.latest.focused_findings))
        for name in ("b", "c"):
            plugin(root, {f"skills/{name}/SKILL.md": page(name)})
            assert follower.settles()


def test_a_refused_watch_is_reported_and_the_disk_is_polled(tmp_path, monkeypatch):
    def refuse(*_paths, **_options):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watchfiles, "watch", refuse)
    monkeypatch.setattr(watch, "POLL_SECONDS", 0.05)
    with following(plugin(tmp_path, {"skills/a/SKILL.md": page("a")})) as follower:
        write(tmp_path, {"skills/a/SKILL.md": page("changed"), "agents/new.md": page("new")})
        assert follower.settles()
        assert follower.refusals == ["OS file watch limit reached"]


@pytest.mark.parametrize("polling", ["false", "1"])
@pytest.mark.parametrize("how", ["deleted", "moved", "moved with its parent"])
def test_a_root_replaced_at_once_is_still_watched(tmp_path, monkeypatch, how, polling):
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", polling)
    kit = plugin(tmp_path / "kit", {"skills/a/SKILL.md": page("a")})
    root = shutil.copytree(kit, tmp_path / "up/p")
    with following(root) as follower:
        shutil.rmtree(root) if how == "deleted" else (root if how == "moved" else root.parent).rename(tmp_path / "old")
        shutil.copytree(kit, root)
        time.sleep(0.5)
        write(root, {"skills/new/SKILL.md": page("new")})
        assert follower.settles()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("folder", ["kit", os.fsdecode(b"caf\xe9")], ids=["a file", "the root too"])
def test_names_that_are_not_utf_8_are_followed(tmp_path, monkeypatch, folder):
    monkeypatch.setattr(watch, "POLL_SECONDS", 0.05)
    with following(plugin(tmp_path / folder, {"skills/a/SKILL.md": page("a")})) as follower:
        for name in "bc":
            write(follower.root, {os.fsdecode(b"agents/caf\xe9.md"): page(name)})
            assert follower.settles()


def test_polling_sees_each_save_within_one_second(tmp_path, monkeypatch):
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", "1")
    with following(plugin(tmp_path, {"skills/a/SKILL.md": page("a")})) as follower:
        for number, name in enumerate("bcd"):
            write(tmp_path, {"skills/a/SKILL.md": page(name)})
            os.utime(tmp_path / "skills/a/SKILL.md", ns=(0, 10**18 + number * 10**8))
            assert follower.settles()


def test_a_save_does_not_wait_for_the_warm_up(tmp_path):
    workspace, stop = Workspace(locate(plugin(tmp_path, {"skills/a/SKILL.md": page("a")}))), threading.Event()
    workspace.load()

    def chores():
        write(tmp_path, {"skills/a/SKILL.md": page("saved")})
        for _step in range(200):
            yield
        stop.set()

    assert next(workspace.follow(stop, chores=chores())).components["skills/a/SKILL.md"].name == "saved"


def test_a_settings_file_above_the_root_is_followed(tmp_path):
    write(tmp_path, {".git/HEAD": "", ".skillscape.toml": "window = 100000\n"})
    root = plugin(tmp_path / "kit", {"skills/ship/SKILL.md": page("ship")})
    with following(root) as follower:
        write(tmp_path, {".skillscape.toml": "window = 50000\n"})
        assert eventually(lambda: follower.latest.settings.window == 50_000)


def test_a_part_in_a_new_folder_is_followed(tmp_path):
    root = plugin(tmp_path, {"skills/ship/SKILL.md": page("ship")})
    with following(root) as follower:
        write(root, {"monitors/monitors.json": '[{"name": "tide", "command": "true", "description": "Tides."}]'})
        assert follower.settles()
        assert "tide" in {each.name for each in follower.latest.components.values()}
