"""Sequences of numbered headings, and of tags such as `<step>`."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from tuiapp.core.facts.phases.sequences.sections import Section
from tuiapp.core.facts.phases.sequences.sequence import Sequence, Step
from tuiapp.core.facts.phases.sequences.titles import Marker, read_marker
from tuiapp.core.model.outline import Outline

_HEADING = re.compile(r"(#{1,6}) +(.*)")
_STEP_TAG = re.compile(r"(?:phase|stage|step)(?:[-_]?(\d+[a-z]?)(?:[-_](.+))?)?", re.IGNORECASE)
_NUMBER_ATTRIBUTE = re.compile(r"""\b(?:n|number|id)=["']?(\d[\w.]{0,5})""")
_NAME_ATTRIBUTE = re.compile(r"""\b(?:name|title|goal|id)=(["'])(?!\d+\1)(.+?)\1""")


def heading_sequences(outline: Outline, sections: list[Section]) -> list[Sequence]:
    sequences: list[Sequence] = []
    growing: dict[tuple[Section | None, str, int], Sequence] = {}
    owners: dict[Section, Section | None] = {}
    firsts: dict[Section, Marker] = {}
    for section in sections:
        marker = section.marker
        if not marker or not section.parent:
            continue
        step = Step(section.line, section.text, section.parent, section.end_line, marker, is_heading=True)
        owner = owners[section] = _owner(section, firsts.setdefault(section.parent, marker), owners)
        # Authors vary the depth of `Phase` headings, but bare numbers only count on at one depth.
        # `Phase X1` starts a route of its own, between the shared phases.
        route = marker.written[0] if marker.written[0].isalpha() and marker.written[-1].isdigit() else ""
        key = owner, marker.family + route, 0 if marker.explicit else section.level
        if key in growing and _continues(growing[key].steps[-1], step):
            growing[key].steps.append(step)
        elif sequences and _is_next_sibling(sequences[-1].steps[-1], step):
            growing[key] = sequences[-1]
            growing[key].steps.append(step)
        else:
            is_marked = marker.explicit or _subdivides(marker, section.parent.marker)
            growing[key] = Sequence("marked_headings" if is_marked else "numbered_headings", [step])
            sequences.append(growing[key])
    for sequence in sequences:
        _recover_stranded(outline, sequence)
    return _with_preludes(sequences)


def _owner(section: Section, first: Marker, owners: dict[Section, Section | None]) -> Section | None:
    """The numbered heading that this one is a sub-step of. `Phase 1` nested in `Phase 0` is none of its.

    `first` is the marker of the first numbered heading among its siblings.
    """
    around = next((each for each in section.outward() if each is not section and each.marker), None)
    outer = around and around.marker
    if around and outer and first.explicit and first.family == outer.family:
        return owners[around] if first.number[0] == outer.number[0] + 1 else around
    return around


def _subdivides(marker: Marker, outer: Marker | None) -> bool:
    """As `2a.` does under `Step 2`."""
    return bool(outer and outer.explicit and marker.number[:-1] == outer.number)


def _continues(last: Step, step: Step) -> bool:
    assert last.marker and step.marker
    before, now = last.marker.number, step.marker.number
    if step.holder is last.holder:
        return now > before or now[0] > 1
    return now > before and now[0] <= before[0] + (2 if step.marker.explicit else 1)


def _is_next_sibling(last: Step, step: Step) -> bool:
    """Authors drop or change the keyword midway: `Phase 0`, then `1.` at the same depth."""
    assert last.marker and step.marker
    return (
        step.holder is last.holder
        and step.marker.number[0] == last.marker.number[0] + 1
        and last.limit + 1 == step.line
    )


def _with_preludes(sequences: list[Sequence]) -> list[Sequence]:
    """Join a lone `Step 0` to the `Phase 1` that follows it."""
    joined: list[Sequence] = []
    prelude: Sequence | None = None
    for sequence in sequences:
        if prelude and prelude.end_line < sequence.line:
            if sequence.form == "marked_headings" and sequence.first_number == 1:
                joined.remove(prelude)
                sequence.steps.insert(0, prelude.steps[0])
            prelude = None
        if not joined and sequence.form == "marked_headings" and len(sequence.steps) == 1 and not sequence.first_number:
            prelude = sequence
        joined.append(sequence)
    return joined


def _recover_stranded(outline: Outline, sequence: Sequence) -> None:
    """Take back the headings that a badly nested fence swallowed: those whose numbers the sequence lacks."""
    steps = sequence.steps
    reach = sequence.end_line if sequence.form == "marked_headings" else steps[-1].line
    first, last_block = (bisect_left(outline.blocks, at, key=lambda each: each.line) for at in (sequence.line, reach))
    for block in outline.blocks[first:last_block]:
        if block.kind != "fence":
            continue
        position = bisect_left(steps, block.line, key=lambda step: step.line)
        last, following = steps[position - 1], steps[position] if position < len(steps) else None
        found = list(_fenced_steps(outline, block.line, block.end_line, last))
        if found and _fills_gap([last, *found], following):
            steps[position:position] = found


def _fenced_steps(outline: Outline, line: int, end_line: int, last: Step) -> Iterator[Step]:
    assert last.marker
    depth = len(outline.lines[last.line - 1].lstrip().partition(" ")[0])
    for number, text in enumerate(outline.lines[line:end_line], line + 1):
        if text[:1] == "#" and (heading := _HEADING.match(text)) and len(heading[1]) == depth:
            marker = read_marker(heading[2])
            if marker and marker.family == last.marker.family:
                yield Step(number, heading[2], last.holder, max(last.limit, end_line), marker, is_heading=True)


def _fills_gap(steps: list[Step], following: Step | None) -> bool:
    """A template in a fence counts from 1 again; a swallowed heading counts on."""
    markers = [step.marker for step in (*steps, following) if step and step.marker]
    counts_on = all(
        before.number < now.number and now.number[0] <= before.number[0] + 1
        for before, now in pairwise(markers[: len(steps)])
    )
    return counts_on and (not following or markers[-2].number < markers[-1].number)


def tag_sequences(outline: Outline, sections: list[Section]) -> Iterator[Sequence]:
    for section in sections:
        steps = [
            _tag_step(outline, child, section, tag)
            for child in section.children
            if not child.level and (tag := _STEP_TAG.fullmatch(child.text))
        ]
        if len(steps) > 1:
            yield Sequence("marked_headings", steps)


def _tag_step(outline: Outline, tag: Section, holder: Section, name: re.Match[str]) -> Step:
    numbered = _NUMBER_ATTRIBUTE.search(outline.lines[tag.line - 1][:300])
    title = _tag_title(outline, tag, name[2])
    marker = Marker("step", (1,), numbered[1] if numbered else name[1] or "", title, True)
    return Step(tag.line, title, holder, tag.end_line + 1, marker, is_heading=True)


def _tag_title(outline: Outline, tag: Section, suffix: str | None) -> str:
    named = _NAME_ATTRIBUTE.search(outline.lines[tag.line - 1][:300])
    if name := (named[2] if named else suffix):
        return name if " " in name else re.sub("[-_]", " ", name).capitalize()
    opening = next((text for text in outline.lines[tag.line : tag.end_line] if text), tag.text)
    text = re.sub(r"</?\w+>", "", opening[:300]).strip("# \t")
    marker = read_marker(text)
    return (marker.rest if marker else text) or tag.text
