"""Whether a call is so plainly one that a name which does not exist is a fault."""

import re

from tuiapp.core.graph.detect.candidates import Candidate
from tuiapp.core.graph.detect.cues import Use
from tuiapp.core.graph.detect.passages import Passage
from tuiapp.core.model.calls import Certainty

_ADJECTIVE = re.compile(
    r"^(?:multi|non|sub|cross|per|self|single|high|low|long|third|built|well|re|haiku|sonnet|opus)-|"
    r"-(?:only|specific|level|purpose|party|facing|aware|side|up|in|like|\w+ed)$"
)
_INDEFINITE = re.compile(r"\b(?:an?|each|another|multiple|several|\d+|one|two|three|four|five)\b")
_BY_TOOL = re.compile(r" (?:via|with|using|through) (?:the )?(?:task|agent|skill)\b")
_HEDGE = re.compile(
    r"\b(?:(?:if|when|where) [^,.]{0,50}(?:available|installed|exists?|present|enabled)|future|planned|todo)\b"
)
_PROSE_LANGUAGES = frozenset({"", "text", "txt", "plaintext", "json", "xml"})


def mention_certainty(candidate: Candidate) -> Certainty:
    return "name" if candidate.is_compound or candidate.form in ("syntax", "at", "path") else "word"


def call_certainty(use: Use) -> Certainty:
    if _is_explicit(use) and not _HEDGE.search(f"{use.sentence.head}_ {use.sentence.tail}"):
        return "explicit"
    candidate = use.candidate
    is_marked = candidate.form == "slash" or (candidate.labelled and candidate.form != "bare")
    return "name" if is_marked else mention_certainty(candidate)


def _may_be_a_sample(code: Passage) -> bool:
    """A program, a configuration file or commented lines, rather than a call that is only set apart."""
    return code.block.text.lower() not in _PROSE_LANGUAGES or code.text.startswith(("#", "//", "tools:"))


def _is_explicit(use: Use) -> bool:
    candidate, sentence, verb = use.candidate, use.sentence, use.sentence.verb
    if use.passage.is_code and _may_be_a_sample(use.passage):
        return candidate.form in ("syntax", "at") and ":" in candidate.name
    if candidate.form in ("syntax", "at"):
        return True
    if candidate.form == "prefixed":
        is_value = use.passage.text[candidate.start - 1 : candidate.start] == '"'
        return candidate.labelled or (not is_value and not (verb and verb.force == "faint"))
    if not verb or (verb.force == "faint" and not candidate.labelled) or candidate.form == "path":
        return False
    if candidate.form == "slash":
        return verb.stem in ("run", "rerun", "invoke", "execute") or candidate.labelled
    if candidate.form == "code":
        starts_agent = verb.stem in ("spawn", "delegate", "invoke") and candidate.is_compound
        return candidate.labelled or starts_agent or bool(_BY_TOOL.match(sentence.tail))
    # Unmarked, "the read-only agent" and "a test-writing agent" describe an agent without naming one.
    is_named = candidate.is_compound and candidate.name.islower() and not _ADJECTIVE.search(candidate.name)
    if candidate.form == "bold":
        return candidate.labelled and candidate.name.islower() and not _ADJECTIVE.search(candidate.name)
    is_one = not _INDEFINITE.search(sentence.gap) and not sentence.tail.startswith((" agents", " skills", " subagents"))
    return is_named and is_one and (candidate.labelled or bool(_BY_TOOL.match(sentence.tail)))
