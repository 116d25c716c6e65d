"""The references of one passage: each candidate, put to the cues and the vetoes."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.graph.detect.candidates import Candidate, find_call_syntax, find_candidates, lowered
from tuiapp.core.graph.detect.certainty import call_certainty, mention_certainty
from tuiapp.core.graph.detect.cues import CUES, Use
from tuiapp.core.graph.detect.data_passed import data_passed
from tuiapp.core.graph.detect.passages import Passage
from tuiapp.core.graph.detect.prompt_files import hands_over_prompt
from tuiapp.core.graph.detect.sentences import read_sentence
from tuiapp.core.graph.detect.vetoes import veto_of
from tuiapp.core.model.calls import Reference

_PROSE_FENCES = frozenset({"", "text", "txt", "plaintext"})
_FENCE_HINTS = ("gent", "kill", "Task")
_JOINS_SERIES = re.compile(
    r"""[`*"')]*+(?:\s(?:sub-?)?(?:agent|skill)s?)?(?:\s\([^()]{0,80}\)|\sfor\s[^,.;]{1,60}?)?"""
    r"""(?:,?\s(?:and|or|then|and then|\+|&)|,)\s(?:the\s|an?\s)?[`*"']*"""
)
_COMPONENT_FILE = re.compile(r"SKILL\.md$|(?:^|/)(?:agents|commands)/")


def judge_passage(passage: Passage) -> Iterator[Reference]:
    text = passage.text
    candidates = _candidates(passage)
    if not candidates:
        return
    lower = lowered(text)
    data = None
    line, counted_to = passage.first_line, 0
    previous: Use | None = None
    for candidate in candidates:
        line, counted_to = line + text.count("\n", counted_to, candidate.end), candidate.end
        use = Use(candidate, read_sentence(text, lower, candidate), passage)
        if previous and _JOINS_SERIES.fullmatch(text, previous.candidate.end, candidate.start):
            use.sentence = replace(previous.sentence, tail=use.sentence.tail)
        previous = use
        reference = _judge(use, line)
        if reference and reference.invokes:
            data = data_passed(text) if data is None else data
            passage.calls |= reference.certainty != "word" and candidate.form != "path"
            yield replace(reference, data=data)
        elif reference:
            yield reference


def _candidates(passage: Passage) -> list[Candidate]:
    """In code, only what cannot be anything but a component's name."""
    text = passage.text
    if not passage.is_code:
        return find_candidates(text)
    if passage.block.text.lower() in _PROSE_FENCES and (
        text.lstrip()[:1] == "/" or any(hint in text for hint in _FENCE_HINTS)
    ):
        return [each for each in find_candidates(text) if each.is_plainly_a_name or each.form in ("slash", "code")]
    return find_call_syntax(text)


def _judge(use: Use, line: int) -> Reference | None:
    candidate = use.candidate
    if candidate.form == "path":
        if hands_over_prompt(use) and veto_of(use) in ("", "description", "callee-work"):
            return Reference(candidate.name, line, "name", "prompt-file", "file", "prompt-file", invokes=True)
        if not _COMPONENT_FILE.search(candidate.name):
            return None
    cue = next((name for name, holds in CUES.items() if holds(use)), "")
    veto = veto_of(use) if cue else "named"
    if not veto:
        return Reference(candidate.name, line, call_certainty(use), cue, candidate.wanted, candidate.route, True)
    if candidate.form == "bare" and not candidate.is_compound and not candidate.labelled:
        return None
    return Reference(candidate.name, line, mention_certainty(candidate), veto, candidate.wanted, candidate.route)
