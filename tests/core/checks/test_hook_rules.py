import pytest

from tests.builders import load, page
from tests.check_builders import AGENT, HOOKS, MANIFEST, ROOT, SKILL, assert_one, assert_quiet, build, hooks

SETTINGS = ".claude/settings.json"
MCP = ".mcp.json"
SCRIPTS = {
    "scripts/run.sh": "#!/bin/sh\ntrue\n",
    "scripts/plain.sh": "#!/bin/sh\ntrue\n",
    "scripts/run.py": "print()\r\n",
    "dos/run.sh": "#!/bin/sh\r\ntrue\r\n",
    "server/index.js": "",
}
HANDLER = {"type": "command", "command": "true"}


def server(**fields):
    return {MCP: {"mcpServers": {"db": fields}}}


@pytest.mark.parametrize(
    ("declared", "rule", "words"),
    [
        ('{"hooks": {},}', "invalid-json", "JSON"),
        (hooks()["hooks"], "hook-shape", "wrapper"),
        ([HANDLER], "hook-shape", "object"),
        ({"hooks": [{"event": "Stop", **HANDLER}]}, "hook-shape", "keyed by event"),
        ({"hooks": {"Stop": {"hooks": [HANDLER]}}}, "hook-shape", "list"),
        ({"hooks": {"Stop": [HANDLER]}}, "hook-shape", "nested"),
        ({"hooks": {"Stop": ["true"]}}, "hook-shape", "nested"),
        ({"hooks": {"Stop": [{"hooks": [{"command": "true"}]}]}}, "hook-shape", '"type"'),
        (hooks(type="shell"), "hook-shape", "invalid"),
        (hooks(type="http"), "hook-shape", '"url"'),
        (hooks(["a", "b"]), "hook-shape", '"command"'),
        (hooks(matcher={"tool": "Bash"}), "hook-shape", "string"),
        (hooks(timeout="5"), "hook-shape", "number"),
        (hooks(timeout=5000), "hook-option", "milliseconds"),
        (hooks(timout=5), "hook-option", "timeout"),
        (hooks(event="Stop", **{"if": "Bash(git *)"}), "hook-option", "tool events"),
        ({"hooks": {"PreToolUse": [{"hooks": [{**HANDLER, "matcher": "Bash"}]}]}}, "hook-option", "group"),
        ({"hooks": {"PreToolUse": [{"matchers": "Bash", "hooks": [HANDLER]}]}}, "hook-option", '"matcher"'),
        (hooks(event="pre_tool_use"), "hook-event", "PreToolUse"),
        (hooks(event="PostToolUses"), "hook-event", "PostToolUse"),
        (hooks(event="PreCommit"), "hook-event", "not an event"),
        (hooks(matcher="Edit|write"), "hook-matcher", "write Write"),
        (hooks(matcher="Edit Write"), "hook-matcher", "|"),
        (hooks(matcher="Bash(git commit:*)"), "hook-matcher", "tool name alone"),
        (hooks(matcher="*.py"), "hook-matcher", "tool name alone"),
        (hooks(matcher="(Edit|Write"), "hook-matcher", "regular expression"),
        (hooks(matcher="mcp__notes"), "hook-matcher", "mcp__notes__.*"),
        (hooks(event="UserPromptSubmit", matcher="deploy"), "hook-matcher", "ignored"),
        (hooks(event="SessionStart", matcher="start"), "hook-matcher", "startup"),
        (hooks(event="SubagentStop", matcher="tester"), "hook-matcher", "kit:tester"),
        (hooks(event="SubagentStop", matcher="^kit:testr$"), "hook-matcher", "did you mean kit:tester?"),
        (hooks(event="SubagentStart", matcher="Explore|long-gone"), "hook-matcher", "long-gone does not exist"),
        (hooks(event="SessionStart", matcher="init"), "hook-matcher", '"init" never matches: SessionStart'),
        (hooks(event="SessionStart", matcher="startup|init"), "hook-matcher", "init belongs to the Setup event"),
        (hooks(f'"{ROOT}/scripts/gone.sh"'), "missing-script", "gone.sh"),
        (hooks(f'uv run --quiet "{ROOT}/gone.py"'), "missing-script", "gone.py"),
        (hooks(f'sh "{ROOT}/Scripts/run.sh"'), "missing-script", "letter case"),
        (hooks(f'sh "{ROOT}/../run.sh"'), "missing-script", "outside"),
        (hooks("/home/someone/run.sh"), "missing-script", "absolute"),
        (hooks(f'cat | A=1 "{ROOT}"/scripts/plain.sh --now'), "not-executable", "chmod"),
        (hooks(f"{ROOT}/scripts/plain.sh", args=[]), "not-executable", "chmod"),
        (hooks(f'"{ROOT}/scripts/run.py"'), "not-executable", "#!"),
        (hooks(f'"{ROOT}/dos/run.sh"'), "crlf-script", "CRLF"),
        (hooks(f'bash "{ROOT}/dos/run.sh"'), "crlf-script", "CRLF"),
        (hooks("./scripts/run.sh"), "relative-path", f"{ROOT}/scripts/run.sh"),
        (hooks("python3 scripts/run.py"), "relative-path", "relative"),
        (hooks("cd $CLAUDE_PLUGIN_ROOT && true"), "unquoted-root", "quotes"),
        (hooks('sh "$CLAUDE_PLUGIN_DIR/scripts/run.sh"'), "wrong-variable", ROOT),
        (hooks("sh '$CLAUDE_PLUGIN_ROOT/scripts/run.sh'"), "wrong-variable", "single quotes"),
        (hooks('"$CLAUDE_PROJECT_DIR/scripts/run.sh"'), "wrong-variable", "user's project"),
        (hooks("echo", args=["${user_config.token}"]), "wrong-variable", "userConfig"),
        (hooks(f'"{ROOT}/scripts/run.sh"', args=["a"]), "bad-command", "without quotes"),
    ],
)
def test_fault_in_a_hooks_file(tmp_path, declared, rule, words):
    assert_one(tmp_path, {HOOKS: declared, AGENT: page("tester"), **SCRIPTS}, rule, words)


