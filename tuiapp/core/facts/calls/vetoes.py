"""The rules that keep a cue from being a call. The name then stays as a mention, which shows the rule."""

import re
from collections.abc import Callable

from tuiapp.core.facts.calls.cues import Use
from tuiapp.core.facts.calls.passages import Passage
from tuiapp.core.facts.calls.sentences import after_last
from tuiapp.core.facts.calls.stances import is_delegated, stances

_CLAUSE_START = re.compile(r"(?s).*(?:[,;:(—–→]|->|\s--?\s|\b(?:but|then|so)\b)")
_STATEMENT_START = re.compile(r"(?s).*(?:;|\s—\s$)")
_NOT_MY_JOB = re.compile(
    r"\bnot (?:responsible for|your job|meant for|intended for)|^\W*not for\b|\bout of scope\b|"
    r"^(?:does|will) not [^(]*\($"
)
_NEGATION = re.compile(
    r"\b(?:never|not|no need to|no longer|cannot|avoid|without|instead of|rather than|unlike|skip|nor)\b|n['’]t\b"
)
_CONDITION = re.compile(r"\W*(?:if|when|unless|once|after|before|for|where)\b")
_OCCASION = re.compile(r"\W*(?:(?:up)?on \w+|in (?:parallel|th(?:at|is) case|case of \w+)|at the (?:start|end)) $")
_FORBIDDING = re.compile(r"\b(?:never|do not|don['’]t|must not)\s+(?:\w+\s+)?$")
_NOT_WITHOUT = re.compile(r"^\W*(?:never|do not|don['’]t) .* without (?:first )?$")
_MARKED_WRONG = re.compile(r"[❌✗🚫⛔]|\b(?:WRONG|BAD|INCORRECT)\b")
_ADVICE = re.compile(
    r"\b(?:suggest\w*|recommend(?:s|ing|ation)?|offer|advise|propose|consider|would you|"
    r"(?:tell|inform|ask|remind|prompt|instruct|direct|point|guide|warn|notify)s? (?:the |your )?(?:user|human|them)|"
    r"(?:users?|they) (?:can|may|should|must|will|needs? to)|you (?:can|could|may) (?:also|now|later|always))\b|"
    r"^\W*(?:tip|hint|next|usage|say|print|display|output|message):|^\[\w\] "
)
_TO_THE_HUMAN = re.compile(
    r"\byou (?:can|could|may|might|want|wish|like)\b|\b(?:error|message|warning|warn|say|print|display|show|note):"
)
_EXAMPLE = re.compile(
    r"\b(?:for example|for instance|examples?:|such as|how to|when to)|\be\.g\b|^\W*(?:good|bad|user):"
)
_ORDERING = re.compile(
    r"(?:^|[^\w\s'’]|\d|\b(?:and|or|then|else|otherwise|to|must|should|shall|always|first|now|next|also|just|please|"
    r"do|you|we|i|let me|let's|so|still|instead|only|will|can|may|ll|\w+ly))\s*$"
)
_OTHER_SUBJECT = re.compile(
    r"(?<![\w-])(?!(?:you|i|we|and|then|but|or|claude)\b)(?<!this )(?<!the main )[\w:/-]+ "
    r"(?:will|can|may|might|would|could)(?: \w+){0,2}? (?:to )?$|\b(?:which|who|that) (?:\w+ )?$|^\W*to $|"
    r"\b(?:when|whenever|before|after|if|once|until) (?:you|we|i) $|\bthe (?:caller|parent|orchestrator) (?:should|"
    r"must) $"
)
_OWN_SUBJECT = re.compile(
    r"(?:^\W*|^(?:[^:-]{1,60}: )?\w+ly |^\W*(?:this|the) (?:\w+ )?(?:command|skill|workflow|step|phase)\b.*|"
    r"^this agent .*)$"
)
_DESCRIPTION = re.compile(r"\b(?:is|are|was|were|been|be|has|works|integrates|\w+ed)\s(?:\w+\s){0,2}$|^\W*$")
_TIMING = re.compile(r"\b(?:after|before|when|while|from|of|by|like|than|as|vs\.?|see|per) (?:\w+ing )?(?:the )?$")
_PEER = re.compile(
    r"\b(?:work|coordinate|collaborate|integrate|pair|combine|align|share|compatible|conjunction)\w* (?:\w+ )?$|\buse $"
)
_IS_SUBJECT = re.compile(r"\)? (?:is|are|was|has|will|can|does|provides|handles|covers|defines)\b")
_POINTER = re.compile(r"\b(?:to|in|on|alongside|(?:see|see also|references?|source|specification|details|related):) $")
_GLOSS = re.compile(r"\)?\s*(?:[—–:]|--?)\s")
_SAMPLE_LANGUAGES = frozenset({"dot", "mermaid", "diff"})
_SETTINGS_LANGUAGES = frozenset({"yaml", "yml", "json", "jsonc", "toml"})
_TOOL_LIST = re.compile(r"""(?:tools|allow|deny|ask)["']?\s?[:=](?:[^:={}(]|\([^()]*\))*+$""", re.IGNORECASE)
_WHOLE_DOCUMENT = re.compile(r"\s*(?:---\n|#{1,3} |<example)")
_QUOTE_REACH = 400
_NEAR = 60


