import json
import re
import shlex
from typing import get_args

import pytest
from textual.events import Key

from tests.builders import page, plugin, write
from tests.driving import explorer, go_to, screen_text, until
from tuiapp.features.gaps.answer import GapKind
from tuiapp.ui.gaps.rows import GAP_MEANINGS
from tuiapp.ui.gaps.screen import GapsScreen

FULL = "A line.\n" * 30


@pytest.fixture
def root(tmp_path):
    skills = {
        "ruby-gems": page("ruby-gems", FULL, description="Publishes [bold]signed[/x] gems to registries."),
        "gem-push": page("gem-push", FULL, description="Pushes signed gems to registries."),
        "manual": page("manual", "## Everything\n" + "Text.\n" * 600),
    }
    return plugin(tmp_path, {f"skills/{name}/SKILL.md": text for name, text in skills.items()})


async def open_gaps(pilot):
    await pilot.press("7")
    await until(pilot, "Languages")


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_without_a_task_it_shows_the_library(root, size):
    async with explorer(root, size) as pilot:
        await open_gaps(pilot)
        assert "605→7" in screen_text(pilot)
        await until(pilot, "Both say gems")
        await pilot.press("tab", "d", "down")
        assert pilot.app.focused.place.component == "skills/ruby-gems/SKILL.md"
        await pilot.press("escape", "tab", "tab")
        await until(pilot, "references/everything.md")
        await pilot.press("enter")
        await until(pilot, "## Everything")
        assert pilot.app.explorer.selection.component == "skills/manual/SKILL.md"


async def test_a_task_is_answered_as_it_is_typed_and_follows_saves(root):
    async with explorer(root) as pilot:
        await open_gaps(pilot)
        await pilot.press(*"frob")
        await until(pilot, "No domain recognised")
        assert "frob  no skill mentions it" in screen_text(pilot)
        await pilot.press(*" zig")
        await until(pilot, "write lang-zig-dev")
        write(root, {"skills/zig/SKILL.md": page("zig", FULL)})
        await until(pilot, "Every keyword is covered")
        await pilot.press("escape")
        await until(pilot, "Languages  2")
        await pilot.press("escape")
        assert pilot.app.screen is pilot.app.explorer


async def test_enter_drafts_an_issue_to_copy_or_opens_a_skill(root):
    async with explorer(root) as pilot:
        await open_gaps(pilot)
        await pilot.press(*"zig [/x] ruby", "tab", "tab", "enter")
        await until(pilot, "feat(skills): add lang-zig-dev skill")
        await pilot.press("b")
        body = pilot.app.clipboard
        await pilot.press("y")
        assert "zig [/x] ruby" in body
        assert shlex.split(pilot.app.clipboard)[-3] == body
        await pilot.press("escape", "down", "enter")
        await until(pilot, "[bold]signed[/x]")
        assert pilot.app.explorer.selection.component == "skills/ruby-gems/SKILL.md"
        await pilot.press("escape")
        await until(pilot, lambda: isinstance(pilot.app.screen, GapsScreen))
        assert "zig [/x] ruby" in screen_text(pilot)


async def test_the_users_own_vocabulary_counts(root, home):
    write(home, {".config/skillscape/vocabulary.toml": 'service = ["registries"]'})
    async with explorer(root) as pilot:
        await open_gaps(pilot)
        assert "Services  1" in screen_text(pilot)


async def test_no_skills_and_a_broken_vocabulary_say_so(tmp_path, home):
    write(home, {".config/skillscape/vocabulary.toml": "["})
    async with explorer(plugin(tmp_path, {"agents/a.md": page("a")})) as pilot:
        await pilot.press("7")
        await until(pilot, "There are no skills here")
        await until(pilot, "write TOML")


async def test_a_digit_changes_the_view_until_a_task_is_begun(root):
    async with explorer(root) as pilot:
        await open_gaps(pilot)
        for key in "k8s":  # in one burst
            pilot.app.post_message(Key(key, key))
        await until(pilot, "kubernetes")
        assert re.search("kubernetes  no skill +complete gap: write", screen_text(pilot))
        await pilot.press("escape", "8")
        await until(pilot, "No readable eval results")
        await open_gaps(pilot)
        assert pilot.app.focused.value == ""
        await pilot.press("3")
        await until(pilot, lambda: pilot.app.screen is pilot.app.explorer)


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_it_opens_on_the_selected_long_skill_and_still_takes_a_task(root, size):
    write(root, {"skills/atlas/SKILL.md": page("atlas", "## Maps\n" + "Text.\n" * 700)})
    async with explorer(root, size) as pilot:
        await go_to(pilot, "manual")
        await pilot.press("7")
        await until(pilot, "references/everything.md")
        await pilot.press("up")
        await until(pilot, "references/maps.md")
        write(root, {"skills/atlas/SKILL.md": page("atlas", "## Roads\n" + "Text.\n" * 700)})
        await until(pilot, "references/roads.md")
        await pilot.press(*"zig")
        await until(pilot, "lang-zig-dev")
        await pilot.press("escape", "escape")
        await go_to(pilot, "gem-push")
        await pilot.press("7")
        await until(pilot, "Both say")


def test_every_kind_of_gap_has_a_meaning():
    assert set(GAP_MEANINGS) == set(get_args(GapKind))


@pytest.mark.parametrize("level", ["##", "###"])
async def test_a_selected_skill_that_is_heavy_but_short_shows_its_largest_sections(root, level):
    body = f"{level} Small\n{'word ' * 500}\n{level} Large\n{'word ' * 7000}\n## End\n"
    async with explorer(write(root, {"skills/dense/SKILL.md": page("dense", body)}), (80, 24)) as pilot:
        await go_to(pilot, "dense")
        await pilot.press("7")
        await until(pilot, "Heavy, though not over 500 lines")
        assert screen_text(pilot).index("Large  ~") < screen_text(pilot).index("Small  ~")
        await pilot.press("enter")
        await until(pilot, "## Large")


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_the_ranking_follows_keys_and_saves_and_a_request_is_kept(root, size):
    async with explorer(root, size) as pilot:
        await open_gaps(pilot)
        await pilot.press(*"yank a release")
        await until(pilot, "No match")
        assert "does not predict" in screen_text(pilot)
        write(root, {"agents/yanker.md": page("undo", description="Yanks a broken release.")})
        await until(pilot, lambda: re.search(r"1 . undo .* yank, release", screen_text(pilot)))
        await pilot.press("ctrl+t")
        await until(pilot, "Kept as a test of undo")
        assert any("Ctrl+Z undoes it" in each.message for each in pilot.app._notifications)
        await pilot.press("ctrl+t")
        await until(pilot, "already")
        kept = json.loads((root / "evals/triggers/undo.json").read_text())
        assert kept == [{"query": "yank a release", "should_trigger": True}]


async def test_a_request_that_misses_the_selected_skill_is_kept_for_it(root):
    async with explorer(root) as pilot:
        await go_to(pilot, "gem-push")
        await open_gaps(pilot)
        await pilot.press(*"upload it")
        await until(pilot, "Lacks upload")
        await go_to(pilot, "keep the request")
        await until(pilot, (root / "skills/gem-push/evals/trigger-evals.json").exists)
