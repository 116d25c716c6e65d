"""Whether a passage is live, or only shows something: a sample, a counter-example, a template or a lesson."""

import re
from functools import lru_cache
from typing import Literal

from tuiapp.core.facts.calls.passages import Setting

Sample = Literal["", "sample", "counter-example", "template", "lesson"]
"""Empty for live text, which the model is meant to act on."""

PROSE_LANGUAGES = frozenset({"", "text", "txt", "plaintext", "markdown", "md", "xml"})
"""The languages of code blocks that may hold instructions rather than a program."""

_FILE = re.compile(r"(?:^|[/_-])(?:examples?|samples?|templates?|readme|changelog)(?:/|\.md$)", re.IGNORECASE)
_MARKED_WRONG = re.compile(r"[❌✗🚫⛔]|\b(?:WRONG|BAD|INCORRECT|(?i:will fail))\b")
_NUMBERING = re.compile(r"^\W*(?:\d+\w?\b)?[\W\d]*")
_STEP = re.compile(r"(?:step|phase|stage|add|create|write|generate|find|collect|run)\b")
_TITLES: dict[Sample, re.Pattern[str]] = {
    "counter-example": re.compile(r"^(?:bad|wrong|incorrect|anti.?patterns?|common mistakes)(?:$|\s?[:(\d—–-])"),
    "sample": re.compile(
        r"^examples?\b|^(?:samples?|good)(?:$|\s?[:(\d—–-])|^(?:[\w-]+ ){1,3}examples?(?:$|:)|示例|使用例|実行例|예시"
    ),
    "template": re.compile(r"^(?:output|report|response) (?:format|template)s?$|^(?:expected|sample) output"),
    "lesson": re.compile(r"^(?:tutorial|faq|commentary|exercises?)\b"),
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
