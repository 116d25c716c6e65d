import pytest

from tests.builders import page, plugin
from tests.driving import explorer


@pytest.mark.parametrize("keys", [(), ("g",), ("5",), ("ctrl+p",), ("question_mark",)])
async def test_no_color_paints_no_greys_and_keeps_the_cursor(tmp_path, monkeypatch, keys):
    monkeypatch.setenv("NO_COLOR", "1")
    async with explorer(plugin(tmp_path, {"agents/x.md": page("x"), "agents/y.md": page("y")}), (80, 24)) as pilot:
        await pilot.press(*keys)
        await pilot.pause()
        styles = [each.style for strip in pilot.app.screen._compositor.render_strips() for each in strip if each.style]
        assert all(colour.is_default for style in styles for colour in (style.color, style.bgcolor) if colour)
        assert any(style.reverse and not style.bold for style in styles) or keys == ("g",)
