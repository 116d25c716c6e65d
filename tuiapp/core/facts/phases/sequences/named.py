"""Sequences without numbers: headings or bold labels that only their meaning puts in order."""

import re
from collections.abc import Iterator

from tuiapp.core.facts.phases.sequences.purposes import purpose_of
from tuiapp.core.facts.phases.sequences.sections import Section
from tuiapp.core.facts.phases.sequences.sequence import Sequence, Step
from tuiapp.core.facts.phases.sequences.titles import bold_lead, plain
from tuiapp.core.facts.phases.sequences.wording import action_score, are_operations
from tuiapp.core.model.outline import Outline

_LINK = re.compile(r" ?(?:→|->|=>|⇒|➜|-|, ) ?")
_STAGE_NAME = re.compile(r" (?:phase|stage|step)(?:$|[:*]| [-–—(])|^(?:phase|stage|step):")
_FEWEST = 3


def named_sequences(outline: Outline, section: Section) -> Iterator[Sequence]:
    announced = section.purpose == "procedure"
    if announced:
        yield from _labels(section)
    if len(section.children) < 2:
        return
    steps = [
        Step(child.line, child.text, section, child.end_line, is_heading=True)
        for child in section.children
        if child.level and not child.marker
    ]
    stages = [index for index, step in enumerate(steps) if _STAGE_NAME.search(step.text[:200].lower())]
    if len(stages) >= 2 and (announced or section.is_title or stages[-1] - stages[0] + 1 >= _FEWEST):
        yield Sequence("chained", steps[stages[0] : stages[-1] + 1])
    elif len(steps) >= _FEWEST:
        if chain := _chain(outline, section, steps):
            yield Sequence("chained", chain)
        elif announced and (orders := _orders(steps)):
            yield Sequence("named", orders)


def _chain(outline: Outline, section: Section, steps: list[Step]) -> list[Step]:
    """The headings that the section's title or opening puts in order, as `Draft → Check → Polish` does."""
    opening = outline.lines[section.line : min(steps[0].line - 1, section.line + 12)]
    for text in (section.text, *(line for line in opening if "→" in line or "->" in line)):
        links = _LINK.split(plain(text).lower())
        if len(links) < _FEWEST or not all(map(str.split, links)):
            continue
        names = [links[0].split()[-1], *(link.split()[0] for link in links[1:])]
        openers = [re.split(r"\W", plain(step.text).lower(), maxsplit=1)[0] for step in steps]
        places = [openers.index(name) for name in dict.fromkeys(names) if name in openers]
        if len(places) >= _FEWEST and places == sorted(places):
            return steps[places[0] : places[-1] + 1]
    return []


def _orders(steps: list[Step]) -> list[Step]:
    """From the first heading that says to do something to the last."""
    doing = [index for index, step in enumerate(steps) if _is_order(plain(step.text))]
    orders = steps[doing[0] : doing[-1] + 1] if len(doing) >= _FEWEST else []
    return [] if are_operations([plain(step.text) for step in orders]) else orders


def _is_order(title: str) -> bool:
    """A title such as "Output format" opens with a verb, and orders nothing."""
    is_aside = title.count(" ") < 2 and purpose_of(title) == "aside"
    return action_score(title) >= 0.4 and title.isascii() and not is_aside


def _labels(section: Section) -> Iterator[Sequence]:
    steps = [
        Step(block.line, block.text, section, section.text_end(block.line))
        for block in section.blocks
        if block.kind == "paragraph" and not block.depth and (lead := bold_lead(block.text))
        if _is_order(plain(lead[0])) and not lead[1].strip(":")
    ]
    # A label such as "Follow these steps" is no stage: it announces the real ones.
    if len(steps) >= _FEWEST and not any(purpose_of(step.text) == "procedure" for step in steps):
        yield Sequence("named", steps)
