import pytest

from tests.builders import page
from tests.check_builders import AGENT, COMMAND, ROOT, SKILL, assert_one, assert_quiet

FILES = {
    "skills/ship/references/steps.md": "Steps.\n",
    "skills/ship/FORMS.md": "Forms.\n",
    "skills/ship/scripts/pack.sh": "#!/bin/sh\n",
    "scripts/run.sh": "#!/bin/sh\n",
}


def fenced(language, text):
    return f"```{language}\n{text}\n```\n"


@pytest.mark.parametrize(
    ("body", "rule", "words"),
    [
        ("A parcel costs $5.\n", "dollar-replaced", "sixth word"),
        (fenced("bash", "ls -l | awk '{print $1, $2}'"), "dollar-replaced", "\\$1"),
        (fenced("sql", "delete from a where id = $1;"), "dollar-replaced", "\\$1"),
        ("Ship version $1 now.\n", "wrong-placeholder", "zero-based"),
        ("Ship $ARGUMENT now.\n", "wrong-placeholder", "$ARGUMENTS"),
        (fenced("markdown", "Status: !`make status`"), "live-sample", "make status"),
        ("Write `` !`date` `` to embed output.\n", "live-sample", "date"),
        ("<!-- !`make old` -->\n", "live-sample", "make old"),
        ("Status:!`git status`\n", "inline-shell", "not run"),
        ("Tests: !`npm test`\n", "inline-shell", "allowed-tools"),
        (f"!`cat {ROOT}/gone.txt`\n", "missing-script", "gone.txt"),
        ("Read [the steps](references/step.md).\n", "dead-link", "steps.md beside it does"),
        ("Read [the steps](steps.md#top).\n", "dead-link", "references/steps.md does"),
        ("Read [the steps](references\\steps.md).\n", "dead-link", "forward slashes"),
        ("Read [the steps][s].\n\n[s]: gone.md\n", "dead-link", "gone.md"),
        ("The rates are in `references/rates.md`.\n", "dead-link", "rates.md"),
        ("Write the notes in the style of [the guide](guide.md).\n", "dead-link", "guide.md"),
        ("Worked examples: [examples](examples.md). Do not skip them.\n", "dead-link", "examples.md"),
        ("Write your answer using `references/form.md`.\n", "dead-link", "form.md"),
        ("Read [my notes](/Users/someone/notes.md).\n", "dead-link", "absolute"),
        ("Run `sh .claude/skills/ship/scripts/pack.sh`.\n", "relative-path", f"{ROOT}/skills/ship/scripts/pack.sh"),
        (fenced("bash", "python3 scripts/gone.py"), "dead-link", "gone.py"),
        ("Run `bash ${CLAUDE_SKILL_DIR}/gone.sh`.\n", "dead-link", "gone.sh"),
        (f"Follow @{ROOT}/docs/gone.md\n", "dead-link", "gone.md"),
        ("Read [the steps](References/Steps.md).\n", "link-case", "references/steps.md"),
        ("For forms, see forms.md.\n", "link-case", "FORMS.md"),
        ("Read [the rules](../../../shared/rules.md).\n", "link-leaves-plugin", "outside"),
        (f"Read `{ROOT}/../shared/rules.md`.\n", "link-leaves-plugin", "outside"),
        (fenced("bash", "${CLAUDE_SKILL_DIR}/scripts/pack.sh"), "not-executable", "chmod"),
        (fenced("bash", "sh $CLAUDE_PLUGIN_ROOT/scripts/run.sh"), "wrong-variable", "braces"),
        ("Run `sh scripts/run.sh`.\n", "relative-path", f"{ROOT}/scripts/run.sh"),
    ],
)
def test_fault_in_a_skill(tmp_path, body, rule, words):
    assert_one(tmp_path, {SKILL: page("ship", body), **FILES}, rule, words)


@pytest.mark.parametrize(
    "body",
    [
        "It costs \\$1, or $25, or $1.50, or $5M, or US$3.\n",
        "Ship $0 to $1.\n" + fenced("python", "ship('$0')").replace("$0", "$ARGUMENTS"),
        "Ship $ARGUMENTS[0] to $1.\n",
        "Branch: !`git branch --show-current`\n\nChanges:\n\n" + fenced("diff", "!`git diff | head`"),
        "Never forget the `!` in `a != b`. Great!\n",
        "Read [steps](./references/steps.md#one), [a site](https://example.com/a.md) and [this](#top).\n",
        "Use [title](url), [a](path/to/a.md), `[b](gone.md)` and [c](references/{topic}.md).\n",
        "Write the report to `references/report.md`, then read `references/report.md`.\n",
        "Read `docs/design.md` and `src/main.py`, and run `npm test`.\n",
        "If `references/local.md` exists, read it.\n",
        "Save the summary as [summary](summary.md).\n",
        "Name pages by topic, e.g. `references/billing.md`.\n",
        f"Run `sh {ROOT}/scripts/run.sh`, then `sh scripts/pack.sh`.\n",
        fenced("markdown", "[gone](references/gone.md)") + "<!-- [old](old.md) -->\n",
    ],
)
def test_sound_skill(tmp_path, body):
    assert_quiet(tmp_path, {SKILL: page("ship", body), **FILES})


