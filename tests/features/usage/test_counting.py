import json

import pytest

from tests.builders import page, write
from tests.transcript_builders import INSTALLED, Session, agent_run, lay_over
from tuiapp.features.usage.history import Tokens

PLAN, LINT, CHECKER = "skills/plan/SKILL.md", "skills/lint/SKILL.md", "agents/checker.md"


def who(counts):
    return counts.by_user, counts.by_model, {party.name: count for party, count in counts.callers.items()}


def elsewhere(overlay):
    return {party.name: (counts.uses, counts.failed) for party, counts in overlay.elsewhere}


def test_a_skill_is_the_caller_until_the_next_prompt(over):
    overlay = over(Session().types("kit:plan").agent("kit:checker").skill("kit:lint").prompt().agent("kit:checker"))
    assert who(overlay.counts(PLAN)) == (1, 0, {})
    assert who(overlay.counts(LINT)) == (0, 0, {"kit:plan": 1})
    assert who(overlay.counts(CHECKER)) == (0, 1, {"kit:plan": 1})


def test_the_hosts_attribution_wins_and_compaction_ends_no_turn(over):
    session = Session().types("kit:plan").prompt("Summary.", isCompactSummary=True).agent("kit:checker")
    session.agent("kit:checker", attributionSkill="kit:lint")
    overlay = over(session)
    assert who(overlay.counts(CHECKER)) == (0, 0, {"kit:plan": 1, "kit:lint": 1})
    assert overlay.counts(LINT).uses == 0


def test_each_call_is_used_failed_or_cancelled(over):
    session = Session().agent("kit:checker", error="<tool_use_error>InputValidationError: no prompt</tool_use_error>")
    session.agent("kit:checker", error="[Request interrupted by user for tool use]")
    counts = over(session.agent("kit:checker", answered=False)).counts(CHECKER)
    assert (counts.uses, counts.failed, counts.cancelled) == (1, 1, 1)


def test_a_failed_skill_is_not_active_and_a_call_for_the_typed_skill_adds_nothing(over):
    session = Session().types("kit:plan").skill("kit:plan").skill("kit:lint", error="No.").agent("kit:checker")
    overlay = over(session)
    assert who(overlay.counts(PLAN)) == (1, 0, {})
    assert who(overlay.counts(CHECKER)) == (0, 0, {"kit:plan": 1})


def test_older_tool_names_and_tag_orders(over):
    session = Session().call("Task", {}).call("SlashCommand", {"command": "/kit:go now"})
    session.prompt("<command-name>/clear</command-name>\n<command-message>clear</command-message>")
    overlay = over(session.prompt("<command-name>/kit:plan</command-name>"))
    assert elsewhere(overlay) == {"general-purpose": (1, 0)}
    assert (overlay.counts("commands/go.md").uses, overlay.counts(PLAN).uses) == (1, 1)


def test_quoted_markers_and_embedded_copies_are_no_uses(over):
    marker = "<command-message>kit:plan</command-message>\n<command-name>/kit:plan</command-name>"
    session = Session().call("Bash", {}, text=marker).prompt(f"Why does it say {marker}?").prompt(marker, isMeta=True)
    session.add("progress", message=Session().agent("kit:checker").records[0]["message"])
    assert over(session).history.events == []


def test_copies_of_a_session_count_once(over):
    first = Session().types("kit:plan").agent("kit:checker", error="No.").hook_error("Stop", "x")
    cut_short, forked = Session("s0"), Session("s2")
    cut_short.records = first.records[:3]
    forked.records = [{**each, "uuid": f"new-{each['uuid']}"} for each in first.records[:4]] + first.records[4:] * 2
    overlay = over(first, cut_short, forked)
    assert (overlay.counts(PLAN).uses, overlay.counts(CHECKER).uses, overlay.counts(CHECKER).failed) == (1, 0, 1)
    assert (overlay.history.tokens.total, len(overlay.history.hook_errors)) == (1111, 1)


def test_a_message_counts_by_its_largest_line(over):
    session = Session().answer(id="m", tokens=(1, 2, 3, 4), stop=None).answer(id="m", tokens=(1, 90, 3, 4))
    session.answer(model="<synthetic>").answer(id="n", tokens=(1, 0, 0, 0)).answer(id="m", tokens=(1, 5, 3, 4))
    assert over(session).history.tokens == Tokens(2, 90, 3, 4)


