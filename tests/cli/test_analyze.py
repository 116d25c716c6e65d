import json

import pytest
import yaml

from tests.builders import load, page, plugin, write
from tuiapp.cli import analyze
from tuiapp.report.overview import overview_text

BODY = (
    "## Phase 1: Mix | <b>stir</b>\nIf dry, use `Read`.\nSee [more](gone.md).\n## Phase 2: Bake\nRun workflows/a.yaml\n"
)
FLOW = "start_node: a\nnodes:\n  a: {type: action, on_success: z}\nendings:\n  z: {type: success}\n"
SECTIONS = ["Frontmatter", "Phases", "Extraction candidates", "Workflow quality", "Recommendations"]


@pytest.fixture
def kit(tmp_path):
    files = {
        "skills/bake/SKILL.md": page("bake", BODY),
        "skills/bake/workflows/a.yaml": FLOW,
        "skills/wash/SKILL.md": page("wash"),
        "skills/deep/down/SKILL.md": page("down"),
        "agents/cook.md": page("cook", 'Call Task(subagent_type="kit:taster").\n'),
        "agents/taster.md": page("taster"),
    }
    return plugin(tmp_path / "my kit", files)


@pytest.fixture
def saved(kit):
    return kit / "skills/bake/analysis.yaml"


def test_the_overview_has_counts_phases_calls_and_chains(run, kit):
    text = run("analyze", kit).stdout
    assert "3 skills, 2 agents; 1 will not load" in text
    assert "skills/deep/down/SKILL.md: " in text.partition("Does not load")[2]
    assert "Mix | <b>stir</b>" in text
    assert "taster (agent)" in text
    assert "taster" in text.partition("Agent chains")[2]


def test_the_short_overview_stays_short(tmp_path):
    text = overview_text(load(plugin(tmp_path, {f"skills/s{n}/SKILL.md": page(f"s{n}", BODY) for n in range(40)})))
    assert "40 skills" in text
    assert "Heaviest" in text and "Most tangled" in text
    assert len(text.splitlines()) < 36


@pytest.mark.parametrize("arguments", [("", "--only", "bake"), ("skills/bake",), ("skills/bake/SKILL.md",)])
def test_one_skill_gets_its_six_sections(run, kit, arguments):
    text = run("analyze", kit / arguments[0], *arguments[1:]).stdout
    assert [line for line in text.splitlines() if line[:1].isalpha()] == ["Skill analysis: bake", *SECTIONS]
    assert "a.yaml:3: error: a has no failure route" in text
    assert "declare outputs" in text.splitlines()[-1]


def test_markdown_keeps_a_title_as_text(run, kit):
    for arguments in ((), ("--only", "bake")):
        assert r"| Mix \| \<b\>stir\</b\> |" in run("analyze", kit, "--format", "markdown", *arguments).stdout


def test_an_agent_gets_a_report_too(run, kit):
    assert run("analyze", kit, "--only", "cook").stdout.startswith("Agent analysis: cook")


def test_json(run, kit):
    report = json.loads(run("analyze", kit, "--format", "json").stdout)
    skill = next(each for each in report["components"] if each["name"] == "bake")
    prose, flow = skill["phases"]
    assert (report["schema"], skill["coverage"], skill["aggregate_complexity"]) == (1, "partial", "low")
    assert (prose["line"], prose["end_line"], prose["conditionals"], prose["tools_used"]) == (5, 7, 1, ["Read"])
    assert prose["evidence"] == {"conditionals": [6], "tool_calls": [6]}
    assert (flow["workflow_file"], flow["node_count"], flow["cyclomatic_complexity"]) == ("workflows/a.yaml", 1, 1)
    assert skill["workflows"][0]["anti_patterns"][0]["kind"] == "missing_error_path"
    assert [chain["depth"] for chain in report["chains"]] == [2]


def test_json_of_one_component_keeps_to_it(run, kit):
    report = json.loads(run("analyze", kit, "--format", "json", "--only", "wash").stdout)
    assert [each["name"] for each in report["components"]] == ["wash"]
    assert report["edges"] == report["chains"] == []
    assert {each["path"] for each in report["findings"]} <= {"skills/wash/SKILL.md"}


def test_yaml_of_several_skills_lists_them(run, kit):
    document = yaml.safe_load(run("analyze", kit, "--format", "yaml").stdout)
    assert sorted(each["skill_name"] for each in document["skills"]) == ["bake", "down", "wash"]


