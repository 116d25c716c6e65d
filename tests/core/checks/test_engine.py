import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import load, page, plugin, write
from tests.check_builders import AGENT, HOOKS, MANIFEST, ROOT, SKILL, alarms, build, hooks
from tuiapp.core.checks.catalog import RULES, SUBJECTS
from tuiapp.core.model.finding import SEVERITIES
from tuiapp.report.rules_text import rules_page

FAULTY = {
    SKILL: page("ship", "# Ship\n\nIt costs $1. See [a](gone.md).\n\n```md\nNow: !`make`\n```\n", allowedTools="Read"),
    AGENT: page("tester", 'Call `Skill("long-gone")`.\n', tools="\n  - Read\n  - grep"),
    HOOKS: json.dumps(hooks(f"sh {ROOT}/gone.sh", matcher="bash"), indent=2) + "\n",
    MANIFEST: '{\n  "name": "kit",\n  "author": "Kit"\n}\n',
}
HABITS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "tabs": lambda text: text.replace("\n  ", "\n\t"),
    "no final newline": lambda text: text.rstrip("\n"),
    "other scripts": lambda text: text.replace("Handles", "処理 🚢 يعالج").replace("# Ship", "# Отправка"),
}


def said(findings):
    """Columns move with the indentation."""
    return [(each.identity, each.line, each.message, each.fix and each.fix.title) for each in findings]


@pytest.mark.parametrize("habit", HABITS)
def test_files_as_people_save_them_give_the_same_findings(tmp_path, habit):
    clean = load(build(tmp_path / "clean", FAULTY)).findings
    saved = build(tmp_path / "my plugins é", {name: HABITS[habit](text) for name, text in FAULTY.items()})
    assert len(clean) == 10
    assert said(load(saved).findings) == said(clean)


def test_a_finding_that_moved_keeps_its_identity(tmp_path):
    before = alarms(build(tmp_path, FAULTY))
    moved = {name: text.replace("\n", "\n\n", 1) for name, text in FAULTY.items()}
    after = alarms(build(tmp_path, moved))
    assert [each.identity for each in after] == [each.identity for each in before]
    assert [each.line for each in after] == [each.line + 1 for each in before]


def test_rules_and_paths_are_ignored_from_the_settings_files_folder(tmp_path):
    settings = 'ignore_rules = ["dead-link"]\nignore_paths = ["kit/agents/", "*.json", "!", "./kit/other"]\n'
    write(tmp_path, {".git/HEAD": "", ".skillscape.toml": settings})
    build(tmp_path / "kit", FAULTY)
    for path in (tmp_path, tmp_path / "kit"):
        assert [each.rule for each in alarms(path)] == ["misspelt-key", "dollar-replaced", "live-sample"]


def test_an_unknown_rule_in_the_settings_is_named(tmp_path):
    plugin(tmp_path, {SKILL: page("ship"), ".skillscape.toml": '\nignore_rules = ["dead-links"]\n'})
    (found,) = alarms(tmp_path)
    assert (found.path, found.line) == (".skillscape.toml", 2)
    assert "dead-links, which is not a rule; did you mean dead-link?" in found.message


def test_rule_names_are_unique():
    assert len(RULES) == sum(map(len, SUBJECTS.values()))


def test_the_rules_page_is_current():
    page_file = Path(__file__).parents[3] / "docs/rules.md"
    assert page_file.read_text("utf-8") == rules_page() + "\n", "run: skillscape check --explain all > docs/rules.md"


KEYS = st.sampled_from(
    "hooks Stop PreToolUse matcher type command args timeout mcpServers url env cwd name plugins source skills agents "  # noqa: SIM905
    "commands owner tools model description context agent allowed-tools workflows".split()
)
PIECES = [
    "",
    "./",
    "..",
    "/",
    "sh ",
    ROOT,
    "$1",
    '"',
    "'",
    "\\",
    "(",
    "[",
    "*",
    " ",
    "\0",
    "command",
    "a.sh",
    "-c ",
    ">",
]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.lists(st.sampled_from(PIECES), max_size=5).map("".join),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


@given(fields=st.dictionaries(KEYS, VALUES, max_size=6), command=st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_value_in_any_key_gives_findings_and_no_crash(tmp_path_factory, fields, command):
    lines = "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items())
    markdown = f"---\n{lines}---\n!`{command}` [a]({command})\n"
    files = {
        MANIFEST: {"name": "kit", **fields},
        ".claude-plugin/marketplace.json": {"plugins": [{"source": command, **fields}]},
        HOOKS: {"hooks": {"PreToolUse": [fields, {"matcher": command, "hooks": [fields, {"command": command}]}]}},
        ".mcp.json": {"db": {"command": command, **fields}},
        SKILL: markdown,
        AGENT: markdown,
    }
    snapshot = load(write(tmp_path_factory.mktemp("kit"), files))
    assert snapshot.findings
    assert len({each.identity for each in snapshot.findings}) == len(snapshot.findings)
    for each in snapshot.findings:
        assert SEVERITIES.index(each.severity) >= SEVERITIES.index(RULES[each.rule].severity)
        assert each.component in (None, *snapshot.components)
