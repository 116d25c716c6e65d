from tests.transcript_builders import INSTALLED, Session, agent_run
from tuiapp.core.analysis.context.cost import cost_of
from tuiapp.features.usage.overlay import FileCounts

PLAN, CHECKER = "skills/plan/SKILL.md", "agents/checker.md"
GUIDE, SCRIPT = "skills/plan/references/guide.md", "skills/plan/scripts/bump.sh"
CHECK, TIDY = "hooks/hooks.json#Stop", "hooks/hooks.json#Stop#2"


def test_edges_are_seen_or_not_and_other_calls_have_no_edge(over):
    overlay = over(Session().types("kit:plan").agent("kit:checker").agent("Explore").prompt().skill("kit:lint"))
    assert [(call.name, seen) for call, seen in overlay.edges(PLAN)] == [("checker", 1), ("kit:lint", 0)]
    assert [(party.name, count) for party, count in overlay.calls_without_edge(PLAN)] == [("Explore", 1)]


def test_a_preload_that_left_no_record_is_not_called_unseen(over):
    assert [seen for _call, seen in over(Session().agent("kit:checker")).edges(CHECKER)] == [None]


def test_a_missing_prefix_leads_to_the_component_and_the_line(over):
    overlay = over(Session().types("kit:plan").unknown_agent("checker").unknown_agent("checker"))
    (failure,) = overlay.failures
    assert (failure.meant.id, overlay.misnamed(CHECKER), overlay.counts(CHECKER).failed) == (CHECKER, 2, 0)
    assert (failure.called.name, failure.caller.id, failure.reason) == ("checker", PLAN, "unknown-name")
    assert (failure.count, [(call.source, call.line) for call in failure.lines]) == (2, [(PLAN, 5)])


def test_a_failure_without_a_known_caller_leads_to_lines_written_just_so(over):
    overlay = over(Session().unknown_agent("checker").unknown_agent("kit:gone").unknown_agent("other:checker"))
    assert {each.called.name: [call.line for call in each.lines] for each in overlay.failures} == {
        "checker": [5],
        "kit:gone": [],
    }


def test_a_hook_error_leads_to_its_hook(over):
    session = Session().hook_error("Stop", f"{INSTALLED}/check.sh", "r1").stop_summary(["x"], "r1")
    session.hook_error("Stop", "Tidying", "r2").hook_error("PreToolUse", "tidy.sh", "r3")
    session.hook_error("Stop", "tidy.sh", "r4", type="hook_blocking_error").stop_summary(["tidy.sh"], "r4")
    overlay = over(session.stop_summary(["tidy.sh"], "r5").stop_summary(["tidy.sh", "theirs.sh"], "r6"))
    assert {key: (each.sure, each.possible) for key, each in overlay.hook_errors.items()} == {
        CHECK: (1, 0),
        TIDY: (2, 1),
    }
    assert overlay.hook_errors_elsewhere == 1


def test_files_of_any_installed_version_count(over):
    session = Session().read(f"{INSTALLED}/{GUIDE}").read(f"{INSTALLED}/{GUIDE}", error="File does not exist.")
    session.read(f"C:/Users/u/.claude/plugins/cache/m/kit/2.0/{GUIDE}".replace("/", "\\"))
    session.read(f"{INSTALLED.replace('kit', 'other')}/{GUIDE}")
    overlay = over(session.call("Bash", {"command": f'bash "{INSTALLED}/{SCRIPT}" --dry && ls'}))
    assert (overlay.file(GUIDE), overlay.file(SCRIPT)) == (FileCounts(reads=2), FileCounts(runs=1))


def test_in_a_checkout_a_read_counts_only_once_the_skill_has_started(over, kit):
    editing = Session("s0").read(kit / GUIDE)
    using = Session().read(kit / GUIDE).types("kit:plan", kit / "skills/plan").read(kit / GUIDE)
    assert over(editing, using).file(GUIDE).reads == 1
    assert over(agent_run("a1", day="2026-03-03").read(kit / GUIDE)).file(GUIDE).reads == 2


def test_listing_tokens_of_components_with_no_use(over):
    overlay = over(Session().types("kit:plan").skill("kit:lint"))
    unused = {each.id: tokens for each, tokens in overlay.unused_listing(overlay.snapshot.focused)}
    assert unused == {
        key: cost_of(overlay.snapshot, overlay.snapshot.components[key]).always for key in (CHECKER, "commands/go.md")
    }


def test_the_chart_spans_the_transcripts(over):
    early, late = Session("s1", "2026-03-01").types("kit:plan"), Session("s2", "2026-03-09")
    overlay = over(early, late.types("kit:plan").types("kit:plan"))
    assert overlay.chart(overlay.counts(PLAN), 4) == [1, 0, 0, 2]
