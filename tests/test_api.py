import json

import pytest

from tests.builders import write
from tests.call_builders import agents
from tuiapp import api

LATER = {
    "depth": api.analyze_chain_depth,
    "dependencies": api.map_chain_dependencies,
    "context": api.estimate_chain_context,
}


@pytest.fixture
def project(tmp_path):
    return agents(tmp_path, {"aa": ["bb"], "bb": ["cc"], "xx": ["yy"]})


@pytest.mark.parametrize("name", ["analyze", "check"])
def test_results_equal_the_json_of_the_command(run, project, name):
    printed = run(name, project, "--format", "json", "--nesting-limit", 2).stdout
    assert getattr(api, name)(str(project), nesting_limit=2) == json.loads(printed)


def test_the_four_operations_equal_the_json_of_the_command(run, project):
    detected = api.detect_agent_chains(project)
    results = {key: operation(project, detected) for key, operation in LATER.items()}
    assert {"schema": 1, "detect": detected, **results} == json.loads(run("chains", project, "--format", "json").stdout)


def test_a_later_operation_keeps_to_the_chains_that_it_is_given(project):
    last = api.detect_agent_chains(project)["chains"][-1]
    assert api.analyze_chain_depth(project, [last])["deepest_chain"] == {"chain_id": "xx-chain", "depth": 2}
    assert api.map_chain_dependencies(project, [])["dependency_graph"] == {"nodes": [], "edges": []}


@pytest.mark.parametrize("operation", LATER.values())
def test_chains_that_are_not_the_projects_give_an_error_result(project, operation):
    chain = api.detect_agent_chains(project)["chains"][0]
    lacking = {key: value for key, value in chain.items() if key != "agents"}
    changed = [chain | change for change in ({"depth": "3"}, {"agents": ["aa", "ghost"]}, {"agents": ["aa"]})]
    for chains in (None, "aa-chain", {}, [7], [lacking], *([each] for each in changed)):
        result = operation(project, chains)
        assert (result["status"], result["error"]) == ("error", "invalid_chain_data")
        assert result["message"] and result["resolution"]


def test_a_path_that_is_no_folder_gives_an_error_result(project):
    for path in (project / "nowhere", project / ".claude/agents/aa.md", None, "a\0b"):
        assert api.detect_agent_chains(path)["error"] == "invalid_project"


def test_an_operation_that_cannot_finish_names_itself(project):
    result = api.estimate_chain_context(write(project, {".skillscape.toml": "windw = 3"}), [])
    assert (result["error"], result["script"]) == ("script_failed", "estimate-chain-context")
    assert "windw" in result["message"]


def test_analyze_raises_for_unusable_input(tmp_path):
    with pytest.raises(api.SkillscapeError, match="does not exist"):
        api.analyze(tmp_path / "nowhere")
