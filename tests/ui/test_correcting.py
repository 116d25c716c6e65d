from tests.builders import page, plugin
from tests.call_builders import may_call, starts
from tests.driving import explorer, go_to, screen_text, until


def kit(root, body):
    return plugin(root, {"agents/boss.md": page("boss", body), **{f"agents/{n}.md": page(n) for n in ("hand", "foot")}})


def called(pilot):
    return [each.name for each in pilot.app.snapshot.invocations]


async def test_an_edge_is_corrected_in_the_graph_with_all_its_lines(tmp_path):
    (tmp_path / ".git").mkdir()
    root = kit(tmp_path / "plugins/kit", f"{starts('kit:hand')}\nThen launch the `kit:hand` agent again.\n")
    async with explorer(root, (80, 24)) as pilot:
        await go_to(pilot, "boss")
        await pilot.press("g", "x")
        await until(pilot, "Select an edge")
        await pilot.press("right", "x")
        await until(pilot, lambda: not called(pilot))
        await until(pilot, "no longer calls hand")
        await pilot.press("m", "right", "y")
        await until(pilot, lambda: len(called(pilot)) == 2)


async def test_a_line_is_corrected_in_the_source_and_one_of_two_names_is_picked(tmp_path):
    async with explorer(kit(tmp_path, f"{may_call('kit:hand')}\nUnlike `kit:hand` and `kit:foot`.\n")) as pilot:
        await go_to(pilot, "boss")
        await pilot.press("5", "n")
        assert "5 ⇢" in screen_text(pilot)
        await pilot.press("y")
        await until(pilot, "you said that kit:hand is a call")
        await pilot.press("down", "down", "ctrl+p", *"this is a call", "enter")
        await until(pilot, "Which is a call?")
        await pilot.press(*"foot", "enter")
        await until(pilot, lambda: called(pilot) == ["kit:hand", "kit:foot"])
