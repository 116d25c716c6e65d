import json

import pytest

from tests.builders import page, plugin, write
from tests.call_builders import agents, starts
from tuiapp.core.facts.traits import find_traits

ORDERS = {"order-loader": ["order-pricer"], "order-pricer": ["order-checker"], "order-checker": ["order-mailer"]}


@pytest.fixture
def chains(run):
    return lambda *arguments: json.loads(run("chains", *arguments, "--format", "json").stdout)


def test_a_line_of_four_agents_in_all_four_results(chains, tmp_path):
    result = chains(agents(tmp_path, ORDERS))
    names = ["order-loader", "order-pricer", "order-checker", "order-mailer"]
    (found,) = result["detect"].pop("chains")
    assert [(each["kind"], each["agent"]) for each in found.pop("problems")] == [("too_deep", "order-mailer")]
    assert found == {
        "chain_id": "order-loader-chain",
        "entry_point": "order-loader",
        "agents": names,
        "depth": 4,
        "locations": [f".claude/agents/{name}.md" for name in names],
        "invocation_pattern": "Task tool",
        "context_estimate": 180_000,
        "shape": "linear",
        "longest_path": names,
        "runnable": False,
    }
    assert (result["detect"]["total_agents_in_chains"], result["detect"]["max_chain_depth"]) == (4, 4)
    (depth,) = result["depth"]["depth_analysis"]
    assert (depth["complexity_score"], depth["migration_complexity"]) == (0.85, "high")
    assert (depth["estimated_refactor_days"], depth["complexity_factors"][0]) == (15, "Deep chain (4 agents)")
    dependencies = result["dependencies"]
    roles = [node["type"] for node in dependencies["dependency_graph"]["nodes"]]
    assert roles == ["entry_point", "intermediate", "intermediate", "terminal"]
    assert dependencies["data_flow"][0] == "task_results (order-loader → order-pricer)"
    assert dependencies["parallelization_opportunities"] == [
        "order-pricer and order-checker might run in parallel under one manager"
    ]
    (context,) = result["context"]["context_estimates"]
    assert context["reduction"] == {
        "tokens_saved": 145_000,
        "percentage": 0.66,
        "description": "66% context reduction (220K → 75K)",
    }
    measured = context["measured_context"]
    assert [file["path"] for file in measured["files"]] == found["locations"]
    assert measured["total_tokens"] == sum(file["tokens"] for file in measured["files"]) > 0


def test_the_summary_labels_planning_figures_and_gives_the_line_to_blame(run, tmp_path):
    lines = run("chains", agents(tmp_path, ORDERS)).stdout.splitlines()
    assert lines[1:5] == [
        "Chains found      1 (1 cannot run)",
        "Greatest depth    4 agents (limit 3)",
        "Context           220,000 tokens (planning figure)",
        "Possible saving   66%, 145,000 tokens (planning figure)",
    ]
    assert any("cannot run" in line and ".claude/agents/order-checker.md:5" in line for line in lines)


@pytest.mark.parametrize(
    ("count", "now", "after", "saved"), [(2, 110, 65, 0.41), (3, 165, 70, 0.58), (6, 330, 85, 0.74)]
)
def test_the_saving_follows_the_number_of_agents_and_not_the_depth(chains, tmp_path, count, now, after, saved):
    context = chains(agents(tmp_path, {"boss": [f"hand-{index}" for index in range(1, count)]}))["context"]
    assert (context["total_current_context"], context["total_projected_context"]) == (now * 1000, after * 1000)
    assert context["total_reduction"] == saved


@pytest.mark.parametrize("flags", [("--skill-tokens", 900_000), ("--agent-tokens", 0, "--overhead-tokens", 0)])
def test_a_saving_is_never_negative(chains, tmp_path, flags):
    context = chains(agents(tmp_path, ORDERS), *flags)["context"]
    assert context["total_reduction"] == context["context_estimates"][0]["reduction"]["tokens_saved"] == 0


def test_a_shared_agent_is_one_node_but_costs_in_each_chain(chains, tmp_path):
    result = chains(agents(tmp_path, {"aa": ["cc"], "bb": ["cc"], "cc": ["dd"]}))
    assert (result["detect"]["chain_count"], result["detect"]["total_agents_in_chains"]) == (2, 4)
    assert len(result["dependencies"]["dependency_graph"]["edges"]) == 3
    assert result["context"]["total_current_context"] == 6 * 55_000
    assert result["depth"]["deepest_chain"] == {"chain_id": "aa-chain", "depth": 3}


def test_only_callees_that_do_not_reach_each_other_could_run_in_parallel(chains, tmp_path):
    result = chains(agents(tmp_path, {"aa": ["bb", "cc", "dd", "ee", "ff"], "bb": ["xx"], "xx": ["cc"]}))
    assert result["dependencies"]["parallelization_opportunities"] == ["dd, ee and ff could run in parallel"]


def test_error_handling_and_state_anywhere_in_the_chain_lower_the_score(chains, tmp_path):
    write(agents(tmp_path, {"aa": ["bb"]}), {".claude/agents/bb.md": page("bb", "ERROR_HANDLING: save state.\n")})
    (depth,) = chains(tmp_path)["depth"]["depth_analysis"]
    assert (depth["complexity_score"], depth["migration_complexity"]) == (0.25, "low")
    assert find_traits("A statement about terrors, restated; erroré.") == ()


def test_a_plugin_agent_has_its_prefix_and_files_between_agents_are_measured(chains, tmp_path):
    files = {
        "agents/boss.md": page("boss", "Run Skill(kit:pack).\n"),
        "skills/pack/SKILL.md": page("pack", starts("kit:hand")),
        "agents/hand.md": page("hand"),
    }
    result = chains(plugin(tmp_path, files))
    (edge,) = result["dependencies"]["dependency_graph"]["edges"]
    assert (edge["from"], edge["to"]) == ("kit:boss", "kit:hand")
    assert (edge["via"], edge["invocation_method"]) == (["kit:pack"], "via skill")
    assert {file["path"] for file in result["context"]["context_estimates"][0]["measured_context"]["files"]} == {*files}


def test_finding_nothing_is_a_success(chains, tmp_path):
    result = chains(tmp_path)
    assert result["detect"] == {
        "status": "success",
        "chains_detected": False,
        "chain_count": 0,
        "chains": [],
        "message": "No agent calls another agent.",
    }
    assert result["depth"] == {"status": "success", "depth_analysis": [], "average_depth": 0, "deepest_chain": None}
    assert result["context"]["total_reduction"] == 0


def test_an_unreadable_file_is_named_and_the_rest_goes_on(chains, tmp_path):
    write(agents(tmp_path, {"aa": ["bb"]}), {".claude/agents/huge.md": "x" * 5_000_000})
    detect = chains(tmp_path)["detect"]
    assert (detect["chain_count"], detect["warnings"][0].partition(":")[0]) == (1, ".claude/agents/huge.md")


def test_a_missing_path_is_refused_in_one_line(run, tmp_path):
    result = run("chains", tmp_path / "nowhere")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
