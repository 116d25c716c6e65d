import random
import re

import pytest
from textual import events

from tests.builders import page, plugin, write
from tests.call_builders import agents, may_call, starts
from tests.driving import explorer, go_to, screen_text, until
from tests.transcript_builders import Session
from tuiapp.ui.selection import Place

SHIP = f"""## Phase 1: Plan

{starts("kit:planner")}
## Phase 2: Review

{starts("kit:plannner", "general-purpose", "kit:handler-${kind}")}
## See also

- `kit:notes`
"""


@pytest.fixture
def kit(tmp_path):
    files = {
        "commands/release.md": page("release", "Run Skill(kit:ship).\n"),
        "skills/ship/SKILL.md": page("ship", SHIP),
        "skills/notes/SKILL.md": page("notes"),
        "agents/planner.md": page("planner", starts("kit:tester")),
        "agents/tester.md": page("tester", starts("kit:planner"), tools="Read"),
        "agents/idle.md": page("idle"),
    }
    return plugin(tmp_path, files)


async def graph_of(pilot, name):
    await go_to(pilot, name)
    await pilot.press("g")
    await pilot.pause()
    return pilot.app.explorer.view.diagram


def drawn(diagram):
    return "\n".join(strip.text[1:-1] for strip in diagram.render_lines(diagram.outer_size.region)[1:-1])


async def test_the_neighbourhood_has_every_kind_of_node_and_follows_the_lens(kit):
    async with explorer(kit) as pilot:
        diagram = await graph_of(pilot, "ship")
        for text in (
            "/release",
            "● planner ↻ from step 1 · calls 1 more",
            "✗ kit:plannner not found",
            "○ general-purpose",
            "? kit:handler",
        ):
            assert text in drawn(diagram)
        assert "tester" not in drawn(diagram) and "notes" not in drawn(diagram)
        await pilot.press("plus", "m")
        assert "● tester ↻" in drawn(diagram)
        assert "┉▶│ ◆ notes" in drawn(diagram)
        await pilot.press("minus", "f")
        assert re.findall(r"[●◆○✗/] ?(\w+)", drawn(diagram)) == ["ship", "planner"]
        await pilot.press("u")
        assert re.findall(r"[●◆] (\w+)", drawn(diagram)) == ["idle"]


async def test_a_possible_call_is_dashed_explained_and_can_be_hidden(kit):
    write(kit, {"commands/release.md": page("release", f"Run Skill(kit:ship).\n\n{may_call('kit:notes')}")})
    async with explorer(kit) as pilot:
        diagram = await graph_of(pilot, "release")
        assert re.search("╍▶. ◆ notes", drawn(diagram)) and "╌ possible" in screen_text(pilot)
        await pilot.press("right", "down")
        assert re.search(r"A possible call: \w", screen_text(pilot))
        await pilot.press("p")
        assert "notes" not in drawn(diagram) and "possible calls hidden" in screen_text(pilot)


async def test_with_usage_each_edge_is_seen_or_not_and_unwritten_calls_are_drawn(kit, home):
    Session().types("kit:ship").agent("kit:planner").agent("kit:planner").agent("kit:idle").save(home / ".claude")
    async with explorer(kit) as pilot:
        diagram = await graph_of(pilot, "ship")
        assert "▷" not in drawn(diagram) and "idle" not in drawn(diagram)
        await pilot.press("0", "g")
        await until(pilot, "▶ seen · ▷ not seen · ┈▶ seen, not written")
        for pattern in ("━▶. ● planner ↻ seen 2×", "▷ ○ general-purpose", "┉▶. ● idle seen 1×", r"> \? kit:handler"):
            assert re.search(pattern, drawn(diagram))
        await pilot.press("right", *["down"] * 5)
        assert "Seen 1 time in the transcripts, though no line calls it." in screen_text(pilot)
        await pilot.press("enter")
        await until(pilot, lambda: pilot.app.explorer.view_name == "source")


async def test_arrows_follow_a_wire_to_its_line_and_enter_recentres(kit):
    async with explorer(kit, (80, 24)) as pilot:
        diagram = await graph_of(pilot, "ship")
        await pilot.press("left")
        assert "release.md:5" in screen_text(pilot) and "Run Skill(kit:ship)." in screen_text(pilot)
        await pilot.press("enter")
        await until(pilot, lambda: pilot.app.explorer.view_name == "source")
        assert (pilot.app.explorer.place.path, pilot.app.explorer.place.line) == ("commands/release.md", 5)
        await pilot.press("escape")
        await until(pilot, lambda: diagram.has_focus)
        await pilot.press("left", "enter")
        await until(pilot, "Graph · release")
        assert pilot.app.explorer.selection.component == "commands/release.md"
        await pilot.press("escape")
        await until(pilot, "Graph · ship")
        assert diagram.cursor.box == "commands/release.md"