def test_an_agents_tokens_are_the_sum_of_its_own_file(over):
    main = Session().agent("kit:checker", "a1", 10_000).agent("kit:checker", "gone", 30_000)
    run = agent_run("a1").answer().answer(stop=None)
    counts = over(main, run, agent_run("acompact-1").answer()).counts(CHECKER)
    assert counts.tokens == Tokens(2, 20, 200, 2000, at_least=True)
    assert (counts.uses, counts.measured_runs, counts.median_duration) == (2, 1, 20_000)


def test_without_its_file_an_agents_tokens_are_unknown(over):
    assert over(Session().agent("kit:checker")).counts(CHECKER).tokens is None


def test_in_an_agents_file_the_caller_is_the_agent_until_it_starts_a_skill(over, config):
    write(config, {"projects/app/s1/subagents/agent-a1.meta.json": {"agentType": "kit:checker"}})
    run = agent_run("a1").agent("helper", result=None, text="Done.\nagentId: a2 (for resuming)")
    overlay = over(run.skill("kit:plan").skill("kit:go"), agent_run("a2").skill("kit:lint"))
    assert who(overlay.counts(PLAN)) == (0, 0, {"kit:checker": 1})
    assert who(overlay.counts("commands/go.md")) == (0, 0, {"kit:plan": 1})
    assert who(overlay.counts(LINT)) == (0, 0, {"helper": 1})


@pytest.mark.parametrize("queued", [False, True])
def test_a_background_agents_duration_comes_from_its_notification(over, queued):
    session = Session().agent("kit:checker", result={"status": "async_launched", "agentId": "a1"})
    note = "<task-notification>\n<task-id>a1</task-id>\n<usage><duration_ms>4200</duration_ms></usage>"
    session.add("attachment", attachment={"type": "queued_command", "prompt": note}) if queued else session.prompt(note)
    assert over(session).counts(CHECKER).durations == [4200]


def test_a_skills_tokens_and_time_end_with_its_turn(over):
    counts = over(Session().types("kit:plan").answer().answer().prompt().answer()).counts(PLAN)
    assert (counts.tokens.total, counts.durations) == (2222, [3000])


def test_forked_skills_and_preloads(over):
    launch = json.dumps({"agentId": "a1", "skillName": "kit:plan"})
    main = Session().prompt("/kit:plan")
    main.add("system", subtype="local_command", content=f"<forked-skill-launch>{launch}</forked-skill-launch>")
    main.call("Skill", {"skill": "kit:go"}, result={"status": "forked", "agentId": "a3"}).agent("Explore", "a4")
    checker = agent_run("a2").prompt(
        "<command-name>kit:lint</command-name><skill-format>true</skill-format>", isMeta=True
    )
    overlay = over(main, agent_run("a1").agent("kit:checker", "a2"), checker)
    assert who(overlay.counts(PLAN)) == (1, 0, {})
    assert who(overlay.counts(CHECKER)) == (0, 0, {"kit:plan": 1})
    assert who(overlay.elsewhere[0][1]) == (0, 1, {})
    assert (overlay.counts(LINT).uses, overlay.counts(LINT).preloaded) == (0, 1)
    assert [seen for _call, seen in overlay.edges(CHECKER)] == [1]


def test_a_bare_name_is_the_plugins_only_by_its_folder(over, kit):
    session = Session().types("plan", f"{INSTALLED}/skills/plan").agent("kit:checker", attributionSkill="plan")
    session.types("plan", kit / "skills/plan").types("plan", "/home/user/.claude/skills/plan").types("go")
    overlay = over(session)
    assert overlay.counts(PLAN).uses == 2
    assert who(overlay.counts(CHECKER)) == (0, 0, {"kit:plan": 1})
    assert elsewhere(overlay) == {"plan": (1, 0), "go": (1, 0)}


def test_a_projects_names_count_only_in_that_project(tmp_path, config):
    root = write(tmp_path / "app", {".claude/commands/go.md": page("go")})
    moved = lay_over(root, config, Session("s1", cwd="/other").types("go").types("go"))
    assert (moved.counts(".claude/commands/go.md").uses, moved.by_name_alone) == (2, True)
    overlay = lay_over(root, config, Session("s2", "2026-03-03", cwd=f"{root}/src").types("go"))
    assert (overlay.counts(".claude/commands/go.md").uses, overlay.by_name_alone) == (1, False)
    assert elsewhere(overlay) == {"go": (2, 0)}


def test_names_outside_path_are_summed_apart(kit, config):
    overlay = lay_over(kit / "skills/plan", config, Session().types("kit:plan").skill("kit:lint").types("other:plan"))
    assert elsewhere(overlay) == {"kit:lint": (1, 0), "other:plan": (1, 0)}
