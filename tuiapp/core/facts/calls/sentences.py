"""The sentence around a name, and the verb that has the name as its object."""

import re
from typing import Literal

from msgspec import Struct

from tuiapp.core.base.text import word_set
from tuiapp.core.facts.calls.candidates import Candidate

Force = Literal["firm", "plain", "faint"]
"""A `firm` verb is said of little but components; a `plain` one of anything that runs; a `faint` one of anything."""

_FORCES: dict[Force, str] = {
    "firm": "invoke spawn launch dispatch delegate route activate spin",
    "plain": "use run rerun load call execute trigger",
    "faint": "start apply follow read ask have let employ engage leverage utilize deploy fire kick chain send pass "
    "forward assign hand switch transition proceed continue create task resume consult get request seek obtain",
}
_TAKES_TO = word_set("""delegate route send pass forward assign hand switch transition proceed continue""")
_TAKES_FROM = word_set("""get request seek obtain""")
_MEANS = ("via", "through", "with")
_REACH = 200
_TAIL_REACH = 120
_LONGEST_GAP = 90


class Verb(Struct, frozen=True, gc=False):
    stem: str
    force: Force
    ending: Literal["", "s", "ing"]
    """A preposition of means, such as "via", reads like "using"."""


def _inflect() -> dict[str, Verb]:
    verbs = {word: Verb(word, "faint", "ing") for word in _MEANS}
    for force, stems in _FORCES.items():
        for stem in stems.split():
            verbs[stem] = Verb(stem, force, "")
            if force != "faint":
                verbs[stem + ("es" if stem.endswith("h") else "s")] = Verb(stem, force, "s")
                verbs[stem.removesuffix("e") + ("ning" if stem.endswith(("run", "spin")) else "ing")] = Verb(
                    stem, force, "ing"
                )
    return verbs


VERBS = _inflect()
_VERB_BYTES = frozenset(map(str.encode, VERBS))
_LETTERS_ONLY = bytes(byte if ord("a") <= byte <= ord("z") else ord(" ") for byte in range(256))

_WORD = re.compile(r"[a-z]++(?![\w/-]|\.\w)")
_FILLER = (
    r"the|an?|one|two|three|four|five|six|\d+(?:[-–]\d+)?|n|both|all|each|another|multiple|several|up to|our|your|its|"
    r"this|these|new|fresh|single|separate|parallel|background|dedicated|bundled|built-in|speciali[sz]ed|existing|"
    r"only|either|first|again|directly|immediately|in parallel|off|up|out|following|instances? of|plugin's|"
    r"(?:sub-?)?(?:agent|skill)s?(?: named| called| of type)?|slash|command|haiku|sonnet|opus|"
    r"(?:task|agent|skill|slashcommand)(?: tool)?(?: calls?)?(?: with| for| on| to)?|via|using"
)
_GAP = re.compile(rf"(?:(?:{_FILLER})\b|[\s:,(\[']++)*+")
_ADJECTIVES = re.compile(
    r"(?: up)? (?:the|an?|one|two|three|\d+) "
    r"(?:(?!(?:and|or|of|for|to|from|with|by|as|that|which|than|like|after|before|not|in|on)\b)[\w-]++,? ){1,4}"
)
_OBJECT_THEN_TO = re.compile(r"(?:\s[\w'/-]+,?){0,7}?\sto\b|\s(?:with|into)\b")
_COUNSEL_THEN_FROM = re.compile(
    r"(?:\s[\w'-]+){0,3}?\s(?:opinion|review|advice|feedback|approval|sign-off|assessment|verdict|help)\sfrom\b"
)
"""To get an opinion from an agent is to start it. To get its results is not."""
_SENTENCE_END = re.compile(r"""[.!?](?<!e\.g\.)(?<!i\.e\.)["”*)]*+\s|\n(?=[A-Z][a-z]|\*\*[A-Z])|\|""")


class Sentence(Struct, gc=False):
    """What surrounds one candidate, in lower case and without emphasis or quotation marks."""

    head: str
    """From the start of the sentence to the verb or, without one, to the name."""
    verb: Verb | None
    gap: str
    """Between the verb and the name."""
    tail: str
    """From the name to the end of the sentence."""
    opens_at: int
    """The offset of the verb or, without one, of the name."""


def read_sentence(text: str, lower: str, candidate: Candidate) -> Sentence:
    verb, opens_at, gap = _governing_verb(lower, candidate)
    start = max(opens_at - _REACH, 0)
    for end in _SENTENCE_END.finditer(text, start, opens_at + 2):
        start = end.end() if end.end() <= opens_at else start
    return Sentence(plain(lower[start:opens_at]), verb, gap, read_tail(text, lower, candidate), opens_at)


def read_tail(text: str, lower: str, candidate: Candidate) -> str:
    stop = _SENTENCE_END.search(text, candidate.end, candidate.end + _TAIL_REACH)
    return plain(lower[candidate.end : stop.start() if stop else candidate.end + _TAIL_REACH])


def after_last(up_to: re.Pattern[str], text: str) -> str:
    """What follows the match of a greedy pattern at the start of the text."""
    match = up_to.match(text)
    return text[match.end() :] if match else text


def has_verb(lower: str) -> bool:
    """It may say yes for a part of a longer name. Byte operations make it three times as fast as a pattern."""
    return not _VERB_BYTES.isdisjoint(lower.encode(errors="replace").translate(_LETTERS_ONLY).split())


def plain(text: str) -> str:
    return text.replace("*", "").replace("`", "").replace('"', "").replace("“", "").replace("”", "").replace("\n", " ")


def _governing_verb(lower: str, candidate: Candidate) -> tuple[Verb | None, int, str]:
    """The first verb that only small words part from the name: in "use the Task tool with x" that is "use"."""
    name_at = candidate.start
    for word in _WORD.finditer(lower, max(name_at - _LONGEST_GAP, 0), name_at):
        verb = VERBS.get(word[0])
        if verb and not _is_inside_word(lower, word.start()):
            gap = plain(lower[word.end() : name_at])
            if _reaches(verb, gap) or (candidate.labelled and _reaches_past_adjectives(verb, gap)):
                return verb, word.start(), gap
    return None, name_at, ""


def _is_inside_word(lower: str, at: int) -> bool:
    before = lower[max(at - 5, 0) : at]
    return bool(before) and (before[-1].isalnum() or before[-1] in "-/_") and not before.endswith(("re-", "auto-"))


def _reaches(verb: Verb, gap: str) -> bool:
    if verb.stem in _TAKES_FROM:
        source = _COUNSEL_THEN_FROM.match(gap)
        return bool(source and _GAP.fullmatch(gap, source.end()))
    if (verb.stem in _TAKES_TO or verb.stem in ("dispatch", "chain")) and (to := _OBJECT_THEN_TO.match(gap)):
        return not to[0].endswith(" back to") and bool(_GAP.fullmatch(gap, to.end()))
    return verb.stem not in _TAKES_TO and bool(_GAP.fullmatch(gap))


def _reaches_past_adjectives(verb: Verb, gap: str) -> bool:
    """As in "launch a new, read-only `x` agent"."""
    return verb.force == "firm" and verb.stem not in _TAKES_TO and bool(_ADJECTIVES.fullmatch(gap))
