"""Sequences within one section's own text: ordered lists, and lines such as `**Step 2:** Sort`."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tuiapp.core.facts.phases.sequences.sections import Section
from tuiapp.core.facts.phases.sequences.sequence import Form, Sequence, Step
from tuiapp.core.facts.phases.sequences.titles import Marker, plain, read_marker
from tuiapp.core.model.outline import Block, Outline

_MAY_BE_MARKED = re.compile(r"(?!\[[ xX]\])[^\w`]{0,8}(?:\d|\w{4,8} ?\d|(?i:phase|stage|step)|(?=\w)[^\x00-\x7f])")
_INSERTED = re.compile(r"\d{1,2}(?:\.\d|[a-z])[.)]? ")
_INSERTED_BOLD = re.compile(r" {1,2}\d{1,2}\.\d\.? \*\*")


def line_sequences(outline: Outline, sections: list[Section]) -> list[Sequence]:
    sequences: list[Sequence] = []
    for section in sections:
        for found in _of_section(outline, section):
            for earlier in sequences[-5:]:
                if (at := _resumption(earlier, found)) is not None:
                    earlier.steps += found.steps[at:]
                    del found.steps[at:]
            if found.steps:
                sequences.append(found)
    return [_promoted(each) for each in sequences if len(each.steps) > 1]


def _resumption(earlier: Sequence, later: Sequence) -> int | None:
    """Where `later` breaks its own count to go on with that of `earlier`, which a subheading interrupted."""
    holder = later.steps[0].holder if later.steps else None
    if not holder or holder.parent is not earlier.steps[0].holder or holder.marker or earlier.form != later.form:
        return None
    wanted = earlier.steps[-1].count + 1
    counts = [0, *(step.count for step in later.steps)]
    return next((at for at, (before, now) in enumerate(pairwise(counts)) if now == wanted != before + 1), None)


def _of_section(outline: Outline, section: Section) -> list[Sequence]:
    growing: dict[str, Sequence] = {}
    sequences = []
    lead_in = ""
    for block in section.blocks:
        if block.kind not in ("item", "paragraph") or block.quoted:
            continue
        may_count = block.number is not None or block.end_line > block.line or _MAY_BE_MARKED.match(block.text)
        for form, step in _steps(outline, block, section) if may_count else ():
            assert step.marker
            key = form + step.marker.family
            if key in growing and _continues(growing[key], step, interrupted=bool(lead_in)):
                growing[key].steps.append(step)
            else:
                growing[key] = Sequence(form, [step], plain(lead_in[-200:]))
                sequences.append(growing[key])
        lead_in = outline.lines[block.end_line - 1] if block.depth == 0 else ""
    _end_at_next(sequences)
    return sequences


def _steps(outline: Outline, block: Block, section: Section) -> Iterator[tuple[Form, Step]]:
    def step(line: int, text: str, marker: Marker) -> Step:
        return Step(line, text, section, section.text_end(line), marker)

    first = block.line
    if block.kind == "item":
        first += 1
        if block.depth == 1 and block.number is not None:
            yield (
                "list",
                step(block.line, block.text, Marker("digit", (block.number,), str(block.number), block.text, True)),
            )
        elif block.depth == 1 and (marker := _marker(block.text)) and marker.explicit:
            yield "marked_lines", step(block.line, block.text, marker)
    # A line that follows a list or a paragraph without a blank line is part of it, but not to its author.
    for number in range(first, block.end_line + 1):
        text = outline.lines[number - 1]
        if block.depth and text[:1] in " \t" and not _INSERTED_BOLD.match(text):
            continue
        if marker := _marker(text := text.strip()):
            if marker.explicit:
                yield "marked_lines", step(number, text, marker)
            elif _INSERTED.match(text):
                yield "list", step(number, text, marker)
            elif marker.family == "digit":
                yield "numbered_lines", step(number, text, marker)


def _marker(text: str) -> Marker | None:
    marker = read_marker(text) if _MAY_BE_MARKED.match(text) else None
    if marker and not marker.separated and not (text.startswith("**") and marker.rest[2:3].isupper()):
        return None
    return marker


def _continues(sequence: Sequence, step: Step, interrupted: bool) -> bool:
    last = sequence.steps[-1].marker
    assert last and step.marker
    if step.marker.number > last.number:
        return True
    # A list may number every item 1, or repeat a number by mistake.
    return sequence.form == "list" and (step.marker.number[0] > 1 or (last.number == (1,) and not interrupted))


def _end_at_next(sequences: list[Sequence]) -> None:
    """A sequence ends where the next of its form starts."""
    following: dict[Form, int] = {}
    for sequence in reversed(sequences):
        last = sequence.steps[-1]
        last.limit = max(last.line, min(last.limit, following.get(sequence.form, last.limit + 1) - 1))
        following[sequence.form] = sequence.line


def _promoted(sequence: Sequence) -> Sequence:
    """A list whose items all say `Phase 1` and so on is explicit, and its titles start after that."""
    if sequence.form == "list" and _marker(sequence.steps[0].text):
        markers = [_marker(step.text) for step in sequence.steps]
        if all(marker and marker.explicit for marker in markers):
            sequence.form = "marked_lines"
            for step, marker in zip(sequence.steps, markers, strict=True):
                step.marker = marker
    return sequence


def nested_list(blocks: list[Block], holder: Section, end_line: int) -> Sequence | None:
    """The ordered list inside one item, from that item's blocks."""
    items = [block for block in blocks if block.kind == "item" and block.depth == 2 and block.number is not None]
    return Sequence("list", [Step(item.line, item.text, holder, end_line) for item in items]) if items[1:] else None
