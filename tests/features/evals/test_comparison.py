import pytest

from tests.eval_builders import analysed, cost, counts, graded, iteration, kinds

SIDE_EFFECT = {"e": [graded(a=0, b=1), graded(a=1, b=0)]}
SPREAD = {"a": [counts(1, 1)], "b": [counts(1, 1)], "c": [counts(1, 1)], "d": [counts(0, 1)]}
COSTLY = dict.fromkeys("abc", (cost(counts(1, 1), 200), cost(counts(1, 1), 100)))


def compared(root, before, after):
    return analysed(iteration(iteration(root, before), after, "iteration-2")).comparison


def test_figures_are_over_the_shared_evals(tmp_path):
    before = {"a": [cost(counts(1, 2), 100)], "gone": [cost(counts(0, 2), 900)]}
    comparison = compared(tmp_path, before, {"a": [cost(counts(2, 2), 80)], "added": [counts(0, 2)]})
    assert (comparison.pass_rate.change, comparison.tokens.change) == (0.5, -20)
    assert (comparison.direction, comparison.evals_not_retested) == ("too few evals to show a trend", ["gone"])
    assert {fate: kinds(found) for fate, found in comparison.weaknesses.items() if found} == {
        "resolved": [("low-score", "a")],
        "new": [("low-score", "added")],
        "not_retested": [("low-score", "gone")],
    }


@pytest.mark.parametrize(
    ("before", "after", "kind", "fate"),
    [
        (SIDE_EFFECT, SIDE_EFFECT, "side-effect", "remaining"),
        (SIDE_EFFECT, {"e": [graded(a=1, b=1)]}, "side-effect", "resolved"),
        (SIDE_EFFECT, {"e": [graded(b=1)]}, "side-effect", "not_retested"),
        (SIDE_EFFECT, {"e": [graded(a=0, b=1)]}, "side-effect", "changed"),
        ({"e": [counts(1, 2), counts(2, 2)]}, {"e": [counts(1, 2)]}, "regression", "not_retested"),
        ({"e": [counts(1, 2), counts(2, 2)]}, {"e": [counts(2, 2), counts(2, 2)]}, "regression", "resolved"),
        ({"e": [counts(3, 4)]}, {"e": [counts(1, 4), counts(2, 4)]}, "low-score", "changed"),
        ({"e": [graded(a=0, b=1)]}, {"e": [graded(b=1)]}, "low-score", "not_retested"),
        (SPREAD, {name: [counts(1, 1)] for name in "abc"}, "inconsistent", "not_retested"),
        (SPREAD, {name: [counts(1, 1)] for name in "abcd"}, "inconsistent", "resolved"),
        (COSTLY, dict.fromkeys("abc", (counts(1, 1),)), "costly", "not_retested"),
        (COSTLY, dict.fromkeys("abc", (cost(counts(1, 1), 100),) * 2), "costly", "resolved"),
    ],
)
def test_what_became_of_a_weakness(tmp_path, before, after, kind, fate):
    fates = compared(tmp_path, before, after).weaknesses
    assert [name for name, found in fates.items() if any(each.kind == kind for each in found)] == [fate]


def test_flips_follow_an_eval_that_was_renumbered(tmp_path):
    before = {"eval-1-login": [graded(a=0, b=1)], "eval-2-logout": [graded(a=1, b=1)], "eval-3": [graded(a=0)]}
    after = {"eval-2-login": [graded(a=1, b=0)], "eval-1-logout": [graded(a=1, b=1)], "eval-3": [graded(a=1)]}
    comparison = compared(tmp_path, before, after)
    flips = [(each.assertion, each.eval, each.passes) for each in comparison.flips]
    assert flips == [("a", "eval-2-login", True), ("a", "eval-3", True), ("b", "eval-2-login", False)]
    assert comparison.direction == "improving"
