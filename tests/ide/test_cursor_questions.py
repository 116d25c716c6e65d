"""Hover, completion and navigation. `¦` marks the cursor."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import load, page, write
from tests.editing import HOOKS, SHIP, TESTER, kit
from tuiapp.core.discovery.locate import locate
from tuiapp.core.host import frontmatter, hooks, manifests, meanings, paths, tools
from tuiapp.core.workspace import Workspace
from tuiapp.ide import schema
from tuiapp.ide.completion import complete
from tuiapp.ide.cursor import cursor_at
from tuiapp.ide.hover import hover
from tuiapp.ide.navigation import definition, references

MANIFEST = ".claude-plugin/plugin.json"
COMMAND = "commands/release.md"


@pytest.fixture(scope="module")
def at(tmp_path_factory):
    files = {
        "skills/manual/SKILL.md": page("manual", disable_model_invocation="true"),
        "workflows/w.js": 'export const meta = { name: "sweep", description: "Sweeps." }\n',
        "skills/ship/references/two words.md": "x\n",
    }
    root = kit(tmp_path_factory.mktemp("kit"), files)
    workspace = Workspace(locate(root))
    workspace.load()

    def cursor(path, text):
        before = text.partition("¦")[0].split("\n")
        snapshot = workspace.set_unsaved(str(root / path), text.replace("¦", ""))
        workspace.set_unsaved(str(root / path), None)
        return cursor_at(snapshot, path, len(before), len(before[-1]) + 1)

    return cursor


def labels(cursor):
    found = complete(cursor)
    return {each.label for each in found.items} if found else set()


def test_every_key_event_and_tool_has_its_text():
    assert {*frontmatter.SHARED_KEYS, *frontmatter.SKILL_KEYS} <= meanings.SKILL_KEYS.keys()
    assert {*frontmatter.SHARED_KEYS, *frontmatter.AGENT_KEYS} <= meanings.AGENT_KEYS.keys()
    known = {*frontmatter.SHARED_KEYS, *frontmatter.SKILL_KEYS, *frontmatter.AGENT_KEYS, *frontmatter.HARMLESS_KEYS}
    assert known == {*meanings.SKILL_KEYS, *meanings.AGENT_KEYS}
    assert set(hooks.EVENTS) == meanings.EVENTS.keys()
    required = {key for keys in hooks.HANDLER_KEYS.values() for key in keys}
    assert {*required, *hooks.HANDLER_OPTIONS} <= {*meanings.HANDLER_KEYS, *meanings.GROUP_KEYS}
    assert manifests.MANIFEST_TYPES.keys() <= meanings.MANIFEST_KEYS.keys()
    assert manifests.ENTRY_TYPES.keys() <= meanings.ENTRY_KEYS.keys()
    assert manifests.MARKETPLACE_TYPES.keys() <= meanings.MARKETPLACE_KEYS.keys()
    assert set(paths.HOST_VARIABLES) <= meanings.VARIABLES.keys()
    assert set(tools.KNOWN_TOOLS) == {*meanings.TOOLS, *tools.TOOL_ALIASES, *tools.FORMER_TOOLS}
    assert all(map(schema.tool_text, tools.KNOWN_TOOLS))


@pytest.mark.parametrize(
    "path, text, offered, not_offered",
    [
        (SHIP, "---\nname: ship\n¦\n---\n", "allowed-tools", "name tools"),
        (SHIP, "---\nname: ship\nall¦", "allowed-tools", "name"),
        (TESTER, "---\n¦\n---\n", "tools maxTurns", "allowed-tools permissionMode"),
        (COMMAND, "---\n¦\n---\n", "argument-hint", "name paths"),
        (SHIP, "---\nmodel: ¦\n---\n", "sonnet inherit", "name"),
        (SHIP, "---\nuser-invocable: f¦\n---\n", "false", ""),
        (TESTER, "---\ntools: Read, G¦\n---\n", "Grep", "AskUserQuestion"),
        (TESTER, "---\ntools:\n- Read\n- ¦\n---\n", "Grep", "model"),
        (TESTER, "---\nskills:\n  - ¦\n---\n", "kit:ship", "kit:manual kit:test-runner"),
        (SHIP, "---\nagent: ¦\n---\n", "kit:test-runner Explore", "kit:ship"),
        (SHIP, "---\nallowed-tools: Agent(¦\n---\n", "kit:test-runner", "Read"),
        (SHIP, "---\nallowed-tools: Bash(git ¦\n---\n", "", "Read"),
        (SHIP, "---\ndescription: >\n  Ships ¦\n---\n", "", "model"),
        (SHIP, "---\nhooks:\n  ¦\n---\n", "PreToolUse", "model"),
        (SHIP, "---\nhooks:\n  Stop:\n    - hooks:\n        - type: ¦\n---\n", "command prompt", "Stop"),
        (
            SHIP,
            "---\nhooks:\n  Stop:\n  - matcher: x\n    hooks:\n    - type: command\n      ¦\n---\n",
            "timeout",
            "matcher",
        ),
        (HOOKS, '{"hooks": {"Stop": [],\n"Pre¦\n}}', "PreToolUse", "Stop"),
        (HOOKS, '{"hooks": {"PreToolUse": [{"matcher": "Edit|W¦', "Write", "startup"),
        (HOOKS, '{"hooks": {"SessionStart": [{"matcher": "¦"}]}}', "startup", "Write"),
        (HOOKS, '{"hooks": {"SubagentStop": [{"matcher": "¦"}]}}', "kit:test-runner", "Write"),
        (HOOKS, '{"hooks": {"Stop": [{"hooks": [{"command": "\\"${CLAUDE_PLUGIN_ROOT}\\"/scripts/¦', "guard.sh", ""),
        (MANIFEST, '{"name": "kit", ¦}', "version", "name"),
        (MANIFEST, '{"name": "kit", "agents": ["./agents/¦"]}', "test-runner.md", ""),
        (SHIP, 'Use subagent_type="¦', "kit:test-runner general-purpose", "kit:ship"),
        (SHIP, "Call Skill(¦", "kit:release", "kit:manual kit:test-runner"),
        (SHIP, "Run /¦", "kit:manual kit:release kit:sweep", "kit:test-runner"),
        (SHIP, "Ask `¦", "kit:manual kit:test-runner", ""),
        (SHIP, "Ask the tes¦", "kit:test-runner", "kit:ship"),
        (SHIP, "Ask the¦", "", "kit:test-runner"),
        (SHIP, "Read references/¦", "guide.md", ""),
        (SHIP, "Run ${CLAUDE_SKILL_DIR}/¦", "references/", "scripts/"),
        (SHIP, "See [it](../../../¦", "", "skills/"),
        (TESTER, "Run ${¦", "CLAUDE_PLUGIN_ROOT", "CLAUDE_SKILL_DIR"),
    ],
)
def test_what_is_offered(at, path, text, offered, not_offered):
    found = labels(at(path, text))
    assert set(offered.split()) <= found and found.isdisjoint(not_offered.split())
    assert offered or not found


@pytest.mark.parametrize(
    "path, text, label, result",
    [
        (SHIP, "---\nmod¦\n---", "model", "model: "),
        (SHIP, "---\nmodel:¦\n---", "opus", "model: opus"),
        (SHIP, "Run /kit:re¦ now", "kit:release", "Run /kit:release now"),
        (SHIP, "[a](references/t¦)", "two words.md", "[a](references/two%20words.md)"),
        (SHIP, "${CL¦}", "CLAUDE_SKILL_DIR", "${CLAUDE_SKILL_DIR}"),
        (HOOKS, '{"hooks": {¦}}', "Stop", '{"hooks": {"Stop": }}'),
        (HOOKS, '{"hooks": {"S¦"}}', "Stop", '{"hooks": {"Stop"}}'),
        (MANIFEST, '{"defaultEnabled":¦}', "true", '{"defaultEnabled":true}'),
        (MANIFEST, '{"skills": "sk¦"}', "skills/", '{"skills": "./skills/"}'),
    ],
)
def test_what_is_put_in(at, path, text, label, result):
    found = complete(cursor := at(path, text))
    new = next(each.text for each in found.items if each.label == label)
    assert cursor.text[: found.span.column - 1] + new + cursor.text[found.span.end_column - 1 :] == result


def test_a_long_list_is_narrowed_and_a_project_has_no_prefix(tmp_path):
    agents = {f".claude/agents/a{number}.md": page(f"a{number}") for number in range(150)}
    snapshot = load(write(tmp_path, agents | {".claude/commands/go.md": "Task(a149"}))
    found = complete(cursor_at(snapshot, ".claude/commands/go.md", 1, 10))
    assert found.is_partial and [each.label for each in found.items] == ["a149"]


@pytest.mark.parametrize(
    "path, text, said",
    [
        (SHIP, "---\nallowed-to¦ols: Read\n---\n", "takes no other tool away"),
        (TESTER, "---\nallowed-to¦ols: Read\n---\n", "An agent ignores it"),
        (TESTER, "---\nho¦oks:\n---\n", "plugin's agents ignore"),
        (TESTER, "---\nef¦fort: [\n", "`xhigh`"),
        (TESTER, "---\ntools: Read, Ask¦UserQuestion\n---\n", "Subagents never get it"),
        (HOOKS, '{"hooks": {"PreTo¦olUse": [', "Exit code 2 blocks"),
        (MANIFEST, '{"ag¦ents": []}', "in place of `agents/`"),
        (COMMAND, "Ask `kit:test-¦runner`.", "Runs the \\*tests\\*"),
        (COMMAND, "Ask `kit:test-¦runner`.", "Tools: Read, Bash"),
        (COMMAND, "Run /kit:sh¦ip.", "on invocation"),
        (SHIP, "Read references/gu¦ide.md.", "when it is read"),
    ],
)
def test_hover(at, path, text, said):
    assert said in hover(at(path, text)).markdown


@pytest.mark.parametrize("text", ["We sh¦ip on Fridays.", "mod¦el: x", "---\ndescription: Re¦ad it\n---\n"])
def test_ordinary_words_have_no_hover(at, text):
    assert hover(at(COMMAND, text)) is None


def test_links_lead_to_headings_skills_and_no_folders(at):
    assert definition(at(SHIP, "See [it](#la¦st).\n\n## Last\n")).span.line == 3
    assert definition(at(COMMAND, "See [it](../skills/sh¦ip/).")).path == SHIP
    assert definition(at(COMMAND, "See [it](../scr¦ipts/).")) is None


def test_where_nothing_is_named_references_are_those_of_the_file(at):
    assert [each.path for each in references(at("scripts/guard.sh", "#!/bin/sh¦\n"), False)] == [HOOKS]


PIECES = [*'{}[]":,- \n\t#`(\\🚀', "---\n", "hooks", "tools:", "](", "${CLAUDE_PLUGIN_ROOT}/", "kit:ship", "../", "%00"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@given(path=st.sampled_from([SHIP, TESTER, HOOKS, MANIFEST]), before=TEXTS, after=TEXTS)
def test_any_half_typed_text_gives_places_at_the_cursor(at, path, before, after):
    cursor = at(path, f"{before}¦{after}")
    for found in filter(None, (hover(cursor), complete(cursor))):
        assert found.span.column >= 1 and found.span.holds(cursor.line, cursor.column)
    assert (place := definition(cursor)) is None or place.span.line >= 1
