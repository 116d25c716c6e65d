"""Which wordings are calls. Each text is the body of a skill in a plugin that has the components of `CAST`."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import load, page, plugin
from training.examples import CAST, read_examples, write_plugin
from tuiapp.core.facts.markdown import markdown_facts
from tuiapp.core.model.facts import Reading


@pytest.fixture
def edges(tmp_path):
    def of(body):
        snapshot = load(
            plugin(
                tmp_path,
                {**dict.fromkeys(CAST, "Do the work.\n"), "skills/tend/SKILL.md": page("tend", body + "\n")},
                name="yard",
            )
        )
        return [(snapshot.components[call.target].name, call) for call in snapshot.calls["skills/tend/SKILL.md"]]

    return of


@pytest.fixture(scope="module")
def invented(tmp_path_factory):
    return load(write_plugin(tmp_path_factory.mktemp("yard")))


def named_in(text):
    """The components that an example names, however it spells them."""
    words = re.sub(r"[\W_]+", "-", text.lower(), flags=re.ASCII)
    return {path for path in CAST if f"-{re.split('[/.]', path)[1]}-" in f"-{words}-"}


@pytest.mark.parametrize("example", list(read_examples()), ids=lambda each: f"{each.answer} {each.idiom}")
def test_each_idiom_is_read_as_it_is_meant(invented, example):
    found = invented.calls[example.path]
    called = {each.target for each in found if each.relation == "invokes"}
    possible = {each.target for each in found if each.possible}
    assert {each.target for each in found} - {None} == named_in(example.text)
    if example.answer == "mention":
        assert called == set()
    else:
        assert (called if example.answer == "call" else called | possible) >= named_in(example.text)


@pytest.mark.parametrize(
    ("body", "rule", "evidence"),
    [
        ("subagent_type: yard:pruner", "call-syntax", "syntax"),
        ("Use yard:soil-test on the bed.", "imperative", "prefixed"),
        ("Launch the `pruner` agent.", "imperative", "marked"),
        ("Use `soil-test` to measure the acidity.", "imperative", "prose"),
        ("Follow skills/water/SKILL.md.", "read-and-follow", "marked"),
        ("Never:\n- Cut trees (delegate to the `pruner` agent)", "redirect", "marked"),
        ("- **Agent**: `pruner`", "hand-over", "marked"),
        ("Delegates to:\n- `pruner` for trees", "listed", "marked"),
        ("| Case | Delegate to |\n|-|-|\n| Lawns | leaf-raker |", "routing-table", "prose"),
    ],
)
def test_a_call_says_how_it_is_written_and_how_plainly(edges, body, rule, evidence):
    assert [(call.relation, call.rule, call.evidence) for _, call in edges(body)] == [("invokes", rule, evidence)]


def test_a_scored_edge_says_which_features_decided_it(edges):
    ((_, call),) = edges("Do not invoke `soil-test`.")
    assert (call.relation, call.possible, call.rule) == ("mentions", False, "negation")
    assert "clause: not" in call.reasons
    assert "verb: order" in edges("Invoke `soil-test`.")[0][1].reasons
    assert edges("Skill(yard:soil-test)")[0][1].reasons == ()


def test_a_possible_call_is_a_mention_at_its_own_line_and_no_alarm(tmp_path, run):
    body = "See `/sow-seeds`.\n\n- Empty bed → sow-seeds\n\n- Full bed → long-gone\n"
    files = {"agents/tender.md": page("tender", body, tools="Read"), "commands/sow-seeds.md": page("sow-seeds")}
    found = json.loads(run("analyze", plugin(tmp_path, files), "--format", "json").stdout)
    assert [(each["relation"], each["possible"], each["line"]) for each in found["edges"]] == [("mentions", True, 8)]
    assert [each for each in found["findings"] if each["severity"] != "advice"] == []


def test_an_order_in_a_sample_is_never_more_than_possible(edges):
    body = "## Examples\n\n### Step 1\n\nYou must spawn these:\n\n1. Spawn the `pruner` agent via Task."
    assert [call.relation for _, call in edges(body)] == ["mentions"]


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
def test_each_reference_is_at_its_span(text):
    lines = text.split("\n")
    for passage in markdown_facts(text, "skill", Reading("claude-3"))[1].passages:
        for each in passage.references:
            span = passage.span_of(each)
            assert lines[span.line - 1][span.column - 1 : span.end_column - 1] == each.name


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
