"""What written names resolve to, and what is said of those that do not."""

import json

import pytest

from tests.builders import load, page, plugin, write

CALLER = "yard/skills/tend/SKILL.md"


@pytest.fixture
def calls(tmp_path):
    """The calls of one file, in a marketplace of two plugins."""

    def of(body=None, files=None, caller=CALLER):
        listed = [{"name": name, "source": f"./{name}"} for name in ("yard", "shed")]
        write(
            tmp_path, {".claude-plugin/marketplace.json": {"name": "home", "owner": {"name": "x"}, "plugins": listed}}
        )
        yard = {
            "agents/leaf-raker.md": page("leaf-raker"),
            "agents/old-file.md": page("hedge-cutter"),
            "skills/soil-test/SKILL.md": page("soil-test"),
            "skills/tend/SKILL.md": page("tend", f"{body}\n"),
            "commands/beds/sow.md": page("sow"),
        }
        plugin(tmp_path / "yard", yard, name="green-yard")
        shed = {"agents/leaf-raker.md": page("leaf-raker"), "skills/oil-tools/SKILL.md": page("oil-tools")}
        plugin(tmp_path / "shed", shed, name="shed")
        write(tmp_path, files or {})
        return [call for call in load(tmp_path).calls[caller] if call.relation == "invokes"]

    return of


@pytest.mark.parametrize(
    ("body", "target", "route", "as_written"),
    [
        ("Task(green-yard:leaf-raker)", "yard/agents/leaf-raker.md", "agent-tool", "resolves"),
        ("Task(green-yard:Leaf_Raker)", "yard/agents/leaf-raker.md", "agent-tool", "resolves"),
        ("Task(leaf-raker)", "yard/agents/leaf-raker.md", "agent-tool", "needs-prefix"),
        ("Task(shed:leaf-raker)", "shed/agents/leaf-raker.md", "agent-tool", "resolves"),
        ("Task(yard:leaf-raker)", "yard/agents/leaf-raker.md", "agent-tool", "wrong-prefix"),
        ("Task(shed::leaf-raker)", "shed/agents/leaf-raker.md", "agent-tool", "wrong-prefix"),
        ("Task(green-yard:old-file)", "yard/agents/old-file.md", "agent-tool", "other-name"),
        ("Task(green-yard:soil-test)", "yard/skills/soil-test/SKILL.md", "agent-tool", "wrong-kind"),
        ("Use the Task tool to run `shed:oil-tools`.", "shed/skills/oil-tools/SKILL.md", "agent-tool", "wrong-kind"),
        ("Invoke `shed:leaf-raker` via the Skill tool.", "shed/agents/leaf-raker.md", "skill-tool", "wrong-kind"),
        ("Go with `subagent_type` set to `leaf-raker`.", "yard/agents/leaf-raker.md", "agent-tool", "needs-prefix"),
        ("Call it with subagent_type leaf-raker.", "yard/agents/leaf-raker.md", "agent-tool", "needs-prefix"),
        ("Use @agent-leaf-raker.", "yard/agents/leaf-raker.md", "agent-tool", "needs-prefix"),
        ("Use the leaf-raker agent.", "yard/agents/leaf-raker.md", "prose", "needs-prefix"),
        ("Use the Task tool to spawn `leaf-raker`:", "yard/agents/leaf-raker.md", "prose", "needs-prefix"),
        ("Skill(oil-tools)", "shed/skills/oil-tools/SKILL.md", "skill-tool", "resolves"),
        ("Skill(green-yard:oil-tools)", "shed/skills/oil-tools/SKILL.md", "skill-tool", "wrong-prefix"),
        ("Run /green-yard:beds:sow.", "yard/commands/beds/sow.md", "slash", "resolves"),
        ("Run /beds:sow.", "yard/commands/beds/sow.md", "slash", "resolves"),
        ("Run /shed:skill:oil-tools.", "shed/skills/oil-tools/SKILL.md", "slash", "wrong-prefix"),
        ("Run /gy:soil-test.", "yard/skills/soil-test/SKILL.md", "slash", "wrong-prefix"),
        ("Run /soil:test.", "yard/skills/soil-test/SKILL.md", "slash", "other-name"),
        ("Invoke `shed-oil-tools`.", "shed/skills/oil-tools/SKILL.md", "prose", "other-name"),
        ("Follow ~/.claude/skills/oil-tools/SKILL.md.", "shed/skills/oil-tools/SKILL.md", "read", "resolves"),
        ("Follow shed/skills/oil-tools/SKILL.md.", "shed/skills/oil-tools/SKILL.md", "read", "resolves"),
    ],
)
def test_a_name_finds_what_was_meant_and_records_what_the_host_makes_of_it(calls, body, target, route, as_written):
    assert [(call.target, call.route, call.as_written) for call in calls(body)] == [(target, route, as_written)]


