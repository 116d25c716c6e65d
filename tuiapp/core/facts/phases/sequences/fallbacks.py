"""Steps written as a table, a fenced list or bullets. These count only under a heading that announces them."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.facts.phases.sequences.purposes import promises_order
from tuiapp.core.facts.phases.sequences.sections import Section
from tuiapp.core.facts.phases.sequences.sequence import Sequence, Step
from tuiapp.core.facts.phases.sequences.titles import plain, read_marker
from tuiapp.core.facts.phases.sequences.wording import is_rule
from tuiapp.core.model.outline import Block, Outline

PLAIN_FENCES = ("", "text", "txt", "plaintext", "pseudocode")
_BARE_NUMBER = re.compile(r"\d{1,2}")
_FEWEST = 3


def fallback_sequences(outline: Outline, section: Section) -> Iterator[Sequence]:
    yield from _counting([step for block in section.blocks if block.kind == "row" for step in _row(block, section)])
    for block in section.blocks:
        if block.kind == "fence" and block.text in PLAIN_FENCES:
            yield from _counting(list(_fenced(outline, block, section)))
    if promises_order(section.text):
        yield from _bullets(section)


def _counting(steps: list[Step]) -> Iterator[Sequence]:
    numbers = [step.marker.number for step in steps if step.marker]
    if len(steps) >= _FEWEST and numbers == sorted(set(numbers)):
        yield Sequence("fallback", steps)


def _row(row: Block, section: Section) -> Iterator[Step]:
    """The first cell has the number, and the title too unless the second has it."""
    first, second, *_ = (*(cell.strip() for cell in row.text.strip("|").split("|", 2)), "")
    marker = read_marker(f"{plain(first)}." if _BARE_NUMBER.fullmatch(plain(first)) else first)
    if marker:
        yield Step(row.line, first, section, row.line, replace(marker, rest=marker.rest or second))


def _fenced(outline: Outline, fence: Block, section: Section) -> Iterator[Step]:
    for number, text in enumerate(outline.lines[fence.line : fence.end_line], fence.line + 1):
        if text[:1].isalnum() and (marker := read_marker(text)):
            yield Step(number, text, section, fence.end_line, marker)


def _bullets(section: Section) -> Iterator[Sequence]:
    items = [block for block in section.blocks if block.kind == "item" and block.depth == 1]
    if len(items) >= _FEWEST and not any(item.number is not None or is_rule(plain(item.text)) for item in items):
        yield Sequence("bullets", [Step(item.line, item.text, section, section.text_end(item.line)) for item in items])
