import stat

import pytest

from tests.builders import load, page, write
from tests.check_builders import AGENT, COMMAND, HOOKS, MANIFEST, ROOT, SKILL, alarms, build, hooks
from tuiapp.core.checks.fixes import Fixer, preview
from tuiapp.core.files.edits import diff

PRICED = page("ship", "It costs $1.\n")


def fixes_for(root):
    return preview(root, load(root).findings)


def mend(root):
    for each in fixes_for(root):
        assert not Fixer(root).apply([each])


@pytest.mark.parametrize(
    ("files", "old", "new"),
    [
        ({SKILL: page("ship", "It costs $1, not \\$1 or $10.\n")}, "costs $1", "costs \\$1"),
        ({COMMAND: page("go", "Run `awk '{print $1}' $0`.\n", argument_hint="[paths]")}, "print $1", "print \\$1"),
        (
            {SKILL: page("ship", "allowedTools: is prose.\n", allowedTools="Read")},
            "allowedTools: R",
            "allowed-tools: R",
        ),
        ({AGENT: page("tester", allowed_tools="Read, Grep")}, "allowed-tools", "tools"),
        (
            {COMMAND: page("go", 'Start tester with `subagent_type: "tester"`.\n' * 2), AGENT: page("tester")},
            '"tester"',
            '"kit:tester"',
        ),
        ({SKILL: page("ship", "See [a](Notes.md).\n"), "skills/ship/notes.md": ""}, "Notes.md", "notes.md"),
        ({MANIFEST: '{"name":"commands","commands":"commands"}', COMMAND: page("go")}, '"commands"}', '"./commands"}'),
        (
            {COMMAND: page("go", "Call it with `subagent_type` set to `tester`.\n"), AGENT: page("tester")},
            "`tester`",
            "`kit:tester`",
        ),
        ({HOOKS: hooks(event="stop")}, '"stop"', '"Stop"'),
        ({HOOKS: hooks(f"sh {ROOT}/run.sh -v"), "run.sh": ""}, f"{ROOT}/run.sh", f'\\"{ROOT}/run.sh\\"'),
        ({"run.sh": "#!/bin/sh\r\ntrue\r\n", HOOKS: hooks(f'"{ROOT}/run.sh"')}, "\r\n", "\n"),
    ],
)
def test_a_fix_changes_those_bytes_alone_and_clears_its_finding(tmp_path, files, old, new):
    file = build(tmp_path, files) / next(iter(files))
    before = file.read_bytes()
    mend(tmp_path)
    assert file.read_bytes() == before.replace(old.encode(), new.encode()) != before
    assert alarms(tmp_path) == []


def test_a_bom_line_ends_and_the_mode_survive(tmp_path):
    content = b"\xef\xbb\xbf" + page("ship", "Ünï 🚢\t\nIt costs $1.  ").replace("\n", "\r\n").encode()
    file = build(tmp_path, {SKILL: content}) / SKILL
    file.chmod(0o640)
    (fix,) = fixes_for(tmp_path)
    assert "\n-It costs $1.  \n+It costs \\$1.  \n" in diff(fix.steps)
    assert not Fixer(tmp_path).apply([fix])
    assert file.read_bytes() == content.replace(b"$1", b"\\$1")
    assert stat.S_IMODE(file.stat().st_mode) == 0o640


def test_the_run_bit_follows_the_read_bits(tmp_path):
    script = build(tmp_path, {HOOKS: hooks(f'"{ROOT}/a.sh"'), "a.sh": "#!/bin/sh\n"}) / "a.sh"
    script.chmod(0o640)
    (fix,) = fixes_for(tmp_path)
    assert "old mode 100640\nnew mode 100750" in diff(fix.steps)
    assert not Fixer(tmp_path).apply([fix])
    assert stat.S_IMODE(script.stat().st_mode) == 0o750


