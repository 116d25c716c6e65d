import pytest

from tests.builders import load, page
from tests.check_builders import AGENT, HOOKS, MANIFEST, ROOT, SKILL, assert_one, assert_quiet, build, hooks
from tuiapp.core.discovery.locate import locate
from tuiapp.core.workspace import Workspace

RUNNERS = {"sh": "bash", "py": "python3", "js": "node"}
SERVER = {".mcp.json": {"db": {"command": "db"}}}
GUARD = "echo 'Blocked: read-only.' >&2\nexit 2\n"


def scripted(ending, text, event="PreToolUse", **handler):
    return {f"g.{ending}": text, HOOKS: hooks(f'{RUNNERS[ending]} "{ROOT}/g.{ending}"', event, **handler)}


def handled(event, **handler):
    return {HOOKS: {"hooks": {event: [{"hooks": [handler]}]}}}


def condition(rule, matcher=None):
    return {HOOKS: hooks(matcher=matcher, **{"if": rule})}


@pytest.mark.parametrize(
    ("files", "rule", "words"),
    [
        ({HOOKS: hooks('fmt "$CLAUDE_FILE_PATHS"')}, "hook-input", "CLAUDE_FILE_PATHS"),
        ({HOOKS: hooks("bash -c 'fmt $TOOL_INPUT'")}, "hook-input", "TOOL_INPUT"),
        ({HOOKS: hooks("sh", args=["-c", "fmt $TOOL_INPUT"])}, "hook-input", "TOOL_INPUT"),
        ({".claude/settings.json": hooks('fmt "$FILE_PATH"')}, "hook-input", "standard input"),
        (scripted("sh", 'TOOL_NAME="${TOOL_NAME:-unknown}"\n'), "hook-input", "TOOL_NAME"),
        (scripted("sh", 'all=$(cat)\necho "$CLAUDE_TOOL_NAME"\n'), "hook-input", "CLAUDE_TOOL_NAME"),
        (scripted("sh", "cat <<END\nUsed $CLAUDE_TOOL_NAME\nEND\n"), "hook-input", "CLAUDE_TOOL_NAME"),
        (scripted("py", 'a = os.environ.get("CLAUDE_TOOL_INPUT", "{}")\n'), "hook-input", "CLAUDE_TOOL_INPUT"),
        (scripted("js", "const a = process.env.CLAUDE_TOOL_NAME || '';\n"), "hook-input", "CLAUDE_TOOL_NAME"),
        (scripted("sh", 'echo "A=1" >> "$CLAUDE_ENV_FILE"\n'), "hook-input", "SessionStart"),
        (scripted("sh", GUARD.replace("exit 2", "exit 1")), "cannot-block", "exit 2"),
        (scripted("py", 'print("Edit denied")\nsys.exit(1)\n', "UserPromptSubmit"), "cannot-block", "exits 1"),
        (scripted("py", 'sys.exit("Blocked: read-only")\n'), "cannot-block", "exits 1"),
        (scripted("py", 'def main():\n    print("Blocked")\n    return 1\nsys.exit(main())\n'), "cannot-block", "1"),
        (scripted("js", "console.error('Not allowed');\nprocess.exit(1);\n"), "cannot-block", "exits 1"),
        ({HOOKS: hooks("grep -q rm && { echo 'Blocked' >&2; exit 1; }")}, "cannot-block", "exits 1"),
        ({HOOKS: hooks("if grep -q rm; then echo BLOCKED >&2; exit 1; fi")}, "cannot-block", "exits 1"),
        (scripted("sh", GUARD, "PermissionRequest"), "cannot-block", "JSON decision"),
        (scripted("sh", GUARD, "SubagentStart"), "cannot-block", "cannot block SubagentStart"),
        ({"g.sh": GUARD, HOOKS: hooks(f'sh "{ROOT}/g.sh" || true')}, "cannot-block", "into 0"),
        ({HOOKS: hooks("exit 2", **{"async": True})}, "cannot-block", "background"),
        ({HOOKS: hooks("echo 'Blocked'; exit 2", asyncRewake=True)}, "cannot-block", "asyncRewake"),
        (scripted("py", 'print(json.dumps({"hookSpecificOutput": {"a": 1}}))\n'), "hook-output", "hookEventName"),
        (scripted("js", "console.log(JSON.stringify({ additionalContext: a }));\n"), "hook-output", "top level"),
        (scripted("py", 'o = {"permissionDecision": "deny"}\nprint(json.dumps(o))\n'), "hook-output", "top level"),
        (scripted("sh", 'cat <<END\n{"decision": "deny"}\nEND\n'), "hook-output", '"block"'),
        (scripted("sh", "jq -n '{hookSpecificOutput: {hookEventName: \"Stop\"}}'\n"), "hook-output", "not its event"),
        (
            scripted(
                "js", "console.log(JSON.stringify({hookSpecificOutput: {hookEventName, permissionDecision: 'no'}}))"
            ),
            "hook-output",
            "allow, deny, ask or defer",
        ),
        (
            scripted("sh", "jq -n '{hookSpecificOutput: {hookEventName: $e, permissionDecision: $d}}'", "PostToolUse"),
            "hook-output",
            "only PreToolUse",
        ),
        ({"run.sh": "#!/bin/sh\n[[ -f a ]]\n", HOOKS: hooks(f'"{ROOT}/run.sh"')}, "bash-in-sh", "[["),
        ({"g.sh": "#!/bin/bash\na=(1 2)\n", HOOKS: hooks(f'sh "{ROOT}/g.sh"')}, "bash-in-sh", "run it with bash"),
        ({HOOKS: hooks("source ~/.profile")}, "bash-in-sh", "source"),
        ({HOOKS: hooks(f"sh '{ROOT}/g.sh'"), "g.sh": ""}, "wrong-variable", "single quotes"),
        ({HOOKS: hooks("sh ~/.claude/hooks/g.sh"), "hooks/g.sh": ""}, "missing-script", f"{ROOT}/hooks/g.sh"),
        ({HOOKS: hooks('echo "${user_config.key}"')}, "option-in-shell", "CLAUDE_PLUGIN_OPTION_KEY"),
        (handled("SessionStart", type="prompt", prompt="Hi"), "hook-type", "prompt"),
        (handled("Setup", type="http", url="https://example.com"), "hook-type", "http"),
        (
            handled("Stop", type=" command ", command="true"),
            "hook-shape",
            '" command " is invalid because of the spaces',
        ),
        (handled("Stop", type="prompt", prompt="Done?", **{"async": True}), "hook-option", "only a command"),
        (handled("Stop", type="http", url="x", headers={"A": "${KEY}"}), "hook-option", "allowedEnvVars"),
        (handled("Stop", type="mcp_tool", server="db", tool="a") | SERVER, "hook-option", "plugin:kit:db"),
        ({HOOKS: hooks(args="-v")}, "hook-shape", '"args"'),
        ({HOOKS: hooks(once=True)}, "hook-option", "every time"),
        (condition("Bash(a *) || Bash(b *)"), "hook-option", "joins several"),
        (condition("Edit|Write"), "hook-option", "joins several"),
        (condition(["Bash(a *)"]), "hook-option", "list"),
        (condition("tool == 'Bash'"), "hook-option", "is none"),
        (condition("Bash(git:* push)"), "hook-option", "only at the end"),
        (condition("Bash(git *)", "Edit|Write"), "hook-option", "agree"),
        ({HOOKS: {"hooks": {"PreToolUse": [{"if": "Bash", "hooks": []}]}}}, "hook-option", "group"),
        ({HOOKS: hooks(matcher="(?P<a>Edit)")}, "hook-matcher", "JavaScript"),
        ({HOOKS: hooks(matcher="Edit.*+")}, "hook-matcher", "JavaScript"),
        ({HOOKS: hooks(matcher=r"\AEdit\Z")}, "hook-matcher", "only a letter"),
        ({HOOKS: hooks(matcher="^(edit|Write)$")}, "hook-matcher", "write Edit"),
        ({HOOKS: hooks(event="Notification", matcher="permission")}, "hook-matcher", "permission_prompt"),
        ({HOOKS: hooks(event="SessionEnd", matcher="^quit$")}, "hook-matcher", "prompt_input_exit"),
        ({HOOKS: hooks(event="SubagentStop", matcher="^test.*"), AGENT: page("tester")}, "hook-matcher", "^kit:test"),
    ],
)
def test_fault(tmp_path, files, rule, words):
    assert assert_one(tmp_path, files, rule, words).span


