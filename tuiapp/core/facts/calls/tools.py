"""A sentence that names the tool to call with, such as "use the Skill tool to invoke `x`"."""

import re

from tuiapp.core.facts.calls.cues import Use
from tuiapp.core.model.calls import Route, Wanted

_BEFORE = re.compile(r"\b(task|agent|skill) tool (?:to|with) (?:the )?$")
_AFTER = re.compile(r"(?: (?:sub-?)?(?:agent|skill))? (?:via|with|using|through) (?:the )?(task|agent|skill)\b")


def tool_named(use: Use) -> str:
    sentence = use.sentence
    match = _BEFORE.search(sentence.head) or _BEFORE.search(sentence.gap) or _AFTER.match(sentence.tail)
    return match[1] if match else ""


def way_of_calling(use: Use) -> tuple[Wanted, Route]:
    """A name in backticks or with a prefix is handed to the named tool as it stands, unless parameters follow."""
    candidate = use.candidate
    is_exact = candidate.form == "prefixed" or (candidate.form == "code" and not use.sentence.tail.endswith(":"))
    if is_exact and (tool := tool_named(use)):
        if tool == "skill" and candidate.wanted != "agent":
            return candidate.wanted or "skill", "skill-tool"
        if tool != "skill" and candidate.wanted in ("", "agent"):
            return "agent", "agent-tool"
    return candidate.wanted, candidate.route
