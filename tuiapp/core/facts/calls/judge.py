"""The references of one passage: each candidate, put to the cues and the vetoes."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from tuiapp.core.base import limits
from tuiapp.core.base.text import holds_any
from tuiapp.core.facts.calls.candidates import (
    Candidate,
    find_call_syntax,
    find_candidates,
    find_lone_words,
    lowered,
    without_overlaps,
)
from tuiapp.core.facts.calls.certainty import call_certainty, mention_certainty
from tuiapp.core.facts.calls.cues import CUES, Use, may_hold_cue
from tuiapp.core.facts.calls.data_passed import data_passed
from tuiapp.core.facts.calls.passages import Passage
from tuiapp.core.facts.calls.prompt_files import hands_over_prompt
from tuiapp.core.facts.calls.sentences import read_sentence, read_tail
from tuiapp.core.facts.calls.stances import is_delegated, stances
from tuiapp.core.facts.calls.tools import way_of_calling
from tuiapp.core.facts.calls.vetoes import veto_of
from tuiapp.core.model.calls import REDIRECT, Reference
from tuiapp.core.model.span import Span, on_line

_PROSE_FENCES = frozenset({"", "text", "txt", "plaintext"})
_FENCE_HINTS = ("gent", "kill", "Task")
_JOINS_SERIES = re.compile(
    r"""[`*"')]*+(?:\s(?:sub-?)?(?:agent|skill)s?)?(?:\s\([^()]{0,80}\)|\sfor\s[^,.;]{1,60}?)?"""
    r"""(?:,?\s(?:and|or|then|and then|\+|&)|,)\s(?:(?:the|an?|\d+|one|two)\s)?[`*"']*"""
)
_COMPONENT_FILE = re.compile(r"SKILL\.md$|(?:^|/)(?:agents|commands)/")


def judge_passage(passage: Passage) -> list[Reference]:
    candidates = _candidates(passage)
    passage.names = len(candidates)
    if not 0 < passage.names <= limits.NAME_LIKE_WORDS:
        return []
    lower = lowered(passage.text)
    placed = zip(candidates, _spans(candidates, passage), strict=True)
    if not may_hold_cue(passage, lower):
        return [_mention(each, span) for each, span in placed]
    found = [each for use, span in _uses(placed, passage, lower) if (each := _judge(use, span))]
    if not any(each.invokes for each in found):
        return found
    passage.calls = any(
        each.invokes and each.wanted != "file" and (each.certainty != "word" or f"`{each.name}`" in lower)
        for each in found
    )
    data = data_passed(passage.text)
    return [replace(each, data=data) if each.invokes else each for each in found]


def _spans(candidates: list[Candidate], passage: Passage) -> Iterator[Span]:
    text, line, counted_to = passage.text, passage.first_line, 0
    for each in candidates:
        line, counted_to = line + text.count("\n", counted_to, each.end), each.end
        end = passage.offset_in_line(line, each.end)
        yield on_line(line, end - len(each.name), end)


def _uses(placed: Iterable[tuple[Candidate, Span]], passage: Passage, lower: str) -> Iterator[tuple[Use, Span]]:
    """In a series, "spawn a, b and c", the later names share the verb of the first."""
    previous: Use | None = None
    for candidate, span in placed:
        if previous and _JOINS_SERIES.fullmatch(passage.text, previous.candidate.end, candidate.start):
            sentence = replace(previous.sentence, tail=read_tail(passage.text, lower, candidate))
        else:
            sentence = read_sentence(passage.text, lower, candidate)
        previous = Use(candidate, sentence, passage)
        yield previous, span


def _candidates(passage: Passage) -> list[Candidate]:
    """In code, only what cannot be anything but a component's name."""
    text = passage.text
    if not passage.is_code:
        found = find_candidates(text)
        lone = find_lone_words(text) if passage.block.kind in ("item", "row") else []
        return without_overlaps(found + lone) if lone and is_delegated(passage) else found
    is_prose = passage.block.text.lower() in _PROSE_FENCES
    if is_prose and (text.lstrip()[:1] == "/" or holds_any(text, _FENCE_HINTS)):
        return [each for each in find_candidates(text) if each.is_plainly_a_name or each.form in ("slash", "code")]
    return find_call_syntax(text)


def _judge(use: Use, span: Span) -> Reference | None:
    candidate = use.candidate
    if candidate.form == "path":
        if hands_over_prompt(use) and veto_of(use) in ("", "description", "callee-work"):
            return Reference(candidate.name, span, "name", "prompt-file", "file", "prompt-file", invokes=True)
        if not _COMPONENT_FILE.search(candidate.name):
            return None
    cue = next((name for name, holds in CUES.items() if holds(use)), "")
    veto = veto_of(use) if cue else "named"
    if not veto:
        wanted, route = way_of_calling(use)
        rule = REDIRECT if route in ("prose", "slash") and "negation" in stances(use.passage) else cue
        return Reference(candidate.name, span, call_certainty(use, cue), rule, wanted, route, invokes=True)
    if candidate.form == "bare" and not candidate.is_compound and not candidate.labelled:
        return None
    return _mention(candidate, span, veto)


def _mention(candidate: Candidate, span: Span, rule: str = "named") -> Reference:
    return Reference(candidate.name, span, mention_certainty(candidate), rule, candidate.wanted, candidate.route)