@pytest.mark.parametrize(
    "declared",
    [
        {"description": "None yet."},
        hooks(event="BrandNewEvent"),
        hooks(matcher="Edit, Write|MultiEdit|Teleport", timeout=600),
        hooks(matcher="^(?<tool>Notebook.*|mcp__.*__write)$"),
        hooks(matcher="Notebook(Edit|Read)"),
        hooks(event="Stop", matcher="*"),
        hooks(event="FileChanged", matcher=".env|.envrc"),
        hooks(f'python3 "{ROOT}/scripts/run.py" > "{ROOT}/out.log" 2>&1'),
        hooks(f'cd "{ROOT}" && ./scripts/run.sh'),
        hooks(f"bash -c 'sh \"{ROOT}/scripts/plain.sh\"'"),
        hooks(f'[ -f "{ROOT}/gone.sh" ] && sh "{ROOT}/gone.sh"'),
        hooks('"$CLAUDE_PROJECT_DIR"/.claude/own.sh; ./gradlew check; npx eslint src/a.js'),
        hooks("node", args=[f"{ROOT}/server/index.js"]),
        hooks(f'echo "$(basename "{ROOT}")"'),
        {"hooks": {"Stop": [{"hooks": [{"type": "prompt", "prompt": "Is it done?"}]}]}},
    ],
)
def test_sound_hooks(tmp_path, declared):
    assert_quiet(tmp_path, {HOOKS: declared, **SCRIPTS})


