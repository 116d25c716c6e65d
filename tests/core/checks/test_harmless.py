"""A true but harmless fault is advice. Each stands beside the harmful one that it resembles."""

import pytest

from tests.builders import load, page, write
from tests.check_builders import AGENT, COMMAND, HOOKS, MANIFEST, ROOT, SKILL, alarms, assert_quiet, build, hooks

AWK = "```bash\ndu -s * | awk '{print $1}'\n```\n"
SQL = "```js\ndb.query('SELECT a FROM b WHERE c = $1')\n```\n"
BLOCKS = "\n```bash\nls\n```\n" * 3
SETTINGS = ".claude/settings.json"
GUARD = {".claude/hooks/guard.sh": "#!/bin/sh\n", SETTINGS: hooks('"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh')}
PLUGIN_GUARD = {"hooks/guard.sh": "#!/bin/sh\n", HOOKS: hooks(f'"{ROOT}/hooks/guard.sh"')}
CHMOD = {"README.md": "Then run `chmod +x hooks/*.sh`.\n"}
TOOL = {"scripts/run.sh": "#!/bin/sh\n"}
NESTED = {f"skills/{each}/SKILL.md": page(each[-3:]) for each in ("sea/row", "sea/tow")}
PICKED = {MANIFEST: {"name": "kit", "skills": ["./skills/sea/row", "./skills/sea/tow"]}, **NESTED}


def skill(body, **fields):
    return {SKILL: page("ship", body, **fields)}


def command(body, **fields):
    return {COMMAND: page("go", body, **fields)}


def supporting(body):
    return {**skill("Follow [the steps](steps.md).\n"), "skills/ship/steps.md": body}


def agent(body="Test.\n", **fields):
    return {AGENT: page("tester", body, **fields)}


def calling(body):
    """An agent that can start nothing, beside an agent and a command that it may name."""
    return agent(body, tools="Read") | {"agents/rope-maker.md": page("rope-maker")} | command("Go.\n")


def allowing(rule, **permissions):
    return {SETTINGS: {"permissions": {"allow": [rule], **permissions}}, ".claude/agents/a.md": page("a")}