@pytest.mark.parametrize(
    "body",
    [
        "subagent_type: leaf-rake",
        'Task(subagent_type="green-yard:leaf-rake")',
        "Use the `leaf-rake` agent.",
        "Use the **leaf-rake** agent.",
        "Invoke the leaf-rake agent.",
        "Launch 3 leaf-racer agents.",
        "Launch a leaf-racer agent.",
        "Use the @agent-yard:leaf-rake agent.",
        "Spawn `leaf-rake`.",
        "Spawn leaf-rake via Task.",
        "USE AGENT: leaf-rake",
        "Use the Task tool to launch `leaf-rake`.",
        "Delegates to:\n- `leaf-rake` for lawns",
        "- **Agent**: `leaf-rake`",
    ],
)
def test_a_call_to_a_renamed_agent_is_missing_with_the_nearest_name(calls, body):
    assert [(call.target, call.status, call.nearest) for call in calls(body)] == [
        (None, "missing", "green-yard:leaf-raker")
    ]


@pytest.mark.parametrize(
    "body",
    ["Run `/mow-lawn`.", "Load the `mow` skill.", "Skill(mow)", "Use shed:mow first.", "Follow skills/mow/SKILL.md."],
)
def test_a_call_to_a_deleted_skill_is_missing(calls, body):
    assert [call.status for call in calls(body)] == ["missing"]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("subagent_type: general-purpose", "external"),
        ("Launch an Explore agent.", "external"),
        ("Run /compact.", "external"),
        ("Use orchard:soil-test.", "external"),
        ("See orchard:pick-fruit.\n\nLoad the pick-fruit skill.", "external"),
        ("If it is installed, invoke the `pick-fruit` skill.", "external"),
        ("USE SKILL: handler-${kind}", "dynamic"),
        ("Skill(shed:{tool})", "dynamic"),
        ("subagent_type: <the chosen agent>", "dynamic"),
    ],
)
def test_built_in_foreign_and_templated_names_are_not_missing(calls, body, status):
    assert [(call.target, call.status) for call in calls(body)] == [(None, status)]


@pytest.mark.parametrize(
    "body",
    [
        "Skill(skill-name)",
        "Use the `my-helper` agent.",
        "Launch a read-only agent.",
        "Launch a fact-finding agent.",
        "Use the appropriate domain-specific skill.",
        "Launch a Haiku agent.",
        "Use `pre-commit` to lint.",
        "Run /usr/bin/env.",
        "Call `/health` to see that the server is up.",
        "Give findings with shed:line references.",
        "Use `file:line` for each finding.",
        "Use `md:text-lg` on wide screens.",
        "subagent_type: the chosen role",
        "Spawn the Supporting Agent(s).",
        "```python\nqueue.add(Task(cleanup))\n```",
        "## Example\n\nTask(mower)",
    ],
)
def test_placeholders_descriptions_and_samples_make_no_dangling_edge(calls, body):
    assert calls(body) == []


