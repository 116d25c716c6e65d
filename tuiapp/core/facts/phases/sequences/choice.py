"""Which sequence is a body's procedure, and which are its sub-steps."""

from typing import Literal

from tuiapp.core.facts.phases.sequences.sequence import Form, Sequence
from tuiapp.core.facts.phases.sequences.vocabulary import purpose_of_lead_in
from tuiapp.core.model.snapshot import grouped

Place = Literal["announced", "hinted", "top", "within", "local", "overview", "topic", "aside"]
"""Where a sequence stands: under a heading or lead-in that announces a procedure, or hints at one; under no heading
but the title; in a subsection of the procedure; announced inside one topic, or in the opening; in a topic;
 in rules, examples and such."""

_ANY = -1.0
_NEEDS: dict[Form, dict[Place, tuple[float, float]]] = {
    "marked_headings": {
        **dict.fromkeys(("announced", "hinted", "top", "within"), (_ANY, 0)),
        "local": (_ANY, 0.15),
        "topic": (_ANY, 0.15),
        "aside": (_ANY, 0.6),
    },
    "marked_lines": {
        **dict.fromkeys(("announced", "top", "within"), (_ANY, 0)),
        "hinted": (_ANY, 0.05),
        "overview": (_ANY, 0),
        "local": (_ANY, 0.2),
        "topic": (_ANY, 0.3),
    },
    "numbered_headings": {
        "announced": (0, 0),
        "hinted": (0.4, 0),
        "top": (0.45, 0.15),
        "within": (0.5, 0),
        "local": (0.5, 0.2),
        "topic": (0.7, 0.2),
    },
    "numbered_lines": {
        "announced": (0, 0),
        "hinted": (0.5, 0),
        "top": (0.5, 0),
        "within": (0.5, 0),
        "local": (0.5, 0.3),
        "topic": (0.7, 0.3),
    },
    "list": {
        "announced": (0, 0),
        "hinted": (0.4, 0),
        "top": (0.6, 0),
        "within": (0.6, 0),
        "local": (0.25, 0.15),
        "overview": (0.4, 0),
        "topic": (0.7, 0.4),
    },
    "named": {"announced": (0.5, 0), "top": (0.7, 0.3)},
    "fallback": {"announced": (0.3, 0)},
    "bullets": {"announced": (0.75, 0.2)},
    "chained": dict.fromkeys(("announced", "hinted", "top", "within", "local", "topic"), (_ANY, 0)),
}
"""For each form and place: the least `action`, and the least share of the body, that make it a procedure."""

_FORM_WEIGHTS: dict[Form, float] = {
    "marked_headings": 6,
    "marked_lines": 3.5,
    "numbered_headings": 3.5,
    "numbered_lines": 2.5,
    "chained": 4.5,
    "named": 1.5,
    "list": 1,
    "fallback": -5,
    "bullets": -6,
}
"""A form below 0 is a last resort, and hides no sequence that follows it."""
_PLACE_WEIGHTS: dict[Place, float] = {
    "announced": 3,
    "top": 2,
    "within": 2,
    "hinted": 1.5,
    "local": 0.5,
    "overview": 0,
    "topic": 0,
    "aside": -2,
}
_SHARE_WEIGHT = 3
_FRAGMENT_PENALTY = 5
_LEAST_SUB_STEP_ACTION = 0.5


