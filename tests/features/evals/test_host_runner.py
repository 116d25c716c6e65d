import pytest

from tests.builders import write
from tests.eval_builders import analysed
from tuiapp.features.evals.analysis import NoResults

EARLY, LATE = "2026-01-01T10-00-00-000Z", "2026-01-02T10-00-00-000Z"


def run(score, seconds=4, **fields):
    graders = [
        {"name": "criteria", "passed": score == 1, "weight": 3, "explanation": "The judge's reason."},
        {"name": "fired", "passed": False, "scored": False},
    ]
    return {"score": score, "passed": score == 1, "durationSeconds": seconds, "graders": graders, **fields}


def result(*arms, **fields):
    cases = [{"name": f"case-{name}", "runsPerCase": 3, "arms": each} for name, each in zip("abc", arms, strict=False)]
    return {"schemaVersion": 1, "suite": {"plugins": [{"name": "kit"}]}, "cases": cases, **fields}


def results(root, **by_time):
    times = {"early": EARLY, "late": LATE}
    return write(root, {f"evals/results/{times[key]}/aggregate-result.json": each for key, each in by_time.items()})


def test_the_rate_is_the_weighted_score_and_there_are_no_tokens(tmp_path):
    analysis = analysed(results(tmp_path, early=result({"with": [run(1), run(0.25)], "without": [run(0, 2)]})))
    figures, (case,) = analysis.assessment.figures, analysis.assessment.iteration.evals
    assert (analysis.skill_name, analysis.warnings) == ("kit", [])
    assert (figures.lift.value, figures.time_overhead.value, figures.token_overhead.value) == (0.625, 1, None)
    assert [[each.text for each in one.assertions] for one in case.skill.runs] == [["case-a: criteria"]] * 2


def test_graders_that_share_a_name_across_cases_are_different_assertions(tmp_path):
    analysis = analysed(results(tmp_path, early=result({"with": [run(0)]}, {"with": [run(0)]})))
    assert [len(each.evals) for each in analysis.assessment.weaknesses] == [1, 1]


def test_finished_results_are_compared_and_an_unfinished_one_is_not(tmp_path):
    results(tmp_path, early=result({"with": [run(0)]}), late=result({"with": [run(1)]}))
    assert analysed(tmp_path).comparison
    assert analysed(tmp_path / f"evals/results/{EARLY}/aggregate-result.json").assessment.figures.pass_rate.value == 0
    results(tmp_path, late=result({"with": [run(1)]}, partial=True, partialReason="cost_ceiling"))
    analysis = analysed(tmp_path)
    assert (analysis.assessment.iteration.name, analysis.comparison) == (LATE, None)
    assert "unfinished (cost_ceiling)" in analysis.warnings[0]


def test_a_run_with_an_error_counts_and_one_that_skipped_graders_is_not_compared(tmp_path):
    arms = {"with": [run(1, error="timed out")], "without": [run(0, skippedPaidGraders=True)]}
    analysis = analysed(results(tmp_path, early=result(arms)))
    assert (analysis.assessment.figures.pass_rate.value, analysis.assessment.figures.lift.value) == (1, None)
    assert ["skipped its paid graders" in analysis.warnings[0], "timed out" in analysis.warnings[1]] == [True, True]


def test_a_result_may_have_any_name(tmp_path):
    write(tmp_path, {"out.json": result({"with": [run(0.5)]}), "other.json": {"cases": 1}})
    assert analysed(tmp_path / "out.json").assessment.figures.pass_rate.value == 0.5
    with pytest.raises(NoResults, match="shape is unknown"):
        analysed(tmp_path / "other.json")
