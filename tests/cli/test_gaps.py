import json
import shlex

import pytest

from tests.builders import page, write

FULL = "A line.\n" * 30
AWKWARD = 'Zig CLI: "it\'s" `id` $(id) ```\n# @all | <b>\x1b[31m\x07\r\n\\end\u202e'


@pytest.fixture
def root(tmp_path):
    skills = {"cli-patterns": FULL, "redis": "Thin.\n", "long-ruby": "## All\n" + "Text.\n" * 600}
    return write(tmp_path / "my skills", {f"{name}/SKILL.md": page(name, body) for name, body in skills.items()})


@pytest.fixture
def report(run, root):
    def ask(*arguments):
        result = run("gaps", root, "--format", "json", *arguments)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return ask


def test_json_gives_cover_gaps_and_advice_on_the_matched_skills(report):
    data = report("--task", "ruby cli for frobs")
    assert data["schema"] == 1
    assert data["keywords"][0]["skills"][0]["evidence"][0] == {
        "field": "name",
        "word": "ruby",
        "path": "long-ruby/SKILL.md",
        "line": 2,
    }
    assert [(gap["domain"], gap["type"], gap["extends"]) for gap in data["gaps"]] == [
        ("ruby+cli", "derivative", "cli-patterns")
    ]
    assert data["unused_words"] == [{"word": "frobs", "mentions": 0, "resembles": None}]
    assert [plan["name"] for plan in data["disclosure"]] == ["long-ruby"]
    assert (data["issues"], report("--task", "redis")["disclosure"]) == ([], [])


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_pages(run, root, form):
    answer = run("gaps", root, "--task", "Zig CLI for Acmely frobs", "--format", form).stdout
    for part in ("zig: complete gap, High", "service, guessed", "Will the need recur?", "frobs: no skill mentions it"):
        assert part in answer
    assert "gh issue" not in answer
    overview = run("gaps", root, "--format", form).stdout
    for part in ("Coverage by domain", "Competing descriptions", "605 → 7 lines", "references/all.md"):
        assert part in overview


def test_issue_drafts_the_complete_and_derivative_gaps_and_issue_for_any(report):
    task = ("--task", "Zig CLI with Redis")
    zig, pair = report(*task, "--issue")["issues"]
    assert zig["command"].startswith("gh issue create --title 'feat(skills): add lang-zig-dev skill' --body '")
    assert "Extends" not in zig["body"]
    assert "| Extends | cli-patterns |" in pair["body"]
    [depth] = report(*task, "--issue-for", "Redis")["issues"]
    assert depth["title"] == "feat(skills): extend redis skill"


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_the_printed_command_splits_into_the_exact_body(run, root, report, form):
    arguments = ("--task", AWKWARD, "--issue-for", "zig", "--repo", "me/kit")
    [draft] = report(*arguments)["issues"]
    printed = run("gaps", root, *arguments, "--format", form).stdout
    command = printed[printed.index("gh issue create") :].rstrip("`\n")
    assert shlex.split(command) == [
        *("gh", "issue", "create", "--repo", "me/kit", "--title", draft["title"]),
        *("--body", draft["body"], "--label", "skill-gap"),
    ]
    assert '````text\nZig CLI: "it\'s" `id` $(id) ```\n# @all | <b>[31m\n\\end\n````' in draft["body"]


def test_installed_skills_are_searched_beside_the_path_or_alone(run, root, report, home):
    assert "no installed skill was searched" in run("gaps", root, "--task", "zig", "--installed").stderr
    write(home, {".claude/skills/zig/SKILL.md": page("zig", FULL)})
    (home / ".claude/skills/redis").symlink_to(root / "redis")
    assert report("--task", "zig")["gaps"]
    both = report("--task", "zig", "--installed")
    assert (both["searched"], both["gaps"], both["keywords"][0]["skills"][0]["installed"]) == (4, [], True)
    assert json.loads(run("gaps", "--installed", "--format", "json").stdout)["searched"] == 2


def test_a_vocabulary_file_adds_keywords_and_aliases(report, tmp_path):
    text = '\ufefflanguage = ["zig | zg"]\r\nstop-words = ["frobs"]\r\n[tool]\r\n\tdb = ["Acme Base | ab2"] '
    write(tmp_path, {"my words.toml": text})
    data = report("--task", "ab2 frobs in zg", "--vocabulary", tmp_path / "my words.toml")
    assert [gap["proposed_name"] for gap in data["gaps"]] == ["db-acme-base-dev", "lang-zig-dev"]
    assert data["unused_words"] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version = 2\nnew = 1", "format version 2"),
        ("langauge = []", "unknown field `langauge`"),
        ('tool = ["x"]', "tool.db = "),
        ('service = ["a | "]', "needs 1 to 6 words"),
        ("[", "write TOML"),
        (b"\xff", "not UTF-8"),
    ],
)
def test_a_bad_vocabulary_is_refused(run, root, tmp_path, text, cause):
    result = run("gaps", root, "--vocabulary", write(tmp_path, {"v.toml": text}) / "v.toml")
    assert result.exit_code == 2
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--task", "please fix the frobs"], "no domain recognised"),
        (["--task", "please fix the frobs"], "'frobs' (no skill mentions it)"),
        (["--task", ""], "no domain recognised"),
        (["--issue"], "needs --task"),
        (["--task", "zig", "--issue-for", "ruby"], "its gaps are zig"),
        (["--task", "zig", "--issue", "--repo", "a b"], "OWNER/NAME"),
    ],
)
def test_wrong_usage_gets_one_line(run, root, arguments, cause):
    result = run("gaps", root, *arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr


def test_a_folder_of_agents_has_no_gaps_to_claim(run, tmp_path):
    result = run("gaps", write(tmp_path, {"agents/zig.md": page("zig")}), "--task", "zig")
    assert result.exit_code == 2
    assert "no skills in" in result.stderr