async def test_a_chain_is_lit_with_its_figures_and_why_it_cannot_run(kit):
    async with explorer(kit) as pilot:
        diagram = await graph_of(pilot, "ship")
        await pilot.press("a")
        await until(pilot, "Graph · kit:planner-chain")
        assert "┃ ● tester ✗ ┃" in drawn(diagram) and "│ ◆ ship ├" in drawn(diagram)
        for text in (
            "recursive, 2 agents, depth 2",
            "score 0.80 of 1",
            "Planning figures",
            "kit:tester cannot start",
        ):
            assert text in screen_text(pilot)
        await pilot.press("escape")
        await until(pilot, "Graph · ship")


async def test_a_crowded_rank_folds_keeps_what_is_broken_and_opens(tmp_path):
    hands = [f"hand-{index:02}" for index in range(20)]
    write(agents(tmp_path, {"boss": hands}), {".claude/agents/boss.md": page("boss", starts(*hands, "hand-99"))})
    async with explorer(tmp_path, (80, 24)) as pilot:
        diagram = await graph_of(pilot, "boss")
        assert "+11 more" in drawn(diagram) and "✗ hand-99" in drawn(diagram)
        await pilot.press("right", "right", "end", "enter")
        await until(pilot, lambda: "hand-09" in diagram.cursor.box)
        await pilot.press("end")
        assert "hand-19" in drawn(diagram) and "more" not in drawn(diagram)
        top = diagram.pan.y
        await pilot.press("K")
        assert diagram.pan.y < top and {"↑", "↓"} <= set(drawn(diagram))
        diagram.post_message(events.MouseScrollDown(diagram, 1, 1, 0, 0, 0, False, False, False))
        await until(pilot, lambda: diagram.pan.y == top and "↓" not in drawn(diagram))


async def test_a_tangled_chain_keeps_its_longest_path_and_every_member(tmp_path):
    names = [f"n{index}" for index in range(8)]
    async with explorer(agents(tmp_path, {name: names[index + 1 :] for index, name in enumerate(names)})) as pilot:
        await pilot.press("g", "a")
        await until(pilot, "longest path lit · 21 links not drawn")
        assert re.findall(r"● (n\d)", drawn(pilot.app.explorer.view.diagram)) == names


async def test_a_group_too_wide_for_the_pane_opens_as_a_tree_and_says_what_lies_beyond(tmp_path):
    names = [f"{word}-agent" for word in ("first", "second", "third", "fourth")]
    agents(tmp_path, {name: names[index + 1 : index + 2] for index, name in enumerate(names)})
    async with explorer(tmp_path, (80, 24)) as pilot:
        await pilot.press("g")
        await until(pilot, "+ draws every line · z hides the tree")
        diagram = pilot.app.explorer.view.diagram
        assert re.findall(r"● (\S+)", drawn(diagram))[:4] == names and not {"«", "»"} & set(drawn(diagram))
        await pilot.press("plus")
        assert "»" in drawn(diagram) and "«" not in drawn(diagram) and "z hides the tree" in screen_text(pilot)
        await pilot.press(*"LLLLL")
        assert "«" in drawn(diagram) and "»" not in drawn(diagram)
        await pilot.press("minus")
        await until(pilot, "draws every line")
        await pilot.press("z")
        await until(pilot, lambda: re.search(".*▶.*".join(names), drawn(diagram)))
        assert "z hides" not in screen_text(pilot)


async def test_a_tangle_is_a_tree_that_has_each_node_once(tmp_path):
    names = [f"n{index}" for index in range(7)]
    calls = {"top": ["n0"], "n0": ["n1", "n2"], **dict.fromkeys(names[1:3], names[3:]), "n3": names[4:]}
    async with explorer(agents(tmp_path, calls | {"n4": names[5:], "n5": ["n6"], "n6": names[:2]})) as pilot:
        await pilot.press("g")
        await until(pilot, "calls 4: ● n3, ● n4, ● n5, ● n6")
        diagram = pilot.app.explorer.view.diagram
        assert re.findall(r"▶ ● (n\d)", drawn(diagram)) == ["n0", "n1", "n3", "n4", "n5", "n6", "n2"]
        await pilot.press("down", "down", "right", "down", "right")
        assert diagram.cursor.box.endswith("n4.md")


