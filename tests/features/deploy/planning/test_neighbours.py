"""Deploy sees the skills and the listing that the other views see."""

import json

import pytest

from tests.builders import page, plugin, write


def test_test_data_and_retired_skills_are_deployed_only_by_name(site):
    site.add("ship", "tests/fixtures/bad", "_archived/pack")
    plan = site.plan()
    assert [step.name for step in plan.steps] == ["ship"]
    assert [note.path for note in plan.notes if note.kind == "set-aside"] == ["_archived/pack", "tests/fixtures/bad"]
    site.deploy(only=("bad",))
    assert [step.name for step in site.plan(prune=True).steps] == ["ship"]


def test_a_skill_that_git_now_ignores_is_not_pruned(site):
    site.add("ship", "pack").deploy()
    plan = (write(site.source, {".gitignore": "pack/\n"}) and site).plan(prune=True)
    assert ([step.name for step in plan.steps], [note.path for note in plan.notes]) == (["ship"], ["pack"])


@pytest.mark.parametrize("place", ["plain", "project", "user"])
def test_the_predicted_listing_is_the_one_that_context_then_gives(run, site, home, tmp_path, place):
    site.add("web/ship", "web/ship/inner").add("quiet", disable_model_invocation="true")
    write(site.source, {"bare/SKILL.md": "# Opening words\r\n"})
    subject = {"plain": site.target, "project": tmp_path / "work", "user": "--installed"}[place]
    if place != "plain":
        folder = (home if place == "user" else subject) / ".claude"
        write(folder, {"commands/go.md": page("go"), "settings.json": {"skillListingBudgetFraction": 0.05}})
        site.target = folder / "skills"
    predicted = site.deploy().plan.listing
    listing = json.loads(run("context", subject, "--format", "json").stdout)["listing"]
    assert (predicted.deployed + predicted.others, predicted.budget) == (listing["characters"], listing["budget"])


def test_a_duplicate_of_an_installed_skill_is_named(site, home):
    kit = plugin(home / ".claude/plugins/cache/shop/kit/1", {"skills/ship/SKILL.md": page("ship")})
    write(home, {".claude/plugins/installed_plugins.json": {"plugins": {"kit@shop": [{"installPath": str(kit)}]}}})
    site.add("web/ship", "pack").deploy()
    (note,) = site.plan().notes
    assert "web-ship duplicates the installed skill kit:ship" in note.message