@pytest.mark.parametrize(
    ("rule", "harmless", "harmful"),
    [
        ("dollar-replaced", command(AWK), command(AWK, argument_hint="[paths]")),
        ("dollar-replaced", skill(AWK, argument_hint="[--dry | --wet]"), skill(AWK, argument_hint="[from] [to]")),
        ("dollar-replaced", skill(AWK, user_invocable="false"), skill(AWK)),
        ("dollar-replaced", skill(AWK + BLOCKS), skill("The user types /ship.\n\n" + AWK + BLOCKS)),
        ("dollar-replaced", skill("## Example\n\nIt costs $1.\n"), skill("It costs $1.\n")),
        ("dollar-replaced", command("A stamp costs $4.\n"), skill("A stamp costs $4.\n")),
        (
            "dollar-replaced",
            command("Do $ARGUMENTS.\n\n" + SQL + BLOCKS),
            command("```js\nconst c = '$ARGUMENTS'\n```\n\n" + SQL + BLOCKS),
        ),
        ("wrong-placeholder", skill("Ship {{args}}.\n"), skill("Ship $1.\n")),
        ("too-deep stray-skill", {**PICKED, "skills/drafts/fly/SKILL.md": page("fly")}, NESTED),
        (
            "not-in-manifest stray-skill",
            {**PICKED, "skills/drafts/fly/SKILL.md": page("fly")},
            {**PICKED, "skills/sea/fly/SKILL.md": page("fly")},
        ),
        ("dead-link", {"skills/a/b/SKILL.md": page("b", "Read [it](a.md).\n")}, skill("Read [it](a.md).\n")),
        ("dead-link", supporting("Back to [the start](start.md)\n"), supporting("Read [the start](start.md)\n")),
        (
            "dead-link",
            {".claude/agents/a.md": page("a", "See @app/notes.md\n")},
            {".claude/commands/a.md": page("a", "See @app/notes.md\n")},
        ),
        (
            "dead-link",
            {".claude/skills/a/SKILL.md": page("a", "Set in [it](../../app.ts).\n")},
            {".claude/skills/a/SKILL.md": page("a", "Set in [it](./app.ts).\n")},
        ),
        (
            "hook-option",
            {HOOKS: hooks(matcher="Edit(docs/**)", timeout=4000)},
            {HOOKS: hooks(matcher="Edit", timeout=4000)},
        ),
        ("ignored-key", skill("Go.\n", tools="Read"), agent(allowed_tools="Read")),
        ("wrong-tool", skill("Go.\n", allowed_tools="run_shell"), skill("Go.\n", allowed_tools="bash")),
        (
            "withheld-tool",
            agent("## Workflow\n\nCount.\n", tools="Read, Workflow"),
            agent("Start `Workflow` on each.\n", tools="Read, Workflow"),
        ),
        (
            "withheld-tool",
            skill("Count.\n", context="fork", allowed_tools="AskUserQuestion"),
            skill("Ask two questions first.\n", context="fork", allowed_tools="AskUserQuestion"),
        ),
        (
            "cannot-comply idle-redirect",
            calling("Check the mast.\n\n- Fix: run `/kit:go`\n"),
            calling("Check the mast.\n\n- Rigging: run `/kit:go`\n"),
        ),
        (
            "cannot-comply idle-redirect",
            calling("| Fault | Remedy |\n|---|---|\n| Slack | Invoke `/kit:go` |\n"),
            calling("| Step | Action |\n|---|---|\n| One | Invoke `/kit:go` |\n"),
        ),
        (
            "cannot-comply idle-redirect",
            calling("## Collaborating with others\n\n- Use the `rope-maker` agent for ropes\n"),
            calling("## Collaborating with others\n\n1. Use the `rope-maker` agent for ropes\n"),
        ),
        (
            "missing-name unknown-name",
            calling("You work closely with:\n\n- Consult the `sail-cutter` agent on sails\n"),
            calling("## Working with sails\n\n- Consult the `sail-cutter` agent on sails\n"),
        ),
        (
            "dead-link",
            skill("## See also\n\n- [Stow](../stow/SKILL.md)\n"),
            skill("## See also\n\n- [Knots](knots.md)\n"),
        ),
        ("dead-link", command("Related: [stow](./stow.md)\n"), command("## Related\n\nFollow [stow](./stow.md).\n")),
        (
            "link-case",
            {"commands/README.md": "See [go](./Go.md).\n"} | command("Go.\n"),
            command("See [go](./Go.md).\n"),
        ),
        (
            "shadowed",
            {"skills/go/SKILL.md": page("go", "Sail.\n")} | command("Sail.\n"),
            {"skills/go/SKILL.md": page("go", "Sail.\n"), "skills/go/chart.md": "North.\n"} | command("Sail.\n"),
        ),
        ("not-executable", GUARD | CHMOD, GUARD),
        ("not-executable", GUARD | CHMOD, PLUGIN_GUARD | CHMOD),
        (
            "missing-script",
            {SETTINGS: hooks('node "$CLAUDE_PROJECT_DIR/dist/a.js"')},
            {SETTINGS: hooks('node "$CLAUDE_PROJECT_DIR/tools/a.js"')},
        ),
        ("relative-path", command("Count using `scripts/run.sh`.\n") | TOOL, command("Run `scripts/run.sh`.\n") | TOOL),
        (
            "relative-path",
            command("Run `sh scripts/run.sh`.\n") | TOOL | {"commands/setup.md": "Copy `run.sh` to `scripts/`.\n"},
            command("Run `sh scripts/run.sh`.\n") | TOOL | {"commands/setup.md": "Copy the form.\n"},
        ),
        ("ignored-key", skill("Spawn a worker a crate.\n", agent="Explore"), skill("Look.\n", agent="Explore")),
        ("ignored-key", command("Load stow.\n", skills="stow"), command("Look.\n", skills="stow")),
        ("ignored-key", {COMMAND: page("sail")}, {COMMAND: page("sail"), "README.md": "Type `/sail`.\n"}),
        (
            "live-sample",
            command("```\nCrates: !`make count`\n```\n", allowed_tools="Bash(make count:*)"),
            command("```\nCrates: !`make count`\n```\n"),
        ),
        ("dead-link", {"commands/README.md": "See [go](./go.md).\n"}, command("See [stow](./stow.md).\n")),
        ("dead-permission", allowing("Write(a/**)", defaultMode="acceptEdits"), allowing("Write(a/**)")),
        ("wrong-tool", {AGENT: page("tester", tools="Bash, docker")}, {AGENT: page("tester", tools="Read, docker")}),
        (
            "shadowed",
            {"skills/go/SKILL.md": "---\ndescription: Deprecated. Use sail.\n---\nSail.\n", **command("Sail.\n")},
            {"skills/go/SKILL.md": page("go"), **command("Sail.\n")},
        ),
    ],
)
def test_harm_decides(tmp_path, rule, harmless, harmful):
    def is_advice(name, files):
        (tmp_path / name).mkdir()
        findings = load(build(tmp_path / name, files)).findings
        return {each.severity == "advice" for each in findings if each.rule in rule.split()}

    assert is_advice("harmless", harmless) == {True}
    assert is_advice("harmful", harmful) == {False}


