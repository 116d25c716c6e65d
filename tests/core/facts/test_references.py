"""Which wordings are calls. Each text is the body of a skill in a plugin that has the components below."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import load, page, plugin
from tuiapp.core.facts.markdown import markdown_facts
from tuiapp.core.model.facts import Reading

CAST = {
    "agents/leaf-raker.md": page("leaf-raker"),
    "agents/pruner.md": page("pruner"),
    "skills/soil-test/SKILL.md": page("soil-test"),
    "skills/water/SKILL.md": page("water"),
    "commands/sow-seeds.md": page("sow-seeds"),
    "commands/weed.md": page("weed"),
}


@pytest.fixture
def edges(tmp_path):
    def of(body):
        snapshot = load(plugin(tmp_path, {**CAST, "skills/tend/SKILL.md": page("tend", body + "\n")}, name="yard"))
        return [(snapshot.components[call.target].name, call) for call in snapshot.calls["skills/tend/SKILL.md"]]

    return of


CALLS = {
    "call-syntax": [
        ("subagent_type: yard:leaf-raker", "leaf-raker"),
        ('- **subagent_type**: "yard:pruner"', "pruner"),
        ('```\nTask(\n  subagent_type="yard:pruner",\n  prompt="Cut."\n)\n```', "pruner"),
        ('```json\n{"subagent_type": "pruner"}\n```', "pruner"),
        ("```\nAgent(yard:leaf-raker)\n```", "leaf-raker"),
        ('1. `Skill("yard:water")`', "water"),
        ('Skill(skill: "water", args: "twice")', "water"),
        ('SlashCommand("/yard:weed")', "weed"),
        ("- Task leaf-raker(the lawn)", "leaf-raker"),
        ("@agent-pruner shape the hedge", "pruner"),
        ("USE AGENT: pruner with height=2", "pruner"),
        ("然后调用Skill(yard:water)", "water"),
        ("Use the Task tool with these parameters:\n- subagent_type: `pruner`", "pruner"),
    ],
    "imperative": [
        ("Use the @agent-yard:pruner agent.", "pruner"),
        ("Use @leaf-raker to clear the path.", "leaf-raker"),
        ("Launch two **leaf-raker** agents.", "leaf-raker"),
        ("Launch 2-3 pruner agents in parallel.", "pruner"),
        ("Spawn pruner via Task.", "pruner"),
        ("Get a second opinion from the `pruner` agent.", "pruner"),
        ("Continue with `/yard:weed`.", "weed"),
        ("Spin up a new, sharp-eyed `pruner` subagent.", "pruner"),
        ("Never plant without invoking the soil-test skill.", "soil-test"),
        ("When the bed is dry, invoke\nsoil-test first.", "soil-test"),
        ("If it has not rained run `/weed`.", "weed"),
        ("If the bed is not damp, use the `water` skill.", "water"),
        ("Delegate the heavy cutting to `pruner`.", "pruner"),
        ("Use the Task tool to launch the Leaf Raker agent.", "leaf-raker"),
        ("Use the Skill tool with `water`.", "water"),
        ("Ask the `pruner` subagent to shape the hedge.", "pruner"),
        ("Have the leaf-raker agent clear up.", "leaf-raker"),
        ("Measure the acidity using the soil-test skill.", "soil-test"),
        ("Finish by invoking `soil-test`.", "soil-test"),
        ("This command invokes the **pruner** agent.", "pruner"),
        ("This skill will spawn the pruner agent.", "pruner"),
        ("Your job is to invoke the pruner agent.", "pruner"),
        ("You MUST use yard:water before noon.", "water"),
        ("Load skill `water` now.", "water"),
        ("Call the pruner subagent and wait for it.", "pruner"),
        ("Spawn `pruner` (opus), `leaf-raker` and the `water` skill.", "pruner leaf-raker water"),
        ("Use `pruner` for trees and `leaf-raker` for lawns.", "pruner leaf-raker"),
        ("Don't dig by hand; use the `soil-test` skill.", "soil-test"),
        ("Instead of guessing, run /soil-test.", "soil-test"),
        ("**Treat the roots, not the leaves:**\n\n- Use the `water` skill", "water"),
        ("## Step 2: Invoke the pruner agent", "pruner"),
        ("## Step 3: Write examples\n\nInvoke the pruner agent.", "pruner"),
        ("## Next steps\n\nInvoke the `water` skill.", "water"),
        ("<example>\nNothing.\n</example>\n\nInvoke the `water` skill.", "water"),
        ("Ask the user what to do:\n\n1. Cut\n   - Invoke the pruner agent", "pruner"),
        ("```\nUse the leaf-raker agent to clear the lawn\n```", "leaf-raker"),
        ("> **Important:** load the `water` skill first.", "water"),
    ],
    "read-and-follow": [
        ("Open skills/water/SKILL.md and do as it says.", "water"),
        ("Follow `${CLAUDE_PLUGIN_ROOT}/commands/weed.md`.", "weed"),
        ("Read the instructions in [water](../water/SKILL.md).", "water"),
    ],
    "redirect": [("Never:\n- Cut trees (delegate to pruner)", "pruner")],
    "hand-over": [
        ("**REQUIRED SUB-SKILL:** yard:water", "water"),
        ("- **Agent**: pruner", "pruner"),
        ("## Step 2: Cut (pruner agent)", "pruner"),
    ],
    "routing": [("- Fallen leaves → leaf-raker", "leaf-raker"), ("- **If the soil is new**: soil-test", "soil-test")],
    "listed": [
        ("Delegates to:\n- `pruner` for trees\n- `leaf-raker` for lawns", "pruner leaf-raker"),
        ("Launch these agents together.\n\n1. **pruner** — the oak", "pruner"),
        ("Spawn in parallel:\n\n- pruner: the oak", "pruner"),
        ("Run:\n\n```\n/yard:weed --all\n```", "weed"),
        ("Delegates to:\n- `pruner`\n**Coordinates with:**\n- `leaf-raker`", "pruner"),
    ],
    "routing-table": [
        ("## Routing\n\n| Case | Who |\n|-|-|\n| Trees | pruner |", "pruner"),
        ("| Case | Delegate to |\n|-|-|\n| Lawns | `leaf-raker` |", "leaf-raker"),
    ],
}

MENTIONS = {
    "related": [
        "## See also\n\n- Use `Skill(yard:soil-test)` for acidity",
        "Called by:\n- `Skill(yard:soil-test)`",
    ],
    "scope-note": [
        "## When NOT to use\n\n- Acidity: use `soil-test`",
        "You are not responsible for acidity (use soil-test for that).",
    ],
    "negation": [
        "Do not invoke `soil-test`.",
        "Never:\n- call `soil-test` yourself",
        "Dig rather than use the soil-test skill.",
        "- ❌ Invoke soil-test directly",
        "There is no need to run /soil-test.",
    ],
    "quoted": [
        '> "The bed is new. Run /soil-test."',
        'Answer "Please invoke the soil-test skill".',
        "Write `Use the soil-test skill` at the top.",
    ],
    "advice": [
        "Tell the user to run /soil-test.",
        "Suggest that they use the soil-test skill.",
        "Print this:\n\n```\nDone. Now use the soil-test skill.\n```",
        "You can then run /soil-test.",
        "Stop with the message: No bed. Run /soil-test.",
        "Options:\n- Run /soil-test",
    ],
    "example": [
        "## Examples\n\n### A dry bed\n\nInvoke the soil-test skill.",
        "<example>\nassistant: I'll use the soil-test skill.\n</example>",
        "For example, invoke soil-test.",
        "```markdown\n# Title\nSkill(yard:soil-test)\n```",
    ],
    "description": [
        "The gardener invokes soil-test.",
        "The gardener will then invoke soil-test.",
        "This is best done after running the soil-test skill.",
        "The chart is made using the soil-test skill.",
        "This is loaded when you run /soil-test.",
        "Works with the soil-test skill.",
        "Other skills use the soil-test skill.",
    ],
    "callee-work": ["The gardener will then:\n1. Invoke soil-test"],
    "aside": ["## Next steps\n\n- Run `/soil-test`", "## Usage\n\n```\nSkill(yard:soil-test)\n```"],
    "catalogue": [
        "- `Skill(yard:soil-test)` - measures acidity",
        "The numbers from `Skill(yard:soil-test)` are rough.",
    ],
    "named": [
        "Send the figures back to the soil-test skill.",
        "Reports to: `soil-test`",
        "Unlike /soil-test, this changes nothing.",
        "Read the chart that /soil-test wrote.",
        "Use soil-test kits from the shed.",
        "Apply `Skill(yard:soil-test)` principles.",
        "Use the `soil-test` skill's chart.",
        "See the soil-test skill for details.",
        "See skills/soil-test/SKILL.md.",
        "| Skill | Purpose |\n|-|-|\n| `soil-test` | Acidity |",
        "- dig → soil-test → plant",
    ],
}


@pytest.mark.parametrize(("rule", "body", "names"), [(rule, *row) for rule, rows in CALLS.items() for row in rows])
def test_a_call_says_which_rule_made_it(edges, rule, body, names):
    calls = [(name, call.rule) for name, call in edges(body) if call.relation == "invokes"]
    assert calls == [(name, rule) for name in names.split()]


@pytest.mark.parametrize(("rule", "body"), [(rule, body) for rule, bodies in MENTIONS.items() for body in bodies])
def test_a_mention_says_which_rule_kept_it_from_being_a_call(edges, rule, body):
    assert [(name, call.relation, call.rule) for name, call in edges(body)] == [("soil-test", "mentions", rule)]


@pytest.mark.parametrize(
    "body",
    [
        "Use water on the beds, then weed them.",
        "Run ../soil-test/scripts/probe.sh.",
        "Read docs/soil-test.md.",
        "```bash\nyardctl soil-test\n```",
        "Fetch https://example.com/soil-test.",
        "<!-- Invoke the soil-test skill. -->",
        "Run `weed` in the shell.",
        "Invoke `Skill(yard:tend)`.",
    ],
)
def test_words_paths_and_the_source_itself_make_no_edge(edges, body):
    assert edges(body) == []


def test_the_steps_of_a_callee_are_its_own(edges):
    found = edges("Delegate to `pruner`:\n- Run /weed afterwards")
    assert [(name, call.relation) for name, call in found] == [("pruner", "invokes"), ("weed", "mentions")]


def test_every_calling_line_is_kept_but_only_the_first_mention(edges):
    found = edges("See `soil-test`.\nSpawn `pruner`.\n\nSee `soil-test` and `pruner`.\nThen spawn\n`pruner` again.")
    assert [(name, call.line) for name, call in found] == [("pruner", 6), ("pruner", 10), ("soil-test", 5)]


@pytest.mark.parametrize(
    ("body", "data"),
    [
        ("Spawn `pruner` with the data and results.", ()),
        ("Spawn `pruner` with tree_data, `results` and {payload}, then `output`.", ("tree_data", "results", "payload")),
        ("Gather tree_data.\n\nSpawn `pruner`, not `data-loader`.", ()),
        ("```\nTask(pruner, bed_results)\nkeep(bed_results, cut_output)\n```", ("bed_results", "cut_output")),
    ],
)
def test_the_data_passed_comes_from_the_block_of_the_call(edges, body, data):
    assert edges(body)[0][1].data == data


PIECES = [
    "Spawn ",
    "use the ",
    "`",
    "a-b",
    " agent",
    "\n",
    "\n\n",
    "- ",
    "  ",
    "|",
    "```",
    "Skill(",
    ")",
    "/",
    ":",
    "İ",
    "## ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_each_reference_is_on_its_line(text):
    lines = text.split("\n")
    for each in markdown_facts(text, "skill", Reading("claude-3"))[1].references:
        assert each.name in lines[each.line - 1]


def test_a_long_run_of_calls_without_markers_keeps_each_line(edges):
    found = edges('Task(subagent_type="yard:pruner")\n' * 60)
    assert [call.line for _, call in found] == list(range(5, 65))


def test_a_repeated_line_is_judged_by_its_own_setting(edges):
    line = "- Invoke the pruner agent\n"
    found = edges(f"{line}\nNever:\n{line}\n## Then\n{line}{line}")
    assert [call.line for _, call in found] == [5, 11, 12]


def test_a_file_with_too_many_names_is_past_a_limit(tmp_path):
    files = {"commands/huge.md": ("a-b " * 3_000 + "\n\n") * 7, "commands/go.md": "Run /huge.\n"}
    snapshot = load(plugin(tmp_path, files))
    (problem,) = snapshot.components["commands/huge.md"].read_problems
    assert problem.past_limit
    assert "20,000" in problem.message
    assert [call.target for call in snapshot.invocations] == ["commands/huge.md"]


def test_to_get_the_results_of_an_agent_is_not_to_start_it(edges):
    assert [call.relation for _, call in edges("Get the results from the `pruner` agent.")] == ["mentions"]
