"""Severity follows evidence: each doubtful kind stands beside the sure fault that it resembles."""

from itertools import pairwise

import pytest

from tests.builders import load, page
from tests.check_builders import AGENT, COMMAND, MANIFEST, ROOT, SKILL, alarms, assert_one, assert_quiet, build, hooks
from tuiapp.core.model.finding import by_cause

PARTS = {
    "agents/unit-checker.md": page("unit-checker"),
    "skills/box-packer/SKILL.md": page("box-packer"),
    "skills/push-live/SKILL.md": page("push-live", disable_model_invocation="true"),
    "scripts/run.sh": "#!/bin/sh\n",
}


def skill(body, **pages):
    """The skill `ship`, with linked pages in references/."""
    links = "".join(f"\nSee [{name}](references/{name}.md).\n" for name in pages)
    return {SKILL: page("ship", body + links)} | {f"skills/ship/references/{k}.md": v for k, v in pages.items()}


def agent(body, tools="Read", **fields):
    return {AGENT: page("tester", body, tools=tools, **fields)}


def graded(root, files):
    return [(each.rule, each.severity) for each in load(build(root, files | PARTS)).findings]


@pytest.mark.parametrize(
    ("files", "rule", "severity"),
    [
        (skill('Task(subagent_type="crate-sealer")\n'), "missing-target", "error"),
        (skill("Launch the `crate-sealer` agent.\n"), "missing-name", "warning"),
        (skill('```\nAgent({ subagent_type: "sealer" })\n```\n'), "missing-target", "error"),
        (skill("Set subagent_type: sealer. Then wait.\n"), "missing-target", "error"),
        (skill("If the box is open:\n\n- Invoke the `seal-crates` skill.\n"), "missing-name", "warning"),
        (skill("Invoke `/kit:stow`.\n") | {"skills/kit-stow/SKILL.md": page("kit-stow")}, "wrong-name", "warning"),
        (skill("Invoke crate-sealer.\n"), "missing-name", "warning"),
        (skill("Invoke `seal-crates`.\n"), "unknown-name", "advice"),
        (skill("Spawn a `crate-sealer` subagent.\n"), "unknown-name", "advice"),
        (skill("Spawn a `unit-cheker` subagent.\n"), "missing-name", "warning"),
        (skill("Launch the `crate-sealer` agent, as general-purpose.\n"), "unknown-name", "advice"),
        (skill("Launch the `crate-sealer` agent.\n", crew="## Crate sealer\n\nSeal.\n"), "unknown-name", "advice"),
        (skill("Spawn these agents:\n\n- `crate-sealer` for lids\n"), "unknown-name", "advice"),
        (skill("", notes='Call `Skill("seal-crates")`.\n'), "unknown-name", "advice"),
        (skill("", notes='Call `Skill("kit:seal-crates")`.\n'), "missing-target", "error"),
        (skill('Task(subagent_type="unit-checker")\n'), "missing-prefix", "error"),
        (skill("```\nAgent(unit-checker)\n```\n"), "missing-prefix", "warning"),
        (skill("Launch `unit-checker` via the Task tool.\n"), "missing-prefix", "advice"),
        (skill("Launch two `box-packer` subagents.\n"), "wrong-kind", "advice"),
        (skill("If the site is stale, run `/kit:push-live`.\n"), "idle-redirect", "advice"),
        (skill("Use `/kit:push-live`.\n"), "idle-redirect", "advice"),
        (skill("`/kit:push-live` を実行する。\n"), "idle-redirect", "advice"),
        (agent("Spawn the `unit-checker` agent.\n"), "cannot-comply", "warning"),
        (agent("On a failure, stop and hand off to the `unit-checker` agent.\n"), "idle-redirect", "advice"),
        (agent("Delegates to:\n\n- `unit-checker` for counts\n"), "idle-redirect", "advice"),
        (agent("Ask the user which.\n", "Read, AskUserQuestion"), "withheld-tool", "warning"),
        (agent("Count.\n", "Read, AskUserQuestion"), "withheld-tool", "advice"),
        (agent("If run as a subagent, do not ask the user.\n", "Read, AskUserQuestion"), "withheld-tool", "advice"),
        (agent("Count.\n", argument_hint="[file]"), "ignored-key", "advice"),
        ({COMMAND: page("Set Sail")}, "ignored-key", "advice"),
        ({COMMAND: page("go", "Check [the plan](docs/plan.md).\n")}, "dead-link", "advice"),
        (skill("See [the tests](checks/).\n"), "dead-link", "advice"),
        (skill("The reasons are in [a note](../../../notes/why.md).\n"), "link-leaves-plugin", "advice"),
        (skill("From the repository root, run `sh scripts/run.sh`.\n"), "relative-path", "advice"),
        (skill("", notes=f"It lives in `{ROOT}/scripts/run.sh`.\n"), "wrong-variable", "advice"),
    ],
)
def test_grade(tmp_path, files, rule, severity):
    assert graded(tmp_path, files) == [(rule, severity)]