def test_an_unknown_name_lists_the_nearest(run, kit):
    result = run("analyze", kit, "--only", "bke")
    assert result.exit_code == 2
    assert "nearest: bake" in result.stderr


def test_save_writes_what_yaml_prints_and_replaces_its_own_file(run, kit, saved):
    printed = run("analyze", kit, "--only", "bake", "--format", "yaml", "--save").stdout
    assert saved.read_text() == printed
    document = yaml.safe_load(printed)
    assert (document["format_version"], document["phases"][0]["prose_location"]) == (1, "lines 5-7")
    write(kit, {"skills/bake/SKILL.md": page("bake")})
    assert run("analyze", kit / "skills/bake", "--save").exit_code == 0
    assert yaml.safe_load(saved.read_text())["coverage"] == "none"


@pytest.mark.parametrize("content", [b"mine: true\n", b"\xff\xfe", b"[", b""])
def test_a_strangers_file_stops_every_write_until_forced(run, kit, content):
    theirs = write(kit, {"skills/wash/analysis.yaml": content}) / "skills/wash/analysis.yaml"
    result = run("analyze", kit, "--save")
    assert (result.exit_code, theirs.read_bytes(), list(kit.rglob("analysis.yaml"))) == (2, content, [theirs])
    assert "--force" in result.stderr
    assert run("analyze", kit, "--save", "--force").exit_code == 0
    assert len(list(kit.rglob("analysis.yaml"))) == 3
    assert "skill_name: wash" in theirs.read_text()


@pytest.mark.parametrize(("answer", "status"), [("y", 0), ("n", 2)])
def test_on_a_terminal_it_asks(run, kit, saved, monkeypatch, answer, status):
    monkeypatch.setattr(analyze, "_on_terminal", lambda: True)
    saved.write_text("mine")
    assert run("analyze", kit, "--only", "bake", "--save", input=f"{answer}\n").exit_code == status
    assert (saved.read_text() == "mine") == (answer == "n")


def test_a_newer_file_is_left_alone_even_by_force(run, kit, saved):
    saved.write_text(newer := "format: skillscape-analysis\nformat_version: 2\n")
    result = run("analyze", kit, "--only", "bake", "--save", "--force")
    assert (result.exit_code, saved.read_text()) == (2, newer)
    assert "newer" in result.stderr


def test_a_symlink_is_replaced_and_its_target_kept(run, kit, saved, tmp_path):
    (target := tmp_path / "notes.yaml").write_text("mine")
    saved.symlink_to(target)
    assert run("analyze", kit, "--only", "bake", "--save").exit_code == 2
    assert run("analyze", kit, "--only", "bake", "--save", "--force").exit_code == 0
    assert (target.read_text(), saved.is_symlink()) == ("mine", False)


def test_an_agent_has_nowhere_to_save(run, kit):
    result = run("analyze", kit, "--only", "cook", "--save")
    assert (result.exit_code, list(kit.rglob("analysis.yaml"))) == (2, [])


@pytest.mark.parametrize("output_format", ["text", "markdown", "json", "yaml"])
def test_an_unreadable_skill_is_reported_in_every_format(run, kit, output_format):
    write(kit, {"skills/bake/SKILL.md": b"\xff\xfe"})
    for arguments in ((), ("--only", "bake")):
        result = run("analyze", kit, "--format", output_format, *arguments)
        assert result.exit_code == 0
        assert "not UTF-8" in result.stdout


def test_phases_are_listed_by_their_authors_numbers_with_level_and_factors(run, tmp_path):
    body = "## Step 1: Mix\n## Step 1.5\nRest it.\n" + "If cold, wait.\n" * 4 + "## Step 2: Печь\nПеки хлеб долго.\n"
    root = plugin(tmp_path, {"skills/bake/SKILL.md": page("bake", body)})
    (skill,) = json.loads(run("analyze", root, "--format", "json").stdout)["components"]
    phases = skill["phases"]
    assert [(each["number"], each["level"]) for each in phases] == [("1", "low"), ("1.5", "medium"), ("2", None)]
    assert (phases[1]["opening"], phases[1]["factors"][0]["count"], skill["level"]) == ("Rest it", 4, None)
    for text in (run("analyze", root).stdout, run("analyze", root, "--only", "bake").stdout):
        row = next(line for line in text.splitlines() if "Rest it" in line)
        assert row.split()[0] == "1.5" and "(medium)" in row and "4 branches" in row
        assert "not measured" in text
