"""Context figures under the host's settings, and beside what is installed."""

import json

import pytest

from tests.builders import page, plugin, write


@pytest.fixture
def context(run, tmp_path):
    def report(files, *flags, **settings):
        write(tmp_path, {".claude/settings.json": settings, **files})
        return json.loads(run("context", tmp_path, "--format", "json", *flags).stdout)

    return report


SKILLS = {f".claude/skills/{name}/SKILL.md": page(name) for name in "abcd"}


@pytest.mark.parametrize(
    ("settings", "budget", "built_in"),
    [
        ({"skillListingBudgetFraction": 0.02}, 16_000, 6_400),
        ({"skillListingBudgetFraction": "much"}, 8_000, 6_400),
        ({"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "30000"}}, 30_000, 6_400),
        ({"disableBundledSkills": True}, 8_000, 0),
    ],
)
def test_the_budget_follows_the_settings(context, settings, budget, built_in):
    listing = context(SKILLS, **settings)["listing"]
    assert (listing["budget"], listing["built_in_characters"]) == (budget, built_in)


def test_overrides_and_the_cut_shape_the_listing(context, tmp_path):
    plugin(tmp_path / "kit", {"skills/a/SKILL.md": page("a")})
    overrides = {"a": "off", "b": "name-only", "c": "user-invocable-only"}
    entries = context(SKILLS, skillOverrides=overrides, skillListingMaxDescChars=4)["listing"]["entries"]
    assert sorted(each["text"] for each in entries) == ["- b", "- d: Hand", "- kit:a: Hand"]


def test_a_chosen_style_and_a_main_agent_are_always_loaded(context):
    files = {".claude/agents/boss.md": page("boss"), ".claude/output-styles/terse.md": page("terse")}
    report = context(files, agent="boss", outputStyle="terse")
    assert [(bool(each["always"]), each["on_invocation"]) for each in report["components"]] == [(True, 0)] * 2


def test_comments_cost_nothing_unless_they_are_in_code(context):
    def tokens(text):
        return context({"CLAUDE.md": text})["total"]["always"]

    comment = "<!-- a long\nnote @README -->\n"
    assert tokens(f"Be kind.\n{comment}") == tokens("Be kind.\n")
    assert tokens(f"```\n{comment}```\n") > tokens("```\n```\n")


def test_imports_need_no_extension_and_nested_files_load_on_demand(context):
    files = dict.fromkeys(["README", "NOTES", "web/CLAUDE.md", "old/CLAUDE.md"], "Some words.\n")
    report = context(files | {"CLAUDE.md": "See @README. Not `@NOTES`.\n"}, claudeMdExcludes=["**/old/CLAUDE.md"])
    tiers = {each["path"]: "always" if each["always"] else "later" for each in report["instructions"]}
    assert tiers == {"CLAUDE.md": "always", "README": "always", "web/CLAUDE.md": "later"}


def test_tools_that_subagents_never_get_are_withheld(context):
    (agent,) = context({".claude/agents/a.md": page("a", tools="Read, Workflow, TaskOutput")})["components"]
    assert (agent["tools"]["granted"], set(agent["tools"]["withheld"])) == (["Read"], {"Workflow", "TaskOutput"})


def test_a_plugin_beside_the_installed_ones_names_what_to_trim(run, home, tmp_path):
    root = home / ".claude"
    old = plugin(root / "plugins/cache/shop/kit/1", {"skills/gone/SKILL.md": page("gone")})
    write(root, {"plugins/installed_plugins.json": {"plugins": {"kit@shop": [{"installPath": str(old)}]}}})
    write(root, {"skills/mine/SKILL.md": page("mine", description="x" * 1_200)})
    plugin(tmp_path, {"skills/ship/SKILL.md": page("ship", description="y" * 800)})
    assert not json.loads(run("context", tmp_path, "--format", "json").stdout)["listing"]["over_budget"]
    report = json.loads(run("context", tmp_path, "--installed", "--format", "json").stdout)
    assert [(each["name"], each["installed"]) for each in report["plugins"]] == [("kit", False), ("user", True)]
    assert [each["path"] for each in report["listing"]["entries"]] == [
        "skills/ship/SKILL.md",
        str(root / "skills/mine/SKILL.md"),
    ]
    assert [(each["name"], each["saves"]) for each in report["listing"]["trim"]] == [("mine", 1_000)]
    text = run("context", tmp_path, "--installed").stdout
    assert "Trim these first" in text and "installed copy of kit is left out" in text
