"""Phases, Problems, Context, Source and Table."""

import pytest

from tests.builders import page, plugin, write
from tests.driving import explorer, go_to, screen_text, until
from tuiapp.ui.views.registry import OVERVIEW, VIEWS


def keys_of(pilot, selector):
    return [row.key for row in pilot.app.explorer.query_one(selector).rows if row.key]


async def test_phases_sort_by_tangle_and_a_recommendation_leads_to_its_line(sample):
    async with explorer(sample) as pilot:
        await go_to(pilot, "ship")
        await pilot.press("s")
        assert [key for key in keys_of(pilot, "#steps") if not key[1:]][:2] == [("verify",), ("write-the-notes",)]
        advice = pilot.app.explorer.query_one("#advice")
        advice.focus()
        advice.select(next(key for key in keys_of(pilot, "#advice") if key[0] == "extract_workflow"))
        await pilot.press("enter")
        await until(pilot, lambda: pilot.app.explorer.view_name == "source")
        assert pilot.app.explorer.place.line == 14


async def test_the_phase_panel_marks_what_compaction_drops(tmp_path):
    body = "## Step 1: Early\n" + "many words here and there\n" * 700 + "## Step 2: Late\nStop.\n"
    async with explorer(plugin(tmp_path, {"skills/a/SKILL.md": page("a", body)})) as pilot:
        text = screen_text(pilot)
        assert text.index("compaction drops line") < text.rindex("2 Late")


async def test_problems_filter_and_lead_to_a_marked_line(sample):
    async with explorer(sample) as pilot:
        await pilot.press("3", "tab", "slash", *"style.md", "enter")
        assert len(keys_of(pilot, "#findings")) == 1
        await pilot.press("enter")
        await until(pilot, lambda: pilot.app.explorer.view_name == "source")
        assert "51 ▲" in screen_text(pilot)


async def test_a_fix_is_shown_as_a_diff_and_written_only_after_yes(sample):
    agent = sample / "agents/log-reader.md"
    before = agent.read_text()
    async with explorer(sample) as pilot:
        await go_to(pilot, "log-reader")
        await pilot.press("3", "f")
        await until(pilot, "+tools: Read, Grep")
        await pilot.press("enter", "n")
        assert agent.read_text() == before
        await pilot.press("f", "y")
        await until(pilot, "1 problem fixed")
        assert agent.read_text() == before.replace("allowed-tools", "tools")


async def test_a_fix_refuses_a_file_that_changed_meanwhile(sample):
    async with explorer(sample) as pilot:
        await go_to(pilot, "log-reader")
        await pilot.press("3", "f")
        await until(pilot, "+tools")
        write(sample, {"agents/log-reader.md": page("log-reader", "Mine.", allowed_tools="Read")})
        await pilot.press("y")
        await until(pilot, "changed since")
        assert "allowed-tools" in (sample / "agents/log-reader.md").read_text()


async def test_context_shows_costs_the_listing_and_an_agents_tools(sample):
    async with explorer(sample) as pilot:
        await pilot.press("4")
        await until(pilot, "release-kit:ship: Cut a release")
        assert keys_of(pilot, "#costs")[0] == "skills/ship/SKILL.md"
        assert "unknown: up to 10,000 characters" in screen_text(pilot)
        await go_to(pilot, "planner")
        await pilot.press("4")
        await until(pilot, "✓ Read, Grep, Agent")
        assert "agents/log-reader.md" in keys_of(pilot, "#costs")


async def test_source_follows_a_call(sample):
    async with explorer(sample) as pilot:
        await go_to(pilot, "release")
        await pilot.press("5", "n", "enter")
        await until(pilot, "# Ship a release")


async def test_the_table_sorts_and_opens_a_skill(sample):
    async with explorer(sample) as pilot:
        await pilot.press("6", "tab")
        assert keys_of(pilot, "#table")[0] == "skills/ship/SKILL.md"
        await pilot.click("#table", offset=(3, 1))
        assert keys_of(pilot, "#table")[0] == "skills/drafts/announce/SKILL.md"
        await pilot.press("r", "enter")
        await until(pilot, "release-kit:ship")


async def test_the_palette_offers_the_next_actions(sample):
    saved = sample / "skills/ship/analysis.yaml"
    async with explorer(sample) as pilot:
        await go_to(pilot, "ship")
        await go_to(pilot, "validate")
        await until(pilot, "write_checksums")
        await pilot.press("escape")
        await go_to(pilot, "extract")
        await until(pilot, "ship › Verify")
        await pilot.press("escape")
        await go_to(pilot, "save")
        await until(
            pilot, lambda: "skills/ship/analysis.yaml" in pilot.app.snapshot.components["skills/ship/SKILL.md"].files
        )
        saved.write_text("mine: true")
        await go_to(pilot, "save")
        await until(pilot, "exists already")
        await pilot.press("n")
        assert saved.read_text() == "mine: true"


async def test_the_latest_review_shows(sample, run):
    run("review", sample / "skills/ship", "--relevance", 3, "--coverage", 1, "--precision", 2, "--accuracy", 3)
    async with explorer(sample, (80, 24)) as pilot:
        await go_to(pilot, "ship")
        await until(pilot, "review: room to refine")


async def test_a_workflow_phase_opens_as_a_diagram_that_escape_comes_back_to(sample):
    async with explorer(sample) as pilot:
        await go_to(pilot, "ship")
        pilot.app.explorer.query_one("#steps").return_to(("build",))
        await pilot.press("w")
        await until(pilot, "check_size")
        await pilot.press("enter")
        await until(pilot, "start_node: run_build")
        await pilot.press("escape")
        await until(pilot, lambda: pilot.app.screen.TITLE == "Workflow")


async def test_problems_says_why_a_skill_does_not_load_even_without_an_alarm(tmp_path):
    library = write(tmp_path, {"group/inner/deep/SKILL.md": page("deep"), "flat/SKILL.md": page("flat")})
    async with explorer(library) as pilot:
        await go_to(pilot, "deep")
        await pilot.press("3")
        await until(pilot, "⊘ Does not load")


async def test_a_supporting_file_opens_in_source(sample):
    async with explorer(sample / "skills/ship/references/styles.md") as pilot:
        await until(pilot, "Lead with what users can now do")


@pytest.mark.parametrize("entry", [OVERVIEW, *VIEWS.values()], ids=lambda entry: entry.title)
async def test_a_view_may_get_its_size_before_its_selection(sample, entry):
    async with explorer(sample) as pilot:
        await go_to(pilot, "ship")
        screen, view = pilot.app.explorer, entry.load()()
        screen.view.display = False
        await screen.query_one("#stage").mount(view)
        await until(pilot, lambda: view.size.area)
        empty = screen_text(pilot)
        view.present(screen.snapshot, screen.selection)
        await until(pilot, lambda: screen_text(pilot) != empty)
        assert pilot.app.is_running