@pytest.mark.parametrize(
    ("files", "rule", "words"),
    [
        ({COMMAND: page("go", "Fix issue $1.\n", argument_hint="[issue]")}, "wrong-placeholder", "second"),
        ({COMMAND: page("go", "!`gh pr view`\n", allowed_tools="Bash(git *)")}, "inline-shell", "gh pr view"),
        ({AGENT: page("tester", "Run `sh scripts/run.sh`.\n"), **FILES}, "relative-path", ROOT),
        ({".claude/commands/go.md": page("go", "Follow @docs/gone.md\n")}, "dead-link", "gone.md"),
        ({".claude/skills/a/SKILL.md": page("a", f"Run `sh {ROOT}/a.sh`.\n")}, "wrong-variable", "only in plugins"),
        (
            {"CLAUDE.md": "@docs/gone.md\n`@a.md`\n```\n@b.md\n```\n", ".claude/agents/a.md": page("a")},
            "dead-link",
            "gone",
        ),
        (
            {
                "skills/ship/a.md": f"Run `sh {ROOT}/scripts/run.sh`.\n",
                SKILL: page("ship", "See [a](a.md).\n"),
                **FILES,
            },
            "wrong-variable",
            "supporting file",
        ),
        ({"skills/ship/a.md": "See [b](b.md).\n", SKILL: page("ship", "See [a](a.md).\n")}, "dead-link", "b.md"),
    ],
)
def test_fault_elsewhere(tmp_path, files, rule, words):
    assert_one(tmp_path, files, rule, words)


@pytest.mark.parametrize(
    "files",
    [
        {COMMAND: page("go", "!`gh pr view $0`\n```!\nnpm test\n```\n", allowed_tools="Bash(gh pr:*), Bash(npm test)")},
        {COMMAND: page("go", "Ship $0.\n" + fenced("python", "ship('$0')"))},
        {AGENT: page("tester", "It costs $1. !`make`\n")},
        {SKILL: page("ship", "See [a](a.md).\n"), "skills/ship/a.md": "It costs $1. !`make`\n"},
        {SKILL: page("ship", "See [a](<my notes.md>) and [b](my%20notes.md).\n"), "skills/ship/my notes.md": ""},
    ],
)
def test_sound_elsewhere(tmp_path, files):
    assert_quiet(tmp_path, files)


FLOW = "start_node: a\nnodes:\n  a: {type: action, on_success: z, on_failure: z}\nendings:\n  z: {type: success}\n"


@pytest.mark.parametrize(
    ("flow", "rule", "words"),
    [
        ("nodes: [", "broken-workflow", "cannot be read"),
        (FLOW.replace("on_success: z", "on_success: gone"), "broken-workflow", "gone"),
        (FLOW.replace(", on_failure: z", ""), "workflow-route", "failure"),
    ],
)
def test_fault_in_a_workflow(tmp_path, flow, rule, words):
    files = {"skills/ship/workflows/a.yaml": flow, SKILL: page("ship", workflows="[workflows/a.yaml]")}
    assert_one(tmp_path, files, rule, words)


@pytest.mark.parametrize("order", ["Run `python scripts/fill.py`.\n", "Copy `assets/form.json`.\n"])
def test_a_bundled_file_whose_whole_folder_is_missing(tmp_path, order):
    assert_one(tmp_path, {SKILL: page("ship", order)}, "dead-link", "does not exist")


@pytest.mark.parametrize(
    "files",
    [
        {SKILL: page("ship", "Work in a clone of the firmware.\n\nRun `python scripts/fill.py`.\n")},
        {SKILL: page("ship", "Run `./scripts/test.sh`.\n")},
        {".claude/skills/ship/SKILL.md": page("ship", "Run `python scripts/fill.py`.\n")},
    ],
)
def test_a_script_that_may_be_the_users(tmp_path, files):
    assert_quiet(tmp_path, files)


def test_a_supporting_file_is_not_told_to_use_a_variable_that_it_never_gets(tmp_path):
    files = {
        "skills/ship/steps.md": "Run `sh scripts/run.sh`.\n",
        SKILL: page("ship", "Follow [the steps](steps.md).\n"),
        "scripts/run.sh": "#!/bin/sh\n",
    }
    assert_one(tmp_path, files, "relative-path", "in SKILL.md")


def test_a_phase_that_runs_a_missing_workflow(tmp_path):
    body = "## Phase 1: Build\n\nExecute `workflows/build.yaml`.\n\n## Phase 2: Tell\n\nSay so.\n"
    files = {SKILL: page("ship", body), "skills/ship/workflows/ci.yml": "on: push\n"}
    assert assert_one(tmp_path, files, "broken-workflow", "workflows/build.yaml").line == 7


def test_paths_below_an_order_to_create_them_are_no_links(tmp_path):
    item = "- Long tables → `references/tables.md`\n"
    assert_quiet(tmp_path, {SKILL: page("ship", f"**Fix:** Create a folder and move these there:\n{item}"), **FILES})
    assert_one(tmp_path, {SKILL: page("ship", f"Create the report from these:\n{item}")}, "dead-link", "tables.md")
