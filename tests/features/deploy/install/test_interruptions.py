"""Real kills and write errors at every step of a deploy and of a rollback."""

import errno
import itertools
import os
import resource
import shutil
import signal

import pytest

from tests.builders import write
from tests.deploying import actions, append, before_each_change, finish, killed_at, stamps, start_child, tree
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.features.deploy.install import system
from tuiapp.features.deploy.runs import carry_out


class Scene:
    """A run that adds, updates, prunes and forces at once, and the target on either side of it."""

    def __init__(self, site, undo):
        self.site = site
        site.add("changed", "edited", "leaving").deploy()
        write(site.target, {"edited/.notes": "mine", "own/SKILL.md": "mine too"})
        shutil.rmtree(site.source / "leaving")
        site.add("changed", "new", body="Newer.\n")
        self.run = lambda: site.deploy(force=True, prune=True)
        if undo:
            self.run()
            self.run = site.rollback
        self._saved = shutil.copytree(site.target, site.target.with_name("saved"))
        self.old = site.skills()
        self.run()
        self.new, self._entries = site.skills(), self._recorded()
        self.reset()

    def reset(self):
        shutil.rmtree(self.site.target)
        shutil.copytree(self._saved, self.site.target)

    def _recorded(self):
        return {entry["name"]: entry["hash"] for entry in self.site.manifest()["skills"]}

    def assert_whole(self, swaps):
        now = self.site.skills()
        for name in {*now, *self.old, *self.new}:
            if not swaps and name not in now and name in self.old:
                assert self.old[name] in map(tree, self.site.target.glob(f".skillscape/backups/*/{name}"))
            else:
                assert now.get(name) in (self.old.get(name), self.new.get(name))
        assert [file.read_text() for file in self.site.target.rglob(".notes")] == ["mine"]

    def assert_finished(self):
        assert self.site.skills() == self.new
        assert self._recorded() == self._entries
        assert sorted(os.listdir(self.site.target / ".skillscape")) == ["backups", "lock"]
        assert [file.read_text() for file in self.site.target.rglob(".notes")] == ["mine"]

    def finish(self):
        """One more run, unless the rollback was over and only its last tidying was left."""
        over = self.run == self.site.rollback and self.site.manifest()["history"][-1]["action"] == "rollback"
        over = over and self.site.skills() == self.new and not (self.site.target / ".skillscape/journal.json").exists()
        if over:
            shutil.rmtree(self.site.target / ".skillscape/staging", ignore_errors=True)
        else:
            assert self.run().complete
        self.assert_finished()


@pytest.fixture(autouse=True)
def unflushed(monkeypatch):
    """A killed process loses nothing that the kernel has, so waiting for the disk would only slow these tests."""
    monkeypatch.setattr(system, "flush", list)
    monkeypatch.setattr(os, "fsync", bool)


@pytest.fixture(params=["deploy", "rollback"])
def scene(request, site, swaps):
    return Scene(site, undo=request.param == "rollback")


def test_a_kill_at_every_step_leaves_each_skill_whole_and_the_next_run_finishes(scene, swaps):
    source = stamps(scene.site.source)
    for step in itertools.count(1):
        scene.reset()
        if not killed_at(step, scene.run):
            break
        scene.assert_whole(swaps)
        scene.finish()
    assert step > 20
    assert stamps(scene.site.source) == source


def test_a_disk_that_fills_part_way_loses_nothing(scene, swaps):
    def fill_from(step):
        reached = []

        def refuse(number, event):
            if number >= step and event in ("open", "os.rename", "exchange"):
                reached.append(number)
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        before_each_change(refuse)
        try:
            complete = scene.run().complete
        except SkillscapeError:
            complete = False
        assert complete != bool(reached)
        return len(reached) and 1

    for step in itertools.count(1, 3):
        scene.reset()
        code = finish(start_child(lambda step=step: fill_from(step)))
        if code == 0:
            break
        assert code == 1
        scene.assert_whole(swaps)
        scene.finish()
    assert step > 15


def _kill_once(scene, reached):
    """Kill a run at the first step after which `reached` holds."""

    def child():
        before_each_change(lambda *_: reached() and os.kill(os.getpid(), signal.SIGKILL))
        scene.run()

    scene.reset()
    assert finish(start_child(child)) == -signal.SIGKILL


def _half_way(scene):
    return lambda: any(scene.site.target.glob(".skillscape/backups/0002*/edited"))


def test_a_kill_at_every_step_of_the_recovery_is_as_harmless(site, swaps):
    scene = Scene(site, undo=False)
    for step in range(1, 13):
        _kill_once(scene, _half_way(scene))
        assert killed_at(step, scene.run)
        scene.assert_whole(swaps)
        scene.finish()


def test_a_killed_deploy_is_not_mistaken_for_an_edit_and_can_be_rolled_back(site, swaps):
    scene = Scene(site, undo=False)
    _kill_once(scene, _half_way(scene))
    before = stamps(site.target)
    plan = site.plan()
    assert actions(plan)["changed"] == "keep"
    assert plan.notes[0].kind == "interrupted"
    assert stamps(site.target) == before
    assert actions(site.rollback()) == {"changed": "update"}
    assert site.skills() == scene.old


def test_an_edit_made_after_a_kill_is_kept(site, swaps):
    scene = Scene(site, undo=False)
    _kill_once(scene, _half_way(scene))
    append(site.target / "changed/SKILL.md", "Typed since.\n")
    assert actions(site.deploy())["changed"] == "skip"
    assert site.text("changed/SKILL.md").endswith("Newer.\nTyped since.\n")


def test_a_kill_at_every_step_of_a_first_hierarchical_deploy(site):
    site.add("web/django")
    for step in itertools.count(1):
        shutil.rmtree(site.target, ignore_errors=True)
        if not killed_at(step, lambda: site.deploy(mode="hierarchical")):
            break
        assert site.skills().get("web", {}) in ({}, tree(site.source / "web"))
        assert site.deploy(mode="hierarchical").complete
        assert [entry["name"] for entry in site.manifest()["skills"]] == ["web/django"]
    assert step > 10


def test_a_write_that_the_kernel_cuts_short_fails_only_its_skill(site):
    site.add("big", "small").deploy()
    old = site.skills()["big"]
    write(site.add("big", "small", body="Newer.\n").source, {"big/data.bin": b"x" * 200_000})

    def child():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
        assert actions(site.deploy()) == {"big": "fail", "small": "update"}

    assert finish(start_child(child)) == 0
    assert site.skills()["big"] == old
    assert (site.manifest()["skills_deployed"], site.manifest()["skills_failed"]) == (1, 1)
    assert actions(site.deploy()) == {"big": "update", "small": "keep"}


def test_ctrl_c_leaves_the_target_settled(site):
    def interrupt(progress):
        if progress.stage == "installing" and progress.name == "b":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        carry_out(site.add("a", "b").request(), interrupt)
    assert site.manifest()["history"][0]["added"] == ["a"]
    assert actions(site.deploy()) == {"a": "keep", "b": "add"}
