import pytest

from tests.builders import load, page
from tests.check_builders import AGENT, COMMAND, SKILL, alarms, assert_one, assert_quiet, build

TARGETS = {
    "agents/unit-checker.md": page("unit-checker"),
    "skills/box-packer/SKILL.md": page("box-packer"),
    "skills/push-live/SKILL.md": page("push-live", disable_model_invocation="true"),
}


def starts(name):
    return f'Call the Agent tool with `subagent_type: "{name}"`.\n'


def invokes(name):
    return f'Call `Skill("{name}")`.\n'


@pytest.mark.parametrize(
    ("files", "rule", "words"),
    [
        ({SKILL: page("ship", starts("kit:unit-cheker"))}, "missing-target", "did you mean kit:unit-checker"),
        ({SKILL: page("ship", "On failure run `/kit:roll-back`.\n")}, "missing-target", "kit:roll-back"),
        ({SKILL: page("ship", "In parallel launch the `long-gone` agent.\n")}, "missing-name", "long-gone"),
        ({SKILL: page("ship", "Consult the `long-gone` agent first.\n")}, "missing-name", "long-gone"),
        ({SKILL: page("ship", "Start the `kit:long-gone` agent.\n")}, "missing-target", "the agent kit:long-gone"),
        ({SKILL: page("ship", "Spawn `long-gone`.\n")}, "missing-name", "improvise"),
        ({SKILL: page("ship", "Run `/long-gone`.\n")}, "missing-name", "improvise"),
        ({SKILL: page("ship", "Never:\n- Cut (delegate to the `long-gone` agent)\n")}, "missing-name", "long-gone"),
        ({SKILL: page("ship", '```python\nTask(subagent_type="long-gone")\n```\n')}, "missing-target", "long-gone"),
        ({SKILL: page("ship", context="fork", agent="long-gone")}, "missing-target", "long-gone"),
        ({AGENT: page("tester", skills="[long-gone]")}, "missing-name", "not preloaded"),
        ({COMMAND: page("go", starts("unit-checker"))}, "missing-prefix", "kit:unit-checker"),
        ({COMMAND: page("go", starts("kti:unit-checker"))}, "wrong-name", "kit:unit-checker"),
        ({COMMAND: page("go", "Launch the `box-packer` agent.\n")}, "wrong-kind", "is a skill"),
        ({COMMAND: page("go", 'Task(subagent_type="unit-checker", prompt="Go")\n')}, "missing-prefix", "kit:unit"),
        ({COMMAND: page("go", "Then run `/kit:push-live`.\n")}, "cannot-comply", "disable-model-invocation"),
        ({COMMAND: page("go", "Hand the draft to the `proof-reader` agent.\n")}, "missing-name", "proof-reader"),
        ({SKILL: page("ship", starts("kit::unit-checker"))}, "wrong-name", "kit:unit-checker"),
        ({SKILL: page("ship", starts("kit:box-packer"))}, "wrong-kind", "Skill tool"),
        ({SKILL: page("ship", invokes("kit:unit-checker"))}, "wrong-kind", "Agent tool"),
        ({SKILL: page("ship", "Use the Agent tool to launch `kit:box-packer`.\n")}, "wrong-kind", "Skill tool"),
        ({COMMAND: page("go", "Use @agent-unit-checker on it.\n")}, "missing-prefix", "kit:unit-checker"),
        ({SKILL: page("ship", invokes("push-live"))}, "user-only", "disable-model-invocation"),
        ({AGENT: page("tester", skills="[push-live]")}, "user-only", "preloaded"),
        ({AGENT: page("tester", invokes("box-packer"), tools="Read")}, "missing-tool", "Skill"),
        ({AGENT: page("tester", starts("kit:unit-checker"), tools="Read")}, "missing-tool", "Agent"),
        ({AGENT: page("tester", starts("Explore"), disallowedTools="Task")}, "missing-tool", "Agent"),
        ({AGENT: page("tester", "Delegate to the unit-checker agent.\n", tools="Read")}, "cannot-comply", "Agent"),
    ],
)
def test_fault(tmp_path, files, rule, words):
    assert_one(tmp_path, files | TARGETS, rule, words)


@pytest.mark.parametrize(
    "body",
    [
        starts("kit:unit-checker") + starts("general-purpose") + starts("elsewhere:helper") + invokes("box-packer"),
        "Delegate to the unit-checker agent.\n",
        "## Labels (planned)\n\nInvoke the `label-maker` skill.\n",
        "```yaml\ntools:\n  - Bash(git add:*)\n  - Task(unit-checker)\n```\n",
        '```json\n{"permissions": {"deny": ["Task(unit-checker)"]}}\n```\n',
        "Tell the user to run `/kit:push-live`.\n",
    ],
)
def test_sound(tmp_path, body):
    assert_quiet(tmp_path, {SKILL: page("ship", body), **TARGETS})


def relay(*names):
    return {
        f"agents/{a}.md": page(a, starts(f"kit:{b}") if b else "") for a, b in zip(names, [*names[1:], ""], strict=True)
    }


def test_a_chain_past_the_limit_is_blamed_on_the_call_that_fails(tmp_path):
    files = relay("one-a", "two-b", "three-c", "four-d") | {"agents/other-a.md": page("other-a", starts("kit:two-b"))}
    assert_one(tmp_path, files, "chain-too-deep", "level 4", "agents/three-c.md")
    assert alarms(tmp_path, nesting_limit=4) == []


def test_a_loop_is_a_warning(tmp_path):
    files = relay("one-a", "two-b") | {"agents/two-b.md": page("two-b", starts("kit:one-a"))}
    (found,) = alarms(build(tmp_path, files))
    assert (found.rule, found.severity, found.component) == ("chain-loop", "warning", "agents/two-b.md")


def test_every_line_with_a_broken_call_is_a_finding(tmp_path):
    body = starts("long-gone") + "\nSpawn `long-gone`.\n\n" + starts("unit-checker") * 2
    found = alarms(build(tmp_path, {SKILL: page("ship", body), **TARGETS}))
    assert [(each.line, each.rule) for each in found] == [
        (5, "missing-target"),
        (9, "missing-prefix"),
        (10, "missing-prefix"),
        (7, "missing-name"),
    ]
    assert len({each.identity for each in found}) == 4


FORBIDDEN = "## What you must not do\n\n- Count units (delegate to unit-checker)\n- Pack (use the `box-packer` skill)\n"


def test_a_redirect_in_a_list_of_forbidden_work_is_advice(tmp_path):
    build(tmp_path, {AGENT: page("tester", FORBIDDEN, tools="Read"), **TARGETS})
    assert alarms(tmp_path) == []
    assert [each.line for each in load(tmp_path).findings if each.rule == "idle-redirect"] == [8, 9]


@pytest.mark.parametrize("callee", ["kit:unit-checker", "kit:zone-keeper"])
def test_a_redirect_does_not_hide_an_order(tmp_path, callee):
    files = {AGENT: page("tester", f"{FORBIDDEN}\n## Steps\n\n{starts(callee)}", tools="Read"), **TARGETS}
    assert assert_one(tmp_path, files | relay("zone-keeper"), "missing-tool", callee).line == 13


def test_a_loop_of_redirects_is_no_alarm(tmp_path):
    back = page("unit-checker", "Never:\n- Test (delegate to the `tester` agent)\n")
    assert_quiet(tmp_path, TARGETS | {AGENT: page("tester", FORBIDDEN), "agents/unit-checker.md": back})