@pytest.mark.parametrize(
    "code",
    [
        'for each in \\\n  "SCRIPT" \\\n  b; do wc "$each"; done',
        'files=(\n  "SCRIPT"\n)',
        "files=(SCRIPT)",
        'pair="a|SCRIPT"',
    ],
)
def test_a_script_that_is_data_needs_no_run_bit(tmp_path, code):
    body = f"```bash\n{code}\n```\n".replace("SCRIPT", f"{ROOT}/pack.sh")
    assert_quiet(tmp_path, {**skill(body), "pack.sh": "#!/bin/sh\n"})


def test_a_script_after_a_continued_operator_is_run(tmp_path):
    files = {**skill(f"```bash\nmake && \\\n  {ROOT}/pack.sh\n```\n"), "pack.sh": "#!/bin/sh\n"}
    assert [each.rule for each in alarms(build(tmp_path, files))] == ["not-executable"]


@pytest.mark.parametrize(
    "files",
    [
        command("!`command -v make || echo none`\n"),
        skill("Keep the `$1` back-reference in the pattern.\n" + BLOCKS),
        command("!`make log $(make tag)..HEAD --short | wc -l`\n", allowed_tools="Bash(make:*)"),
        {COMMAND: "---\ndescription: Go.\nmetadata:\n  - port: To (or: home)\n    tide: Or: low\n---\nGo.\n"},
        skill("The pattern `$$$ARGS` matches any nodes.\n"),
        skill("Make it.\n", allowed_tools="Bash, Bash(make:* all)"),
    ],
)
def test_no_alarm(tmp_path, files):
    assert_quiet(tmp_path, files)


def test_further_reading_outside_the_plugin_is_advice(tmp_path):
    body = "See [why](../../docs/why.md).\n\nFollow [the steps](../../docs/steps.md).\n"
    write(tmp_path, {f"kit/{MANIFEST}": {"name": "kit"}, f"kit/{COMMAND}": page("go", body)})
    assert [each.severity for each in load(tmp_path).findings if each.rule == "dead-link"] == ["warning", "advice"]


def test_a_collection_in_categories_with_no_manifest_is_a_library(tmp_path):
    write(tmp_path, {AGENT: page("tester"), **NESTED})
    assert [(each.rule, each.severity) for each in load(tmp_path).findings] == [("nested-library", "advice")]


def test_a_back_reference_is_not_told_to_count_from_zero(tmp_path):
    files = command("Watch $ARGUMENTS.\n\n```yaml\nreplacement: $1:$2\n```\n")
    assert "wrong-placeholder" not in {each.rule for each in load(build(tmp_path, files)).findings}


def test_a_refused_manifest_leaves_nothing_out(tmp_path):
    files = {MANIFEST: {"name": "kit", "commands": [{"path": COMMAND}]}, **command("Go.\n")}
    assert [each.rule for each in alarms(build(tmp_path, files))] == ["manifest-shape"]