def _clause(use: Use) -> str:
    return after_last(_CLAUSE_START, use.sentence.head)


def _line(use: Use) -> tuple[str, str]:
    """Its line, before the name and from the name on."""
    text, at = use.passage.text, use.candidate.start
    before, after = text[max(at - _QUOTE_REACH, 0) : at], text[at : at + _QUOTE_REACH]
    return before.rpartition("\n")[2], after.partition("\n")[0]


def _is_firm_order(use: Use) -> bool:
    verb, candidate = use.sentence.verb, use.candidate
    return verb is not None and not verb.ending and (verb.force == "firm" or candidate.is_plainly_a_name)


def _negation(use: Use) -> bool:
    """Forbidden in its clause or by its lead-in. A redirect in a later clause is still a call."""
    clause = _clause(use)
    pattern = _FORBIDDING if _CONDITION.match(clause) else _NEGATION
    if pattern.search(clause):
        return not _NOT_WITHOUT.search(clause)
    before, after = _line(use)
    if clause != use.sentence.head:
        return bool(_MARKED_WRONG.match(before))
    return bool(_MARKED_WRONG.search(before + after)) or "negation" in stances(use.passage)


def _quoted(use: Use) -> bool:
    """The order is inside quotation marks, a code span or a comment: words to say or to write, not to obey."""
    passage, at = use.passage, use.sentence.opens_at
    # Marks pair up only if they are counted from the start of the passage, or at least of the line.
    whole = at <= _QUOTE_REACH and not passage.is_code
    before = passage.text[0 if whole else passage.text.rfind("\n", 0, at) + 1 : at]
    if passage.is_code:
        if use.candidate.form == "syntax":
            return before.lstrip().startswith(("#", "//"))
        return before.count('"') % 2 == 1 or "#" in before or "//" in before
    if not use.sentence.verb:
        before = before.rstrip('"“`')
    if before.count('"') % 2 or before.count("“") > before.count("”") or (whole and before.count("`") % 2):
        return True
    return use.candidate.form == "slash" and _continues_speech(passage)


def _continues_speech(passage: Passage) -> bool:
    opened_above = any(lead.text[:_QUOTE_REACH].count('"') % 2 for lead in passage.leads())
    return passage.block.quoted or passage.text.endswith('."') or opened_above


def _advice(use: Use) -> bool:
    """Meant for the human. What to do once the human has picked an option is an order again."""
    if _ADVICE.search(after_last(_STATEMENT_START, use.sentence.head)):
        return True
    if use.candidate.form == "slash" and _TO_THE_HUMAN.search(_line(use)[0].lower()):
        return True
    around = stances(use.passage)
    return "advice" in (around[:1] if _is_firm_order(use) and not use.passage.is_code else around)


