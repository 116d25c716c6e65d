import pytest

from tests.builders import load, page
from tests.check_builders import AGENT, MANIFEST, ROOT, SKILL, assert_one, assert_quiet, build
from tuiapp.core.analysis.context.tools import agent_tools

ASKS = page("tester", "Ask with AskUserQuestion.\n", tools="Read, AskUserQuestion")
SCRIPT = {"skills/ship/scripts/a.py": ""}


def agent(body="Test.\n", **fields):
    return {AGENT: page("tester", body, **fields)}


def fork(body="Ship.\n", **fields):
    return {SKILL: page("ship", body, context="fork", **fields)}


@pytest.mark.parametrize(
    ("files", "rule", "words"),
    [
        (agent("ExitPlanMode ends it.\n", tools="Read, ExitPlanMode"), "withheld-tool", "ExitPlanMode"),
        (agent("TaskCreate each.\n", tools="Read, TaskCreate", background="true"), "withheld-tool", "background"),
        (agent("Use the Workflow tool.\n"), "withheld-tool", "Workflow"),
        (fork("Use AskUserQuestion to pick.\n", allowed_tools="AskUserQuestion"), "withheld-tool", "a fork"),
        (fork("EnterPlanMode first.\n", allowed_tools="Read EnterPlanMode"), "withheld-tool", "EnterPlanMode"),
        (agent(tools="ScheduleWakeup"), "no-tools", "never get"),
        (agent(tools="Read", disallowedTools="Read"), "no-tools", "disallowedTools"),
        (agent("1. Run `git diff` and read it.\n", tools="Read"), "tool-not-granted", "no Bash"),
        (agent("Run the tests:\n\n```bash\npytest\n```\n", disallowedTools="Bash"), "tool-not-granted", "pytest"),
        (agent("Save the report to `out/a.md`.\n", tools="Read"), "tool-not-granted", "no Write"),
        (agent("Look it up with WebSearch.\n", tools="Read"), "tool-not-granted", "WebSearch"),
        (fork("Use the Edit tool on it.\n", agent="Explore"), "tool-not-granted", "read-only"),
        (fork("Write the plan to plan.md.\n", agent="Plan"), "tool-not-granted", "read-only"),
        (fork("Run `make all`.\n", agent="kit:tester") | agent(tools="Read"), "tool-not-granted", "its agent tester"),
        (
            agent(tools="Read, mcp__plugin_kit_a.b__c") | {".mcp.json": {"a.b": {"command": "a"}}},
            "wrong-tool",
            "kit_a_b",
        ),
        ({SKILL: page("ship", allowed_tools="Bash(git:* push)")}, "dead-permission", "Bash(git * push)"),
        ({SKILL: page("ship", allowed_tools="Bash(git add:*, git tag:*)")}, "dead-permission", "of its own"),
        ({SKILL: page("ship", allowed_tools="Write(out/**)")}, "dead-permission", "Edit(out/**)"),
        ({SKILL: page("ship", background="true")}, "ignored-key", "context: fork"),
        ({".claude/agents/a.md": page("a", permissionMode="accept-edits")}, "invalid-value", "acceptEdits"),
        ({SKILL: page("ship", "Run `python3 ~/.claude/skills/ship/scripts/a.py`.\n"), **SCRIPT}, "home-path", ROOT),
    ],
)
def test_fault(tmp_path, files, rule, words):
    assert assert_one(tmp_path, files, rule, words).span


@pytest.mark.parametrize(
    "files",
    [
        {AGENT: ASKS, "settings.json": {"agent": "tester"}},
        {AGENT: ASKS, MANIFEST: {"name": "kit", "settings": {"agent": "kit:tester"}}},
        {".claude/agents/a.md": ASKS, ".claude/settings.local.json": {"agent": "tester"}},
        {".claude/agents/a.md": page("a", tools="Read, ExitPlanMode", permissionMode="plan")},
        {".claude/agents/a.md": page("a"), ".claude/agents/_shared/intro.md": "# Intro\n"},
        agent(tools="Read, TaskCreate"),
        agent("Never run `git push`.\n\nTell the user:\n\n- Run `git tag`.\n\n```\nRun `make`\n```\n", tools="Read"),
        agent("Run `git diff`.\n\nSave it to a.md.\n", tools="Bash(git *)"),
        fork("Use AskUserQuestion to pick.\n", agent="fork"),
        fork("Track it with TaskCreate.\n", background="false"),
        fork("Run `git log`.\n", agent="Explore", background="true"),
        agent(tools="mcp__db__a, mcp__plugin_kit_db__a") | {".mcp.json": {"db": {"command": "a"}}},
        {SKILL: page("ship", allowed_tools="Bash(npm run test:* --ci) Bash(git:*) Write(a/**) Edit(a/**)")},
        {SKILL: page("ship", "To use it alone, copy it into `~/.claude/skills/ship/SKILL.md`.\n")},
        {SKILL: page("ship", tools="[claude-code, codex]")},
        {SKILL: page("ship", "Run `python3 ~/.claude/skills/other/a.py`.\n")},
        {
            SKILL: page(
                "ship",
                f"Run `python3 {ROOT}/skills/ship/scripts/a.py`.\n\nOr `python3 ~/.claude/skills/ship/scripts/a.py`.\n",
            ),
            **SCRIPT,
        },
    ],
)
def test_sound(tmp_path, files):
    assert_quiet(tmp_path, files)


def test_what_depends_on_the_caller_is_advice(tmp_path):
    snapshot = load(build(tmp_path, agent(tools="TaskCreate, Agent(a)")))
    assert [each.rule for each in snapshot.findings] == ["main-thread-only"] * 2
    assert "loses TaskCreate" in agent_tools(snapshot.components[AGENT]).note


@pytest.mark.parametrize(("settings", "granted"), [({}, ("Read",)), ({"agent": "tester"}, ("Read", "AskUserQuestion"))])
def test_the_main_thread_keeps_its_tools(tmp_path, settings, granted):
    tester = load(build(tmp_path, {AGENT: ASKS, "settings.json": settings})).components[AGENT]
    assert agent_tools(tester).granted == granted
    assert tester.has_tool("AskUserQuestion") == bool(settings)
