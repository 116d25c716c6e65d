import re

from tuiapp.core.link.wording.score import WEIGHTS
from tuiapp.core.model.calls import Call
from tuiapp.core.model.span import on_line
from tuiapp.report.call_reasons import call_reasons


def worded(*reasons, **fields):
    fields = {"relation": "invokes", "rule": "imperative", **fields}
    return call_reasons(
        Call(caller="a", source="a", span=on_line(1, 0, 1), target="b", name="b", reasons=reasons, **fields)
    )


def test_features_become_clauses_and_none_is_said_twice():
    said = worded("name: object", "name: code, object", "lead-in: run verb")
    assert said == "A call: an order names it; it is in backticks; a verb like “run” in the lead-in."
    assert worded(relation="mentions", rule="example") == "Not a call: it stands in an example."


def test_every_feature_has_words():
    for feature in re.findall(r"\t(.+: .+)", WEIGHTS.read_text("utf-8")):
        assert re.fullmatch(r"A call: \S.* .*\.", worded(feature)) and feature not in worded(feature)
