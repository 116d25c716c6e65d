"""The sentence around a name, and the verb that has the name as its object."""

import re
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from tuiapp.core.facts.calls.cues import CLASSES, NAME, VERBS, words_of
from tuiapp.core.facts.calls.passages import Setting
from tuiapp.core.facts.calls.samples import Sample, sample_kind
from tuiapp.core.model.calls import Passage, PassageKind, Reference

_REACH = 240
_TAIL_REACH = 120
_FARTHEST_VERB = 14
_SENTENCE_END = re.compile(
    r"""[.!?](?<!e\.g\.)(?<!i\.e\.)["”*)]*+\s|[。|]|\n(?=\W*+[A-Z][a-z]|\s*+(?:[-*+]|\d+\.)\s)"""
)
_LINE_END = re.compile(r"""[.!?](?<!e\.g\.)["”*)]*+\s|[。\n]""")
_MARKERS = re.compile(r"^[\s>#]*+(?:[-*+]\s|\d++[.)]?\s)?(?:\s*\[[ x]\])?")
_ASIDES = re.compile(r"\([^()]*+\)|(?<=`) for [^,.;`]{1,40}(?= (?:and|or) `$)")
"""What parts a verb from the later names of a series: brackets, and the middle of "use `a` for trees and `b`"."""
_ENDS_IN_VERB = re.compile("[\\u3040-\\u30ff\\uac00-\\ud7af]")
_OCCASIONS = frozenset({"on", "upon", "for", "in", "at", "with", "where"})
_MODALS = frozenset({"will", "can", "may", "might", "would", "could", "that", "which", "who"})
OPEN_CALL = re.compile(r"\b[A-Z]\w+\([^()]*+$")
"""What stands before `subagent_type` in its own call."""
_SAY_NOTHING = frozenset({"small", "and", None})
FIRM = frozenset({"start", "delegate"})
_IN_A_SERIES = frozenset({"small", "kind", "tool", "and", "then"})
_PREPOSITIONS = frozenset({"to", "with", "into", "at"})
_OPENS_ORDER = frozenset({"and", "then", "must", "arrow", "if"})
_PHRASES = {
    ("bring", "in"): "start",
    ("fan", "out"): "start",
    ("fall", "back"): "use",
    ("rely", "on"): "use",
    ("reach", "for"): "use",
    ("try", "the"): "use",
    ("begin", "with"): "run",
    ("finish", "with"): "run",
    ("do", "a"): "run",
    ("hold", "a"): "run",
}
"""Words that start a component only as a pair."""
_ONLY_OF_AGENTS = frozenset({"create", "task", "tell"})
_URGING = frozenset({"need", "have", "sure", "remember", "want", "free", "essential", "important"})
"""Before "to", they make an order of what would be a purpose."""
_NO_ORDER = frozenset({"user", "not"})
_ARTICLES = frozenset({"a", "an", "another"})
_PASSIVE = frozenset({"is", "are", "be", "gets", "get"})
OWN_SUBJECTS = frozenset({"this", "it", "you", "i", "we", "i'll", "you'll", "claude"})

Mood = Literal["order", "own", "means", "purpose", "told", "past"]
"""An imperative; what this component does ("This skill starts"); "by starting"; "to start"; what something else
does; a participle."""

Reach = Literal["direct", "preposition", "far"]


class Verb(Struct, frozen=True, gc=False):
    kind: str
    mood: Mood
    reach: Reach
    at: int
    """Its index among the words before the name; for a verb after the name, their number."""


class Sentence(Struct, frozen=True, gc=False):
    before: list[str]
    after: list[str]
    verb: Verb | None
    line_before: str
    line_after: str
    earlier: str
    """What comes before the sentence in its passage."""


_NO_SENTENCE = Sentence([], [], None, "", "", "")


