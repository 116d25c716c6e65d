"""What a section's title or a lead-in says about the names below it."""

import re
from functools import lru_cache
from typing import Literal

from tuiapp.core.facts.calls.passages import Passage
from tuiapp.core.facts.calls.sentences import after_last, plain

Stance = Literal["", "related", "example", "scope-note", "advice", "negation", "callee-work", "aside", "delegation"]
"""Below `delegation`, a listed name is a call. In an `aside`, only a firm order is. Below the others, none is."""


def _patterns(*pairs: tuple[Stance, str]) -> list[tuple[Stance, re.Pattern[str]]]:
    return [(stance, re.compile(pattern)) for stance, pattern in pairs]


_TITLES = _patterns(
    (
        "related",
        r"^(?:see also|related|learn more|further reading|(?:additional |other )?resources$|references?$|"
        r"cross.references?|(?:called|used|invoked|triggered) by|callers|consumers|reports to|coordinat\w+ with|"
        r"works? (?:well )?with|pairs? (?:well )?with|complementary|alternatives$|comparison|differences? (?:from|"
        r"between)|changelog|version history|future|roadmap|deprecat)",
    ),
    (
        "example",
        r"^(?:examples?|samples?|good|bad|wrong|incorrect|anti.?patterns?|tutorial|faq|commentary)(?:$|\s?[:(\d—–-])|"
        r"^example |^(?!(?:add|create|write|generate|find|collect|run|step|phase)\b)(?:[\w-]+ ){1,3}examples?(?:$|:)|"
        r"^(?:output|report|response) (?:format|template)s?$|^(?:expected|sample) output|^common mistakes",
    ),
    ("scope-note", r"^(?:when not to|(?:do not|don't|never) use (?:this \w+ )?(?:when|for|if)|not for|out of scope)"),
    ("advice", r"^(?:suggest|recommended next|recommendations?$)"),
    (
        "negation",
        r"\b(?:must not|should not|does not|never|do not|don't|cannot) do\b|^(?:never|don'?ts?|do not|forbidden)$",
    ),
    (
        "aside",
        r"^(?:usage|quick (?:start|reference)|when to (?:use|run|invoke)|use when|integrations?\b|dependencies|"
        r"troubleshooting|tips|getting started|installation|help$|how to (?:use|invoke)$|relationship|architecture$)|"
        r"\bnext steps?\b|\bfollow.up\b|\bwhat'?s next\b",
    ),
    (
        "delegation",
        r"\b(?:routing|delegat(?:es?|ion)(?! map)|dispatch|spawn|launch|invoke)\b|"
        r"\b(?:agents?|skills?) (?:selection|to (?:use|load|run))|^required (?:sub.?)?skills",
    ),
)
_LEAD_INS = _patterns(
    (
        "related",
        r"\b(?:invokes|calls|uses|spawns|loads) (?:this|you)\b|"
        r"^(?:see also|related|escalat|dependencies|complements|alternatives?:)|\b(?:reports? to|"
        r"(?:coordinat|collaborat|integrat|work|pair)\w* (?:well |closely )?with|"
        r"(?:called|used|invoked|triggered|spawned|loaded|consumed) (?:by|from|when))\b[^,]{0,30}$",
    ),
    (
        "example",
        r"^\W*(?:bad|wrong|incorrect|before|instead of|user|assistant|usage)\b[^:]{0,20}:$|^❌|"
        r"\bexamples?\b[^,]{0,60}$|"
        r"\b(?:e\.g\.|for instance|such as|looks? like(?: this)?)[,:]?$",
    ),
    ("scope-note", r"^(?:when not to|(?:do not|don't) use (?:this|when|for|if)|not for)"),
    (
        "advice",
        r"(?:^|[,:—] |\b(?:and|then) )(?:suggest|recommend|offer|say|print|display|show|output|respond|reply|"
        r"present)\b|"
        r"\b(?:tell|inform|ask|remind|advise|prompt|instruct|direct|guide) (?:the )?(?:user|human|them)|"
        r"\busers? (?:can|may|should)\b|askuserquestion|^(?:options|suggestions?|recommendations?):",
    ),
    (
        "negation",
        r"\b(?:never|not|don't|avoid|forbidden|prohibited|cannot)(?: do| ever| directly| allowed)?:$|"
        r"^(?:never|do not|don't)\b[^,;—]*$",
    ),
    (
        "callee-work",
        r"^(?!this |you |i |we |the (?:command|workflow) )(?:[\w:@/'-]+ ){1,4}(?:will|then|"
        r"is responsible for)(?: \w+)?:$|"
        r"^(?:the|each|that) (?:[\w:-]+ )?(?:sub-?)?agent (?:\w+s|should|must)\b|^what the (?:[\w-]+ )?agent does",
    ),
    ("aside", r"^(?:next steps?|follow.up|tips?|after this)\b"),
    (
        "delegation",
        r"\b(?:spawn|launch|dispatch|delegate|invoke)(?:e?s)?\b|\b(?:routing|delegation)\b|"
        r"\broutes? (?:\w+ ){0,3}(?:to|by|based)\b|"
        r"\b(?:use|run|load|call|start|activate|apply)\b.{0,40}\b(?:(?:sub-?)?agents|skills|(?:agent|skill) for|"
        r"in parallel|together)\b|"
        r"\b(?:agents?|skills?) to (?:use|load|run|call)|^required (?:sub.?)?skills?|"
        r"(?:^|, |\bthen )(?:use|run|load|call|execute)(?: the following| these)?(?: \w+)?:$",
    ),
)
_STARTS_AGENTS = re.compile(r"(?:^|[.,] |\*\*)(?:[Ss]pawn|[Ll]aunch|[Dd]ispatch)\b[^.]{0,60}agents\b")
_NUMBERING = re.compile(r"^\W*(?:(?:step|phase|stage|part) \w{1,4}\b|\d+\w?\b)?[\W\d]*")
_EARLIER_SENTENCES = re.compile(r"(?s).*(?:(?<!e\.g)[.!?]\s|\n(?=[A-Z*]))")
_LEAD_IN_REACH = 240
_SHORT_LABEL = 40