@pytest.mark.parametrize(
    ("files", "rule", "words"),
    [
        ({MANIFEST: {"name": "kit", **hooks(event="stop")}}, "hook-event", "Stop"),
        ({MANIFEST: {"name": "kit", "hooks": hooks()}}, "hook-shape", "nested twice"),
        ({SKILL: page("ship", hooks="\n  Stop:\n    - command: 'true'")}, "hook-shape", "nested"),
        ({SETTINGS: hooks(matcher="bash")}, "hook-matcher", "Bash"),
        ({SETTINGS: hooks(f'"{ROOT}/scripts/run.sh"')}, "wrong-variable", "only in plugins"),
        ({SETTINGS: hooks('"$CLAUDE_PROJECT_DIR/gone.sh"')}, "missing-script", "gone.sh"),
        ({SETTINGS: hooks("sh scripts/run.sh")}, "relative-path", "CLAUDE_PROJECT_DIR"),
        ({".claude/settings.local.json": "{"}, "invalid-json", "JSON"),
        (server(url="https://example.com"), "server-shape", '"type"'),
        (server(type="http"), "server-shape", '"url"'),
        (server(type="remote", url="x"), "server-shape", "invalid"),
        (server(), "server-shape", '"command"'),
        (server(command="db", args="--all"), "server-shape", '"args"'),
        (server(command="db", env={"PORT": 80}), "server-shape", '"env"'),
        (server(command="npx -y db"), "bad-command", '"args"'),
        (server(command=f"{ROOT}/scripts/plain.sh"), "not-executable", "chmod"),
        (server(command="node", args=[f"{ROOT}/dist/index.js"]), "missing-script", "dist/index.js"),
        (server(command="node", args=["./server/index.js"]), "relative-path", ROOT),
        (server(command="db", env={"KEY": "$DB_KEY"}), "wrong-variable", "${DB_KEY}"),
        ({MCP: {"servers": {"db": {"command": "db"}}}}, "server-shape", "mcpServers"),
        ({MCP: {"db": {"command": "db"}}, SETTINGS: {}}, "server-shape", "wrapper"),
        ({MANIFEST: {"name": "kit", "mcpServers": {"db": {"url": "x"}}}}, "server-shape", '"type"'),
        ({HOOKS: hooks(matcher="mcp__db__.*"), **server(command="db")}, "hook-matcher", "mcp__plugin_kit_db__"),
    ],
)
def test_fault_elsewhere(tmp_path, files, rule, words):
    assert_one(tmp_path, files | SCRIPTS, rule, words)


@pytest.mark.parametrize(
    "files",
    [
        {MCP: {"db": {"type": "http", "url": "${DB_URL:-https://example.com}", "headers": {"A": "${KEY}"}}}},
        server(command="bun", args=["run", "--cwd", ROOT, "server/index.js"]),
        server(command="npx", args=["-y", "@scope/db.js"]),
        {
            **server(command="node", args=["server/index.js"]),
            SETTINGS: hooks('sh "$CLAUDE_PROJECT_DIR"/scripts/plain.sh'),
        },
        {SKILL: page("ship", hooks="\n  Stop:\n    - hooks:\n        - {type: command, command: 'true', timeout: 5}")},
    ],
)
def test_sound_elsewhere(tmp_path, files):
    assert_quiet(tmp_path, files | SCRIPTS)


def test_findings_belong_to_their_own_handler_and_are_deduplicate(tmp_path):
    handlers = [HANDLER, {"type": "http"}, {"type": "http"}]
    snapshot = load(build(tmp_path, {HOOKS: {"hooks": {"Stop": [{"hooks": handlers}]}}}))
    assert [each.component for each in snapshot.findings] == [f"{HOOKS}#Stop#2", f"{HOOKS}#Stop#3"]
    assert {each.component for each in snapshot.findings} < snapshot.components.keys()
    assert {each.plugin for each in snapshot.findings} == {"."}
    assert len({each.identity for each in snapshot.findings}) == 2


@pytest.mark.parametrize("matcher", ["^kit:tester$", "kit:test", "kit:.*", "other:helper", "Plan|general-purpose"])
def test_a_matcher_that_may_find_an_agent(tmp_path, matcher):
    assert_quiet(tmp_path, {HOOKS: hooks(event="SubagentStop", matcher=matcher), AGENT: page("tester")})
