"""Folding and following the steps of a run."""

import pytest

from tests.driving import explorer, go_to, screen_text, until

PLANNER = ("verify", "agent:agents/planner.md")


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_the_description_totals_and_every_phase_show_at_once(sample, size):
    async with explorer(sample, size) as pilot:
        await go_to(pilot, "ship")
        text = screen_text(pilot)
        assert all(
            part in text for part in ("Cut a release from", "at most", "1 Verify", "2 Write the notes", "5 Announce")
        )
        assert "Optional" not in text


async def test_a_save_keeps_the_selection_and_what_is_unfolded(sample):
    async with explorer(sample) as pilot:
        await go_to(pilot, "ship")
        steps = pilot.app.explorer.query_one("#steps")
        steps.return_to(PLANNER)
        await pilot.press("l", "l")
        await until(pilot, "preloads changelog")
        key, skill = steps.step.key, sample / "skills/ship/SKILL.md"
        skill.write_text(
            skill.read_text().replace("## Phase 1", "More words.\n\n## Phase 1").replace("Announce", "Tell")
        )
        await until(pilot, "Announce → Tell")
        assert steps.step.key == key and key[:2] == PLANNER != key


async def test_enter_goes_to_the_line_and_o_to_the_target(sample):
    async with explorer(sample) as pilot:
        await go_to(pilot, "ship")
        steps = pilot.app.explorer.query_one("#steps")
        steps.return_to(PLANNER)
        await pilot.press("enter")
        await until(pilot, lambda: pilot.app.explorer.view_name == "source")
        assert pilot.app.explorer.place.line == 23
        await pilot.press("escape", "o")
        await until(pilot, "model: sonnet")
        await pilot.press("escape")
        await until(pilot, lambda: steps.step and steps.step.key == PLANNER)
        await pilot.press("a")
        assert len(steps.rows) == 5
