"""Moving about by keys."""

import sys

import pytest

from tests.builders import page, plugin, write
from tests.driving import explorer, go_to, screen_text, until
from tuiapp.ui.editor import editor_command
from tuiapp.ui.tree_nodes import node_of


def selected(pilot):
    return pilot.app.explorer.selection


async def test_it_opens_on_an_overview_that_leads_somewhere(sample):
    async with explorer(sample) as pilot:
        text = screen_text(pilot)
        assert all(
            part in text
            for part in (
                "4 skills",
                "/release",
                "→ ◆ ship",
                "git describe",
                "ship › Verify",
                "planner → tester → log-reader",
                "watching",
            )
        )
        await pilot.press("enter", "end", "enter")
        await until(pilot, lambda: pilot.app.explorer.view_name == "graph")
        assert selected(pilot).component == "agents/planner.md"


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_enter_drills_to_the_line_and_escape_comes_back(sample, size):
    async with explorer(sample, size) as pilot:
        await pilot.press("slash", *"ship", "enter")
        way = []
        for keys in (["enter"], ["tab", "j"], ["enter"], ["enter"]):
            await pilot.press(*keys)
            await pilot.pause()
            way.append(pilot.app.focused.id)
        assert way == ["steps", "details", "evidence", "source"]
        assert pilot.app.explorer.place.line == 20
        assert "If the tree is dirty" in screen_text(pilot)
        for expected in ("evidence", "details", "tree"):
            await pilot.press("escape")
            await pilot.pause()
            assert pilot.app.focused.id == expected


async def test_the_tree_unfolds_to_phases_and_files(sample):
    async with explorer(sample) as pilot:
        await pilot.press(*"jjjjj", "l", "l", "j")
        assert selected(pilot).phase == "write-the-notes"
        await until(pilot, "─ 2 Write the notes")
        await pilot.press(*"jjjj", "l", "l", "enter")
        await until(pilot, "Sign every file")


async def test_the_filter_narrows_as_you_type_and_escape_clears_it(sample):
    async with explorer(sample) as pilot:
        tree = pilot.app.explorer.outline
        await pilot.press("slash", *"test")
        assert [row.key.component for row in tree.rows if row.key.component] == ["agents/tester.md"]
        await pilot.press("escape")
        await until(pilot, "hotfix")
        assert selected(pilot).component == "agents/tester.md"


async def test_search_finds_text_in_supporting_files(sample):
    async with explorer(sample) as pilot:
        await pilot.press("ctrl+f", *"signed files", "enter")
        await until(pilot, lambda: pilot.app.explorer.view_name == "source")
        place = pilot.app.explorer.place
        assert (place.path, place.line) == ("skills/ship/references/publishing.md", 4)


async def test_help_lists_the_keys_of_the_focused_pane(sample):
    async with explorer(sample) as pilot:
        await pilot.press("question_mark", "pagedown")
        await until(pilot, "Fold, or go up")
        await pilot.press("escape", "3", "tab", "question_mark")
        await until(pilot, "Fix all the listed problems")


async def test_the_mouse_selects_and_changes_tab(sample):
    async with explorer(sample) as pilot:
        await pilot.click("#tree", offset=(12, 6))
        assert selected(pilot).component == "skills/ship/SKILL.md"
        await pilot.click("#tabs", offset=(pilot.app.explorer.query_one("#tabs").text.index("Source"), 0))
        await until(pilot, "# Ship a release")


async def test_a_click_on_a_tab_is_not_typed_into_a_text_box(sample):
    async with explorer(sample) as pilot:
        await pilot.press("7", *"rust")
        tabs = pilot.app.screen.query_one("#tabs")
        await pilot.click(tabs, offset=(tabs.text.index("Problems"), 0))
        await until(pilot, lambda: pilot.app.screen is pilot.app.explorer)
        assert pilot.app.explorer.view_name == "problems"


async def test_e_opens_the_editor_at_the_line(sample, tmp_path, monkeypatch):
    write(tmp_path, {"editor.py": "import sys; open(sys.argv[1], 'w').write(' '.join(sys.argv[2:]))"})
    monkeypatch.setenv("EDITOR", f"{sys.executable} {tmp_path / 'editor.py'} {tmp_path / 'log'}")
    async with explorer(sample) as pilot:
        await go_to(pilot, "hotfix")
        pilot.app.explorer.query_one("#steps").return_to(("test",))
        await pilot.press("e")
        assert (tmp_path / "log").read_text() == f"+13 {sample / 'skills/hotfix/SKILL.md'}"
        monkeypatch.setenv("EDITOR", "no-such-editor")
        await pilot.press("e")
        await until(pilot, "Cannot start the editor")


def test_visual_wins_and_gets_its_own_line_syntax(tmp_path, monkeypatch):
    monkeypatch.setenv("EDITOR", "vi")
    monkeypatch.setenv("VISUAL", "code -r")
    assert editor_command(tmp_path / "a b.md", 7) == ["code", "-r", "--goto", f"{tmp_path}/a b.md:7"]


async def test_long_names_stay_distinguishable_at_80_columns(tmp_path):
    names = [f"a-very-long-and-shared-prefix-{end}" for end in ("alpha", "omega")]
    async with explorer(plugin(tmp_path, {f"skills/{n}/SKILL.md": page(n) for n in names}), (80, 24)) as pilot:
        tree = [line[:28] for line in screen_text(pilot).splitlines()]
        assert any("alpha" in line for line in tree) and any("omega" in line for line in tree)


async def test_brackets_and_escapes_are_text_in_every_view(tmp_path):
    nasty = "[/x] [bold]b \x1b[31m"
    body = f"## Step 1: {nasty}\nIf {nasty} then stop.\n## Step 2: Two\nSee [a]({'[/y].md'}).\n"
    files = {"skills/[red]\x1b/SKILL.md": f'---\nname: "[/x]\\e"\ndescription: "[/x] \\e[2J"\n---\n{body}'}
    async with explorer(plugin(tmp_path, files, name="[kit]")) as pilot:
        for key in ("1", "2", "3", "4", "6", "ctrl+p", "escape", "5"):
            await pilot.press(key)
            await pilot.pause()
            assert "\x1b" not in screen_text(pilot)
            assert "[/x]" in screen_text(pilot)
        assert "[/x] [bold]b ␛[31m" in screen_text(pilot)


async def test_looking_writes_nothing(sample):
    def state():
        return {path: path.stat().st_mtime_ns for path in sample.rglob("*")}

    before = state()
    async with explorer(sample) as pilot:
        await go_to(pilot, "ship")
        for key in "234561789":
            await pilot.press(key, "escape")
    assert state() == before


async def test_a_key_may_come_before_the_view_has_followed_the_tree(sample):
    async with explorer(sample) as pilot:
        screen = pilot.app.explorer
        screen.outline.reveal(node_of(pilot.app.snapshot.components["skills/ship/SKILL.md"]))
        await pilot.press("slash", *"ship", "enter")
        await until(pilot, "Verify")
        assert screen.outline.filter == "ship"
