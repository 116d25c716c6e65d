"""The tree holds every kind, and fills as files appear."""

from tests.builders import page, plugin, write
from tests.core.discovery.test_parts import PARTS
from tests.driving import explorer, screen_text, until
from tuiapp.ui.tree_nodes import node_of


async def test_an_empty_folder_opens_and_fills(tmp_path):
    async with explorer(tmp_path, size=(80, 24)) as pilot:
        assert "No components yet" in screen_text(pilot)
        write(tmp_path, {"skills/ship/SKILL.md": page("ship")})
        await until(pilot, "1 skill")


async def test_a_dangling_link_mends_when_its_target_appears(tmp_path):
    root = plugin(tmp_path / "kit", {"skills/pack/SKILL.md": page("pack")})
    (root / "skills/ship").symlink_to(tmp_path / "far/away/ship")
    async with explorer(root) as pilot:
        write(tmp_path, {"far/new/ship/SKILL.md": page("ship")})
        (tmp_path / "far/new").rename(tmp_path / "far/away")
        await until(pilot, "2 skills")


async def test_each_view_takes_each_kind(tmp_path):
    plugin(tmp_path, PARTS | {".claude/rules/tone.md": "Be kind.\n"}, channels=[{"server": "chat"}])
    async with explorer(tmp_path) as pilot:
        for each in pilot.app.explorer.snapshot.focused:
            pilot.app.explorer.query_one("#tree").reveal(node_of(each))
            await pilot.press(*"12354")
            assert f"Context · {each.name}" in screen_text(pilot)
        for title in ("Workflows", "Output styles", "LSP servers", "Monitors", "Channels", "Instruction files"):
            assert title in screen_text(pilot)
