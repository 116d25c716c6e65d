import json

import pytest

from tests.builders import load, page, plugin, write
from tuiapp.core.analysis.changes.compare import compare
from tuiapp.report.change_report import change_details, change_line, changes_data


@pytest.fixture
def edit(tmp_path):
    """The save line, the details and the JSON of the components, for one edit."""

    def edited(before, after):
        root = plugin(tmp_path, {"commands/other.md": page("other"), **before})
        old = load(root)
        write(root, after)
        new = load(root)
        changes = compare(old, new)
        details = [text for each in changes.components for text, _path, _line in change_details(each)]
        return change_line(changes), details, changes_data(new, changes, "HEAD")["components"]

    return edited


def agent(fields):
    return {"agents/x.md": f"---\nname: x\n{fields}\n---\nWork.\n"}


def hooks(*handlers):
    groups = [{"matcher": matcher, "hooks": [{"type": "command", **fields}]} for matcher, fields in handlers]
    return {"hooks/hooks.json": json.dumps({"hooks": {"PreToolUse": groups}}, indent=1)}


def test_a_new_tool_and_another_model(edit):
    fields = "description: Use to test.\ntools: {}\nmodel: {}"
    line, _, (data,) = edit(agent(fields.format("Read, Edit", "haiku")), agent(fields.format("Read, Bash", "opus")))
    assert line == "saved x: tools +Bash -Edit · model haiku → opus"
    assert data["fields_changed"] == [
        {"key": "tools", "old": "Read, Edit", "new": "Read, Bash"},
        {"key": "model", "old": "haiku", "new": "opus"},
    ]


@pytest.mark.parametrize(
    ("old", "new", "details"),
    [
        ("tools: Read, Edit", "tools: [Edit, Read]", []),
        ("model: opus", "color: red", ["color set to red", "model removed (was opus)"]),
        ("model: opus", "model: opus\n- : [\n\t{", []),
        (
            "description: Use when the shop needs a new price list for winter.",
            "description: Use when the shop wants a new price list for winter.",
            ["description “…shop needs a…” → “…shop wants a…”"],
        ),
    ],
)
def test_the_wording_of_fields(edit, old, new, details):
    assert edit(agent(old), agent(new))[1] == details


def test_a_long_description_is_only_named_in_the_save_line(edit):
    line, details, _ = edit(agent("description: Use" + " one" * 20), agent("description: Use" + " two" * 20))
    assert line == "saved x: description rewritten"
    assert "two two" in details[0]


def test_moving_a_section_to_a_reference_saves_tokens_on_invocation(edit):
    text = "Weigh each parcel before it leaves. " * 100
    moved = {"skills/a/SKILL.md": page("a", "See [notes](notes.md)."), "skills/a/notes.md": text}
    line, _, (data,) = edit({"skills/a/SKILL.md": page("a", text)}, moved)
    assert data["invoked_tokens"] < -500 < 0 < data["tokens"]
    supporting = data["tokens"] - data["invoked_tokens"]
    assert line == f"saved a: {data['invoked_tokens']:+,} tokens on invocation · {supporting:+,} in supporting files"


def test_a_hook_that_is_put_first_does_not_change_the_next(edit):
    old, new = ("Bash", {"command": "true"}), ("Bash", {"command": "echo hi"})
    assert edit(hooks(old), hooks(new, old))[0] == "added hook PreToolUse Bash: “echo hi”"


def test_a_hook_with_another_matcher_and_timeout_is_the_same_hook(edit):
    line, _, _ = edit(hooks(("Bash", {"command": "true"})), hooks(("Edit", {"command": "true", "timeout": 5})))
    assert line == "saved hook PreToolUse Edit: matcher Bash → Edit · timeout set to 5"


def test_a_server_shows_its_arguments_and_only_the_names_of_its_variables(edit):
    def servers(**fields):
        return {".mcp.json": json.dumps({"mcpServers": {"db": {"command": "npx", **fields}}})}

    _, details, _ = edit(servers(args=["db@1"]), servers(args=["db@2"], env={"KEY": "hidden"}))
    assert details == ["args [db@1] → [db@2]", "env +KEY"]


def test_several_components_are_named(edit):
    line, _, _ = edit(agent("model: haiku"), agent("model: opus") | hooks(("Bash", {"command": "true"})))
    assert line == "2 components changed: x: model haiku → opus · added hook PreToolUse Bash"


def test_a_phase_shows_its_level(edit):
    steps = "## Step 1: Plan\n{}\n\n## Step 2: Act\nDo it.\n"
    hard = "".join(f"- If case {n} holds, ask the user; otherwise go back to Step 1 and retry.\n" for n in range(40))
    _, details, (data,) = edit(*({"skills/a/SKILL.md": page("a", steps.format(each))} for each in ("Think.", hard)))
    assert "Plan: low → high" in details
    assert [(each["old_level"], each["level"]) for each in data["phases_changed"]] == [("low", "high")]
