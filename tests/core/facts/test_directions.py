"""Conditions, questions and stops, read from wording."""

import pytest

from tuiapp.core.facts.directions.body import read_body


def condition(text):
    lines = text.split("\n")
    line = next(number for number, each in enumerate(lines, 1) if "map.md" in each)
    return read_body(text, "claude-3").conditions.at(line, lines[line - 1].index("map.md") + 1, is_read=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Read map.md first.", ""),
        ("If the road is **closed**, read map.md.", "if the road is closed"),
        ("Read map.md only when you are lost.", "only when you are lost"),
        ("If the road\nis closed, read\nmap.md.", "if the road is closed"),
        ("Read map.md. If it rains, wait.", ""),
        ("Read map.md, even if you know the way.", ""),
        ("If it rains, wait; otherwise read map.md.", "otherwise"),
        ("- If it rains:\n  - Pack a coat\n  - Read map.md", "if it rains"),
        ("- If it rains, wait\n- Read map.md", ""),
        ("Unless you have a guide:\n\n1. Read map.md", "unless you have a guide"),
        ("Offer these options:\n\n1. Read map.md", "if chosen"),
        ("| When | Read |\n|---|---|\n| Fog | map.md |", "when: Fog"),
        ("| Step | Read |\n|---|---|\n| 1 | map.md |", ""),
        ("# Walk\n## If you are lost\n### Look\nRead map.md.", "if you are lost"),
        ("# Walk\n## If you are lost\nWait.\n## Go\nRead map.md.", ""),
        ("# Walk\n## Go\nSkip this step if it is dark.\n\nRead map.md.", "unless it is dark"),
        ("# Walk\n## Step 1: Pick a way\n### By the coast\nRead map.md.", "for: By the coast"),
        ("# Walk\n## Go (slowly, by day only)\nRead map.md.", ""),
        ("When this skill is invoked:\n\nRead map.md.", ""),
        ("Rest (unless it is late), then read map.md.", ""),
        ("Read `chart.md` for the sea, `map.md` for the land.", "for the land"),
        ("- **`--far`**: read map.md", "for: --far"),
        ("- **Note**: read map.md", ""),
        ("<night_mode>\nRead map.md.\n</night_mode>", "for: night mode"),
        ("<night_mode>\nSleep.\n</night_mode>\nRead map.md.", ""),
        ("# Walk\n## Short route\nGo.\n## Long route\nRead map.md.", "for: Long route"),
        ("# Walk\n## Long route\nRead map.md.", ""),
        ("# Walk\n## 2. Handle errors\nRead map.md.", "on failure"),
        ("# Walk\n## Look (informational only)\nRead map.md.", ""),
        ("**If it is far:**\n\nPack.\n\nRead map.md.", "if it is far"),
        ("**If it is far:**\n\nPack.\n\n**Then** read map.md.", ""),
        ("See map.md for details.", "as needed"),
    ],
)
def test_the_condition_of_a_place(text, expected):
    assert condition(text) == expected


def test_an_order_to_ask_counts_and_a_ban_does_not():
    text = "Ask these three questions.\n\nNever stop or pause to ask the user."
    assert [each.line for each in read_body(text, "claude-3").pauses] == [1]


def test_questions_and_stops_but_not_their_look_alikes():
    text = "Ask the user for a date.\n\nDo not stop early.\n\nIf it is past, stop.\n\nStop the server.\n\nType `exit`."
    assert [(each.line, each.asks) for each in read_body(text, "claude-3").pauses] == [(1, True), (5, False)]


@pytest.mark.parametrize(
    "text",
    [
        "# Walk\n## Examples\nAsk the user for a date.",
        "<reply_template>\nAsk the user for a date.\n</reply_template>",
        "| exit | meaning |\n|---|---|\n| 0 | fine |",
        "- prompt: <the user's words>",
    ],
)
def test_what_only_shows_a_question_or_stop_is_none(text):
    assert not read_body(text, "claude-3").pauses