def test_a_file_that_changed_since_the_preview_is_refused(tmp_path):
    (fix,) = fixes_for(build(tmp_path, {SKILL: PRICED}))
    write(tmp_path, {SKILL: PRICED + "More.\n"})
    assert "changed since the preview" in Fixer(tmp_path).apply([fix])[fix.path]
    assert (tmp_path / SKILL).read_text() == PRICED + "More.\n"


def test_a_line_that_changed_since_the_analysis_is_refused(tmp_path):
    findings = load(build(tmp_path, {SKILL: PRICED})).findings
    write(tmp_path, {SKILL: page("ship", "New.\nIt costs $1.\n")})
    (fix,) = preview(tmp_path, findings)
    assert "line 5" in Fixer(tmp_path).apply([fix])[fix.path]


def test_a_symlink_stays_a_symlink(tmp_path):
    build(tmp_path, {"texts/go.md": "They are $1 each.\n", "commands/.keep": ""})
    (tmp_path / COMMAND).symlink_to("../texts/go.md")
    mend(tmp_path)
    assert (tmp_path / COMMAND).is_symlink()
    assert "\\$1" in (tmp_path / "texts/go.md").read_text()


@pytest.mark.parametrize(
    "files",
    [
        {COMMAND: page("go", "Fix issue $1.\n")},
        {SKILL: page("ship", '```bash\ncp "$1" out\n```\n')},
        {AGENT: page("tester", allowed_tools="Read Grep")},
        {HOOKS: hooks(f"ls {ROOT}/*.txt")},
    ],
)
def test_no_fix_is_offered_where_the_intent_is_in_doubt(tmp_path, files):
    (found,) = alarms(build(tmp_path, files))
    assert found.fix is None


GROUPS = hooks()["hooks"]["PreToolUse"]
RUN = {HOOKS: hooks(f'"{ROOT}/run.sh"')}
SED = "```bash\nsed -i 's/$0/$1/g' f\n```\n"


@pytest.mark.parametrize(
    "files",
    [
        *(
            {path: page("go", body, **hint)}
            for body in ("Turn $0 off.\n", "Compare $0-$1.\n", SED)
            for path, hint in ((COMMAND, {"argument_hint": "[a] [b]"}), (COMMAND, {}), (SKILL, {}))
        ),
        {COMMAND: page("go", "Show $0 per page.\n", argument_hint="[count]")},
        {HOOKS: {"hooks": {"pretooluse": GROUPS, "preToolUse": GROUPS}}},
        {HOOKS: {"hooks": {"PreToolUse": [{"Matcher": "Bash", "matchers": "Read", **GROUPS[0]}]}}},
        {MANIFEST: {"name": "kit", "mcp": {}, "mcp_servers": {}}},
        {AGENT: page("tester", allowedTools="Read", Tools="Grep")},
        {"run.sh": b"#!/bin/sh\r\ncat <<EOF\r\nHost: a\r\nEOF\r\n", **RUN},
        {"run.sh": b"#!/bin/sh\r\nexit\r\n\x1f\x8b\0\r\n", **RUN},
        {"run.sh": b"#!/bin/sh\nprintf 'a\r\nb'\n", **RUN},
    ],
)
def test_no_fix_could_lose_a_placeholder_a_key_or_data(tmp_path, files):
    found = alarms(build(tmp_path, files))
    assert found
    assert not any(each.fix for each in found)


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        (SKILL, '---\nallowed_tools: Bash(echo "allowed_tools: x")\n---\n', "\nallowed_", "\nallowed-"),
        (SKILL, '---\n"allowed_tools": Read\n---\n', "allowed_", "allowed-"),
        (COMMAND, page("go", "Ship $0 for $9 each.\n", argument_hint="[what...]"), "$9", "\\$9"),
        (SKILL, page("ship", "About $1-3M a head.\n"), "$1", "\\$1"),
        (HOOKS, '{"hooks": {"posttooluse": [], "PreToolUse": []}}', "posttooluse", "PostToolUse"),
    ],
)
def test_a_fix_leaves_what_looks_alike(tmp_path, path, text, old, new):
    mend(build(tmp_path, {path: text}))
    assert (tmp_path / path).read_text() == text.replace(old, new)
