"""The rules that make a name a call, unless a veto holds. Each one's name is shown on the edges that it makes."""

import re
from collections.abc import Callable

from msgspec import Struct

from tuiapp.core.base.text import holds_any
from tuiapp.core.facts.calls.candidates import Candidate
from tuiapp.core.facts.calls.passages import Passage
from tuiapp.core.facts.calls.sentences import Sentence, has_verb
from tuiapp.core.facts.calls.stances import is_delegated


class Use(Struct):
    """One candidate in its place."""

    candidate: Candidate
    sentence: Sentence
    passage: Passage


_SIGNS_OF_CUE = ("agent", "skill", "task", "command", ".md", "→", "⇒", ">")
_ENDS_PHRASE = re.compile(
    r"\s*(?:$|[^\w\s'’]|(?:to|for|with|without|via|on|in|at|as|by|and|or|if|when|first|then|before|after|instead|now|"
    r"again|next|once|using|from|per|against|so|which|that|over|until|unless|only|here|too|\w+ly)\b)"
)
_BORROWED = re.compile(
    r"\)?(?: (?:sub-?)?(?:agent|skill))?(?:['’]s\b| (?:principles?|patterns?|templates?|scripts?|formats?|outputs?|"
    r"results?|conventions?|guidelines|style|schema|files?|folder|directory|config\w*|findings|reports?|docs|"
    r"documentation|flag|option|field|parameter|label|branch|package|library|cli|definition|methodology|endpoint|route|path|header)\b)"
)
_HAND_OVER = re.compile(r"\b(?:required|next) sub-?skills?: ?$|\brequired skills?: ?$")
_STEP_LABEL = re.compile(r"(?:^|[(,—-] ?)(?:sub-?)?(?:agent|skill)(?: type| to \w+| \d+)?: ?$")
_STEP_TITLE = re.compile(r"(?:step|phase|stage) \w+\b.*(?:[(—–]|[:-] ) ?")
_CASE = re.compile(r"(?:→|->|=>|⇒|^(?:if|when) [^:]{1,100}:) ?(?:the )?$")
_ENTRY_START = re.compile(r"\W*|[^:]{1,60}(?::| [—–-]|\() ?(?:the )?")
_CALLING_COLUMN = re.compile(r"\b(?:delegate|route|invoke|spawn|dispatch|launch|load|call|subagent_type)|\bto use\b")
_CALLEE_COLUMN = re.compile(r"\b(?:(?:sub-?)?agents?|skills?|specialist|handler)\b")
_READS_ORDERS = re.compile(r"^\W*(?:read|load|open)\b.*\b(?:instructions|in full|completely|entirely)\b")
_LONGEST_HEADER = 1_000
_FOLLOW = re.compile(r"\b(?:follow|execute|apply|do as|carry out|adopt|act as|perform|obey)")


def may_hold_cue(passage: Passage, lower: str) -> bool:
    """A quick test that spares most passages the rules below."""
    if passage.header or lower.startswith(("if ", "when ", "**if ", "**when ")):
        return True
    return holds_any(lower, _SIGNS_OF_CUE) or has_verb(lower) or is_delegated(passage)


def _call_syntax(use: Use) -> bool:
    """`subagent_type: x`, `Task(x)`, `Skill(x)`, `USE AGENT: x`, or `@agent-x` with its task."""
    if use.candidate.form == "at":
        return use.candidate.start == 0 and use.passage.block.kind != "heading" and use.sentence.tail[1:2].isalpha()
    return use.candidate.form == "syntax" and not _BORROWED.match(use.sentence.tail)


def _imperative(use: Use) -> bool:
    """The object of a verb of calling. The fainter the verb, the plainer the name must be."""
    candidate, verb, tail = use.candidate, use.sentence.verb, use.sentence.tail
    if not verb or candidate.form == "path" or _BORROWED.match(tail):
        return False
    if verb.stem == "with" and not (candidate.labelled or candidate.form in ("syntax", "at")):
        return False
    if verb.stem in ("trigger", "task", "start", "create") and use.sentence.gap.startswith(":"):
        return False
    if candidate.form == "slash" and verb.stem in ("continue", "proceed"):
        return True
    if candidate.is_plainly_a_name:
        return verb.stem not in ("read", "create") or (verb.stem == "read" and bool(_FOLLOW.search(tail)))
    if verb.force == "faint" or (verb.force == "plain" and (verb.ending or use.passage.is_code)):
        return False
    if candidate.form == "slash":
        return True
    if verb.force == "plain" and not candidate.is_compound and candidate.form != "code":
        return False
    return candidate.form != "bare" or bool(_ENDS_PHRASE.match(tail))


