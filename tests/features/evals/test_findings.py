import pytest
from pytest import approx

from tests.eval_builders import assessed, cost, counts, graded, kinds


def listed(*entries):
    return {"expectations": list(entries)}


@pytest.mark.parametrize(
    ("runs", "severity", "difficulty", "goal"),
    [
        ([counts(49, 100)], "High", "High", 0.79),
        ([counts(1, 2)], "Medium", "Medium", 0.8),
        ([counts(6, 10), counts(7, 10), counts(8, 10)], "Medium", "Medium", 1),
        ([counts(71, 100)], "Low", "Medium", 1),
        ([graded(a=0)], "High", "Low", 0.3),
        ([graded(a=0, b=1), graded(a=1, b=1), graded(a=1, b=1)], "Low", "Low", 1),
    ],
)
def test_low_scores(tmp_path, runs, severity, difficulty, goal):
    (weakness,) = assessed(tmp_path, {"e": [runs]}).weaknesses
    assert (weakness.kind, weakness.severity, weakness.difficulty) == ("low-score", severity, difficulty)
    assert weakness.goal.target == approx(goal)


def test_equal_rates_are_no_regression_whatever_the_rounding(tmp_path):
    sides = [[counts(1, 10), counts(7, 10)], [counts(4, 10), counts(4, 10)]]
    assert kinds(assessed(tmp_path, {"e": sides}).weaknesses) == [("low-score", "e")]


def test_a_regression_aims_at_the_baseline_and_keeps_its_side_effect(tmp_path):
    regression, side_effect = assessed(tmp_path, {"e": [graded(a=0, b=1), graded(a=1, b=1)]}).weaknesses
    assert (regression.kind, regression.severity, regression.goal.target) == ("regression", "Critical", 1)
    assert (side_effect.kind, side_effect.subject, side_effect.score) == ("side-effect", "a", 3)


def test_an_assertion_gets_only_the_first_kind_that_fits(tmp_path):
    evals = {"e": [graded(a=0, b=1), graded(a=1, b=0)], "f": [graded(a=0, b=1), graded(a=0, b=0)]}
    (weakness,) = assessed(tmp_path, evals).weaknesses
    assert (weakness.kind, weakness.evals, weakness.goal.current) == ("side-effect", ("e",), 2)


def test_core_by_failing_in_two_evals_whatever_the_case_and_spacing(tmp_path):
    evals = {
        name: [listed({"text": text, "passed": False})] for name, text in (("e", "Has  a Title"), ("f", "has a title"))
    }
    assert kinds(assessed(tmp_path, evals).weaknesses) == [("core-failure", "Has a Title")]


def test_core_by_its_mark(tmp_path):
    evals = {"e": [listed({"text": "a", "passed": False, "core": True})]}
    assert kinds(assessed(tmp_path, evals).weaknesses) == [("core-failure", "a")]


def test_numbers_are_no_identity_across_evals(tmp_path):
    evals = {name: [listed({"id": 1, "text": f"about {name}", "passed": False})] for name in "ef"}
    assert kinds(assessed(tmp_path, evals).weaknesses) == [("low-score", "e"), ("low-score", "f")]


def test_two_failures_in_five_runs_are_a_quick_win(tmp_path):
    runs = [graded(a=passed, b=1) for passed in (0, 0, 1, 1, 1)]
    (weakness,) = assessed(tmp_path, {"e": [runs, graded(a=1, b=0)]}).weaknesses
    assert (weakness.kind, weakness.quick_win) == ("repeated-failure", True)


def test_a_low_score_stays_when_it_is_more_severe_than_its_causes(tmp_path):
    found = assessed(tmp_path, {"e": [[graded(a=0), graded(a=0)]]}).weaknesses
    assert kinds(found) == [("low-score", "e"), ("repeated-failure", "a")]


@pytest.mark.parametrize(
    ("baseline", "tokens", "evals", "severities"),
    [(100, 125, 3, ["Medium"]), (95, 125, 3, ["Low"]), (100, 124, 3, []), (90, 140, 3, []), (100, 900, 2, [])],
)
def test_costly(tmp_path, baseline, tokens, evals, severities):
    sides = [cost(counts(1, 1), tokens), cost(counts(baseline, 100), 100)]
    found = assessed(tmp_path, dict.fromkeys("abc"[:evals], sides)).weaknesses
    assert [(each.kind, each.severity) for each in found] == [("costly", each) for each in severities]


def test_a_deviation_of_exactly_the_limit_is_not_inconsistent(tmp_path):
    found = assessed(tmp_path, {f"e{n}": [counts(n, 10)] for n in (6, 8, 10)}).weaknesses
    assert {each.kind for each in found} == {"low-score"}


def test_critical_comes_first_and_the_backlog_last_whatever_their_scores(tmp_path):
    evals = {f"poor-{n}": [counts(6, 10)] for n in range(5)}
    evals |= {"almost": [graded(a=0, b=1, c=1, d=1)], "worse": [counts(6, 10), counts(7, 10)]}
    assessment = assessed(tmp_path, evals)
    assert [each.subject for each in assessment.weaknesses] == ["worse", *(f"poor-{n}" for n in range(5)), "almost"]
    assert (len(assessment.suggestions), assessment.suggestions_cut) == (5, 2)


def test_strengths(tmp_path):
    evals = {
        "small": [cost(graded(a=1, b=1), 50), cost(graded(a=1, b=0), 100)],
        "large": [cost(graded(c=1), 50), cost(graded(c=0), 100)],
        "level": [graded(a=1), graded(a=1)],
    }
    assessment = assessed(tmp_path, evals)
    assert kinds(assessment.strengths) == [
        ("lift", "Overall"),
        ("consistency", "Consistent"),
        ("eval-lift", "large"),
        ("eval-lift", "small"),
        ("assertion", "c"),
        ("assertion", "b"),
        ("undiscriminating", "1 assertion"),
    ], "tokens are measured in two evals, too few for a saving"
    assert "cannot show further gains" in assessment.all_clear


def test_a_saving_is_a_strength(tmp_path):
    sides = [cost(counts(1, 2), 50, 9), cost(counts(1, 2), 100, 9)]
    assert kinds(assessed(tmp_path, dict.fromkeys("abc", sides)).strengths) == [("saving", "Fewer tokens")]
