"""Folding and following the steps of a run."""

import pytest

from tests.builders import page, plugin
from tests.driving import explorer, go_to, screen_text, until
from tuiapp.core.discovery.locate import locate
from tuiapp.core.workspace import Workspace
from tuiapp.demo import SAMPLE
from tuiapp.ui.app import Skillscape
from tuiapp.ui.usage import Usage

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


async def test_with_few_plugins_the_tree_opens_on_their_components(tmp_path):
    for name in ("north", "south"):
        plugin(tmp_path / name, {f"skills/{name}-pole/SKILL.md": page(f"{name}-pole")}, name=name)
    async with explorer(tmp_path) as pilot:
        assert sum(bool(row.key.component) for row in pilot.app.explorer.outline.rows) == 2


async def test_usage_shows_beside_the_steps_once_it_is_asked_for(sample):
    workspace = Workspace(locate(sample))
    app = Skillscape(workspace, workspace.outline(), "dark", usage=Usage(SAMPLE.parent / "transcripts"))
    async with app.run_test(size=(160, 45)) as pilot:
        await until(pilot, lambda: app.watching)
        await go_to(pilot, "ship")
        assert "Seen" not in screen_text(pilot)
        await pilot.press("0", "1")
        await until(pilot, "Seen")
        rows = screen_text(pilot).splitlines()
        assert any("invokes changelog" in row and "×" in row for row in rows)
        assert any("upgrading.md" in row and "not seen" in row for row in rows)


async def test_a_long_title_does_not_push_the_next_column(tmp_path):
    body = f"## Step 1: Go\nIf it rains, wait.\n## Step 2: Walk {'on and ' * 9}on\nIf it snows, wait.\n"
    async with explorer(plugin(tmp_path / "kit", {"skills/trip/SKILL.md": page("trip", body)}), (120, 36)) as pilot:
        await go_to(pilot, "trip")
        rows = screen_text(pilot).splitlines()
        column = next(row.index("Does") for row in rows if "Does" in row)
        assert [row.index("1 branch") for row in rows if "1 branch" in row] == [column, column]
