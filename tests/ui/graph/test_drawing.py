"""The painted characters are read back as a person would read them, with no help from the layout's wires."""

import random

import pytest
from rich.cells import cell_len

from tuiapp.core.analysis.graph.excerpt import whole
from tuiapp.ui.graph.drawing.shapes import Box, Room, Section, Wire
from tuiapp.ui.graph.drawing.sheet import Sheet

UP, RIGHT, DOWN, LEFT = (0, -1), (1, 0), (0, 1), (-1, 0)
ARMS = {UP: "│╎╰╯├┤┴┼", RIGHT: "─╌╭╰├┬┴┼", DOWN: "│╎╭╮├┤┬┼", LEFT: "─╌╮╯┤┬┴┼"}
ARROWS = {"▲": UP, "▶": RIGHT, "▼": DOWN, "◀": LEFT}


def picture(sheet, *overlays):
    grid = {}
    for cells in (sheet.cells, *overlays):
        for y, row in cells.items():
            for x, (text, _) in row.items():
                assert cells is not sheet.cells or all((x + step, y) not in grid for step in range(cell_len(text)))
                grid.update({(x + step, y): text[min(step, len(text) - 1)] for step in range(cell_len(text))})
    return grid


def lines(sheet, *overlays):
    grid = picture(sheet, *overlays)
    return ["".join(grid.get((x, y), " ") for x in range(sheet.width)).rstrip() for y in range(sheet.height)]


def back(direction):
    return -direction[0], -direction[1]


def read_pairs(sheet):
    """Each source with each target that one unbroken line joins, in any direction."""
    grid = picture(sheet)
    inside = {}
    for key, box in sheet.boxes.items():
        area = {(box.x + x, box.y + y) for x in range(box.width) for y in range(box.height)}
        assert area.isdisjoint(inside), "boxes overlap"
        assert all(area.isdisjoint(stroke.arms) for _, stroke in sheet.strokes), "a line runs through a box"
        inside |= dict.fromkeys(area, key)
    pairs = set()
    for (x, y), character in grid.items():
        if heading := ARROWS.get(character):
            target = inside[x + heading[0], y + heading[1]]
            pairs |= {(source, target) for source in sources((x, y), back(heading), grid, inside)}
    return pairs


def sources(arrow, heading, grid, inside):
    todo, seen = [(arrow, heading)], set()
    while todo:
        (x, y), heading = todo.pop()
        here = x + heading[0], y + heading[1]
        character = grid.get(here, " ")
        if here in inside:
            yield inside[here]
        elif character in "│╎" and heading in (LEFT, RIGHT):
            todo.append((here, heading))
        elif character in ARROWS:
            assert ARROWS[character] == heading
        elif here not in seen:
            assert character in ARMS[back(heading)], f"a line ends in the air at {here}"
            seen.add(here)
            todo += [(here, arm) for arm in ARMS if character in ARMS[arm] and arm != back(heading)]


def random_section(seed):
    chance = random.Random(seed)
    keys = [f"n{index}" for index in range(chance.randint(2, 14))]
    pairs = sorted({tuple(chance.sample(keys, 2)) for _ in range(chance.randint(1, 3 * len(keys)))})
    ranks = whole(keys, lambda key: [target for source, target in pairs if source == key]).ranks
    if seed % 3:
        ranks = {key: chance.randint(-1, seed % 4) for key in keys}
    boxes = [
        Box(key=key, rank=ranks[key], name=key + chance.choice(["", "-worker", "-名前", "-x" * 30]), glyph="●")
        for key in keys
    ]
    wires = [
        Wire(*pair, chance.choice(["solid"] * 5 + ["dashed", "cycle", "broken"]), chance.choice(["", "", "yes"]))
        for pair in pairs
    ]
    return Section("random", "", tuple(boxes), tuple(wires))


@pytest.mark.parametrize("room", [Room(200, 60), Room(50, 6), Room(80, 0, downwards=True)], ids=str)
def test_lines_join_exactly_what_the_wires_join(room):
    for seed in range(90):
        section = random_section(seed)
        sheet = Sheet(section, room)
        assert read_pairs(sheet) == {(wire.source, wire.target) for wire in section.wires}, "\n".join(lines(sheet))


def fan(*names, **box):
    boxes = [
        Box(key="top", rank=0, name="top", frame="always"),
        *(Box(key=each, rank=1, name=each, **box) for each in names),
    ]
    return Section("fan", "", tuple(boxes), tuple(Wire("top", each) for each in names))


def test_a_crowded_rank_has_one_row_a_box_and_a_selected_wire_stands_out_without_colour():
    sheet = Sheet(fan("aa", "bb", "cc"), Room(80, 2))
    assert lines(sheet) == ["╭─────╮  ╭──▶ aa", "│ top ├──┼──▶ bb", "╰─────╯  ╰──▶ cc"]
    assert lines(sheet, sheet.highlight(Wire("top", "cc"))) == [
        "╔═════╗  ╭──▶ aa",
        "║ top ╟━━╅──▶ bb",
        "╚═════╝  ┗━━▶ cc",
    ]
    assert [sheet.at(2, 1), sheet.at(11, 0), sheet.at(8, 0)] == ["top", Wire("top", "aa"), None]


def test_callers_are_tucked_around_their_callee_where_three_columns_do_not_fit():
    callers, section = ["first-caller", "second-caller"], fan("one-long-callee")
    boxes = (*section.boxes, *(Box(key=each, rank=-1, name=each) for each in callers))
    wires = (*section.wires, *(Wire(each, "top") for each in callers))
    sheet = Sheet(Section("tucked", "", boxes, wires), Room(38, 0))
    assert lines(sheet) == [
        "╭─ first-caller",
        "│ ╭─────╮",
        "├▶│ top ├─────────▶ one-long-callee",
        "│ ╰─────╯",
        "╰─ second-caller",
    ]
    assert read_pairs(sheet) == {(wire.source, wire.target) for wire in wires}


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        (["enterprise-billing", "enterprise-accounts"], ["…billing", "…accounts"]),
        (["enterprise:billing", "other:audit"], ["…:billing", "other:audit"]),
    ],
)
def test_what_tells_no_name_apart_is_cut_first(names, shown):
    sheet = Sheet(fan(*names), Room(26, 0))
    assert [sheet.boxes[each].box.name for each in names] == shown


def test_notes_go_and_names_lose_their_middle_until_the_picture_fits():
    section = fan("the-first-of-two-long-names", "the-second-of-two-long-names", note="no such agent")
    assert "the-first-of-two-long-names no such agent" in "".join(lines(Sheet(section, Room(80, 0))))
    narrow = Sheet(section, Room(32, 0))
    assert (narrow.width, narrow.boxes["the-first-of-two-long-names"].box.name) == (32, "…first-of-…ong-names")
