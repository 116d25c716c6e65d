import json

from tests.builders import page, plugin, write
from tuiapp.core.base.tokens import estimate_tokens

LONG = "word " * 100


def report(run, root, *flags):
    data = json.loads(run("context", root, "--format", "json", *flags).stdout)
    return data, {each["name"]: each for each in data["components"]}


def test_the_estimate_counts_pieces():
    assert estimate_tokens("internationalisation 12345 --- é_\n", "claude-3") == 3 + 2 + 2 + 2 + 1
    assert estimate_tokens(LONG, "claude-4.7") == 146


def test_three_tiers_heaviest_first_and_what_can_be_reached(run, tmp_path):
    files = {
        "skills/big/SKILL.md": page("big", LONG + "\nFollow [this](more.md)."),
        "skills/big/more.md": LONG * 2,
        "agents/helper.md": page("helper", "Go.", skills="[big]"),
        "commands/go.md": page("go", "Start the `kit:helper` agent.", disable_model_invocation="true"),
    }
    data, named = report(run, plugin(tmp_path, files))
    assert list(named) == ["big", "helper", "go"]
    assert named["big"]["on_demand"] == 292
    assert named["big"]["always"] == estimate_tokens("- kit:big: Handles big.", "claude-4.7")
    assert named["go"]["always"] == 0
    assert named["helper"]["on_invocation"] > named["big"]["on_invocation"]
    assert named["go"]["can_reach"] == named["go"]["on_invocation"] + named["helper"]["on_invocation"] + 292
    assert data["total"]["always"] == named["big"]["always"] + named["helper"]["always"]


def test_a_hook_is_unknown_with_its_cap_and_never_zero(run, tmp_path):
    root = plugin(
        tmp_path, {"hooks/hooks.json": {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "ls"}]}]}}}
    )
    hook = report(run, root)[1]["SessionStart"]
    assert (hook["always"], hook["cap_characters"]) == (None, 10_000)
    assert "unknown: up to 10,000 characters" in run("context", root).stdout


def test_the_listing_is_cut_where_the_host_cuts_it(run, tmp_path):
    root = plugin(tmp_path, {"skills/a/SKILL.md": f"---\ndescription: {'d' * 1500}\nwhen_to_use: {'w' * 200}\n---\n"})
    listing = report(run, root)[0]["listing"]
    assert listing["entries"][0]["text"] == f"- kit:a: {'d' * 1500} {'w' * 35}"
    assert (listing["entries"][0]["cut_characters"], listing["budget"]) == (165, 8000)
    assert report(run, root, "--window", 100_000)[0]["listing"]["over_budget"]


def test_the_line_that_compaction_drops(run, tmp_path):
    root = plugin(
        tmp_path, {"skills/a/SKILL.md": page("a", ("word " * 98 + "\n") * 60), "skills/b/SKILL.md": page("b")}
    )
    named = report(run, root, "--tokenizer", "claude-3")[1]
    assert (named["a"]["lost_from_line"], named["b"]["lost_from_line"]) == (55, None)


def test_the_tools_that_an_agent_really_has(run, tmp_path):
    limited = (
        "---\nname: a\ndescription: d\ntools: Read, Bash(git *), AskUserQuestion, Write\ndisallowedTools: Write\n---\n"
    )
    named = report(run, plugin(tmp_path, {"agents/a.md": limited, "agents/b.md": page("b", allowed_tools="Read")}))[1]
    assert named["a"]["tools"]["granted"] == ["Read", "Bash(git *)"]
    assert list(named["a"]["tools"]["withheld"]) == ["AskUserQuestion", "Write"]
    assert named["b"]["tools"]["inherits"]


def test_a_project_counts_its_claude_md_with_imports_and_rules(run, tmp_path):
    files = {"CLAUDE.md": "See @docs/more.md and `@docs/not.md`", "docs/more.md": LONG, "docs/not.md": LONG}
    rules = {".claude/rules/py.md": f"---\npaths: '*.py'\n---\n{LONG}", ".claude/skills/a/SKILL.md": page("a")}
    data, _ = report(run, write(tmp_path, files | rules))
    tiers = {each["path"]: (each["always"], each["on_demand"]) for each in data["instructions"]}
    assert tiers.keys() == {"CLAUDE.md", "docs/more.md", ".claude/rules/py.md"}
    assert (tiers["docs/more.md"], tiers[".claude/rules/py.md"]) == ((146, 0), (0, 146))
