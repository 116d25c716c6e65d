"""Refactorings by key, in the real explorer with its real watcher."""

import pytest

from tests.builders import on_disk, page, plugin, write
from tests.driving import explorer, go_to, screen_text, until

AGENT, SKILL = "agents/reader.md", "skills/ship/SKILL.md"
WORDS = "Some plain words about the matter in hand.\n" * 150
FILES = {
    AGENT: page("reader", description="Reads logs."),
    SKILL: page("ship", f"Start the `reader` agent.\n\n## Tables\n\n{WORDS}\n## Styles\n\n{WORDS}"),
    "README.md": "Ask kit:reader.\nA reader may wonder.\n",
}


@pytest.fixture
def root(tmp_path):
    return plugin(tmp_path, FILES)


async def test_rename_with_a_doubtful_place_ticked_and_undo(root):
    before = on_disk(root)
    async with explorer(root, (80, 24)) as pilot:
        await go_to(pilot, "reader")
        await pilot.press("R", *"Bad name", "enter")
        await until(pilot, "not a valid name")
        await pilot.press("ctrl+u", *"scout", "enter")
        await until(pilot, "No new problem · the same calls")
        assert "3 of 4 ticked" in screen_text(pilot) and on_disk(root) == before
        await pilot.press("space", "y")
        await until(pilot, lambda: pilot.app.explorer.selection.component == "agents/scout.md")
        assert (root / "README.md").read_text() == "Ask kit:scout.\nA scout may wonder.\n"
        await pilot.press("U")
        await until(pilot, "Undo: Rename agent reader to scout")
        await pilot.press("y")
        await until(pilot, lambda: pilot.app.explorer.selection.component == AGENT)
        assert on_disk(root) == before and "stale" not in screen_text(pilot)


async def test_a_file_that_changed_since_the_preview_stops_the_edit(root):
    async with explorer(root) as pilot:
        await go_to(pilot, "reader")
        await pilot.press("f2", *"scout", "enter")
        await until(pilot, "No new problem")
        before = on_disk(write(root, {SKILL: page("ship")}))
        await pilot.press("y")
        await until(pilot, "since the preview")
        assert on_disk(root) == before


async def test_a_rename_by_hand_is_listed_and_one_key_mends_it(root):
    async with explorer(root, (80, 24)) as pilot:
        write(root, {AGENT: page("scout", description="Reads logs.")})
        await until(pilot, "3 stale places: reader is now scout")
        await pilot.press("M")
        await until(pilot, "2 of 3 ticked")
        await pilot.press("y")
        await until(pilot, lambda: "agents/scout.md" in pilot.app.snapshot.components)
        await until(pilot, lambda: "stale place" not in screen_text(pilot))
        assert "`scout` agent" in (root / SKILL).read_text()


async def test_what_the_author_left_unticked_is_not_listed_again(root):
    async with explorer(root) as pilot:
        (root / AGENT).rename(root / "agents/scout.md")
        await until(pilot, "stale places")
        await pilot.press("M")
        await until(pilot, "ticked")
        await pilot.press("y")
        await until(pilot, lambda: pilot.app.snapshot.components["agents/scout.md"].name == "scout")
        await pilot.app.workers.wait_for_complete()
        await pilot.press("M")
        await until(pilot, "Nothing is stale")


async def test_the_route_screen_applies_its_plan(tmp_path):
    plugin(tmp_path, {SKILL: page("ship", f"## Tables\n\n{WORDS * 3}\n## Styles\n\n{WORDS}")})
    async with explorer(tmp_path) as pilot:
        await pilot.press("7")
        await until(pilot, "1 over 500 lines")
        await pilot.press("ctrl+p", *"planned", "enter")
        await until(pilot, "1 of 2 ticked")
        await pilot.press("y")
        await until(pilot, lambda: (tmp_path / "skills/ship/references/tables.md").exists())


async def test_a_deletion_is_listed_until_the_author_mends_each_place(root):
    async with explorer(root) as pilot:
        (root / AGENT).unlink()
        await until(pilot, "3 stale places: reader was deleted")
        write(root, {"README.md": "Nothing.\n"})
        await until(pilot, "1 stale place: reader was deleted")
        await pilot.press("M", "enter")
        await until(pilot, lambda: pilot.app.explorer.view_name == "source")


async def test_a_split_plan_is_applied_as_ticked(root):
    async with explorer(root, (80, 24)) as pilot:
        await go_to(pilot, "ship")
        await pilot.press("X")
        await until(pilot, "tokens on invocation")
        await pilot.press("home", "space", "y")
        await until(pilot, lambda: (root / "skills/ship/references/styles.md").exists())
        assert not (root / "skills/ship/references/tables.md").exists()


async def test_a_new_agent_is_created_and_selected(root):
    async with explorer(root, (80, 24)) as pilot:
        await pilot.press("ctrl+p", *"New skill", "enter")
        await until(pilot, "↑↓ kind")
        await pilot.press(*"scout", "down", "enter")
        await until(pilot, "Create agent scout")
        await pilot.press("y")
        await until(pilot, lambda: pilot.app.explorer.selection.component == "agents/scout.md")


async def test_a_missing_link_offers_to_create_the_page(tmp_path):
    plugin(tmp_path, {SKILL: page("ship", "Read [the styles](references/styles.md).\n")})
    async with explorer(tmp_path) as pilot:
        await pilot.press("3", "tab")
        await until(pilot, "f Create skills/ship/references/styles.md")
        await pilot.press("f")
        await until(pilot, "1 finding gone")
        await pilot.press("y")
        await until(pilot, lambda: not pilot.app.snapshot.findings)


async def test_the_plan_is_ticked_if_the_step_under_the_cursor_cannot_move(tmp_path):
    body = f"## Step 1: Ask\n\nTake $ARGUMENTS.\n\n## Step 2: Go\n\nGo.\n\n## Tables\n\n{WORDS}\n## Styles\n\n{WORDS}"
    async with explorer(plugin(tmp_path, {SKILL: page("ship", body)})) as pilot:
        await go_to(pilot, "ship")
        await until(pilot, "Run-through")
        await pilot.press("X")
        await until(pilot, "tokens on invocation")


async def test_a_refusal_keeps_the_spelling_of_a_name(root):
    async with explorer(root) as pilot:
        await go_to(pilot, "reader")
        await pilot.press("X")
        await until(pilot, lambda: any(each.message.startswith("reader is not") for each in pilot.app._notifications))