async def test_lines_are_thick_while_the_diagram_has_the_focus_and_a_save_changes_none(kit):
    async with explorer(kit) as pilot:
        diagram = await graph_of(pilot, "ship")
        for is_focused in (True, False):
            before, snapshot = drawn(diagram), pilot.app.snapshot
            write(kit, {"agents/idle.md": page("idle", f"Rest {is_focused}.")})
            await until(pilot, lambda: pilot.app.snapshot is not snapshot)  # noqa: B023
            assert drawn(diagram) == before and ("━" in before) == is_focused
            await pilot.press("shift+tab")


async def test_arrows_lead_to_a_tucked_caller_and_back(tmp_path):
    caller, centre, callee = (f"{word}-with-a-long-name" for word in ("caller", "centre", "callee"))
    async with explorer(agents(tmp_path, {caller: [centre], centre: [callee]}), (80, 24)) as pilot:
        diagram = await graph_of(pilot, centre)
        assert "┏━ ● caller" in drawn(diagram) and "»" not in drawn(diagram)
        await pilot.press("left", "left")
        assert caller in diagram.cursor.box
        await pilot.press("right", "right")
        assert centre in diagram.cursor.box and not diagram.cursor.wire


async def test_a_selected_phase_lights_its_own_calls(kit):
    async with explorer(kit) as pilot:
        await pilot.app.explorer.go(Place(component="skills/ship/SKILL.md", phase="plan", view="graph"))
        await pilot.pause()
        assert re.findall(r"━▶. ?\W*([\w:-]+)", drawn(pilot.app.explorer.view.diagram)) == ["planner"]


async def test_the_mouse_selects_and_opens(kit):
    async with explorer(kit) as pilot:
        diagram = await graph_of(pilot, "ship")
        y, line = next(each for each in enumerate(drawn(diagram).splitlines()) if "● planner" in each[1])
        x = line.index("● planner")
        await pilot.click(diagram, (x - 3, y + 1))
        assert diagram.cursor.wire.target == "agents/planner.md"
        await pilot.double_click(diagram, (x + 3, y + 1))
        await until(pilot, "Graph · planner")


async def test_a_save_redraws_and_keeps_the_cursor(kit):
    async with explorer(kit) as pilot:
        diagram = await graph_of(pilot, "ship")
        await pilot.press("left", "left")
        write(kit, {"skills/ship/SKILL.md": page("ship", starts("kit:idle"))})
        await until(pilot, lambda: "● idle" in drawn(diagram))
        assert (diagram.cursor.box, "planner" in drawn(diagram)) == ("commands/release.md", False)


async def test_a_marketplace_shows_calls_between_plugins_and_leads_into_one(tmp_path):
    entries = [{"name": name, "source": f"./{name}"} for name in ("one", "two")]
    write(tmp_path, {".claude-plugin/marketplace.json": {"name": "shop", "owner": {"name": "x"}, "plugins": entries}})
    plugin(tmp_path / "one", {"commands/go.md": page("go", starts("two:hand"))}, "one")
    plugin(tmp_path / "two", {"agents/hand.md": page("hand"), "agents/odd.md": page('"[/x]\\e[31m"')}, "two")
    async with explorer(tmp_path) as pilot:
        await pilot.press("g")
        await until(pilot, "Between plugins")
        text = screen_text(pilot)
        assert re.search(r"■ one .*▶.* ■ two", text) and re.search(r"/go .*▶.* ● two:hand", text)
        assert "No call reaches these · 1" in text and "[/x]␛[31m" in text
        await pilot.press("enter")
        await until(pilot, "Graph · one")


async def test_one_file_can_be_centred_on_what_the_tree_does_not_have(kit):
    async with explorer(kit / "commands/release.md") as pilot:
        await pilot.press("g", "right", "right", "enter")
        await until(pilot, "Graph · ship")
        await pilot.press("escape")
        await until(pilot, "Graph · release")


async def test_any_keys_on_a_tangle_leave_the_cursor_on_something_drawn(tmp_path):
    chance = random.Random(3)
    names = [f"n{index}" for index in range(30)]
    agents(tmp_path, {name: chance.sample(names, chance.choice([1, 2, 14])) for name in names})
    keys = [*"hjkl" * 3, *"+-mfuagG", "enter", "enter", "escape", "pagedown", "home"]
    async with explorer(tmp_path, (80, 24)) as pilot:
        await pilot.press("g")
        diagram = pilot.app.explorer.view.diagram
        for key in chance.choices(keys, k=40):
            await pilot.press(key)
            assert not diagram.cursor or diagram.stack.again(diagram.cursor) == diagram.cursor