@lru_cache(maxsize=4096)
def title_stance(title: str) -> Stance:
    words = _NUMBERING.sub("", plain(title).lower().replace("_", " ").replace("’", "'")).rstrip(": ")
    return next((stance for stance, pattern in _TITLES if pattern.search(words)), "")


@lru_cache(maxsize=256)
def lead_in_stance(text: str) -> Stance:
    """Its last sentence leads in, if that ends in a colon or is a label. An order to start agents does anywhere."""
    text = text[-_LEAD_IN_REACH:]
    stance: Stance = ""
    if text.endswith((":", ":**", ":*")):
        words = plain(after_last(_EARLIER_SENTENCES, text)).lower().replace("’", "'").strip()
        stance = next((stance for stance, pattern in _LEAD_INS if pattern.search(words)), "")
    elif text.endswith("**") and len(text) < _SHORT_LABEL:
        stance = title_stance(text)
    return stance or ("delegation" if "agents" in text and _STARTS_AGENTS.search(text) else "")


def stances(passage: Passage) -> list[Stance]:
    """What its lead-ins and then its sections say, nearest first."""
    return [*(lead_in_stance(lead.text) for lead in passage.leads()), *map(title_stance, reversed(passage.sections))]


def is_delegated(passage: Passage) -> bool:
    """Whether the nearest lead-in that says anything, or else the title right above, announces calls."""
    lead = passage.lead
    while lead:
        if stance := lead_in_stance(lead.text):
            return stance == "delegation"
        lead = lead.lead
    return bool(passage.sections) and title_stance(passage.sections[-1]) == "delegation"
