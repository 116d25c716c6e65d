import pytest

from tests.builders import load, page, plugin, write
from tests.check_builders import AGENT, COMMAND, SKILL, alarms, assert_one, assert_quiet

SERVER = {".mcp.json": {"db": {"command": "db"}}}


@pytest.mark.parametrize(
    ("files", "rule", "words"),
    [
        ({SKILL: "\n" + page("ship")}, "frontmatter-not-first", "first line"),
        ({SKILL: "# Ship\n\n" + page("ship")}, "frontmatter-not-first", "first line"),
        ({SKILL: "```markdown\n" + page("ship") + "```\n"}, "frontmatter-not-first", "first line"),
        ({SKILL: page("ship").removeprefix("---\n")}, "frontmatter-not-first", "no opening"),
        ({SKILL: "---\nname: ship\n\nShip it.\n"}, "frontmatter-broken", "closing"),
        ({SKILL: "---\nname: ship\n\n# Ship\n\nShip it.\n\n---\nMore.\n"}, "frontmatter-broken", "closing"),
        ({SKILL: page("ship", description='"Ships it.')}, "frontmatter-broken", "YAML"),
        ({AGENT: page("tester", description="Tests.\nUse it\nuser: hi")}, "frontmatter-broken", "every tool"),
        ({".claude/agents/a.md": page("a", description="A.\nB\nc: d")}, "frontmatter-broken", "skipped"),
        ({SKILL: "---\nname: ship\ndescription: A\ndescription: B\n---\n"}, "repeated-key", "twice"),
        ({".claude/agents/a.md": "---\ndescription: A.\n---\n"}, "agent-skipped", "name"),
        ({AGENT: page("kit:tester")}, "agent-skipped", "colon"),
        ({"agents/README.md": "# Agents\n"}, "agent-undescribed", "kit:README"),
        ({SKILL: page("ship", description="a " * 500, when_to_use="b " * 300)}, "description-cut", "1,536"),
        ({SKILL: page("ship", description="Posts to #releases when done.")}, "description-cut", "#releases"),
        ({AGENT: page("tester", allowedTools="Read")}, "ignored-key", "every tool"),
        ({AGENT: page("tester", permissionMode="plan")}, "ignored-key", "permissionMode"),
        ({AGENT: page("tester", mcpServers="[db]")}, "ignored-key", "mcpServers"),
        ({AGENT: page("tester", disable_model_invocation="true")}, "ignored-key", "only skills"),
        ({SKILL: page("ship", tools="Read", context="fork")}, "ignored-key", "allowed-tools"),
        ({SKILL: page("ship", agent="Explore")}, "ignored-key", "context: fork"),
        ({COMMAND: page("start", "Type /start.\n")}, "ignored-key", "/kit:go"),
        ({COMMAND: page("go", paths="src/**")}, "ignored-key", "paths"),
        ({SKILL: page("ship", allowedTools="Read")}, "misspelt-key", "allowed-tools"),
        ({SKILL: page("ship", user_invokable="false")}, "misspelt-key", "user-invocable"),
        ({SKILL: page("ship", when_to_use="Later.").replace("when-to-use", "When-To-Use")}, "misspelt-key", "when_to"),
        ({AGENT: page("tester", disallowed_tools="Write")}, "misspelt-key", "disallowedTools"),
        ({SKILL: "---\nname: ship\ndescripton: Ships.\n---\n"}, "misspelt-key", "description"),
        ({SKILL: page("ship", context="forked")}, "invalid-value", "fork"),
        ({SKILL: page("ship", disable_model_invocation="maybe")}, "invalid-value", "true or false"),
        ({SKILL: page("ship", description="[to do]")}, "invalid-value", "quotes"),
        ({AGENT: page("tester", model="sonet")}, "invalid-value", "sonnet"),
        ({AGENT: page("tester", maxTurns="many")}, "invalid-value", "number"),
        ({AGENT: page("tester", tools="read, grep")}, "no-tools", "write Read"),
        ({AGENT: page("tester", tools="Read Grep")}, "no-tools", "commas"),
        ({AGENT: page("tester", tools="all")}, "no-tools", "unknown tool"),
        ({AGENT: page("tester", tools="Read, Websearch")}, "wrong-tool", "WebSearch"),
        ({SKILL: page("ship", allowed_tools="Bash(git add *")}, "wrong-tool", "parenthesis"),
        ({AGENT: page("tester", tools="Read, mcp__db__query"), **SERVER}, "wrong-tool", "mcp__plugin_kit_db__query"),
        ({AGENT: page("tester", "Ask the user.\n", tools="Read, AskUserQuestion")}, "withheld-tool", "AskUser"),
        ({AGENT: page("tester", "Use AskUserQuestion to pick a suite.\n")}, "withheld-tool", "AskUserQuestion"),
    ],
)
def test_fault(tmp_path, files, rule, words):
    files = {
        name: text.replace("when-to-use", "when_to_use") if name == SKILL else text for name, text in files.items()
    }
    assert_one(tmp_path, files, rule, words)


@pytest.mark.parametrize(
    "files",
    [
        {COMMAND: "Go.\n\n---\n\nThen stop.\n"},
        {COMMAND: "Write this:\n\n```\n" + page("x") + "```\n"},
        {SKILL: page("other-name", description="Ships: fast", argument_hint="[a] [b]", version="1", tags="[a]")},
        {SKILL: page("ship", description="a " * 900, disable_model_invocation="Yes")},
        {SKILL: page("ship", description="Ships C# code. # a note", context="fork", agent="Explore", effort="max")},
        {COMMAND: page("kit:go", model="claude-opus-4-1", allowed_tools="Bash(git add *) Bash(echo a, b) Read")},
        {
            AGENT: page(
                "tester", tools="Read, Task, Agent(a, b), Teleport, mcp__other__*", model="opus[1m]", color="red"
            )
        },
        {AGENT: page("tester", "You cannot use AskUserQuestion.\n", tools='["*"]')},
        {".claude/agents/a.md": page("a", permissionMode="plan"), ".claude/agents/README.md": "# Agents\n"},
    ],
)
def test_sound(tmp_path, files):
    assert_quiet(tmp_path, files)


@pytest.mark.parametrize(
    "tools",
    ["Read, grep", "Read,grep,", "[Read, grep]", '["Read", "grep"]', "\n  - Read\n  - grep", "\n\t- Read\n\t- grep"],
)
def test_each_spelling_of_a_tool_list(tmp_path, tools):
    assert assert_one(tmp_path, {AGENT: page("tester", tools=tools)}, "wrong-tool", "write Grep").line == 4


def test_advice_is_one_finding_a_kind(tmp_path):
    files = {SKILL: page("Ship", "Step.\n" * 600, author="x", tags="y"), "skills/ship/notes.md": "Notes.\n"}
    findings = load(plugin(tmp_path, files)).findings
    assert {each.severity for each in findings} == {"advice"}
    assert sorted(each.rule for each in findings) == ["long-skill", "unreferenced-file"]


def test_folders_without_a_manifest_are_not_held_to_a_plugins_rules(tmp_path):
    call = page("go", 'Call the Agent tool with `subagent_type: "tester"`.\n')
    assert alarms(write(tmp_path, {AGENT: page("tester", permissionMode="plan"), COMMAND: call})) == []
