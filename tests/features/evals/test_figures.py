import pytest
from pytest import approx

from tests.builders import write
from tests.eval_builders import analysed, assessed, cost, counts, iteration

THREE = {"a": [counts(4, 4)], "b": [counts(3, 4)], "c": [counts(2, 4)]}


def test_evals_weigh_the_same_whatever_their_runs(tmp_path):
    figures = assessed(tmp_path, {"a": [[counts(1, 1)] * 3], "b": [counts(0, 10)]}).figures
    assert figures.pass_rate.value == 0.5


def test_comparisons_use_only_evals_with_both_sides(tmp_path):
    assessment = assessed(
        tmp_path,
        {
            "a": [cost(counts(4, 4), 150, 10), cost(counts(2, 4), 100)],
            "b": [cost(counts(3, 4), 9000), cost(counts(3, 4), 0, 5)],
            "c": [cost(counts(0, 4), 9000)],
        },
    )
    figures = assessment.figures
    assert (figures.lift.value, figures.lift.evals) == (0.25, 2)
    assert (figures.token_overhead.value, figures.token_overhead.evals) == (0.5, 1)
    assert (figures.time_overhead.value, figures.time_overhead.reason) == (None, "no eval has seconds on both sides")
    assert figures.cost_effectiveness.value == 0.5
    assert assessment.notes == ["The baseline covers 2 of 3 evals: too few evals to show a trend in the lift."]


@pytest.mark.parametrize("tokens", [100, 80])
def test_a_saving_has_no_cost_effectiveness(tmp_path, tokens):
    figure = assessed(tmp_path, {"a": [cost(counts(2, 2), tokens), cost(counts(1, 2), 100)]}).figures.cost_effectiveness
    assert (figure.value, figure.reason) == (None, "no extra tokens")


def test_a_baseline_is_never_borrowed(tmp_path):
    iteration(tmp_path, {"a": [counts(1, 2), counts(2, 2)]})
    figures = analysed(iteration(tmp_path, {"a": [counts(1, 2)]}, "iteration-2")).assessment.figures
    absent = (figures.lift, figures.token_overhead, figures.time_overhead, figures.cost_effectiveness)
    assert {(each.value, each.reason) for each in absent} == {(None, "no baseline")}


@pytest.mark.parametrize(("mean", "consistency", "source"), [(0.76, 0.9, "stored"), (0.7601, 0.75, "sample")])
def test_the_stored_deviation_counts_only_if_the_stored_mean_agrees(tmp_path, mean, consistency, source):
    summary = {"with_skill": {"pass_rate": {"mean": mean, "stddev": 0.1}}}
    figures = assessed(write(tmp_path, {"iteration-1/benchmark.json": {"run_summary": summary}}), THREE).figures
    assert (figures.pass_rate.value, figures.consistency.value, figures.deviation_source) == (0.75, consistency, source)


def test_stored_means_stand_in_when_there_are_no_runs(tmp_path):
    def side(rate, tokens):
        return {"pass_rate": {"mean": rate, "stddev": 0.05}, "tokens": {"mean": tokens}, "time_seconds": {"mean": 0}}

    summary = {"old_skill": side(0.5, 100), "with_skill": side(0.8, 120), "delta": {"pass_rate": "-0.30"}}
    benchmark = {"metadata": {"evals_run": [1, 2, 3]}, "runs": [], "run_summary": summary}
    assessment = analysed(write(tmp_path, {"benchmark.json": benchmark})).assessment
    figures = assessment.figures
    assert (figures.lift.value, figures.cost_effectiveness.value, figures.consistency.value) == approx((0.3, 1.5, 0.95))
    assert figures.time_overhead.value is None
    assert "stored means" in assessment.notes[0]
