"""Which sequence is a body's procedure, and which are its sub-steps."""

from typing import Literal, NamedTuple

from tuiapp.core.facts.phases.sequences.purposes import is_start_up, purpose_of_lead_in
from tuiapp.core.facts.phases.sequences.sequence import Form, Sequence
from tuiapp.core.facts.phases.sequences.wording import UNREAD
from tuiapp.core.model.snapshot import grouped

Place = Literal["announced", "top", "within", "hinted", "sole", "account", "local", "topic", "aside"]


class _Terms(NamedTuple):
    weight: float
    """What it adds to a sequence's claim to be the procedure."""
    action: float = 0
    """The least `action` that it needs."""
    share: float = 0
    """The least share of the body that it needs."""


_PLACES: dict[Place, _Terms] = {
    "announced": _Terms(3),  # under a heading or lead-in that announces a procedure
    "top": _Terms(2, 0.45),  # under no heading but the title
    "within": _Terms(2, 0.5),  # in a subsection of the procedure
    "hinted": _Terms(1.5, 0.4),  # under a heading that often holds one
    "sole": _Terms(1, 0.6, 0.05),  # the body's only sequence, in a main section of any name
    "account": _Terms(0.5, 0.1),  # under a heading such as "What it does"
    "local": _Terms(0.5, 0.2, 0.15),  # announced, but inside one topic
    "topic": _Terms(0, 0.7, 0.3),
    "aside": _Terms(-2, 1, 1.2),  # in rules, examples and such
}
"""Headings need only half the share."""
_FORMS: dict[Form, _Terms] = {
    "marked_headings": _Terms(6),
    "chained": _Terms(4.5),
    "marked_lines": _Terms(3.5),
    "numbered_headings": _Terms(3.5, 0.45, 0.1),
    "numbered_lines": _Terms(2.5, 0.45),
    "named": _Terms(1.5, 0.75),
    "list": _Terms(1),
    "fallback": _Terms(-5, 0.3),
    "bullets": _Terms(-6, 0.75, 0.2),
}
"""A form that weighs less than 0 is a last resort, and hides no sequence that follows it."""
_WEAK = ("named", "fallback", "bullets")
"""These count only where they are announced. The others need nothing of their own there."""
_SHARE_WEIGHT = 3
_FRAGMENT_PENALTY = 5
_SMALLEST_RIVAL = 10
"""A sequence this many times shorter than its neighbour is a summary, and no workflow of its own."""
_LEAST_SUB_STEP_ACTION = 0.5


def choose_procedure(sequences: list[Sequence], body_lines: int, is_english: bool) -> Sequence | None:
    """`sequences` are in file order."""
    best: Sequence | None = None
    best_weight = 0.0
    covered = 0
    places = {sequence: _place(sequence) for sequence in sequences}
    if sole := _sole(places, body_lines):
        places[sole] = "sole"
    menus = _menus(places)
    for sequence, place in places.items():
        if sequence.is_template and best:
            break  # a template has slipped its fence, and may run on to the end
        if sequence in menus or (sequence.line <= covered and not _outranks(sequence, best)):
            continue
        share = sequence.share_of(body_lines)
        if not _qualifies(sequence, place, share, is_english):
            continue
        weight = _FORMS[sequence.form].weight + _PLACES[place].weight + _SHARE_WEIGHT * share + sequence.action
        weight -= _FRAGMENT_PENALTY * (2 if len(sequence.steps) == 1 else sequence.first_number > 1)
        if len(sequence.steps) > 1 and _FORMS[sequence.form].weight > 0:
            covered = max(covered, sequence.end_line)
        if best is None or (weight > best_weight and not _side_by_side(best, sequence)):
            best, best_weight = sequence, weight
    return best


def choose_sub_steps(inside: list[Sequence]) -> Sequence | None:
    """Of the sequences inside one phase, the first of the most explicit form."""
    fitting = (each for each in inside if len(each.steps) > 1 and _reads_as_steps(each))
    return max(fitting, key=lambda each: _FORMS[each.form].weight, default=None)


def _reads_as_steps(sequence: Sequence) -> bool:
    marker = sequence.steps[0].marker
    if sequence.form.startswith("marked") or (marker and len(marker.number) > 1):
        return True
    if sequence.is_decision:
        return False
    return sequence.action >= _LEAST_SUB_STEP_ACTION and purpose_of_lead_in(sequence.lead_in) != "aside"