def choose_procedure(sequences: list[Sequence], body_lines: int) -> Sequence | None:
    """`sequences` are in file order."""
    best: Sequence | None = None
    best_weight = 0.0
    covered = 0
    places = {sequence: _place(sequence) for sequence in sequences}
    menus = _menus(places)
    for sequence, place in places.items():
        if sequence in menus:
            continue
        share = (sequence.end_line - sequence.line + 1) / body_lines
        if (sequence.line <= covered and not _outranks(sequence, best)) or not _qualifies(sequence, place, share):
            continue
        weight = _FORM_WEIGHTS[sequence.form] + _PLACE_WEIGHTS[place] + _SHARE_WEIGHT * share + sequence.action
        if len(sequence.steps) == 1 or sequence.first_number > 1:
            weight -= _FRAGMENT_PENALTY
        if len(sequence.steps) > 1 and _FORM_WEIGHTS[sequence.form] > 0:
            covered = max(covered, sequence.end_line)
        if best is None or (weight > best_weight and not _side_by_side(best, sequence)):
            best, best_weight = sequence, weight
    return best


def choose_sub_steps(inside: list[Sequence]) -> Sequence | None:
    """Of the sequences inside one phase, the first of the most explicit form."""
    fitting = (each for each in inside if len(each.steps) > 1 and _reads_as_steps(each))
    return max(fitting, key=lambda each: _FORM_WEIGHTS[each.form], default=None)


def _reads_as_steps(sequence: Sequence) -> bool:
    marker = sequence.steps[0].marker
    if sequence.form.startswith("marked") or (marker and len(marker.number) > 1):
        return True
    if sequence.is_decision:
        return False
    return sequence.action >= _LEAST_SUB_STEP_ACTION and purpose_of_lead_in(sequence.lead_in) != "aside"


def _menus(places: dict[Sequence, Place]) -> set[Sequence]:
    """Lists in several neighbouring topics are the operations of a menu: no sequence spans them."""
    lists = (each for each, place in places.items() if each.form == "list" and place == "local")
    neighbours = grouped(lists, lambda each: each.steps[0].holder.parent).values()
    return {each for group in neighbours if len({each.steps[0].holder for each in group}) > 1 for each in group}


def _outranks(inner: Sequence, outer: Sequence | None) -> bool:
    """Steps inside a sequence are its sub-steps, unless mere names or a list's loose end hold real markers."""
    return bool(outer and outer.form in ("named", "list") and inner.form.startswith("marked"))


def _qualifies(sequence: Sequence, place: Place, share: float) -> bool:
    needs = _NEEDS[sequence.form].get(place)
    if not needs or share < needs[1]:
        return False
    if len(sequence.steps) == 1:
        marker = sequence.steps[0].marker
        return bool(marker and marker.explicit and marker.separated and sequence.first_number == 1)
    if sequence.first_number > 1 and sequence.form != "marked_headings":
        return False
    return needs[0] == _ANY or (sequence.action >= needs[0] and not sequence.is_decision)


def _side_by_side(first: Sequence, other: Sequence) -> bool:
    """Of several whole workflows in neighbouring sections, the first stands for the skill."""
    one, two = first.steps[0].holder, other.steps[0].holder
    alike = first.form == other.form and len(first.steps) > 1 and _place(first) == _place(other)
    return alike and one.parent is two.parent


def _place(sequence: Sequence) -> Place:
    # A lone first step may stand apart, so the second tells where the sequence lives.
    holder = sequence.steps[min(1, len(sequence.steps) - 1)].holder
    purposes = ["topic" if each.marker else each.purpose for each in holder.outward()]
    if (lead_in := purpose_of_lead_in(sequence.lead_in)) != "topic" and purposes[:1] != ["procedure"]:
        purposes.insert(0, lead_in)
    if purposes[-1:] == ["opening"] and len(purposes) > 1:
        return "overview" if purposes[0] == "procedure" else "topic"
    purposes = ["topic" if each == "opening" else each for each in purposes]
    if not purposes:
        return "top"
    if "aside" in purposes:
        # A bold label may have started a new subject under the heading.
        return "topic" if lead_in == "procedure" else "aside"
    inner, *outer = purposes
    if inner == "topic":
        return "within" if purposes[-1] == "procedure" else "topic"
    if "topic" in outer:
        return "within" if purposes[-1] == "procedure" else "local"
    return "announced" if "procedure" in purposes else "hinted"