@pytest.mark.parametrize(
    "files",
    [
        scripted("sh", "# No $CLAUDE_TOOL_INPUT here.\nTOOL_INPUT=$(cat)\necho \"$TOOL_INPUT\" '$TOOL_NAME'\n"),
        scripted("sh", 'a="${CLAUDE_TOOL_INPUT:-$(cat)}"\nread -r TOOL_NAME\necho "$TOOL_NAME"\n'),
        scripted("sh", '. ./lib\necho "$TOOL_NAME"\n'),
        scripted("sh", "cat <<'END'\n$TOOL_NAME\nEND\n"),
        scripted("py", 'a = os.environ.get("TOOL_INPUT", "")\nif not a:\n    a = sys.stdin.read()\n'),
        scripted("sh", 'echo "A=1" >> "$CLAUDE_ENV_FILE"\n', "SessionStart"),
        scripted("sh", "echo 'Could not read it, so nothing was blocked.'\nexit 1\n"),
        scripted("sh", "echo 'Blocked: no jq' >&2\nexit 1\n" + GUARD),
        scripted("sh", 'echo \'{"decision": "block", "reason": "Blocked"}\'\nexit 1\n'),
        scripted("js", "const name = event.tool_name || process.env.CLAUDE_TOOL_NAME;\n"),
        scripted("sh", GUARD, "PostToolUse"),
        scripted("sh", GUARD, "Stop", asyncRewake=True),
        scripted("sh", "cat >> log\n", **{"async": True}),
        scripted("sh", 'echo \'{"decision": "deny"}\' >> audit.log\n'),
        scripted(
            "js", "console.log(JSON.stringify({hookSpecificOutput: {hookEventName: 'PreToolUse', updatedInput: a}}))"
        ),
        scripted("sh", "a=(1 2)\n[[ -f a ]]\n"),
        {
            "run.sh": "#!/bin/sh\n# [[ a ]]\ngrep '[[:space:]]' \"${a:-1}\"\ncat <<E\nsource x\nE\necho $((1+2))\n",
            HOOKS: hooks(f'"{ROOT}/run.sh"'),
        },
        {HOOKS: hooks("[[ -f a ]]", shell="bash")},
        {HOOKS: hooks(f"bash -lc '{ROOT}/run.sh'"), "run.sh": "#!/bin/sh\n"},
        {HOOKS: hooks("sh ~/.claude/hooks/users-own.sh")},
        {
            MANIFEST: {"name": "kit", "userConfig": {"key": {"title": "K", "description": "K", "type": "string"}}},
            HOOKS: hooks("echo", args=["${user_config.key}"]),
        },
        handled("SessionStart", type="mcp_tool", server="plugin:kit:db", tool="a") | SERVER,
        handled("BrandNewEvent", type="prompt", prompt="Hi"),
        handled("Stop", type="http", url="x", headers={"A": "Bearer $KEY"}, allowedEnvVars=["KEY"]),
        {SKILL: page("ship", hooks="\n  Stop:\n    - hooks:\n        - {type: command, command: 'true', once: true}")},
        condition("Bash(git log * | head *)", "Bash"),
        condition("Edit(*.ts)", "Write"),
        {HOOKS: hooks(matcher=r"^(?<a>Edit|Write)$|[*+]x")},
        {HOOKS: hooks(event="Notification", matcher="idle.*|permission_prompt")},
        {HOOKS: hooks(event="SubagentStop", matcher="^(kit:)?tester$"), AGENT: page("tester")},
        {HOOKS: hooks(event="SubagentStop", matcher="tester$"), AGENT: page("tester")},
    ],
)
def test_sound(tmp_path, files):
    assert_quiet(tmp_path, files)


@pytest.mark.parametrize("declared", [hooks()["hooks"], {"hooks": {"Stop": [{"hooks": [{"command": "a"}]}, {"a": 1}]}}])
def test_a_wrong_shape_has_a_span(tmp_path, declared):
    found = load(build(tmp_path, {HOOKS: declared})).findings
    assert {(each.rule, bool(each.span)) for each in found} == {("hook-shape", True)}


def test_a_trailing_comma_is_named_on_its_own_line(tmp_path):
    assert assert_one(tmp_path, {HOOKS: '{\n  "hooks": {},\n\n}\n'}, "invalid-json", "trailing comma").line == 2


def test_saving_a_script_gives_what_a_cold_load_gives(tmp_path):
    workspace = Workspace(locate(build(tmp_path, scripted("sh", GUARD))))
    assert workspace.load().findings == ()
    (tmp_path / "g.sh").write_text(GUARD.replace("exit 2", "exit 1"))
    findings = workspace.apply([str(tmp_path / "g.sh")]).findings
    assert [(each.rule, each.path, each.line) for each in findings] == [("cannot-block", "g.sh", 2)]
    assert findings == load(tmp_path).findings
