"""Subsets, dependencies and the cost in the listing."""

import pytest

from tests.builders import page, plugin, write
from tests.deploying import actions
from tuiapp.core.base.errors import SkillscapeError


@pytest.fixture
def library(site):
    site.add("py/django", "py/pytest", "py/core", "js/core").add("js/jest", tags="[Testing]")
    metadata = {
        "py/pytest": {"tags": ["testing"], "version": "1.0"},
        "js/core": {"category": "Base", "toolchain": "node"},
    }
    write(site.source, {f"{path}/metadata.json": data for path, data in metadata.items()})
    listed = "\ufeff# Web\r\n\r\n  py/django/ # the app\r\npy/pytest:2.0\t"
    write(site.source, {".bundles/web/skills.list": listed, ".bundles/stale/skills.list": "py/djnago\n"})
    return site


@pytest.mark.parametrize(
    ("selection", "names"),
    [
        ({"only": ("django", "js/core", "py-core")}, "js-core py-core py-django"),
        ({"tags": ("TESTING",)}, "js-jest py-pytest"),
        ({"categories": ("base", "PY")}, "js-core py-core py-django py-pytest"),
        ({"categories": ("node",)}, "js-core"),
        ({"tags": ("testing",), "categories": ("py",)}, "py-pytest"),
        ({"bundles": ("web",)}, "py-django py-pytest"),
    ],
)
def test_a_flag_repeated_means_or_and_different_flags_mean_and(library, selection, names):
    assert list(actions(library.plan(**selection))) == names.split()


@pytest.mark.parametrize("path", [".bundles/web", ".bundles/web/skills.list"])
def test_a_bundle_by_path_warns_of_another_version(library, path):
    plan = library.plan(bundles=(str(library.source / path),))
    assert [(note.kind, note.path) for note in plan.notes] == [("version", "py/pytest")]


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        ({"only": ("core",)}, "js/core, py/core"),
        ({"only": ("js/django",)}, "nearest: py/django"),
        ({"bundles": ("stale",)}, "skills.list:1: py/djnago is not a skill; nearest: py/django"),
        ({"bundles": ("wev",)}, "try web"),
        ({"tags": ("testing",), "only": ("django",)}, "none of the skills"),
    ],
)
def test_a_selection_that_makes_no_sense_is_refused(library, selection, message):
    with pytest.raises(SkillscapeError, match=message):
        library.deploy(**selection)
    assert not library.target.exists()


def test_dependencies_follow_calls_links_and_requires_but_not_related_skills(site):
    ship = "Invoke the `kit:build` skill with the Skill tool.\n\nLaunch the `kit:tester` agent with the Task tool.\n"
    files = {
        "skills/ship/SKILL.md": page("ship", ship),
        "skills/build/SKILL.md": page("build", "See [this](../lint/SKILL.md).\n"),
        "skills/lint/metadata.json": {"requires": ["base", "ship"], "related_skills": ["other"]},
        "agents/tester.md": page("tester"),
    }
    plugin(site.add("skills/lint", "skills/base", "skills/other").source, files)
    plan = site.plan(only=("kit:ship",), with_dependencies=True)
    assert {step.name: step.needed_by for step in plan.steps} == {
        "ship": "",
        "build": "ship",
        "lint": "build",
        "base": "lint",
    }
    assert [note.line for note in plan.notes if note.kind == "dependency"] == [7]


def test_the_listing_counts_the_whole_target_and_warns_past_the_budget(site):
    site.add("a", "b", description="x" * 1000).add("unlisted", disable_model_invocation="true")
    first = site.deploy(only=("a", "unlisted")).plan
    assert 1000 < first.listing.deployed < 1020 and not first.notes
    second = site.plan(only=("b",))
    assert second.listing.others == second.listing.deployed == first.listing.deployed
    assert [note.kind for note in second.notes] == ["listing", "duplicate"]
