import json

import pytest

from tests.builders import load, page, plugin, write
from tests.check_builders import ROOT, SKILL, alarms
from tuiapp.core.host.others import HOSTS

EVERY = tuple(HOSTS)
SHARED = ".agents/skills/ship/SKILL.md"


def verdicts(root):
    """The hosts that skip the skill, and those that treat it otherwise."""
    found = [each for each in alarms(root, hosts=EVERY) if each.rule == "not-portable"]
    differ = {each.subject.split()[0] for each in found if "behaves otherwise" in each.message}
    skip = {each.subject.split()[0] for each in found if "behaves otherwise" not in each.message}
    return " ".join(sorted(skip)), " ".join(sorted(differ))


@pytest.mark.parametrize(
    ("text", "skip", "differ"),
    [
        (page("ship"), "", ""),
        (page("ship", description='"Use for x: always"'), "", ""),
        (page("ship", description="Use for x: always"), "copilot spec", ""),
        (page("ship", argument_hint="[a]"), "copilot spec", ""),
        (page("ship", argument_hint="[a] [b]"), "opencode spec", ""),
        (page("ship", allowed_tools="[Read, Grep]"), "spec", ""),
        (page("ship", metadata="text"), "codex", ""),
        ("\ufeff" + page("ship"), "gemini spec", ""),
        (page("ship").replace("\n", "\r\n"), "", ""),
        ("Ship it.\n", "codex gemini opencode spec", ""),
        ("---\ndescription: Ships.\n---\n", "gemini opencode spec", ""),
        ("---\nname: ship\n---\n", "codex cursor gemini spec", "opencode"),
        (page("s" * 65), "codex spec", ""),
        (page("send"), "spec", ""),
        (page("ship", description="x" * 1_025), "copilot spec", "codex"),
        (page("ship", disable_model_invocation="true"), "spec", "codex gemini opencode"),
        (page("ship", context="fork"), "spec", "codex gemini opencode"),
        (page("ship", "Ship $ARGUMENTS.\n"), "", "codex copilot gemini opencode spec"),
        (page("ship", "State: !`git status`\n"), "", "codex copilot gemini opencode spec"),
        (page("ship", f"Look in {ROOT}.\n"), "", "codex gemini opencode spec"),
    ],
)
def test_what_each_host_makes_of_a_skill(tmp_path, text, skip, differ):
    assert verdicts(write(tmp_path, {SHARED: text})) == (skip, differ)


@pytest.mark.parametrize(
    ("path", "skip"),
    [
        (".claude/skills/ship/SKILL.md", "codex gemini"),
        (".codex/skills/ship/SKILL.md", "copilot gemini opencode"),
        (".agents/skills/group/ship/SKILL.md", "gemini"),
    ],
)
def test_where_each_host_looks(tmp_path, path, skip):
    assert verdicts(write(tmp_path, {path: page("ship")})) == (skip, "")


def test_a_link_or_a_copy_in_the_shared_folder_is_enough(tmp_path):
    write(tmp_path / "copy", dict.fromkeys([SHARED, ".claude/skills/ship/SKILL.md"], page("ship")))
    (write(tmp_path / "link", {SHARED: page("ship")}) / ".claude").mkdir()
    (tmp_path / "link/.claude/skills").symlink_to("../.agents/skills")
    assert verdicts(tmp_path / "copy") == verdicts(tmp_path / "link") == ("", "")


def test_a_plugin_needs_geminis_manifest(tmp_path):
    assert verdicts(plugin(tmp_path, {SKILL: page("ship")})) == ("gemini", "")
    assert verdicts(write(tmp_path, {"gemini-extension.json": {"name": "kit"}})) == ("", "")


def test_hosts_come_from_flags_or_the_setting_and_are_silent_otherwise(run, tmp_path):
    def messages(*flags):
        return [
            each["message"]
            for each in json.loads(run("check", tmp_path, "--format", "json", *flags).stdout)["findings"]
        ]

    plugin(tmp_path, {SKILL: page("send", context="fork")})
    assert not any(each.rule == "not-portable" for each in load(tmp_path).findings)
    assert sum("Codex" in each or "OpenCode" in each for each in messages("--host", "codex", "--host", "opencode")) == 2
    write(tmp_path, {".skillscape.toml": 'hosts = ["codex"]'})
    assert sum("Codex" in each for each in messages()) == 1
    write(tmp_path, {".skillscape.toml": 'hosts = ["vim"]'})
    assert "'codex' or" in run("check", tmp_path).stderr
