import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import write
from tests.eval_builders import analysed, benchmark_run, cost, counts, graded, iteration
from tuiapp.features.evals import disk
from tuiapp.features.evals.analysis import NoResults
from tuiapp.features.evals.records import read_cost, read_run
from tuiapp.report.evals.data import evals_data
from tuiapp.report.evals.markdown import evals_markdown
from tuiapp.report.evals.text import evals_text

BENCHMARK = "iteration-1/benchmark.json"
RUN = "iteration-1/login/with_skill"


def evals_of(path):
    return {each.name: each for each in analysed(path).assessment.iteration.evals}


@pytest.mark.parametrize(
    ("grading", "rate", "doubted"),
    [
        ({"summary": {"passed": 1, "total": 4, "pass_rate": 0.9}}, 0.25, False),
        ({"summary": {"pass_rate": 0.9}}, 0.9, False),
        ({"summary": {"pass_rate": "75%"}}, 0.75, False),
        ({"passed": 3, "failed": 1}, 0.75, False),
        (graded(a=1, b=0), 0.5, False),
        (graded(a=1, b=0) | counts(2, 2), 1, True),
        (graded(a=1, b=0, c=1) | {"summary": {"pass_rate": 0.67}}, 0.67, False),
        (graded(a=1) | {"result": {"passed": 0, "total": 0, "pass_rate": 0.0}}, 1, False),
        ({"expectations": [{"text": "a", "passed": True}, {"text": "b", "passed": "false"}]}, 1, True),
        ({"assertion_results": [{"text": "a", "status": "PASS"}, {"text": "b", "status": "fail"}]}, 0.5, False),
        ([{"description": "a", "pass": False}], 0, False),
        ({"summary": {"pass_rate": float("nan")}}, None, False),
    ],
)
def test_pass_rate_of_a_grading(grading, rate, doubted):
    run = read_run(grading, "grading.json")
    assert (run.pass_rate, bool(run.doubt)) == (rate, doubted)


@pytest.mark.parametrize(
    ("timing", "tokens", "seconds"),
    [
        ({"total_tokens": 9, "total_duration_seconds": 1, "duration_seconds": 2, "duration_ms": 3000}, 9, 1),
        ({"total_tokens": 0, "total_duration_seconds": 0, "duration_seconds": 2, "duration_ms": 3000}, None, 2),
        ({"total_tokens": -4, "duration_ms": 3500}, None, 3.5),
        ({"total_tokens": True, "duration_ms": None}, None, None),
        ({"total_tokens": 10**400, "elapsed_ms": 500}, None, 0.5),
    ],
)
def test_cost_of_a_run(timing, tokens, seconds):
    run = read_cost(timing, "timing.json")
    assert (run.tokens, run.seconds) == (tokens, seconds)


def test_folders_win_and_the_benchmark_supplies_the_rest(tmp_path):
    runs = [
        benchmark_run(7, "with_skill", 1, 4, "Sign In", tokens=999, time_seconds=30),
        benchmark_run(7, "without_skill", 2, 4, "Sign In"),
        benchmark_run(8, "with_skill", 4, 4, "Sign Out"),
    ]
    files = {
        f"{RUN}/grading.json": cost(counts(3, 4), tokens=50),
        f"{RUN}/timing.json": {"total_tokens": 100, "duration_ms": 0},
        f"{RUN}/eval_metadata.json": {"eval_id": 7},
        BENCHMARK: {"runs": runs},
    }
    evals = evals_of(write(tmp_path, files))
    assert list(evals) == ["login", "Sign Out"]
    skill = evals["login"].skill
    assert (skill.pass_rate, skill.tokens, skill.seconds, evals["login"].baseline.pass_rate) == (0.75, 100, 30, 0.5)


@pytest.mark.parametrize(
    ("folder", "eval_id", "name"),
    [
        ("eval-2", 2, "Top months"),
        ("eval-02", "eval-2", None),
        ("eval-2-sales", 2, None),
        ("top-months", 5, "Top Months!"),
        ("eval-top-months", "top-months", None),
        ("eval-3-tier-plan", 9, "3-tier plan"),
        ("runs/eval-2", "2", None),
    ],
)
def test_a_folder_and_a_benchmark_run_are_one_eval(tmp_path, folder, eval_id, name):
    iteration(tmp_path, {folder: [counts(1, 2)]})
    runs = [benchmark_run(eval_id, "without_skill", 1, 4, name), benchmark_run(3, "with_skill", 1, 1, "other")]
    evals = evals_of(write(tmp_path, {BENCHMARK: {"runs": runs}}))
    assert sorted(each.lift or 0 for each in evals.values()) == [0, 0.25]


def test_a_renumbered_copy_of_a_run_counts_once_but_another_run_counts(tmp_path):
    iteration(tmp_path, {"eval-1": [graded(a=0, b=1)], "eval-2": [graded(a=1, b=1)]})
    runs = [benchmark_run(each, "with_skill", 1, 2, number=2) for each in (1, 2)]
    evals = evals_of(write(tmp_path, {BENCHMARK: {"runs": runs}}))
    assert [len(each.skill.runs) for each in evals.values()] == [1, 2]


