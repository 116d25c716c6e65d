from tests.driving import explorer, go_to, screen_text, until
from tests.transcript_builders import Session
from tuiapp.demo import TRANSCRIPTS
from tuiapp.ui.usage import Usage

SHIP = "skills/ship/SKILL.md"


async def test_transcripts_are_read_only_once_asked_for_and_then_followed(sample, home):
    session = Session().types("release-kit:ship")
    async with explorer(sample, (80, 24)) as pilot:
        assert not pilot.app.usage.latest.history
        assert "⁰Usage" in screen_text(pilot)
        await pilot.press("0")
        await until(pilot, "No transcripts in")
        session.save(home / ".claude")
        await until(pilot, "1 transcript since")
        session.unknown_agent("planner").save(home / ".claude")
        await until(pilot, f"perhaps at {SHIP}:23")
        assert "the prefix is missing" in screen_text(pilot)


async def test_a_failed_call_and_a_hook_error_lead_to_their_lines(sample, home):
    session = Session().types("release-kit:ship").unknown_agent("planner")
    session.hook_error("SessionStart", "git describe --tags --abbrev=0").save(home / ".claude")
    async with explorer(sample) as pilot:
        await pilot.press("0")
        await until(pilot, "Hook errors")
        await pilot.press("enter", "tab", "enter")
        await until(pilot, lambda: pilot.app.explorer.view_name == "source")
        place = pilot.app.explorer.view.place
        assert (place.path, place.line) == (SHIP, 23)
        await pilot.press("escape", "j", "j", "enter")
        await until(pilot, lambda: (place := pilot.app.explorer.view.place) and place.path == "hooks/hooks.json")


async def test_the_setting_puts_counts_in_the_table_and_context(sample, home):
    (sample / ".skillscape.toml").write_text("usage = true\n")
    session = Session().types("release-kit:hotfix")
    session.save(home / ".claude")
    async with explorer(sample) as pilot:
        await pilot.press("4")
        await until(pilot, "listing tokens in each session go to 6 components")
        await pilot.press("6")
        await until(pilot, "Uses")
        table = pilot.app.explorer.view.query_one("#table")
        await pilot.press("enter", *"sssss")
        assert table.rows[0].key == "skills/hotfix/SKILL.md"
        session.types("release-kit:ship").types("release-kit:ship").save(home / ".claude")
        await until(pilot, lambda: table.rows[0].key == SHIP)


async def test_a_save_lays_the_same_transcripts_over_the_new_text(sample):
    async with explorer(sample) as pilot:
        pilot.app.usage = Usage(TRANSCRIPTS, invented=True)
        await go_to(pilot, "ship")
        await pilot.press("0")
        await until(pilot, "+ Explore")
        assert "invented transcripts" in screen_text(pilot)
        with (sample / SHIP).open("a") as file:
            file.write("\nStart the `Explore` agent on the repository.\n")
        await until(pilot, "✓ Explore  seen 1×")
