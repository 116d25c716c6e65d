"""Call, possible call or mention: exact rules for frontmatter and call syntax, and a learned score for prose."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from msgspec import Struct

from tuiapp.core.facts.calls.cues import CLASSES
from tuiapp.core.link.wording.features import CANCELLING, features_of
from tuiapp.core.link.wording.sentence import Use
from tuiapp.core.model.calls import REDIRECT

WEIGHTS = Path(__file__).with_name("weights.tsv")
CALL = 0.45
POSSIBLE = -1.5
"""The least scores, as log-odds, of a call and of a possible call."""

Answer = Literal["call", "possible", "mention"]

_MOST_REASONS = 3
_AGAINST = {
    "related": "related",
    "not": "negation",
    "advice": "advice",
    "say": "advice",
    "quoted": "quoted",
    "example": "example",
    "not live": "example",
    "contrast": "scope-note",
    "when not to use": "scope-note",
    "offered": "advice",
    "peer": "related",
    "aside": "aside",
    "next steps": "aside",
    "told": "description",
    "past": "description",
    "another's work": "callee-work",
}
"""The rule that a mention shows, by the end of the feature that weighed most against it."""
_DOUBTS = CANCELLING | {
    f"{place}: {cue}"
    for place in ("clause", "lead-in", "heading")
    for cue in ("related", "example", "aside", "next steps")
}
_DOUBTS |= {"lead-in: not", "lead-in: past", "passage: comment"}
"""Cues beside which call syntax is scored like prose."""
_TOOL_LIST = re.compile(r"""(?:tools|\b(?:allow|deny|ask))["']?\s?[:=](?:[^:={}(]|\([^()]*\))*+$""", re.IGNORECASE)
_REACH = 400


class Verdict(Struct, frozen=True, gc=False):
    answer: Answer
    rule: str
    reasons: tuple[str, ...] = ()


@cache
def _weights() -> dict[str, float]:
    rows = (line.split("\t") for line in WEIGHTS.read_text(encoding="utf-8").splitlines() if line[0] != "#")
    return {feature: float(weight) for weight, feature in rows}


@lru_cache(maxsize=1024)
def judge(use: Use, target_kind: str) -> Verdict:
    features = features_of(use, target_kind)
    return exact_verdict(use, features) or _scored_verdict(use, features)


def exact_verdict(use: Use, features: set[str]) -> Verdict | None:
    """Call syntax is a call in live text, and none in a sample. Where a sentence only speaks of it, it is scored."""
    reference, passage = use.reference, use.passage
    opens_request = reference.form == "at" and passage.kind == "paragraph" and not use.sentence.before
    if reference.form != "syntax" and not opens_request:
        return None
    opens = reference.start - reference.sigil
    if use.sample or (passage.kind == "code" and _TOOL_LIST.search(passage.text, max(opens - _REACH, 0), opens)):
        return Verdict("mention", "example")
    stands_alone = passage.kind == "code" or not (use.sentence.before or use.sentence.after or passage.kind == "row")
    is_plain = (
        stands_alone
        or use.is_governed
        or "(" not in passage.text[opens : reference.start]
        or reference.wanted == "agent"
    )
    return Verdict("call", "call-syntax") if is_plain and _DOUBTS.isdisjoint(features) else None


def _scored_verdict(use: Use, features: set[str]) -> Verdict:
    weights = _weights()
    # Sorted, so that the sum and the reasons do not depend on the order of a set.
    weighed = sorted((weights[each], each) for each in features if each in weights)
    score = sum(weight for weight, _ in weighed)
    if score < POSSIBLE:
        against = tuple(each for weight, each in weighed[: _MOST_REASONS + 1] if weight < 0 and each != "always")
        rules = filter(None, (_AGAINST.get(each.partition(": ")[2]) for each in against))
        return Verdict("mention", next(rules, "named"), against[:_MOST_REASONS])
    reasons = tuple(each for weight, each in weighed[: -_MOST_REASONS - 1 : -1] if weight > 0)
    return Verdict("call" if score >= CALL and not use.sample else "possible", _kind_of_call(use, features), reasons)


def _kind_of_call(use: Use, features: set[str]) -> str:
    form, kind = use.reference.form, use.passage.kind
    if form == "syntax" or (form == "at" and not use.is_governed):
        return "call-syntax"
    if form == "path":
        return "read-and-follow"
    if kind == "item" and not features.isdisjoint(("lead-in: not", "heading: not")):
        return REDIRECT
    if use.is_governed:
        return "imperative"
    if kind == "row":
        return "routing-table"
    if kind in ("item", "code") and "kind" not in map(CLASSES.get, use.sentence.before[-2:]):
        return "listed" if CLASSES.get("".join(use.sentence.before[-1:])) != "arrow" else "routing"
    return "hand-over"
