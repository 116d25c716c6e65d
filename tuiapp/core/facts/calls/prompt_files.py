"""A Markdown file that is handed to a general-purpose agent as its prompt."""

import re

from tuiapp.core.facts.calls.cues import Use

_STARTS_AGENT = re.compile(
    r"\b(?:dispatch|spawn)|\b(?:launch|start|delegate|pass|give|hand|send|use|run)\b.{0,60}\b(?:sub-?agent|"
    r"general-purpose|(?:task|agent) tool)",
    re.IGNORECASE | re.DOTALL,
)
_PROMPT_NAME = re.compile(r"prompt|(?:^|/)(?:sub)?agents/", re.IGNORECASE)
_AS_PROMPT = re.compile(r"\b(?:prompt|instructions|template)(?: \w+)?(?: (?:at|in|from))?:? [(\[]?$")
_ROLE_NAME = re.compile(r"(?:er|or|agent)\.md$")
_REACH = 300


def hands_over_prompt(use: Use) -> bool:
    """The file is called a prompt, by its name or by the sentence, where an agent is being started."""
    name, text, at = use.candidate.name, use.passage.text, use.candidate.start
    nearby = text[max(at - _REACH, 0) : at + _REACH]
    if _PROMPT_NAME.search(name):
        return bool(_AS_PROMPT.search(use.sentence.head)) or any(
            _STARTS_AGENT.search(each) for each in (nearby, *use.passage.sections[-1:])
        )
    head = use.sentence.head + use.sentence.gap
    return bool(_STARTS_AGENT.search(head) and (_AS_PROMPT.search(head) or _ROLE_NAME.search(name)))
