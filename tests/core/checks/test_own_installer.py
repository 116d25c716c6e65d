"""What only loading as a plugin brings out is no alarm where the files are installed in another way."""

import pytest

from tests.builders import page
from tests.check_builders import AGENT, COMMAND, MANIFEST, SKILL, alarms, assert_one, assert_quiet, build, hooks

INSTALLS = "Run `npx kit init`, which copies the files into `.claude/`.\n"
BARE_PATH = {MANIFEST: {"name": "kit", "commands": COMMAND}, COMMAND: page("go")}
SCRIPT = {"scripts/run.sh": "#!/bin/sh\n"}


@pytest.mark.parametrize(
    ("rule", "files"),
    [
        ("manifest-path", BARE_PATH),
        ("manifest-shape", {MANIFEST: {"name": "kit", "author": "Ann"}, COMMAND: page("go")}),
        ("too-deep", {"skills/sea/row/SKILL.md": page("row")}),
        ("misplaced", {"hooks.json": hooks(), COMMAND: page("go")}),
        ("ignored-setting", {"settings.json": {"permissions": {"allow": ["Read"]}}, COMMAND: page("go")}),
        ("ignored-key", {AGENT: page("tester", permissionMode="plan")}),
        ("missing-prefix", {COMMAND: page("go", 'Call Task(subagent_type="tester").\n'), AGENT: page("tester")}),
        ("home-path", {SKILL: page("ship", "Run `sh ~/.claude/scripts/run.sh`.\n"), **SCRIPT}),
        ("relative-path", {COMMAND: page("go", "Run `sh .claude/scripts/run.sh`.\n"), **SCRIPT}),
    ],
)
def test_the_way_of_installing_decides(tmp_path, rule, files):
    assert [each.rule for each in alarms(build(tmp_path, files))] == [rule]
    assert_quiet(tmp_path, files | {"README.md": INSTALLS})


@pytest.mark.parametrize(
    "offer",
    [
        {"README.md": INSTALLS + "Or type `/plugin install kit`.\n"},
        {"README.md": INSTALLS + "Or start `claude --plugin-dir .`\n"},
        {"README.md": "Copy the form to `.claude/kit.local.md`.\n"},
        {"README.md": "Link it: `ln -s $PWD ~/.claude/skills/kit`\n"},
        {
            "README.md": INSTALLS,
            ".claude-plugin/marketplace.json": {
                "name": "dock",
                "owner": {"name": "Ann"},
                "plugins": [{"name": "kit", "source": "./"}],
            },
        },
    ],
)
def test_what_is_offered_as_a_plugin_keeps_its_alarms(tmp_path, offer):
    assert_one(tmp_path, BARE_PATH | offer, "manifest-path", "./")


def test_a_fault_that_survives_copying_stays(tmp_path):
    assert_one(tmp_path, {"skills/row/skill.md": page("row"), "README.md": INSTALLS}, "misnamed", "SKILL.md")
