"""Whether a passage is live, or only shows something: a sample, a counter-example, a template or a lesson.

Calls, links, paths and orders all ask here. What the host itself replaces or runs is live wherever it stands.
"""

import re
from functools import lru_cache
from typing import Literal

from tuiapp.core.facts.calls.passages import Setting

Sample = Literal["", "sample", "counter-example", "template", "lesson"]
"""Empty for live text, which the model is meant to act on."""

PROSE_LANGUAGES = frozenset({"", "text", "txt", "plaintext", "markdown", "md", "xml"})
"""The languages of code blocks that may hold instructions rather than a program."""

_FILE = re.compile(
    r"(?:^|[/_.-])(?:examples?|samples?|templates?|readme|changelog|tutorials?)(?:/|\.md$)|(?:^|/)(?:assets/|"
    r"(?:example|sample|template)s?[_.-])",
    re.IGNORECASE,
)
_IN_SENTENCE = re.compile(
    r"\b(?:for (?:example|instance)|example\W{0,3}:|e\.g\b|such as|like\b|(?:bad|wrong|good)\W{0,3}:|instead of)"
    r"|[❌✅✗✓]|例如|例えば|예:",
    re.IGNORECASE,
)
_SAMPLE_WORD = re.compile(r"\b(?:examples?|samples?|illustrat\w+)\b(?![/.-]\w)", re.IGNORECASE)
_MARKED_WRONG = re.compile(r"[❌✗🚫⛔]|\b(?:WRONG|BAD|INCORRECT|(?i:will fail))\b")
_NUMBERING = re.compile(r"^\W*(?:\d+\w?\b)?[\W\d]*")
_STEP = re.compile(r"(?:step|phase|stage|add|create|write|generate|find|collect|run)\b")
_TITLES: dict[Sample, re.Pattern[str]] = {
    "counter-example": re.compile(r"^(?:bad|wrong|incorrect|anti.?patterns?|common mistakes)(?:$|\s?[:(\d—–-])"),
    "sample": re.compile(
        r"^examples?\b|^(?:samples?|good)(?:$|\s?[:(\d—–-])|^(?:[\w-]+ ){1,3}examples?(?:$|:)|示例|使用例|実行例|예시"
    ),
    # The template of a prompt is sent to a subagent, which acts on it.
    "template": re.compile(
        r"^(?:output|report|response) formats?$|^(?:expected|sample) output|"
        r"^(?!.*(?:prompt|task|agent|dispatch|invo|call|delegat|spawn))(?:(?:[\w.-]+ ){1,3}template$|template[ :]+\w+$)"
    ),
    "lesson": re.compile(
        r"^(?:tutorial|faq|commentary|exercises?|change ?log|(?:version|revision|change) history|release notes)\b"
        r"|[変更改]\w履歴|更新日志|版本历史|(?:버전|변경) (?:관리|이력|기록)"
    ),
}
_LEAD_INS: dict[Sample, re.Pattern[str]] = {
    "counter-example": re.compile(r"^\W*(?:bad|wrong|incorrect|instead of)\b[^:]{0,20}:$|^❌"),
    "sample": re.compile(
        r"\bexamples?\b[^,.]{0,60}:$|\b(?:e\.g\.|for instance|such as|looks? like(?: this)?)[,:]?$|"
        r"^\W*(?:user|assistant):$|(?:例|예)[:：]$"
    ),
}


def is_sample_file(path: str) -> bool:
    """For a supporting file, by its path from the skill's folder."""
    return bool(_FILE.search(path))


def sample_kind(setting: Setting, line: str) -> Sample:
    """What a line is, going by its own marks and by what it stands under."""
    return "counter-example" if _MARKED_WRONG.search(line) else _kind_under(setting)


def introduces_sample(words: str) -> bool:
    """Whether the start of a sentence, or a lead-in, gives what follows as an example."""
    return bool(_IN_SENTENCE.search(words))


def speaks_of_samples(words: str) -> bool:
    """A looser test, for what may as well be made up, such as a bare path or a command."""
    return introduces_sample(words) or bool(_SAMPLE_WORD.search(words))


@lru_cache(maxsize=1024)
def _kind_under(setting: Setting) -> Sample:
    if setting.language in ("dot", "mermaid", "diff"):
        return "sample"
    if setting.opening == "---" or (setting.language in ("markdown", "md") and setting.opening.startswith(("#", "<"))):
        return "template"
    if _MARKED_WRONG.search(setting.opening) and not setting.opening[:1].isalnum():
        return "counter-example"
    leads = (_match(_LEAD_INS, _plain(lead)) for lead in setting.leads)
    titles = (_NUMBERING.sub("", _plain(heading)).rstrip(": ") for heading in setting.headings)
    return next(filter(None, (*leads, *(_match(_TITLES, each) for each in titles if not _STEP.match(each)))), "")


def _plain(text: str) -> str:
    return text.lower().replace("*", "").replace("_", " ")


def _match(patterns: dict[Sample, re.Pattern[str]], text: str) -> Sample:
    for kind, pattern in patterns.items():
        if pattern.search(text):
            return kind
    return ""