def _read_and_follow(use: Use) -> bool:
    """The path of a component's file, to be read and obeyed."""
    sentence = use.sentence
    if use.candidate.form != "path":
        return False
    if sentence.verb and sentence.verb.stem in ("follow", "load", "invoke", "execute", "run", "apply"):
        return True
    if _READS_ORDERS.search(
        sentence.head + (sentence.verb.stem if sentence.verb else "") + sentence.gap + sentence.tail
    ):
        return True
    return bool(_FOLLOW.search(sentence.head) or _FOLLOW.search(sentence.tail)) and not sentence.head.endswith("see ")


def _hand_over(use: Use) -> bool:
    """`REQUIRED SUB-SKILL: x`, or a step that says who does it: `Agent: x`, `Step 2: Review (x agent)`."""
    head = use.sentence.head
    if use.passage.block.kind == "heading" and use.candidate.labelled and _STEP_TITLE.fullmatch(head):
        return use.sentence.tail.rstrip(")").endswith(("agent", "skill"))
    return use.candidate.form != "path" and bool(_HAND_OVER.search(head) or _STEP_LABEL.search(head))


def _routing(use: Use) -> bool:
    """`case → x` or `If case: x`, but not a diagram of several arrows."""
    candidate, sentence = use.candidate, use.sentence
    if use.passage.block.kind != "item" or candidate.form == "path" or not _CASE.search(sentence.head):
        return False
    is_marked = candidate.is_plainly_a_name or (candidate.form != "slash" and candidate.is_compound)
    arrows = use.passage.text.count("→") + use.passage.text.count("->")
    return arrows <= 1 and (is_marked or is_delegated(use.passage)) and _stands_alone(use)


def _listed(use: Use) -> bool:
    """The entry of a list, or a line of a code block, below words that announce calls."""
    passage, candidate = use.passage, use.candidate
    if passage.block.kind not in ("item", "fence") or candidate.form == "path" or not is_delegated(passage):
        return False
    if passage.is_code:
        return candidate.form in ("slash", "at") and not use.sentence.head.strip()
    is_value = passage.text[candidate.start - 1 : candidate.start] == '"'
    return not is_value and bool(_ENTRY_START.fullmatch(use.sentence.head)) and _stands_alone(use)


def _routing_table(use: Use) -> bool:
    """A cell of a table that says which component takes which case."""
    passage = use.passage
    if not passage.header or use.candidate.form == "path" or use.sentence.head.strip() or not _stands_alone(use):
        return False
    title = column_title(use)
    if _CALLING_COLUMN.search(title):
        return True
    return (_column(use) > 0 or bool(_CALLEE_COLUMN.search(title))) and is_delegated(passage)


def column_title(use: Use) -> str:
    column = _column(use)
    return "".join(use.passage.header[:_LONGEST_HEADER].lower().strip("|").split("|")[column : column + 1])


def _column(use: Use) -> int:
    return use.passage.text.count("|", 1, use.candidate.start)


def _stands_alone(use: Use) -> bool:
    tail = use.sentence.tail
    return not _BORROWED.match(tail) and (
        use.candidate.labelled or use.candidate.form == "slash" or bool(_ENDS_PHRASE.match(tail))
    )


CUES: dict[str, Callable[[Use], bool]] = {
    "call-syntax": _call_syntax,
    "imperative": _imperative,
    "read-and-follow": _read_and_follow,
    "hand-over": _hand_over,
    "routing": _routing,
    "listed": _listed,
    "routing-table": _routing_table,
}
LISTING_CUES = ("routing", "listed", "routing-table")