def _scope_note(use: Use) -> bool:
    """It says whose job something is, so that the reader picks another component."""
    return bool(_NOT_MY_JOB.search(use.sentence.head)) or "scope-note" in stances(use.passage)


def _related(use: Use) -> bool:
    """Under "See also", "Reports to:", "Called by:" and the like."""
    return "related" in stances(use.passage)


def _example(use: Use) -> bool:
    """An illustration, or a sample of some other file."""
    passage = use.passage
    if passage.is_code:
        language = passage.block.text.lower()
        is_document = (
            _WHOLE_DOCUMENT.match(passage.text) if language in ("markdown", "md") else passage.text.startswith("---\n")
        )
        if is_document or language in _SAMPLE_LANGUAGES:
            return True
        if language in _SETTINGS_LANGUAGES and _is_permission(use):
            return True
    return bool(_EXAMPLE.search(use.sentence.head[-_NEAR:])) or "example" in stances(passage)


def _is_permission(use: Use) -> bool:
    """`Task(x)` in a list of tools allows a call, and makes none."""
    at = use.candidate.start
    return bool(_TOOL_LIST.search(use.passage.text, max(at - _QUOTE_REACH, 0), at))


def _description(use: Use) -> bool:
    """The sentence tells what something else does, or when. It gives no order."""
    head, verb = use.sentence.head, use.sentence.verb
    if not verb:
        return False
    if verb.ending == "s":
        return not _OWN_SUBJECT.match(head)
    if verb.ending == "ing" and _NOT_WITHOUT.search(head):
        return False
    if verb.ending == "ing":
        is_means = verb.force == "faint" or verb.stem == "use" or head.endswith(("by ", "via "))
        deed = head.removesuffix("by ")[-_NEAR:]
        is_peer = verb.stem == "with" and _PEER.search(deed)
        return not is_means or bool(is_peer or _DESCRIPTION.search(deed) or _TIMING.search(deed))
    if _OTHER_SUBJECT.search(head, max(len(head) - _NEAR, 0)):
        return True
    starts_line = use.passage.text[use.sentence.opens_at].isupper()
    has_opening = _CONDITION.match(head) or _OCCASION.match(head)
    return not (starts_line or has_opening or _ORDERING.search(head.rstrip()[-_NEAR:]))


def _callee_work(use: Use) -> bool:
    """A step of the component that the lead-in calls or describes."""
    if use.candidate.form == "syntax":
        return False
    lead = use.passage.lead
    briefs = lead is not None and lead.calls and lead.text.rstrip("*").endswith(":") and not use.passage.is_code
    return briefs or "callee-work" in stances(use.passage)


def _aside(use: Use) -> bool:
    """Under "Usage", "Next steps" and the like, only a firm order is addressed to the model."""
    return not _is_firm_order(use) and "aside" in stances(use.passage)


def _catalogue(use: Use) -> bool:
    """`Skill(x)` with nothing to say that it is run: the entry of a list, or a noun in a sentence."""
    candidate, passage = use.candidate, use.passage
    if candidate.form != "syntax" or use.sentence.verb or passage.is_code or is_delegated(passage):
        return False
    if _TIMING.search(use.sentence.head) or _POINTER.search(use.sentence.head) or _IS_SUBJECT.match(use.sentence.tail):
        return True
    if passage.block.kind == "row":
        return not use.sentence.head.strip() and passage.text.count("|", 0, candidate.start) <= 1
    is_bullet = passage.block.kind == "item" and passage.block.number is None
    return is_bullet and candidate.route == "skill-tool" and bool(_GLOSS.match(use.sentence.tail))


_VETOES: dict[str, Callable[[Use], bool]] = {
    "related": _related,
    "scope-note": _scope_note,
    "negation": _negation,
    "quoted": _quoted,
    "advice": _advice,
    "example": _example,
    "catalogue": _catalogue,
    "description": _description,
    "callee-work": _callee_work,
    "aside": _aside,
}


def veto_of(use: Use) -> str:
    """The name of the first rule that holds against the use, if any does."""
    return next((name for name, holds in _VETOES.items() if holds(use)), "")
