"""Whether a call is so plainly one that a name which does not exist is a fault."""

import re

from tuiapp.core.facts.calls.candidates import Candidate
from tuiapp.core.facts.calls.cues import Use, column_title
from tuiapp.core.facts.calls.passages import Passage
from tuiapp.core.facts.calls.tools import tool_named
from tuiapp.core.model.calls import Certainty

_ADJECTIVE = re.compile(
    r"^(?:multi|non|sub|cross|per|self|single|high|low|long|third|built|well|re|haiku|sonnet|opus)-|"
    r"-(?:only|specific|level|purpose|party|facing|aware|side|up|in|like|\w+ed)$"
)
_ROLE = re.compile(r"(?:[eo]r|[iy]st|architect|expert|lead|pro)$")
_KIND_IN_NAME = re.compile(r"-\w+-(?:agent|skill)$")
_INDEFINITE = re.compile(r"\b(?:an?|each|another|multiple|several|\d+|one|two|three|four|five)\b")
_HEDGE = re.compile(
    r"\b(?:(?:if|when|where) [^,.]{0,50}(?:available|installed|exists?|present|enabled)|future|planned|todo)\b"
)
_NOT_YET = re.compile(r"[(\[](?:future|planned|coming soon|not yet)\b", re.IGNORECASE)
_OF_AGENTS = re.compile(r"agent|specialist|delegat|spawn", re.IGNORECASE)
_SKILL_OF_THE_PLUGIN = re.compile(r"(?:\$\{CLAUDE_PLUGIN_ROOT\}/skills|skills|\.\.)/[\w-]+/SKILL\.md")
_OPENS_WITH_CALL = re.compile(r"\s*(?:(?:Task|Agent)[(:][\s{]*)?subagent_type\b")
_PROSE_LANGUAGES = frozenset({"", "text", "txt", "plaintext", "json", "xml"})


def mention_certainty(candidate: Candidate) -> Certainty:
    return "name" if candidate.is_compound or candidate.form in ("syntax", "at", "path") else "word"


def call_certainty(use: Use, cue: str) -> Certainty:
    if _is_explicit(use, cue):
        is_hedged = _HEDGE.search(f"{use.sentence.head}_ {use.sentence.tail}")
        return "optional" if is_hedged or any(map(_NOT_YET.search, use.passage.sections)) else "explicit"
    candidate = use.candidate
    is_marked = candidate.form == "slash" or (candidate.labelled and candidate.form != "bare")
    return "name" if is_marked else mention_certainty(candidate)


def _is_explicit(use: Use, cue: str) -> bool:
    candidate, verb = use.candidate, use.sentence.verb
    if use.passage.is_code and _may_be_a_sample(use.passage):
        return candidate.form in ("syntax", "at") and ":" in candidate.name
    if candidate.form in ("syntax", "at"):
        return True
    if candidate.form == "path":
        return bool(_SKILL_OF_THE_PLUGIN.fullmatch(candidate.name))
    if candidate.form == "prefixed":
        mark = use.passage.text[candidate.start - 1 : candidate.start]
        return candidate.labelled or mark == "`" or not (mark == '"' or (verb and verb.force == "faint"))
    if candidate.form == "slash":
        return (
            candidate.labelled
            or candidate.is_compound
            or bool(verb and verb.stem in ("run", "rerun", "invoke", "execute"))
        )
    if cue != "imperative" or not verb:
        return _is_listed_component(use, cue)
    is_component = candidate.labelled or bool(tool_named(use))
    starts_one = verb.stem in ("spawn", "delegate", "invoke", "dispatch") and not verb.ending
    is_role = bool(_ROLE.search(candidate.name))
    if candidate.form == "code":
        is_started = (starts_one and _is_slug(candidate)) or (verb.stem == "spawn" and is_role)
        return is_component or is_started or bool(_KIND_IN_NAME.search(candidate.name))
    return (is_component or (starts_one and is_role)) and _names_rather_than_describes(use)


def _may_be_a_sample(code: Passage) -> bool:
    """A program, a configuration file or commented lines, rather than a call that is only set apart."""
    if _OPENS_WITH_CALL.match(code.text):
        return False
    return code.block.text.lower() not in _PROSE_LANGUAGES or code.text.startswith(("#", "//", "tools:"))


def _is_slug(candidate: Candidate) -> bool:
    return candidate.is_compound and candidate.name.islower()


def _is_listed_component(use: Use, cue: str) -> bool:
    """A marked name in a list or table that is said to hold agents."""
    candidate, passage = use.candidate, use.passage
    if candidate.form not in ("code", "bold") or not (
        _is_slug(candidate) or (candidate.form == "code" and _ROLE.search(candidate.name))
    ):
        return False
    if cue == "hand-over" or candidate.labelled:
        return True
    if passage.header:
        return bool(_OF_AGENTS.search(column_title(use)))
    opens_entry = cue == "listed" and not use.sentence.head.strip()
    return opens_entry and passage.lead is not None and bool(_OF_AGENTS.search(passage.lead.text[-80:]))


def _names_rather_than_describes(use: Use) -> bool:
    """Words such as "the read-only agent" and "a fact-finding agent" describe an agent without naming one."""
    candidate, sentence = use.candidate, use.sentence
    if not candidate.name.islower() or " " in candidate.name or _ADJECTIVE.search(candidate.name):
        return False
    if candidate.form == "bold":
        return True
    is_one = not _INDEFINITE.search(sentence.gap) and not sentence.tail.startswith((" agents", " skills", " subagents"))
    return candidate.is_compound and (is_one or bool(_ROLE.search(candidate.name)))
