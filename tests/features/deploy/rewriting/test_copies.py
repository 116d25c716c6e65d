"""Discovery, names, and what is copied."""

import os

import pytest

from tests.builders import page, plugin, write
from tests.deploying import actions, stamps, tree
from tuiapp.core.base.errors import SkillscapeError


def notes(plan, kind):
    return [note.path for note in plan.notes if note.kind == kind]


def test_skills_are_found_at_any_depth_outside_hidden_folders(site):
    site.add("tools/python/web-app", "examples/demo", ".drafts/x", "node_modules/x", "a/__pycache__/x").deploy()
    entries = {entry["name"]: entry["is_example"] for entry in site.manifest()["skills"]}
    assert entries == {"examples-demo": True, "tools-python-web-app": False}


def test_a_source_that_is_a_skill_takes_its_folders_name(site):
    write(site.source, {"SKILL.md": page("x")})
    assert actions(site.deploy()) == {"my library": "add"}
    assert notes(site.plan(), "name") == ["."]


def test_a_plugins_names_start_below_skills_and_what_needs_the_plugin_is_reported(site):
    body = "Run ${CLAUDE_PLUGIN_ROOT}/x.sh\nUse /kit:build, not toolkit:build.\n"
    plugin(site.source, {"skills/ship/SKILL.md": page("ship", body), "skills/ship/run.sh": "cd $CLAUDE_PLUGIN_ROOT"})
    plan = site.plan()
    assert actions(plan) == {"ship": "add"}
    assert [(note.line, note.message.split()[0]) for note in plan.notes] == [
        (5, "${CLAUDE_PLUGIN_ROOT}"),
        (6, "kit:build"),
        (1, "$CLAUDE_PLUGIN_ROOT"),
    ]


@pytest.mark.parametrize("paths", [("a/b-c", "a-b/c"), ("x/Web", "x-web"), ("x/caf\u00e9", "x-cafe\u0301")])
def test_a_collision_refuses_the_run_and_names_both(site, paths):
    with pytest.raises(SkillscapeError) as refusal:
        site.add(*paths).deploy()
    assert all(path in str(refusal.value) for path in paths)
    assert not site.target.exists()


@pytest.mark.parametrize(
    "path", ["a\tb", "a:b", "a\\b", "a?", "end.", "end ", "CON", "nul.txt", f"{'a' * 200}/{'é' * 30}"]
)
def test_a_name_that_cannot_be_a_folder_everywhere_is_refused(site, path):
    with pytest.raises(SkillscapeError, match="cannot be deployed"):
        site.add(path).deploy()


def test_the_whole_folder_is_copied_with_modes_and_times(site):
    files = {"a/scripts/run.sh": "#!/bin/sh\r\n", "a/assets/图 1.png": b"\x89\0\xff", "a/references/x.md": b"\xe9"}
    script = write(site.add("a").source, files) / "a/scripts/run.sh"
    (site.source / "a/empty").mkdir()
    script.chmod(0o750)
    os.utime(script, ns=(1, 1_500_000_000_000_000_000))
    before = stamps(site.source)
    site.deploy()
    assert site.skills() == {"a": tree(site.source / "a")}
    copied = (site.target / "a/scripts/run.sh").stat()
    assert (copied.st_mode & 0o777, copied.st_mtime_ns) == (0o750, 1_500_000_000_000_000_000)
    assert (site.target / "a/empty").is_dir()
    (entry,) = site.manifest()["skills"]
    assert (entry["files_copied"], entry["has_references"], entry["references_count"]) == (4, True, 1)
    assert stamps(site.source) == before


def test_clutter_goes_silently_and_the_rest_is_reported(site):
    clutter = [".DS_Store", ".etag_cache.json", ".git/HEAD", "__pycache__/x", "x.pyc"]
    write(site.add("a").source / "a", dict.fromkeys([*clutter, ".env", "node_modules/x/i.js"], "x"))
    write(site.source, {"a/metadata.json": "{oops"})
    os.mkfifo(site.source / "a/pipe")
    plan = site.deploy().plan
    assert set(site.skills()["a"]) == {"SKILL.md", "metadata.json"}
    assert notes(plan, "left-out") == ["a/.env", "a/node_modules", "a/pipe"]
    assert notes(plan, "metadata") == ["a/metadata.json"]


def test_a_nested_skill_stays_in_its_parent(site):
    site.add("a", "a/inner").deploy()
    assert site.skills() == {"a": tree(site.source / "a"), "a-inner": tree(site.source / "a/inner")}


def test_links_in_the_source(site, tmp_path):
    write(site.add("good", "broken", "loop", "knot").source, {"shared/x.md": "shared"})
    write(tmp_path, {"outside/SKILL.md": "secret"})
    links = {"good/dir": "../shared", "good/file": "../shared/x.md", "good/out": "../../outside/SKILL.md"}
    links |= {"broken/x": "nowhere", "loop/up": "..", "knot/x": "x", "linked": "../outside"}
    for path, destination in links.items():
        (site.source / path).symlink_to(destination)
    plan = site.deploy().plan
    assert actions(plan) == {"broken": "fail", "good": "add", "knot": "fail", "loop": "fail"}
    assert site.skills() == {"good": {"SKILL.md": page("good").encode(), "dir/x.md": b"shared", "file": b"shared"}}
    assert notes(plan, "left-out") == ["good/out"]
    assert "linked" in notes(plan, "linked-folder")


@pytest.mark.parametrize("target", ["my library", "my library/out", "my library/a/.claude/skills", ".", "file/skills"])
def test_source_and_target_must_lie_apart(site, tmp_path, target):
    site.add("a").target = write(tmp_path, {"file": ""}) / target
    before = stamps(tmp_path)
    with pytest.raises(SkillscapeError, match="target"):
        site.deploy()
    assert stamps(tmp_path) == before


def test_a_hidden_folder_of_the_source_may_be_the_target(site):
    site.add("a").target = site.source / ".claude/skills"
    assert actions(site.deploy()) == {"a": "add"}
    assert actions(site.deploy()) == {"a": "keep"}


def test_a_hierarchy_keeps_paths_and_the_target_keeps_its_mode(site):
    plan = site.add("web/a", "web/a/inner", body="[b](../b/SKILL.md)\n").add("web/b").deploy(mode="hierarchical").plan
    assert actions(plan) == {"web/a": "add", "web/b": "add"}
    assert notes(plan, "hierarchical")
    assert set(actions(site.deploy(fix_references=True)).values()) == {"keep"}
    assert site.skills() == {"web": tree(site.source / "web")}
    with pytest.raises(SkillscapeError, match="keeps the mode"):
        site.deploy(mode="flat")
    site.rollback()
    assert site.skills() == {}
    assert site.deploy().plan.mode == "flat"


def test_a_skill_that_grows_around_a_deployed_one_waits_for_the_prune(site):
    site.add("web/a").deploy(mode="hierarchical")
    assert actions(site.add("web").deploy(force=True, prune=True)) == {"web": "skip", "web/a": "prune"}
    assert actions(site.deploy()) == {"web": "add"}