class Use(Struct, frozen=True, eq=False, gc=False):
    """One reference in its wording. Equal wordings share one, so its passage has no line."""

    reference: Reference
    passage: Passage
    setting: Setting
    sentence: Sentence
    sample: Sample

    @property
    def column_title(self) -> str:
        column = self.passage.text.count("|", self.passage.text.find("|") + 1, self.reference.start)
        return "".join(self.setting.header.strip("| \t").split("|")[column : column + 1])

    @property
    def ends_a_flow(self) -> bool:
        """A table's cell such as "look → plan → x" sums up a flow, and orders nothing."""
        before = self.sentence.before
        if self.passage.kind != "row" or NAME in before:
            return False
        return [*map(CLASSES.get, before)].count("arrow") > 1 and not self.is_governed

    @property
    def is_governed(self) -> bool:
        """Whether it is the object of a verb that this component is to act on."""
        verb = self.sentence.verb
        return bool(verb and verb.reach != "far" and verb.mood not in ("told", "past"))


@lru_cache(maxsize=1024)
def read_use(reference: Reference, kind: PassageKind, text: str, setting: Setting) -> Use:
    """Remembered, because generated and templated files repeat their calling lines."""
    passage = Passage(kind, 0, text)
    if not passage.text:
        return Use(reference, passage, setting, _NO_SENTENCE, "")
    sentence = _read_sentence(passage, reference)
    line = sentence.line_before if passage.kind == "row" else sentence.line_before + sentence.line_after
    return Use(reference, passage, setting, sentence, sample_kind(setting, line))


def _read_sentence(passage: Passage, reference: Reference) -> Sentence:
    text, opens = passage.text, reference.start - reference.sigil
    ends = _LINE_END if passage.kind == "code" else _SENTENCE_END
    start = reach = max(opens - _REACH, 0)
    for end in ends.finditer(text, start, opens + 2):
        start = end.end() if end.end() <= opens else start
    head = _MARKERS.sub("", text[start:opens], count=1)
    if reference.form == "syntax":
        head = OPEN_CALL.sub("", head)
    rest = text[reference.end : reference.end + _TAIL_REACH]
    stop = ends.search(rest)
    tail = rest[: stop.start()] if stop else rest
    if head.count("`") % 2:
        tail = tail.partition("`")[2]  # arguments in the name's own code span
    elif reference.form == "syntax":
        tail = tail.partition(")")[2]
    before, after = words_of(_ASIDES.sub("", head)), words_of(tail)
    verb = verb_before(before)
    if reference.labelled and (not verb or verb.reach == "far" or verb.mood == "past"):
        verb = _verb_of_labelled(before, after, reference, verb) or verb
    if _ENDS_IN_VERB.search(tail):
        verb = _verb_after(after, len(before)) or verb
    return Sentence(
        before, after, verb, text[reach:opens].rpartition("\n")[2], rest.partition("\n")[0], text[reach:start]
    )


def _verb_of_labelled(before: list[str], after: list[str], reference: Reference, verb: Verb | None) -> Verb | None:
    """Wordings that start a component only where the name is said to be an agent's or a skill's."""
    at = len(before) - 1
    while at >= 0 and CLASSES.get(before[at]) == "small":
        at -= 1
    if at < 0:  # "The x skill must be invoked"
        done = VERBS.get(after[3]) if len(after) > 3 and after[1:3] == ["must", "be"] else None
        return Verb(done[0], "order", "direct", len(before)) if done and done[0] in ("start", "load") else None
    if before[at:] == ["with", "the"] and not verb and "peer" not in map(CLASSES.get, before):
        return Verb("means", "means", "direct", at)
    if reference.wanted != "agent" or "s" in after[:2]:
        return None
    if before[at] in _ONLY_OF_AGENTS and (not at or not before[at - 1].isalpha() or before[at - 1] in ("and", "then")):
        return Verb("ask", "order", "direct", at)
    if at < 2 or not OWN_SUBJECTS.isdisjoint(before[max(at - 4, 0) : at]):
        return None
    if before[at - 2] not in _PASSIVE or not _is_participle(before[at - 1]):
        return None
    # "By a x subagent" is one that is started for the job. "By the x agent" only says whose job it is.
    is_started = before[at] == "by" and not _ARTICLES.isdisjoint(before[at:]) and before[at - 1] not in VERBS
    is_handed = before[at] == "to" and verb is not None and verb.kind in FIRM
    return Verb("delegate", "own", "preposition", at - 2) if is_started or is_handed else None


def last_sentence(text: str) -> list[str]:
    return words_of(_MARKERS.sub("", _SENTENCE_END.split(text)[-1] or text, count=1))


