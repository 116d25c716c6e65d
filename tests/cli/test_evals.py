import json

import pytest

from tests.builders import write
from tests.eval_builders import counts, graded, iteration

SECTIONS = ["1. Strengths", "2. Weaknesses", "3. Improvement Suggestions", "4. Priority"]


def report(run, path):
    return json.loads(run("evals", path, "--format", "json").stdout)


def test_compact_benchmark_with_one_eval(run, tmp_path):
    result = {
        "eval_id": "eval-0",
        "with_skill": {"pass_rate": 0.75, "tokens": 45230, "duration": 32.15},
        "baseline": {"pass_rate": 0.5, "tokens": 38400, "duration": 28.9},
    }
    summary = {"pass_rate": {"mean": 0.75, "stddev": 0.1}}
    write(tmp_path, {"benchmark.json": {"skill_name": "pdf", "summary": summary, "eval_results": [result]}})
    data = report(run, tmp_path / "benchmark.json")
    assert (data["schema"], data["skill_name"]) == (1, "pdf")
    assert data["figures"] == {
        "pass_rate": 0.75,
        "baseline_pass_rate": 0.5,
        "lift": 0.25,
        "token_overhead": 0.1779,
        "time_overhead": 0.1125,
        "cost_effectiveness": 1.4056,
        "consistency": None,
    }
    assert data["basis"]["consistency"] == {"reason": "too few evals to show a trend"}
    (suggestion,) = data["suggestions"]
    assert (suggestion["severity"], suggestion["goal"]["current"], suggestion["goal"]["target"]) == ("Low", 0.75, 1)


def test_run_folders_against_an_old_skill(run, tmp_path):
    evals = {
        "eval-0": [[counts(4, 4), counts(3, 4)], [counts(2, 4), counts(2, 4)]],
        "eval-1": [[counts(1, 4), counts(2, 4)], [counts(3, 4), counts(3, 4)]],
        "eval-2": [[counts(3, 5), counts(3, 5)], [counts(3, 5), counts(2, 5)]],
    }
    data = report(run, iteration(tmp_path, evals, baseline="old_skill"))
    assert list(data["figures"].values()) == [0.6167, 0.5833, 0.0333, None, None, None, 0.7496]
    assert data["configurations"]["baseline"] == "old_skill"
    assert [(each["subject"], each["severity"], each["priority"]["score"]) for each in data["weaknesses"]] == [
        ("eval-1", "Critical", 0.6667),
        ("pass rate", "Medium", 0.6667),
        ("eval-2", "Medium", 0.3333),
        ("eval-0", "Low", 0.1667),
    ]


@pytest.mark.parametrize(("output_format", "prefix"), [("text", ""), ("markdown", "## ")])
def test_the_four_sections_always_appear(run, tmp_path, output_format, prefix):
    root = iteration(tmp_path / "pdf-workspace", {"a": [graded(a=1)]})
    summary = {"with_skill": {"pass_rate": {"mean": 1}}}
    write(root, {"iteration-1/benchmark.json": {"metadata": {"skill_name": "<skill-name>"}, "run_summary": summary}})
    result = run("evals", root, "--format", output_format)
    lines = result.stdout.splitlines()
    assert result.exit_code == 0
    assert lines[0].endswith("Skill Analysis Report: pdf")
    assert [line.removeprefix(prefix) for line in lines if line.removeprefix(prefix) in SECTIONS] == SECTIONS
    assert result.stdout.count("No weakness found in this data") == 3
    assert "n/a (no baseline)" in result.stdout


def test_text_from_results_stays_text(run, tmp_path):
    text = "a | b\n# <b>[x](y)</b> \x1b[31m \ud800"
    grading = {"expectations": [{"text": text, "passed": False, "evidence": text}]}
    output = run("evals", iteration(tmp_path, {"x|y": [grading]}), "--format", "markdown").stdout
    assert r"| 1 | Low score: x\|y | Cover “a \| b # \<b\>\[x\](y)\</b\> ␛\[31m �” |" in output
    assert "<b>" not in output


@pytest.mark.parametrize("name", ["empty", "missing", "broken", "empty/notes.txt"])
def test_nothing_readable_lists_the_layouts(run, tmp_path, name):
    write(tmp_path, {"empty/notes.txt": "", "broken/iteration-1/benchmark.json": "{"})
    result = run("evals", tmp_path / name)
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (2, "")
    assert "benchmark.json (compact or skill-creator's)" in line
    assert ("iteration-1/benchmark.json is skipped" in line) == (name == "broken")


def test_an_unknown_iteration_lists_the_known_ones(run, tmp_path):
    result = run("evals", iteration(tmp_path, {"a": [counts(1, 1)]}), "--iteration", "7")
    assert (result.exit_code, result.stderr) == (2, "skillscape: there is no iteration '7'; there are: iteration-1\n")
