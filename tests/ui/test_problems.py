import json

import pytest

from tests.builders import page, plugin
from tests.driving import explorer, screen_text, until


@pytest.fixture
def root(tmp_path):
    """Three places that link to one missing file, in a plugin below the top of its repository."""
    (tmp_path / ".git").mkdir()
    files = {f"skills/{name}/SKILL.md": page(name, "See [notes](../../gone.md).\n") for name in "abc"}
    return plugin(tmp_path / "plugins/kit", files)


def test_one_cause_is_one_row_in_text_and_every_place_elsewhere(run, root):
    text = run("check", root).stdout
    assert (text.count("warning:"), text.count("also at"), "1 warning at 3 places" in text) == (1, 2, True)
    report = json.loads(run("check", root, "--format", "json").stdout)
    assert (report["counts"]["warning"], report["causes"]) == (3, [{"severity": "warning", "findings": [0, 1, 2]}])
    assert run("check", root, "--format", "github").stdout.count("::warning") == 3


async def test_a_cause_unfolds_to_its_places(root):
    async with explorer(root) as pilot:
        await pilot.press("3", "enter")
        await until(pilot, "▸ 3 places")
        assert "▲ 3" not in screen_text(pilot)
        await pilot.press("enter")
        await until(pilot, "skills/c/SKILL.md")
        await pilot.press("down", "down", "enter")
        await until(pilot, "Handles b.")


async def test_x_dismisses_with_a_reason_and_brings_back(root):
    settings = root.parents[1] / ".skillscape.toml"
    async with explorer(root, size=(80, 24)) as pilot:
        await pilot.press("3", "enter", "x")
        await until(pilot, "Dismiss dead-link at 3 places")
        await pilot.press("escape")
        assert not settings.exists()
        await pilot.press("x", *"[b]q", "enter")
        await until(pilot, lambda: len(pilot.app.snapshot.dismissed) == 3)
        assert "fixed" not in screen_text(pilot)
        pilot.app.clear_notifications()
        await pilot.press("D")
        await until(pilot, "Reason: [b]q")
        await pilot.press("x")
        await until(pilot, lambda: len(pilot.app.snapshot.findings) == 3)
        assert settings.read_text() == ""
