import json

import pytest

from tests.builders import load, page, plugin
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.files import edits
from tuiapp.features.routing.cases import keep_request, read_suite

SKILLS = {f"skills/{name}/SKILL.md": page(name) for name in ("bake", "brew")}
OWN = "skills/bake/evals/trigger-evals.json"
ONE = [{"query": "a loaf", "should_trigger": True}]


def read(root, files, focus="."):
    suite = read_suite(load(plugin(root, SKILLS | files) / focus))
    cases = [(each.query, each.component and each.component.name, each.should_trigger) for each in suite.cases]
    return cases, [(each.path, each.line, each.message) for each in suite.problems]


def keep(root, files, name="bake", request='a "rye" 面包'):
    snapshot = load(plugin(root, SKILLS | files))
    edit = keep_request(snapshot, snapshot.find(name), request)
    edits.apply(root, edits.preview(root, edit))
    return edit.files[0].path


@pytest.mark.parametrize(
    "path",
    [
        OWN,
        "skills/bake/evals/trigger_eval.json",
        "skills/bake/evals/set.json",
        "evals/triggers/bake.json",
        "evals/bake/trigger-evals.json",
        "evals/bake.json",
    ],
)
def test_each_place_names_its_skill(tmp_path, path):
    others = {"skills/bake/evals/evals.json": {"evals": [{"prompt": "x"}]}, "evals/bake/trigger-results.json": ONE}
    assert read(tmp_path, {path: ONE, **others}) == ([("a loaf", "bake", True)], [])


def test_prompts_with_an_expected_skill(tmp_path):
    tests = [{"prompt": "ale", "expected_skill": "kit:brew"}, {"prompt": "rain", "expected_skill": None}]
    cases, problems = read(tmp_path, {"evals/trigger-evals.json": {"tags": ["x"], "cases": tests}, OWN: tests})
    assert cases == [("ale", "brew", True), ("rain", None, False), ("ale", "brew", True), ("rain", "bake", False)]
    assert problems == []


def test_only_the_tests_under_the_path_run(tmp_path):
    files = {"evals/triggers/bake.json": ONE, "evals/triggers/brew.json": "["}
    assert read(tmp_path, files, "skills/bake") == ([("a loaf", "bake", True)], [])


def test_a_fault_has_its_line_and_the_rest_run(tmp_path):
    lines = ['{"query": "a", "should_trigger": "yes"}', '{"should_trigger": true}', "7", '{"query": "b"}']
    lines += ['{"query": "c", "expected_skill": "gone"}', json.dumps(ONE[0])]
    files = {OWN: "\ufeff[\r\n" + ",\r\n".join(lines) + "]", "evals/triggers/brew.json": "[\n\n{]"}
    cases, problems = read(tmp_path, files | {"evals/triggers/gone.json": ONE})
    assert cases == [("a loaf", "bake", True)]
    assert sorted(each[:2] for each in problems) == [
        ("evals/triggers/brew.json", 3),
        ("evals/triggers/gone.json", 1),
        *((OWN, line) for line in range(2, 7)),
    ]


def test_a_link_out_of_the_repository_is_not_read(tmp_path):
    (tmp_path / "outside.json").write_text(json.dumps(ONE))
    (tmp_path / "kit" / OWN).parent.mkdir(parents=True)
    (tmp_path / "kit" / OWN).symlink_to(tmp_path / "outside.json")
    assert read(tmp_path / "kit", {}) == ([], [])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[]\n", '[\n  {"query": Q, "should_trigger": true}\n]\n'),
        (
            '[{"query":"x","should_trigger":false}]',
            '[{"query":"x","should_trigger":false},{"query":Q,"should_trigger":true}]',
        ),
        (
            '\ufeff[\r\n\t{ "query": "x", "should_trigger": true }\r\n]',
            '\ufeff[\r\n\t{ "query": "x", "should_trigger": true },\r\n\t{ "query": Q, "should_trigger": true }\r\n]',
        ),
        (
            '{"evals": [\n  {\n    "prompt": "x",\n    "expected_skill": null\n  }\n]}',
            '{"evals": [\n  {\n    "prompt": "x",\n    "expected_skill": null\n  },\n'
            '  {\n    "prompt": Q,\n    "expected_skill": "bake"\n  }\n]}',
        ),
    ],
)
def test_a_kept_request_is_written_like_the_others(tmp_path, before, after):
    assert keep(tmp_path, {OWN: before}) == OWN
    assert (tmp_path / OWN).read_bytes().decode() == after.replace("Q", r'"a \"rye\" 面包"')


@pytest.mark.parametrize(
    ("files", "name", "path"),
    [
        ({}, "bake", OWN),
        ({"evals/triggers/brew.json": ONE}, "bake", "evals/triggers/bake.json"),
        ({"skills/brew/evals/trigger_eval.json": ONE}, "bake", "skills/bake/evals/trigger_eval.json"),
        ({"agents/cook.md": page("cook")}, "cook", "evals/triggers/cook.json"),
    ],
)
def test_a_first_test_goes_where_the_siblings_keep_theirs(tmp_path, files, name, path):
    assert keep(tmp_path, files, name, "rye") == path
    assert ("rye", name, True) in read(tmp_path, {})[0]


@pytest.mark.parametrize(("content", "message"), [(json.dumps(ONE), "already"), ("[\n{", ":2: it is not valid JSON")])
def test_a_repeat_or_a_broken_file_is_refused(tmp_path, content, message):
    with pytest.raises(SkillscapeError, match=message):
        keep(tmp_path, {OWN: content}, request="a  loaf ")
    assert (tmp_path / OWN).read_text() == content