def test_a_local_skill_may_have_the_name_of_a_built_in(calls):
    files = {"shed/skills/code-review/SKILL.md": page("code-review")}
    assert [call.target for call in calls("Invoke the `code-review` skill.", files)] == list(files)
    assert [call.status for call in calls("Run /code-review.", files)] == ["external"]


def test_frontmatter_preloads_and_forks(calls):
    files = {
        "yard/agents/boss.md": page("boss", skills="\n  - soil-test\n  - shed:oil-tools, gone"),
        CALLER: page("tend", context="fork", agent="green-yard:boss"),
    }
    assert [(call.target, call.line, call.route) for call in calls(files=files, caller="yard/agents/boss.md")] == [
        ("yard/skills/soil-test/SKILL.md", 5, "preload"),
        ("shed/skills/oil-tools/SKILL.md", 6, "preload"),
        (None, 6, "preload"),
    ]
    assert [(call.target, call.route) for call in calls(files=files)] == [("yard/agents/boss.md", "fork")]


def test_a_command_calls_the_skill_of_its_own_name_but_not_itself(calls):
    command = "yard/commands/soil-test.md"
    files = {command: page("soil-test", "Run `/soil-test` daily.\n\nInvoke the `soil-test` skill.\n")}
    assert [(call.target, call.line) for call in calls(files=files, caller=command)] == [
        ("yard/skills/soil-test/SKILL.md", 7)
    ]
    assert [call.target for call in calls("Run /soil-test.", files)] == [command]


def test_a_component_that_does_not_load_is_linked_unless_a_namesake_loads(calls):
    deep = {"yard/skills/group/rake/SKILL.md": page("rake")}
    assert [call.target for call in calls("Skill(rake)", deep)] == list(deep)
    sound = {"yard/skills/rake/SKILL.md": page("rake")}
    assert [call.target for call in calls("Skill(rake)", sound)] == list(sound)


def test_calls_count_in_supporting_files_that_the_skill_leads_to(calls):
    pages = ("steps.md", "unused.md", "examples/run.md")
    files = {f"yard/skills/tend/{name}": "\nInvoke the soil-test skill.\n" for name in pages}
    found = calls("Follow [the steps](steps.md). See examples/run.md.", files)
    assert [(call.caller, call.source, call.line) for call in found] == [(CALLER, "yard/skills/tend/steps.md", 2)]


@pytest.mark.parametrize(
    "body",
    ["Dispatch a subagent with [this](mower-prompt.md).", "Spawn an agent, with `mower.md` as its prompt."],
)
def test_a_prompt_file_is_a_target(calls, body):
    files = {f"yard/skills/tend/{name}.md": "Mow.\n" for name in ("mower", "mower-prompt")}
    (call,) = calls(f"{body}\n\nSee mower-prompt.md and mower.md.", files)
    assert (call.target, call.route, call.line) == (f"yard/skills/tend/{call.name}", "prompt-file", 5)


def test_a_file_as_windows_saves_it_gives_the_same_calls(calls):
    text = page("tend", "Delegates to: \n-\t`leaf-raker`\n\nThen run /soil-test")
    saved = b"\xef\xbb\xbf" + text.replace("\n", " \r\n").encode()
    assert len(clean := calls(files={CALLER: text})) == 2
    assert calls(files={CALLER: saved}) == clean


def test_the_json_edge(tmp_path, run):
    plugin(tmp_path, {"commands/go.md": "Task(kit:rakr)\n", "agents/raker.md": page("raker")})
    assert json.loads(run("analyze", tmp_path, "--format", "json").stdout)["edges"] == [
        {
            "source": "commands/go.md",
            "target": None,
            "prompt_file": None,
            "line": 1,
            "column": 6,
            "end_column": 14,
            "relation": "invokes",
            "name": "kit:rakr",
            "status": "missing",
            "possible": False,
            "rule": "call-syntax",
            "evidence": "syntax",
            "reasons": [],
            "caller": "commands/go.md",
            "route": "agent-tool",
            "as_written": "unknown",
            "nearest": "kit:raker",
        }
    ]
