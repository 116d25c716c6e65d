import shutil
from contextlib import asynccontextmanager

import pytest

from tests.builders import write
from tests.deploying import MANIFEST, Site, append, stamps
from tests.driving import explorer, screen_text, until


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Site(tmp_path).add("py/django", requires="[pytest]").add("py/pytest", tags="[unit]").add("js/[b]vue")


@asynccontextmanager
async def deploy_screen(site, size=(140, 30)):
    async with explorer(site.source, size) as pilot:
        await pilot.press("9")
        await until(pilot, "Deploy to")
        pilot.app.screen.input.value = "skills"
        await pilot.pause()
        await pilot.press("enter")
        yield pilot


def line_with(pilot, text):
    return next(line for line in screen_text(pilot).split("\n") if text in line)


async def answer(pilot, key, question, reply):
    await pilot.press(key)
    await until(pilot, question)
    await pilot.press(reply)


async def test_nothing_is_written_before_the_confirmation_and_a_deploy_can_be_rolled_back(site):
    async with deploy_screen(site, (80, 24)) as pilot:
        await until(pilot, "Plan: add 3")
        await answer(pilot, "d", "Deploy?", "enter")
        await pilot.press("n")
        await until(pilot, "Plan: add 3")
        assert not site.target.exists()
        await answer(pilot, "d", "Deploy?", "y")
        await until(pilot, "Deployed: 3 added")
        assert set(site.skills()) == {"js-[b]vue", "py-django", "py-pytest"}
        await pilot.press("H")
        await until(pilot, "next to undo")
        await answer(pilot, "u", "remove 3", "y")
        await until(pilot, "undone")
        assert "3 removed" in line_with(pilot, "rollback")
        assert "Rolled back: 3 removed" in screen_text(pilot)
        assert "pruned" not in screen_text(pilot)
        assert site.skills() == {}


async def test_each_state_shows_with_its_diff_and_force_lasts_one_run(site):
    site.add("old").deploy()
    shutil.rmtree(site.source / "old")
    append(site.target / "py-pytest/SKILL.md", "Mine.\n")
    write(site.add("py/django", "fresh", "theirs", body="Newer [/x].\n").target, {"theirs/SKILL.md": "mine"})
    async with deploy_screen(site) as pilot:
        await until(pilot, "Plan: add 1 · update 1 · skip 2")
        states = {
            "js-[b]vue": "unchanged",
            "py-django": "changed",
            "py-pytest": "edited there",
            "theirs": "in conflict",
        }
        assert all(state in line_with(pilot, f"● {name}") for name, state in states.items())
        assert "gone" in line_with(pilot, "  old ")
        await pilot.press("j", "j")
        await until(pilot, "+Newer [/x].")
        await pilot.press("f")
        await answer(pilot, "d", "forced, after a backup", "y")
        await until(pilot, "○ force")
        assert "3 updated" in screen_text(pilot)


async def test_choosing_by_tag_by_hand_and_with_dependencies(site):
    async with deploy_screen(site) as pilot:
        await until(pilot, "3 of 3 chosen")
        await pilot.press("b", "u", "n", "enter")
        await until(pilot, "Plan: add 1")
        await pilot.press("j", "space", "space", "w")
        await until(pilot, "↳ py-pytest")
        await answer(pilot, "d", "needed by py-django", "y")
        await until(pilot, "Deployed: 2 added")
        await pilot.press("a", "a", "d")
        await until(pilot, "Choose a skill first")
    assert set(site.skills()) == {"py-django", "py-pytest"}


async def test_a_change_while_the_question_is_open_refuses_the_run_and_a_damaged_manifest_is_explained(site):
    site.deploy()
    async with deploy_screen(site.add("fresh")) as pilot:
        await until(pilot, "Plan: add 1")
        await pilot.press("d")
        await until(pilot, "Deploy?")
        before = stamps(write(site.target, {"fresh/SKILL.md": "mine"}) / "fresh")
        await pilot.press("y")
        await until(pilot, "Refused")
        assert stamps(site.target / "fresh") == before
        write(site.target, {MANIFEST: "{"})
        await pilot.press("ctrl+r")
        await until(pilot, "damaged")


async def test_a_small_terminal_says_how_to_choose_a_few_and_how_to_roll_back(site):
    async with deploy_screen(site, (80, 24)) as pilot:
        await until(pilot, "a clears all, then space picks")
        assert "a all/none" in line_with(pilot, "d deploy")
        assert "u undo" not in screen_text(pilot)
        await pilot.press("a", "space")
        await until(pilot, "Plan: add 1")
        await answer(pilot, "d", "Deploy?", "y")
        await until(pilot, "1 added · u undoes it")
        await until(pilot, "a all/none  u undo")


async def test_names_that_collide_hold_back_only_those_skills_even_with_force(site):
    async with deploy_screen(site.add("a/b", "a-b")) as pilot:
        await until(pilot, "Plan: add 3 · skip 2")
        assert sum("● a-b" in line and "in conflict" in line for line in screen_text(pilot).split("\n")) == 2
        assert "would both be deployed" in screen_text(pilot)
        await pilot.press("f")
        await answer(pilot, "d", "Deploy?", "y")
        await until(pilot, "Deployed: 3 added, 2 skipped")
    assert set(site.skills()) == {"js-[b]vue", "py-django", "py-pytest"}


async def test_a_digit_passes_the_question_for_a_target_on_the_way_through_the_tabs(site):
    async with explorer(site.source) as pilot:
        await pilot.press("9")
        await until(pilot, "Deploy to")
        await pilot.press("3")
        await until(pilot, "Problems · ")
