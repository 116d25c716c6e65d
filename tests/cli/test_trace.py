"""`skillscape trace`."""

import json

import pytest

from tests.builders import page, plugin

TRIP = """The `kit:scout` agent finds the way: start the `kit:scout` agent early.

## Step 1: Plan
Read [the map](references/map.md).

If it rains, read [the shelters](references/shelters.md).

## Step 2: Go
Start the `kit:scout` agent.

Run `sh scripts/pack.sh` now.

If the bridge is out, ask the user which way to take.

## Step 3: Return
Invoke the `kit:diary` skill.
"""


@pytest.fixture
def kit(tmp_path):
    files = {
        "skills/trip/SKILL.md": page("trip", TRIP),
        "skills/trip/references/map.md": "## Step 1: North\nWalk.\n## Step 2: East\nWalk on.\n",
        "skills/trip/references/shelters.md": "A barn. " * 50,
        "skills/trip/scripts/pack.sh": "true\n",
        "skills/diary/SKILL.md": page(
            "diary", "Read [the map](../trip/references/map.md).\n\nInvoke the `kit:trip` skill.\n"
        ),
        "agents/scout.md": page("scout", model="haiku", tools="Read"),
    }
    return plugin(tmp_path / "kit", files)


def traced(run, root, name):
    return json.loads(run("trace", root, "--from", name, "--format", "json").stdout)


def count(node):
    return 1 + sum(map(count, node["children"]))


def test_each_phase_unfolds_in_order(run, kit):
    plan, go, back = traced(run, kit, "trip")["root"]["children"]
    assert [(each["kind"], each["path"], each["condition"]) for each in plan["children"] + go["children"]] == [
        ("read", "skills/trip/references/map.md", None),
        ("read", "skills/trip/references/shelters.md", "if it rains"),
        ("agent", "agents/scout.md", None),
        ("script", "skills/trip/scripts/pack.sh", None),
        ("ask", "skills/trip/SKILL.md", "if the bridge is out"),
    ]
    assert [each["title"] for each in plan["children"][0]["children"]] == ["North", "East"]
    assert (go["children"][0]["model"], go["children"][0]["tools"]) == ("haiku", "Read")
    assert back["children"][0]["children"][1]["cut"] == "loop"


def test_totals_count_each_file_once_and_agents_apart(run, kit):
    data = traced(run, kit, "trip")
    plan, go, back = data["root"]["children"]
    own, (map_, shelters) = data["root"]["tokens"], (each["tokens"] for each in plan["children"])
    usual = own + map_ + back["children"][0]["tokens"]
    assert [each["so_far"] for each in (plan, go, back)] == [own + map_, own + map_, usual]
    assert data["totals"] == {
        "on_invocation": own,
        "usual_run": usual,
        "at_most": usual + shelters,
        "in_agents": go["children"][0]["tokens"],
        "complete": True,
    }


def test_text_and_markdown(run, kit):
    assert "starts the agent scout: own context, haiku, Read" in run("trace", kit, "--from", "trip").stdout
    markdown = run("trace", kit / "skills/trip", "--format", "markdown").stdout
    assert "\n  - asks the user: if the bridge is out" in markdown


def test_it_needs_a_name_among_several(run, kit):
    assert run("trace", kit).exit_code == run("trace", kit, "--from", "nobody").exit_code == 2


def test_everything_calling_everything_is_bounded(run, tmp_path):
    names = [f"part-{index}" for index in range(70)]
    body = "".join(f'Skill(skill="kit:{name}")\n\n' for name in names)
    data = traced(run, plugin(tmp_path / "kit", {f"skills/{n}/SKILL.md": page(n, body) for n in names}), "part-0")
    assert not data["totals"]["complete"]
    assert 70 < count(data["root"]) < 2_200


def steps_of(run, tmp_path, body, files=None):
    """The totals, and every node below the root in order."""

    def below(node):
        return [each for child in node["children"] for each in (child, *below(child))]

    files = {"skills/trip/SKILL.md": page("trip", body), "agents/scout.md": page("scout"), **(files or {})}
    data = traced(run, plugin(tmp_path / "kit", files), "trip")
    return data["totals"], below(data["root"])


@pytest.mark.parametrize("line", ["Read `${CLAUDE_PLUGIN_ROOT}/flows/walk.md`.", "@~/.claude/flows/walk.md"])
def test_the_calls_in_a_shared_file_are_followed(run, tmp_path, line):
    totals, steps = steps_of(run, tmp_path, line, {"flows/walk.md": "Start the `kit:scout` agent.\n"})
    assert [each["path"] for each in steps[1:]] == ["flows/walk.md", "agents/scout.md"]
    assert totals["usual_run"] == totals["on_invocation"] + steps[1]["tokens"]
    assert totals["in_agents"] == steps[2]["tokens"]


def test_at_most_does_not_wander_through_a_manual(run, tmp_path):
    files = {"docs/guide.md": "Also in [French](french.md).\n", "docs/french.md": "Bonjour. " * 50}
    totals, steps = steps_of(run, tmp_path, "Read [the guide](../../docs/guide.md).", files)
    assert steps[-1]["path"] == "docs/french.md" and steps[-1]["possible"]
    assert totals["at_most"] == totals["usual_run"]


def test_a_script_needs_no_extension(run, tmp_path):
    _, steps = steps_of(run, tmp_path, "Run `scripts/pack BAG`.", {"skills/trip/scripts/pack": "true\n"})
    assert (steps[-1]["kind"], steps[-1]["path"]) == ("script", "skills/trip/scripts/pack")


def test_a_stop_has_its_condition_or_is_only_possible(run, tmp_path):
    _, steps = steps_of(run, tmp_path, "A broken bridge: stop.\n\nDo not proceed until it is light.")
    assert [(each["title"], each["condition"]) for each in steps[1:]] == [
        ("may stop", None),
        ("stops", "until it is light"),
    ]


def test_a_roster_between_the_phases_starts_nobody(run, tmp_path):
    start = "Start the `kit:scout` agent."
    _, steps = steps_of(run, tmp_path, f"## Step 1: Plan\nThink.\n## The team\n{start}\n## Step 2: Go\n{start}\n")
    assert [each["title"] for each in steps] == ["Plan", "Go", "scout"]


def test_a_workflow_script_is_refused(run, tmp_path):
    plugin(tmp_path, {"workflows/audit.js": 'export const meta = {name: "audit", description: "Audit it"}\n'})
    result = run("trace", tmp_path, "--from", "audit")
    assert result.exit_code == 2 and "audit is a workflow" in result.stderr


def test_a_name_in_place_of_the_path_is_told_its_flag(run, kit, monkeypatch):
    monkeypatch.chdir(kit)
    result = run("trace", "trip")
    assert result.exit_code == 2 and "give --from trip" in result.stderr
