import pytest

from tuiapp.core.facts.parsed import parse
from tuiapp.core.model.facts import Reading


def phase_of(text):
    """The text starts on line 2."""
    return parse(f"## Phase 1: Work\n{text}\n".encode(), "skill", Reading("claude-3")).facts.phases[0]


def measure(text, name):
    return next(each for each in phase_of(text).measures if each.name == name)


def signals(text):
    return {each.name: each.points for each in phase_of(text).signals}


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("If it rains, stop. If not, go.", 1),
        ("- **When** it rains, stop", 1),
        ("3. Look outside. If it rains, stop", 1),
        ("Stop if it rains, then wait", 1),
        ("Take either tea or milk\nGo unless it rains\nPick based on size\nPick depending on size", 4),
        ("Stop when it rains", 0),
        ("Stop at the corner of the street\nwhen it rains", 0),
        ("When to use it", 0),
        ("Iffy tasks", 0),
        ("```python\nif rain:\n```", 0),
        ("```pseudocode\nx = y\nif rain\nELIF snow\n```", 2),
    ],
)
def test_conditionals(text, count):
    assert measure(text, "conditionals").count == count


@pytest.mark.parametrize(
    ("text", "count", "tools"),
    [
        ("Use `Read`, `Read` and the Grep tool\nRead(x)", 3, {"Read", "Grep"}),
        ("Read the task, then Write it up. Skill(s) help.", 0, set()),
        ("WebFetch or mcp__shop__buy", 2, {"WebFetch", "mcp__shop__buy"}),
        ("```bash\nls\npwd\n```", 1, {"Bash"}),
        ("Do not use WebFetch, WebSearch or `Bash`. Use `Glob`.", 1, {"Glob"}),
    ],
)
def test_tools(text, count, tools):
    found = measure(text, "tool_calls")
    assert (found.count, set(found.names)) == (count, tools)


def test_tools_are_rated_by_how_many_differ():
    assert measure("Use `Read`.\n" * 9, "tool_calls").rating == "low"


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Ask the user\nConfirm it with the user\nGet their input\nUse AskUserQuestion to ask the user", 4),
        ("Task the user", 0),
        ("Ask one two three four user", 0),
        ("Do NOT ask the user for a logo", 0),
        ("Never guess; ask the user", 1),
    ],
)
def test_user_interactions(text, count):
    assert measure(text, "user_interactions").count == count


def test_state_variables():
    found = measure("${computed.a} computed.a state.b\n${c} ${HOME} and state.json", "state_variables")
    assert (found.names, found.lines) == (("computed.a", "state.b", "c"), (2, 3))


def test_the_rating_is_the_mean_and_the_extraction_score_the_sum():
    text = "If a\nIf b\nIf c\n`Read` `Edit`\nAsk the user\nAsk the user\n${a} ${b} ${c} ${d}\nRepeat until done"
    phase = phase_of(text)
    assert [each.rating for each in phase.measures] == ["medium", "low", "medium", "medium", "low"]
    assert (phase.complexity, phase.extraction_score) == ("medium", 6)
    assert phase.extraction_recommendation == "strong_candidate"
    assert phase.measures[0].lines == (2, 3, 4)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("If a\n" * 5, {"conditionals": 3}),
        ("This is a state machine.", {"state_machine": 3}),
        ("The team lacks state machine expertise.", {}),
        ("Go back to step 1\nSkip to the build phase", {"state_machine": 3}),
        ("Go back to step 1", {}),
        ("For each file, try.\nStop after at most three.", {"loop": 2}),
        ("For each file, try.\n" + "Words.\n" * 20 + "The max width is 80.", {}),
        ("For each file, break down the cost.", {}),
        ("- Check a\n- **Verify** b\n1. Ensure c", {"validation_gate": 2}),
        ("Use `Read`.", {"linear_tool_calls": 1}),
    ],
)
def test_signals(text, expected):
    assert signals(text) == expected