@pytest.mark.parametrize(
    "files",
    [
        skill("Run **every** agent check twice.\n"),
        skill("In a list of tools, `Agent(pilot, cook)` limits the types.\n"),
        skill("```\nAgent({\n  subagent_type: job.owner,\n})\n```\n"),
        skill("```\nAgent({ subagent_type: owner, prompt })\n```\n"),
        skill("```\nTask(subagent_type=pick(job))\n```\n"),
        skill("```\nTask(subagent_type=nextOwner)\n```\n"),
        skill('```\nTask(subagent_type="kit:" + kind)\n```\n'),
        skill("Spawn `<agent-name>` with the job.\n"),
        skill("Use `--pack=here` (ship-internal subagent).\n"),
        skill("Launch the vendor-neutral agent.\n"),
        skill("| Job | Flow |\n|-|-|\n| Lids | look → plan → Skill(seal-crates) |\n"),
        skill("**If dock is installed:**\n\n1. Count.\n2. Invoke the `seal-crates` skill.\n"),
        skill("Invoke `/kit:stow`.\n")
        | {"commands/stow.md": page("stow"), "skills/kit-stow/SKILL.md": page("kit-stow")},
        skill('Skill("kit:stow")\n') | {"commands/stow.md": page("stow"), "skills/kit-stow/SKILL.md": page("kit-stow")},
        skill("Deny one with `Task(AgentName)`.\n"),
        skill("```\n<example>\nuser: Done.\n\nNow use the box-packer agent.\n</example>\n```\n"),
        skill("<log_template>\n\n## Links\n\n- [Cargo](cargo.md)\n\n</log_template>\n"),
        skill("## Version history\n\n- 1.1 dropped `references/tides.md`\n", a=""),
        skill("- [Tides](tides.md) (coming soon)\n"),
        skill('End with "Read our [rules](rules.md) first".\n'),
        skill("- **Examples**: `references/tides.md` for tides\n", a=""),
        skill("Try `python scripts/tool_name.py --help`.\n"),
        skill("```sh\ncd vendor/kit\nsh scripts/run.sh\n```\n"),
        skill("Set `ARGS=-v`, then pass $ARGS on.\n"),
        agent("## Example\n\n1. Run `npm test`.\n"),
        {SKILL: page("ship", models="[small, large]", agents="[pilot]", path="decks/upper", memory="2 GB")},
        skill("Run `/seal-crates`.\n") | {"README.md": "## Requirements\n\n- `/seal-crates`\n"},
        skill("Use the `seal-crates` skill.\n") | {"README.md": "It builds on dock:seal-crates.\n"},
        skill("Run `/seal-crates`.\n") | {MANIFEST: {"name": "kit", "dependencies": ["dock@harbour"]}},
        skill("Run `/seal-crates`.\n") | {".skillscape.toml": 'external_names = ["seal-*"]\n'},
        skill("") | {".skillscape.toml": 'ignore_rules = ["unknown-key"]\n'},
    ],
)
def test_no_alarm(tmp_path, files):
    assert_quiet(tmp_path, files | PARTS)


