import json
import subprocess

import pytest

from tests.builders import page, plugin, write

BAKE = "skills/bake/SKILL.md"


@pytest.fixture
def root(tmp_path):
    tests = [("bake a rye loaf", True), ("a pale ale loaf", True), ("knit socks", True), ("stale bread", False)]
    files = {
        BAKE: page("bake", description="Makes bread, such as a rye loaf."),
        "skills/brew/SKILL.md": page("brew", description="Makes pale ale."),
        "skills/sell/SKILL.md": page("sell", description="Sells a rye loaf.", disable_model_invocation="true"),
        "evals/triggers/bake.json": [{"query": query, "should_trigger": should} for query, should in tests],
        "evals/triggers/sell.json": [{"query": "sell it", "should_trigger": True}],
    }
    return plugin(tmp_path / "kit", files)


def test_a_request_as_json_and_text(run, root):
    data = json.loads(run("route", root, "--request", "a rye loaf", "--format", "json").stdout)
    assert [(each["kind"], each["name"], each["path"]) for each in data["candidates"]] == [("skill", "bake", BAKE)]
    assert data["candidates"][0]["score"] > 0
    text = run("route", root, "--request", "a rye loaf").stdout
    for part in ("rye, loaf", "sell would match, but it is user-only", "does not predict"):
        assert part in text
    nothing = run("route", root, "--request", "knit socks")
    assert (nothing.exit_code, nothing.stdout[:8]) == (0, "No match")


def test_installed_skills_are_rivals_but_a_link_to_ours_is_not(run, root, home):
    write(home, {".claude/skills/oven/SKILL.md": page("oven", description="A rye loaf.")})
    (home / ".claude/skills/bake").symlink_to(root / "skills/bake")
    data = json.loads(run("route", root, "--request", "rye loaf", "--installed", "--format", "json").stdout)
    assert [(each["name"], each["installed"]) for each in data["candidates"]] == [("oven", True), ("bake", False)]


def test_tests_show_who_took_a_request_and_what_is_lacking(run, root):
    write(root, {"evals/triggers/brew.json": "[\n,"})
    result = run("route", root, "--test")
    assert result.exit_code == 0
    assert "evals/triggers/brew.json:2: it is not valid JSON" in result.stderr
    for part in (
        "taken by brew: pale, ale\n    description lacks: pale, ale",
        "1  brew takes from bake",
        "3 requests should trigger: first for 1 (0.33), in the first three for 2 (0.67)",
        "1 request should not: first all the same for 1",
        "1 test not counted: sell is user-only",
    ):
        assert part in result.stdout
    cases = json.loads(run("route", root, "--test", "--format", "json").stdout)["cases"]
    assert [(each["path"], each["should_trigger"], each["rank"]) for each in cases[:4]] == [
        (BAKE, True, 1),
        (BAKE, True, 2),
        (BAKE, True, None),
        (BAKE, False, 1),
    ]


@pytest.mark.parametrize(
    ("flag", "share", "code"),
    [("--floor", 0.3, 0), ("--floor", 0.5, 1), ("--floor-top3", 0.5, 0), ("--floor-top3", 1, 1)],
)
def test_a_floor(run, root, flag, share, code):
    assert run("route", root, "--test", flag, share).exit_code == code


def test_against_fails_only_for_a_request_that_dropped_out(run, root):
    for arguments in (["init"], ["add", "."], ["-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-m."]):
        subprocess.run(["git", "-C", root, *arguments], check=True, capture_output=True)
    assert run("route", root, "--test", "--against", "HEAD").exit_code == 0
    write(root, {BAKE: page("bake", description="Makes bread.")})
    result = run("route", root, "--test", "--against", "HEAD")
    assert result.exit_code == 1
    assert "since HEAD (1)\n  bake has no match (was 2)" in result.stdout
    assert run("route", root, "--test", "--against", "nowhere").exit_code == 2


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["--request", " "],
        ["--request", "a", "--test"],
        ["--request", "a", "--floor", "1"],
        ["--test", "--floor", "80"],
    ],
)
def test_wrong_usage(run, root, arguments):
    assert run("route", root, *arguments).exit_code == 2


def test_without_tests_it_says_where_they_go_and_meets_no_floor(run, root):
    result = run("route", root / "skills/brew", "--test")
    assert (result.exit_code, "evals/trigger-evals.json" in result.stdout) == (0, True)
    assert run("route", root / "skills/brew", "--test", "--floor", "0.5").exit_code == 2


def test_gaps_lists_competing_agents_where_there_is_no_skill(run, tmp_path):
    agents = {f"agents/{name}.md": page(name, description="Bakes dark rye bread.") for name in ("cook", "chef")}
    (pair,) = json.loads(run("gaps", plugin(tmp_path, agents), "--format", "json").stdout)["competing"]
    assert pair.keys() == {"skills", "similarity", "shared_words", "user_only"}
    assert pair["skills"][0] == {
        "kind": "agent",
        "name": "chef",
        "path": "agents/chef.md",
        "installed": False,
        "loads": True,
    }
