import pkgutil
from importlib import import_module

import pytest
from textual.binding import Binding

import tuiapp.ui
from tests.builders import page, plugin
from tests.driving import explorer, go_to, screen_text, until
from tuiapp.demo import copy_sample
from tuiapp.ui.app import Skillscape
from tuiapp.ui.dialogs.palette import actions
from tuiapp.ui.dialogs.sheet import Dialog
from tuiapp.ui.tones import plain
from tuiapp.ui.views.registry import TABS

MOVING = {"enter", "escape", "tab", "up", "down", "left", "right", "pageup", "pagedown", "home", "end", "ctrl+p"}
ON_THE_CURSOR = {"flip"}


def kit(root):
    files = {f"skills/{name}/SKILL.md": page(name) for name in ("a-rules-guide", "rules-of-play", "ship", "ship-it")}
    return plugin(root, files | {"skills/ship-it/references/rules.md": "Weigh each parcel.\n"})


async def test_an_exact_name_is_first_and_may_be_a_reference_file(tmp_path):
    async with explorer(kit(tmp_path)) as pilot:
        for typed in ("ship", "kit:ship", "/ship"):
            await go_to(pilot, "a-rules")
            await go_to(pilot, typed)
            assert pilot.app.explorer.selection.component == "skills/ship/SKILL.md"
        await go_to(pilot, "rule")
        assert pilot.app.explorer.selection.component == "skills/rules-of-play/SKILL.md"
        await go_to(pilot, "rules")
        await until(pilot, "Weigh each parcel.")


def bindings():
    """Every binding outside the dialogs, with its class."""
    for found in pkgutil.walk_packages(tuiapp.ui.__path__, "tuiapp.ui."):
        for owner in vars(import_module(found.name)).values():
            if isinstance(owner, type) and owner.__module__ == found.name and not issubclass(owner, Dialog):
                yield from ((owner, each) for each in vars(owner).get("BINDINGS", ()))


def test_every_binding_that_does_more_than_move_has_a_title_of_its_own():
    acting = [
        each
        for _owner, each in bindings()
        if each.key.split(",")[0].removeprefix("shift+") not in MOVING and each.action not in ON_THE_CURSOR
    ]
    assert [each for each in acting if not each.tooltip] == []
    assert len({each.tooltip for each in acting}) == len(acting) > 50


def test_no_view_gives_another_meaning_to_a_key_that_works_everywhere():
    everywhere = {each.key: each.description for each in Binding.make_bindings(Skillscape.BINDINGS)}
    for owner, binding in bindings():
        for key in binding.key.split(","):
            assert everywhere.get(key, binding.description) == binding.description, owner


@pytest.fixture
def sample(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return copy_sample()


async def test_each_key_that_works_in_a_view_is_in_the_palette_and_the_help(sample):
    async with explorer(sample, size=(120, 90)) as pilot:
        await go_to(pilot, "ship")
        for _name, tab in TABS:
            await pilot.press(tab.key)
            await pilot.pause()
            active = [each.binding for each in pilot.app.screen.active_bindings.values()]
            titles = {each.tooltip for each in active if each.tooltip and each.key != "ctrl+q"}  # that is Textual's
            assert titles <= {title for title, _key, _run in actions(pilot.app)}
            await pilot.press("f1")
            assert titles <= {plain(row.cells[-1]).strip() for row in pilot.app.screen.list.rows}
            await pilot.press("escape")


async def test_a_views_action_runs_from_the_tree_by_its_key_and_by_the_palette(sample):
    async with explorer(sample) as pilot:
        await pilot.press("3")
        await until(pilot, "Press a to see")
        await go_to(pilot, "hide advice")
        await until(pilot, lambda: "Press a to see" not in screen_text(pilot))
        assert pilot.app.explorer.outline.has_focus
        await pilot.press("a")
        await until(pilot, "Press a to see")


async def test_the_bars_of_a_small_terminal_name_every_tab_and_the_refactorings(sample):
    async with explorer(sample, size=(80, 24)) as pilot:
        lines = screen_text(pilot).splitlines()
        assert lines[1].split()[::9] == ["¹Overview", "⁰Usage"]
        assert lines[-1].endswith("R rename  U undo  X extract  ^n new  ^p go to  ? help  q quit")