def test_a_readme_that_only_lists_a_name_does_not_excuse_it(tmp_path):
    files = skill("Run `/install-lids`.\n") | {"README.md": "## Commands\n\n- `/install-lids` fits them\n"}
    assert_one(tmp_path, files, "missing-name", "install-lids")


def test_a_project_may_turn_on_the_plugin_that_has_the_name(tmp_path):
    files = {".claude/commands/go.md": page("go", "Run `/seal-crates`.\n")}
    assert_one(tmp_path, files, "missing-name", "seal-crates")
    assert_quiet(tmp_path, files | {".claude/settings.json": {"enabledPlugins": {"dock@harbour": True}}})


def test_a_short_name_that_starts_a_built_in_agent(tmp_path):
    files = skill('Task(subagent_type="explore")\n') | {"agents/explore.md": page("explore")}
    assert_one(tmp_path, files, "wrong-name", "built-in Explore")


@pytest.mark.parametrize(
    ("order", "fields", "expected"),
    [
        ('Task(subagent_type="kit:{}")', {}, {("chain-too-deep", "error")}),
        ("Spawn the `{}` agent.", {}, {("chain-too-deep", "warning")}),
        ("Hand off to the `{}` agent.", {}, set()),
        ('Task(subagent_type="kit:{}")', {"tools": "Read"}, {("missing-tool", "error")}),
    ],
)
def test_a_chain_is_as_sure_as_its_weakest_step(tmp_path, order, fields, expected):
    names = ["one-a", "two-b", "three-c", "four-d"]
    files = {f"agents/{a}.md": page(a, order.format(b), **fields) for a, b in pairwise(names)}
    found = alarms(build(tmp_path, files | {"agents/four-d.md": page("four-d")}))
    assert {(each.rule, each.severity) for each in found} == expected


@pytest.mark.parametrize(
    ("files", "rule", "words"),
    [
        (skill("```sh\nPORT=$1\n```\n"), "wrong-placeholder", "write $0"),
        (skill("Ship $1 to $2.\n"), "wrong-placeholder", "lower the others"),
        (skill("Keep at least $2 in hand.\n"), "dollar-replaced", "write \\$2"),
        ({COMMAND: page("go", "Ship $ARGUMENTS, and leave $5 in the till.\n")}, "dollar-replaced", "write \\$5"),
        ({SKILL: page("ship", modl="haiku")}, "misspelt-key", "model"),
    ],
)
def test_remedy(tmp_path, files, rule, words):
    assert_one(tmp_path, files, rule, words)


def test_one_habit_in_a_file_is_one_cause(tmp_path):
    events = hooks(f"{ROOT}/scripts/run.sh")["hooks"] | hooks(f"{ROOT}/scripts/run.sh", "Stop")["hooks"]
    files = {"hooks/hooks.json": {"hooks": events}} | skill("It costs $3.\n\nA lid costs $4.\n") | PARTS
    assert [len(places) for places in by_cause(alarms(build(tmp_path, files)))] == [2, 2]


@pytest.mark.parametrize(
    ("body", "script", "is_reached"),
    [
        ("Read `references/deck-<level>.md`.", "", True),
        ("Read `references/{topic}.md`.", "", True),
        ("Read **deck-upper.md**.", "", True),
        ("Ship.", 'open(HERE / "references" / name)', True),
        ("Ship.", "# prints deck-upper.md", True),
        ("Read `references/hold-<level>.md`, and skip `*.md`.", "print(1)", False),
    ],
)
def test_a_page_that_a_pattern_or_script_reaches(tmp_path, body, script, is_reached):
    files = skill(body) | {"skills/ship/references/deck-upper.md": "Deck.\n", "skills/ship/show.py": script}
    assert graded(tmp_path, files) == ([] if is_reached else [("unreferenced-file", "advice")])
