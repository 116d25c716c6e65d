import pytest

from tests.builders import load, page, write
from tuiapp.core.analysis.skills.analysis import analyze_skill
from tuiapp.core.discovery.locate import locate
from tuiapp.core.workspace import Workspace

SOUND = "start_node: a\nnodes:\n  a: {type: reference, next_node: z}\nendings:\n  z: {type: success}\n"
CARELESS = SOUND.replace("reference, next_node", "action, on_success")


def skill(root, body, files=(), **fields):
    write(root / "skills/bake", {"SKILL.md": page("bake", body, **fields), **dict(files)})
    return load(root).find("bake")


@pytest.mark.parametrize(
    ("line", "files", "expected"),
    [
        ("Execute `workflows/a.yaml`, then run workflows/b.yaml.", ["workflows/a.yaml"], "workflows/a.yaml"),
        ("Run this workflow:\n\n`${CLAUDE_SKILL_DIR}/workflows/a.yml`", ["workflows/a.yml"], "workflows/a.yml"),
        ("See workflow.yaml.", ["workflow.yaml"], "workflow.yaml"),
        ("See workflow.yaml.", [], None),
        ("Follow the execution guide: Init, Execute, Complete.", ["workflows/a.yaml"], "workflows/a.yaml"),
        ("Follow the execution guide: Init, Execute, Complete.", ["workflows/a.yaml", "workflow.yaml"], None),
        ("Run the tests. The format is like workflows/a.yaml.", ["workflows/a.yaml"], None),
        ("Do not run workflows/a.yaml.", ["workflows/a.yaml"], None),
        ("Run .github/workflows/ci.yml.", [], None),
    ],
)
def test_which_phases_run_a_workflow(tmp_path, line, files, expected):
    found = skill(tmp_path, f"## Step 1: Go\n{line}\n## Step 2: Rest\n", dict.fromkeys(files, SOUND))
    assert [each.workflow_file for each in found.phases] == [expected, None]
    assert analyze_skill(found).coverage == ("partial" if expected else "none")


def test_a_missing_workflow_is_unknown_with_a_warning_at_its_line(tmp_path):
    found = skill(tmp_path, "Hello.\nRun workflows/gone.yaml\n")
    analysis = analyze_skill(found)
    assert (found.phases[0].complexity, analysis.coverage, analysis.aggregate_complexity) == (
        "unknown",
        "full",
        "medium",
    )
    assert [(each.message, each.line) for each in analysis.warnings] == [("workflows/gone.yaml does not exist", 6)]


def test_declared_paths_are_compared_from_the_skills_folder(tmp_path):
    files = dict.fromkeys([f"workflows/{name}.yaml" for name in "abcd"], SOUND)
    declared = "[./workflows/a.yaml, skills/bake/workflows/b.yaml, c, workflows/gone.yaml]"
    found = analyze_skill(skill(tmp_path, "Go.\n", files, workflows=declared)).workflow_consistency
    assert (found.declared_count, found.actual_count) == (4, 4)
    assert (found.missing, found.undeclared) == (("workflows/gone.yaml",), ("workflows/d.yaml",))


def test_suggested_inputs_are_neither_declared_nor_assigned(tmp_path):
    body = "Use ${flour}, computed.salt, state.heat and ${tray}.\nStore it as computed.salt\nstate.heat = 3\n"
    sample = "```\nBaked ${count} loaves\n```\n"
    io = analyze_skill(skill(tmp_path, body + sample, inputs="[{name: tray, type: string}]")).io_completeness
    assert (io.inputs_defined, io.input_count, io.outputs_defined) == (True, 1, False)
    assert io.suggested_inputs == ("flour",)


def test_recommendations_are_ranked_and_each_has_a_line(tmp_path):
    body = "## Step 1: Mild\n" + "If a\n" * 5 + "## Step 2: Wild\n" + "If a, ask the user\n" * 5
    found = skill(tmp_path, body, {"workflow.yaml": CARELESS}, workflows="[workflows/gone.yaml]")
    ranked = [
        (r.type, r.priority, r.phase, r.path.split("/")[-1], r.line) for r in analyze_skill(found).recommendations
    ]
    assert ranked == [
        ("fix_missing_workflows", "high", None, "SKILL.md", 4),
        ("improve_error_handling", "high", None, "workflow.yaml", 3),
        ("migrate_layout", "medium", None, "workflow.yaml", 1),
        ("extract_workflow", "medium", "wild", "SKILL.md", 12),
        ("fix_anti_patterns", "medium", None, "workflow.yaml", 3),
        ("add_inputs", "medium", None, "SKILL.md", 1),
        ("add_outputs", "medium", None, "SKILL.md", 1),
        ("declare_workflows", "low", None, "SKILL.md", 4),
        ("extract_workflow", "low", "mild", "SKILL.md", 6),
    ]


def test_without_frontmatter_it_warns_and_takes_the_folders_name(tmp_path):
    analysis = analyze_skill(load(write(tmp_path, {"skills/bake/SKILL.md": "Go.\n"})).find("bake"))
    assert analysis.frontmatter.name == "bake"
    assert "no frontmatter" in analysis.warnings[0].message


def test_editing_a_workflow_file_updates_its_phase(tmp_path):
    skill(tmp_path, "Run workflows/a.yaml\n", {"workflows/a.yaml": "nodes: ["})
    workspace = Workspace(locate(tmp_path))
    assert workspace.load().find("bake").phases[0].complexity == "unknown"
    path = tmp_path / "skills/bake/workflows/a.yaml"
    path.write_text(SOUND)
    phase = workspace.apply([str(path)]).find("bake").phases[0]
    assert (phase.complexity, phase.dominant) == ("low", "node_count")


def test_a_phase_counts_the_agents_skills_and_files_that_it_hands_work_to(tmp_path):
    write(tmp_path, {f"agents/{name}.md": page(name) for name in ("taster", "judge")})
    write(tmp_path, {"skills/glaze/SKILL.md": page("glaze")})
    body = (
        "## Step 1: Try\nRead `notes.md`.\nSpawn the `taster` agent.\nSpawn the `judge` agent.\n"
        "Spawn the `judge` agent again.\nInvoke the `glaze` skill.\n## Step 2: Rest\n"
    )
    busy, idle = skill(tmp_path, body, {"notes.md": "Notes."}).phases
    assert [(each.name, each.count) for each in busy.factors] == [("agents", 2), ("skills", 1), ("files", 1)]
    assert (busy.level, idle.level, idle.factors) == ("medium", "low", ())


def test_a_new_agent_changes_its_callers_phase_as_a_cold_load_would(tmp_path):
    before = skill(tmp_path, "## Step 1: Try\nUse the `taster` agent.\n## Step 2: Rest\n")
    workspace = Workspace(locate(tmp_path))
    workspace.load()
    write(tmp_path, {"agents/taster.md": page("taster")})
    after = workspace.apply([str(tmp_path / "agents")]).find("bake")
    assert after.phases == load(tmp_path).find("bake").phases
    assert after.phases[0].tangle > before.phases[0].tangle
    assert workspace.reload().find("bake") is after


@pytest.mark.parametrize(
    ("first", "second", "level"),
    [
        ("Go.", "If dry, wait.\n" * 4, "medium"),
        ("Go.", "Run workflows/gone.yaml", None),
        ("If dry, wait.\n" * 14, "Run workflows/gone.yaml", "high"),
    ],
)
def test_a_skill_is_as_hard_as_its_worst_phase(tmp_path, first, second, level):
    assert analyze_skill(skill(tmp_path, f"## Step 1: A\n{first}\n## Step 2: B\n{second}\n")).level == level
