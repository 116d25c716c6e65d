"""Every place that names a component or file, with its columns."""

import json

import pytest

from tests.builders import load, page, plugin, write

AGENT = "agents/log-reader.md"


def places(root, target, snapshot=None):
    """Each as its file, the text at its span and at its name, its form and whether it is sure."""
    found = []
    for each in (snapshot or load(root)).occurrences.to(target):
        line = (root / each.path).read_text("utf-8-sig").split("\n")[each.span.line - 1]
        whole, name = (line[span.column - 1 : span.end_column - 1] for span in (each.span, each.name_span))
        assert whole == each.text
        found.append((each.path, whole, name, each.form, each.sure))
    return found


def kit(root, files):
    return plugin(root, {AGENT: page("log-reader"), **files})


def test_each_use_of_a_name_is_kept(tmp_path):
    body = (
        "Start the `log-reader` agent, then 🙂 log-reader again.\n\n> - Unlike kit:log-reader, log-reader-two waits.\n"
    )
    root = kit(tmp_path, {"skills/a/SKILL.md": page("a", body)})
    assert places(root, AGENT) == [
        (AGENT, "log-reader", "log-reader", "definition", True),
        (AGENT, "log-reader", "log-reader", "name", True),
        ("skills/a/SKILL.md", "log-reader", "log-reader", "call", True),
        ("skills/a/SKILL.md", "log-reader", "log-reader", "name", True),
        ("skills/a/SKILL.md", "kit:log-reader", "log-reader", "name", True),
    ]


@pytest.mark.parametrize(
    ("path", "content", "written", "sure"),
    [
        ("README.md", "Ask @agent-kit:log-reader.\n", "kit:log-reader", True),
        ("README.md", "\ufeffSee [it](agents/log-reader.md).\r\n", "agents/log-reader.md", True),
        ("README.md", "log-reader를 호출한다\n", "log-reader", True),
        ("hooks/hooks.json", {"hooks": {"SubagentStop": [{"matcher": "^kit:log-reader$"}]}}, "kit:log-reader", True),
        ("docs/list.json", {"agents": ["./agents/log-reader.md"]}, "./agents/log-reader.md", True),
        ("scripts/go.sh", 'agent="log-reader"\n', "log-reader", False),
        ("README.md", "Results go to out/log-reader.txt\n", "log-reader", False),
    ],
)
def test_files_that_are_no_component_count(tmp_path, path, content, written, sure):
    found = [each for each in places(kit(tmp_path, {path: content}), AGENT) if each[0] == path]
    assert [(whole, name, is_sure) for _, whole, name, _, is_sure in found] == [(written, "log-reader", sure)]


def test_an_ordinary_word_is_sure_only_where_it_is_marked(tmp_path):
    root = plugin(
        tmp_path, {"skills/plan/SKILL.md": "Work.\n", "README.md": "A good plan helps. Type /plan or `plan`."}
    )
    assert [each[-1] for each in places(root, "skills/plan/SKILL.md")] == [False, True, True]


def test_a_namesake_in_another_plugin_is_left_out(tmp_path):
    for name in ("one", "two"):
        plugin(tmp_path / name, {AGENT: page("log-reader"), "README.md": "`log-reader` or two:log-reader"}, name)
    found = [each[:2] for each in places(tmp_path, f"one/{AGENT}") if each[0].endswith("README.md")]
    assert found == [("one/README.md", "log-reader")]


def test_a_path_through_a_skills_folder_names_the_skill_and_the_file(tmp_path):
    files = {
        "skills/pack/SKILL.md": page("other", "Read references/how.md.\n"),
        "skills/pack/references/how.md": "So.\n",
        "commands/go.md": "Read ${CLAUDE_PLUGIN_ROOT}/skills/pack/references/how.md.\n",
    }
    root = plugin(tmp_path, files)
    assert [each[0::2][:2] for each in places(root, "skills/pack/SKILL.md") if each[3] == "path"] == [
        ("commands/go.md", "pack")
    ]
    assert [each[0] for each in places(root, "skills/pack/references/how.md")] == [
        "commands/go.md",
        "skills/pack/SKILL.md",
    ]
    links = load(root).occurrences.links("commands/go.md", "commands/go.md")
    assert [target for _link, target in links] == ["skills/pack/references/how.md"]


def test_a_position_gives_what_is_named_there(tmp_path):
    occurrences = load(kit(tmp_path, {"README.md": "One.\nUse kit:log-reader now.\n"})).occurrences
    found = [(each := occurrences.at("README.md", 2, column)) and each.target for column in (2, 5, 19, 22)]
    assert found == [None, AGENT, AGENT, None]
    assert occurrences.at("README.md", 9, 1) is occurrences.at("absent.md", 1, 1) is None


@pytest.mark.parametrize(
    "body",
    [
        "## Start the `log-reader` agent ##\n",
        "> 1. Wait, and then\n>    start the log-reader agent.\n",
        "  | Need | Invoke |\n  |---|---|\n  | Logs | `log-reader` |\n",
        'Do this:\n\n```\n  Task(subagent_type="kit:log-reader")\n```\n',
        "- Start the log-reader agent.\n\n---\n\n-   Start the log-reader agent.\n",
    ],
)
def test_an_edge_has_the_span_of_its_name(tmp_path, body):
    text = page("a", body)
    calls = load(kit(tmp_path, {"skills/a/SKILL.md": text})).calls["skills/a/SKILL.md"]
    assert calls
    for call in calls:
        assert text.split("\n")[call.line - 1][call.span.column - 1 : call.span.end_column - 1] == call.name


def test_graph_to_lists_every_occurrence(run, tmp_path):
    write(kit(tmp_path, {}), {"commands/go.md": "Start the log-reader agent.\nThank log-reader.\n"})
    found = json.loads(run("graph", tmp_path, "--to", "log-reader", "--format", "json").stdout)["occurrences"]
    assert [
        (each["line"], each["column"], each["end_column"]) for each in found if each["path"] == "commands/go.md"
    ] == [
        (1, 11, 21),
        (2, 7, 17),
    ]
    assert "commands/go.md:2:7" in run("graph", tmp_path, "--to", "log-reader").stdout