def verb_before(words: list[str]) -> Verb | None:
    """The nearest verb, and what parts it from the name."""
    reach: Reach = "direct"
    for at in range(len(words) - 1, max(len(words) - _FARTHEST_VERB, 0) - 1, -1):
        word = words[at]
        kind = CLASSES.get(word)
        if word in VERBS and not _is_noun(words, at):
            return Verb(VERBS[word][0], mood_at(words, at), reach, at)
        if at and (phrase := _PHRASES.get((words[at - 1], word))) and _opens_order(words, at - 1):
            return Verb(phrase, "order", reach, at - 1)
        if reach == "direct" and kind == "means":
            is_done = at and (_is_participle(words[at - 1]) or words[at - 1] == "running")
            return Verb("means", "past" if is_done else "means", reach, at)
        if at and at == len(words) - 1 and words[at - 1] in _ARTICLES and word.isalpha():
            continue  # an adjective, as in "run a short x"
        if reach == "direct" and kind not in _IN_A_SERIES and word not in (NAME, ":", "(", '"'):
            reach = "preposition" if word in _PREPOSITIONS else "far"
        elif word in (";", "—") or kind in ("arrow", "back"):
            reach = "far"
    return None


def _opens_order(words: list[str], at: int) -> bool:
    previous = words[at - 1] if at else ":"
    return not previous.isalpha() or previous.endswith("ly") or CLASSES.get(previous) in _OPENS_ORDER


def _is_participle(word: str) -> bool:
    return (word.endswith("ed") and len(word) > 3) or word in ("done", "made", "built")


def _is_own_step(subject: list[str]) -> bool:
    """Such as "step 3" or "the last phase", unless it is another component's."""
    if subject[-1:] == ["one"]:
        return subject[-2:-1] == [NAME] or ("step" in map(CLASSES.get, subject) and NAME not in subject)
    return CLASSES.get("".join(subject[-1:])) == "step" and NAME not in subject and "s" not in subject


def _is_noun(words: list[str], at: int) -> bool:
    return at > 0 and words[at - 1] in ("the", "a", "an", "each", "this", "tool", "user")


def _verb_after(words: list[str], at: int) -> Verb | None:
    """In Japanese and Korean the verb ends the clause."""
    for index, word in enumerate(words[:_FARTHEST_VERB]):
        if not word.isascii() and word in VERBS:
            is_done = "done" in map(CLASSES.get, words[index + 1 : index + 2])
            return Verb(VERBS[word][0], "past" if is_done else "order", "direct", at)
    return None


def mood_at(words: list[str], at: int) -> Mood:
    ending, previous = VERBS[words[at]][1], words[at - 1] if at else ":"
    if at > 1 and words[at - 2] in _MODALS:
        previous = words[at - 2] if previous.isalpha() else previous
    if ending == "ed":
        return "past"
    if ending == "ing":
        if at > 1 and words[at - 2] in _PASSIVE and _is_participle(previous):
            return "told"
        return "means" if previous in ("by", "consider", "without") or words[at] in ("using", "following") else "told"
    opens = previous not in _MODALS and _opens_order(words, at)
    if not ending and (opens or not words[at].isascii() or CLASSES.get(previous) == "not"):
        return "order"
    if previous == "to":
        is_urged = at > 1 and words[at - 2] in _URGING and {"if", "no"}.isdisjoint(words[max(at - 4, 0) : at])
        return "order" if is_urged and _NO_ORDER.isdisjoint(map(CLASSES.get, words[:at])) else "purpose"
    subject = words[max(at - 3, 0) : at]
    if opens or not OWN_SUBJECTS.isdisjoint(subject) or (ending and _is_own_step(subject)):
        return "own"
    has_opening = words[0] in _OCCASIONS or CLASSES.get(words[0]) in ("if", "timing")
    return "order" if not ending and has_opening and _MODALS.isdisjoint(subject) else "told"


def classes_in(words: list[str]) -> set[str]:
    """A verb that gives no order counts by its mood."""
    found = set()
    for at, word in enumerate(words):
        if word in VERBS:
            kind, mood = VERBS[word][0], mood_at(words, at)
            found.add(mood if mood in ("past", "told") else "firm verb" if kind in FIRM else f"{kind} verb")
        elif (name := CLASSES.get(word)) not in _SAY_NOTHING:
            found.add(str(name))
    return found