def _menus(places: dict[Sequence, Place]) -> set[Sequence]:
    """Lists in several neighbouring topics are the operations of a menu: no sequence spans them."""
    lists = (each for each, place in places.items() if each.form == "list" and _is_local(each, place))
    neighbours = grouped(lists, lambda each: each.steps[0].holder.parent).values()
    return {each for group in neighbours if len({each.steps[0].holder for each in group}) > 1 for each in group}


def _is_local(sequence: Sequence, place: Place) -> bool:
    return place == "local" or (place == "topic" and purpose_of_lead_in(sequence.lead_in) == "procedure")


def _outranks(inner: Sequence, outer: Sequence | None) -> bool:
    """Steps inside a sequence are its sub-steps, unless they are marked and it only stands around or beside them."""
    if not outer or outer.form.startswith("marked") or not inner.form.startswith("marked"):
        return False
    return outer.form in ("named", "list") or inner.steps[0].holder is outer.steps[0].holder


def _sole(places: dict[Sequence, Place], body_lines: int) -> Sequence | None:
    """The sequence that is the procedure by its place alone, whatever its heading says and in any language."""
    rivals = [each for each, place in places.items() if place != "aside"]
    outermost = [each for each in rivals if each is rivals[0] or each.line > rivals[0].end_line]
    if len(outermost) != 1 or places[only := outermost[0]] != "topic":
        return None
    is_main = len(list(only.steps[0].holder.outward())) == 1
    # A lead-in most often says that the list is for one case, so such a list must be much of the body.
    is_general = not only.lead_in or only.share_of(body_lines) >= _PLACES["topic"].share
    return only if is_main and is_general and len(only.steps) > 2 else None


def _qualifies(sequence: Sequence, place: Place, share: float, is_english: bool) -> bool:
    if sequence.is_template or (sequence.form in _WEAK and place != "announced"):
        return False
    by_form = _FORMS[sequence.form] if place != "announced" or sequence.form in _WEAK else _Terms(0)
    is_echo = sequence.first_number > 1 and place in ("within", "hinted")
    by_place = _PLACES["topic" if is_echo else place]
    least_share = max(by_form.share, by_place.share / (2 if sequence.steps[0].is_heading else 1))
    if share < least_share and (sequence.form != "chained" or place == "aside"):
        return False
    if len(sequence.steps) == 1:
        marker = sequence.steps[0].marker
        return bool(marker and marker.explicit and marker.separated and sequence.first_number == 1)
    if sequence.first_number > 1 and sequence.form != "marked_headings":
        return False
    if sequence.form in ("marked_headings", "marked_lines", "chained"):
        return True
    action = sequence.action if is_english else _PLACES["sole"].action if place == "sole" else UNREAD
    return action >= max(by_form.action, by_place.action) and not sequence.is_decision and not sequence.is_chapters


def _side_by_side(first: Sequence, other: Sequence) -> bool:
    """Of several whole workflows in neighbouring sections, the first stands for the skill."""
    one, two = first.steps[0].holder, other.steps[0].holder
    alike = first.form == other.form and len(first.steps) > 1 and _place(first) == _place(other)
    is_whole = _SMALLEST_RIVAL * (first.end_line - first.line) >= other.end_line - other.line
    return alike and is_whole and one.parent is two.parent and not is_start_up(one.text)


def _place(sequence: Sequence) -> Place:
    # A lone first step may stand apart, so the second tells where the sequence lives.
    holder = sequence.steps[min(1, len(sequence.steps) - 1)].holder
    purposes = ["topic" if each.marker else each.purpose for each in holder.outward()]
    if (lead_in := purpose_of_lead_in(sequence.lead_in)) != "topic" and purposes[:1] != ["procedure"]:
        purposes.insert(0, lead_in)
    if not purposes:
        return "top"
    if "aside" in purposes:
        # A bold label may have started a new subject under the heading.
        return "topic" if lead_in == "procedure" else "aside"
    inner, *outer = purposes
    if inner == "topic" or (inner == "hint" and outer[-1:] == ["procedure"]):
        return "within" if purposes[-1] == "procedure" else "topic"
    if "topic" in outer:
        return "within" if purposes[-1] == "procedure" else "local"
    if inner == "account":
        return "account"
    return "announced" if "procedure" in purposes else "hinted"