def test_a_benchmark_with_no_names_is_recognised_by_its_gradings(tmp_path):
    gradings = {"eval-login": graded(a=0, b=1), "eval-logout": graded(a=1, b=1)}
    iteration(tmp_path, {name: [grading] for name, grading in gradings.items()})
    runs = [{"eval_id": n, "configuration": "with_skill", **each} for n, each in enumerate(gradings.values())]
    assert list(evals_of(write(tmp_path, {BENCHMARK: {"runs": runs}}))) == list(gradings)


def test_roles_go_by_name(tmp_path):
    sides = {"new_skill": 4, "old_skill": 1, "baseline": 2, "with_skill (iter4)": 0, "outputs": 0}
    write(tmp_path, {f"iteration-1/a/{side}/grading.json": counts(passed, 4) for side, passed in sides.items()})
    assessment = analysed(tmp_path).assessment
    read = assessment.iteration
    assert (read.skill_side, read.baseline_side, assessment.figures.lift.value) == ("new_skill", "baseline", 0.5)
    assert read.ignored == ("old_skill", "with_skill (iter4)")


def test_a_compact_baseline_is_the_baseline_of_the_folders(tmp_path):
    iteration(tmp_path, {"eval-0": [counts(2, 2), counts(1, 2)]}, baseline="old_skill")
    results = [{"eval_id": 0, "with_skill": {"pass_rate": 1, "tokens": 30}, "baseline": {"pass_rate": 1, "tokens": 20}}]
    figures = analysed(write(tmp_path, {BENCHMARK: {"eval_results": results}})).assessment.figures
    assert (figures.lift.value, figures.token_overhead.value) == (0.5, 0.5)


def test_timing_left_beside_the_run_folders_is_the_first_runs(tmp_path):
    iteration(tmp_path, {"login": [[counts(1, 2)]]})
    write(tmp_path, {f"{RUN}/timing.json": {"total_tokens": 70}, f"{RUN}/grading.json": counts(2, 2)})
    skill = evals_of(tmp_path)["login"].skill
    assert (len(skill.runs), skill.pass_rate, skill.tokens) == (1, 0.5, 70)


def test_one_grading_for_both_sides(tmp_path):
    both = {"with_skill": graded(a=1), "without_skill": graded(a=0)}
    assert evals_of(write(tmp_path, {"iteration-1/login/grading.json": both}))["login"].lift == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"expectations": [{"text": "a", "pas', "not valid JSON"),
        ("", "it is empty"),
        (b'{"a": "\xff"}', "not UTF-8"),
        ("[" * 100_000, "nests too deep"),
        ("null", "no graded assertions and no pass rate"),
        ({"verdict": "fine"}, "no graded assertions and no pass rate"),
        ({"summary": {"pass_rate": 85}}, "outside 0 to 1"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_file_is_named_once_and_the_rest_is_used(tmp_path, content, cause):
    iteration(tmp_path, {"good": [counts(1, 1)]})
    analysis = analysed(write(tmp_path, {f"{RUN}/grading.json": content}))
    (warning,) = analysis.warnings
    assert warning.startswith(f"{RUN}/grading.json ")
    assert cause in warning
    assert analysis.assessment.figures.pass_rate.value == 1


def test_pipes_and_huge_files_are_not_read(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "RESULT_BYTES", 100)
    iteration(tmp_path, {"login": [counts(1, 1)]})
    write(tmp_path, {BENCHMARK: " " * 101})
    os.mkfifo(tmp_path / RUN / "timing.json")
    assert [each.rpartition(": ")[2] for each in analysed(tmp_path).warnings] == [
        "it has 101 bytes, and the limit is 100",
        "it is not a regular file",
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    text = json.dumps(graded(größe=1, b=0), indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    write(tmp_path, {"my results/iteration-1/é v/with_skill/grading.json": text.encode(encoding)})
    assert [row.name for row in analysed(tmp_path).assessment.grid] == ["b", "größe"]


KEYS = """runs eval_results run_summary summary metadata result timing expectations with_skill without_skill baseline
configuration eval_id eval_name run_number id text passed total pass_rate tokens duration mean stddev evidence"""
LEAVES = st.none() | st.booleans() | st.integers(-1, 4) | st.floats() | st.sampled_from(["with_skill", "", "?", "\x1b"])
VALUES = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner)
)
RUNS = st.lists(
    st.builds(
        lambda key, value: benchmark_run(1, "with_skill", 1, 2) | {key: value}, st.sampled_from(KEYS.split()), VALUES
    ),
    max_size=3,
)


@given(VALUES | st.fixed_dictionaries({"runs": RUNS}), VALUES)
def test_any_json_gives_a_report_or_the_layouts(tmp_path, benchmark, value):
    files = {f"{RUN}/{name}.json": json.dumps(value) for name in ("grading", "timing", "eval_metadata")}
    try:
        analysis = analysed(write(tmp_path, {BENCHMARK: json.dumps(benchmark), **files}))
    except NoResults as error:
        assert "expected iteration-N" in str(error)
    else:
        assert 0 <= json.loads(json.dumps(evals_data(analysis), allow_nan=False))["figures"]["pass_rate"] <= 1
        assert "\x1b" not in evals_text(analysis) + evals_markdown(analysis)
