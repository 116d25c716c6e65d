"""What in a text has the shape of a component's name. Which names exist is not known here."""

import re
from itertools import islice
from typing import Literal

from msgspec import Struct

from tuiapp.core.base import limits
from tuiapp.core.base.text import holds_any, word_set
from tuiapp.core.model.calls import Route, Wanted

Form = Literal["syntax", "at", "slash", "prefixed", "code", "bold", "bare", "path"]
"""`Skill(x)`; `@agent-x`; `/x`; `plugin:x`; in backticks; in bold; unmarked; the path of a Markdown file."""

_SLOT = r"\$?\{\{?[\w. |-]{1,40}\}\}?|\$\w+|<[\w. |-]{1,40}>|\[[\w. |-]{1,40}\]"
_PART = rf"(?:\w++|{_SLOT})++"
_NAME = rf"{_PART}(?:(?:-|::?){_PART})*+"
_KIND = r"(?:[Ss]ub-?)?(?:[Aa]gents?|[Ss]kills?)\b|(?:slash )?[Cc]ommand\b"

_SYNTAX = re.compile(
    rf"""(?=[SsTAUI])(?:
        [Ss]ubagent[_ ][Tt]ype[*`"']*+(?:\s?[:=][*`]*+\s*+|\s(?:(?:set\ to|of|as)\s)?(?=[`"']|\w++[:-]\w))
      | (?P<tool>Task|Agent|Subagent|Skill|SlashCommand)(?:\(|(?:\ tool)?\ \((?=general-purpose|\w[\w-]*:\w))\s*+
        (?:\{{\s*+)?(?:(?:skill|command|skill_name)\s?[:=]\s?)?(?!["']?subagent_type|s\))
      | Task\ (?=[\w:]++-[\w:-]++\()
      | (?:USE|INVOKE)\ (?P<directive>AGENT|SKILL|COMMAND):[*\s]*+
    )[`"']*+[/@]?(?:(?<=@)(?:agent|skill)-)?(?P<name>{_NAME})""",
    re.VERBOSE,
)
_SIGNS_OF_SYNTAX = ("gent", "Task", "Skill", "Command(", "AGENT:", "SKILL:", "COMMAND:")
_ENDS_ARGUMENT = re.compile(r"""[`"']?\s*[,)}]|["']|\s--""")
_LETTER = re.compile(r"[A-Za-z]")
_TOOLS: dict[str, tuple[Wanted, Route]] = {"Skill": ("skill", "skill-tool"), "SlashCommand": ("command", "skill-tool")}

# Two quick tests that spare most texts most of the patterns.
_NAME_MARK = re.compile(r"[-`/@:*](?:(?<=[`/@])|(?<=-)[\w${<\[]|(?<=:)\w|(?<=\*)\*[a-z])")
_CALLING_WORDS = ("agent:", "agent*", "spawn", "launch", "dispatch", "invoke", "delegate", "route", "hand off")
_TELLING_WORDS = ("gent", "kill", "task", "command", ".md", *_CALLING_WORDS[2:])

_SHAPED = re.compile(
    rf"""(?<![\w/.:$@<{{\\~=#-])(?:
        [^\W\d]\w*+(?:(?:(?:-|::?){_PART})++|(?=`|["'*]*+\s(?:{_KIND})))
      | (?<=\*\*)[a-z]\w*+(?=\*\*)
      | (?<![)\]}}>*])[/@](?=[^\W\d]){_NAME} | (?<=\*\*)/{_NAME}
    )(?![\w/=(*]\w|/|\.\w|\()""",
    re.VERBOSE,
)
_AFTER_VERB = re.compile(
    r"(?:\b(?:spawn|launch|dispatch|invoke|(?:delegate|route|hand off)s?(?: [\w-]+){0,3}? to)|agent\**:\**)"
    r"\s(?:the |an? )?+"
    r"([a-z]{3,}+)(?![\w/(:-]\w|\.\w)"
)
_IN_WORDS = re.compile(r"\b(?:the|an?) \**([A-Za-z]+(?: [A-Za-z]+){1,2}?)\** (?:sub-?)?(?:agent|skill)\b")
_LONE_WORD = re.compile(r"(?:^|[|→>] {0,3})([a-z]{2,}+)(?= *+(?:$|[|:(—–]|- ))")
_PATH = re.compile(r"(?<![\w/.:$}-])(?:\$?\{?\w+\}?/)?+(?:[\w.-]++/)*+[\w-]++(?:\.\w++)?\.md\b")
_KIND_AFTER = re.compile(rf"""(?:\s[^`\n]{{1,60}}(?=`))?[`*"']*+\s[*]*({_KIND})""")
_KIND_BEFORE = re.compile(rf"""\b({_KIND})[*]*+(?:\s(?:named|called|tool\s(?:with|for|on))|:)?[*]*+\s[`*"']+$""")
_NO_NAMES = word_set(
    """the this that these those each every any all another other same one two three its their your our and for
    with via per from sub new agent agents skill skills command subagent subagents sub-agent sub-agents
    sub-skill slash multiple parallel separate fresh appropriate relevant a an to of or"""
)


class Candidate(Struct, gc=False):
    name: str
    start: int
    end: int
    """The span includes a sigil or the call syntax, but not the backticks or asterisks around it."""
    form: Form
    wanted: Wanted = ""
    route: Route = "prose"
    labelled: bool = False
    """Whether a word such as "agent" or "skill" stands beside it."""

    @property
    def is_compound(self) -> bool:
        return "-" in self.name or ":" in self.name

    @property
    def is_plainly_a_name(self) -> bool:
        return self.labelled or self.form in ("syntax", "at", "prefixed")


def find_candidates(text: str) -> list[Candidate]:
    """In the order of the text, and never overlapping."""
    lower = lowered(text)
    if not holds_any(lower, _TELLING_WORDS):
        mark = _NAME_MARK.search(text)
        return _shaped_names(text, text.rfind(" ", 0, mark.start()) + 1) if mark else []
    paths = (
        [Candidate(each[0], *each.span(), "path", "file", "read") for each in _PATH.finditer(text)]
        if ".md" in text
        else []
    )
    found = find_call_syntax(text) + paths + _in_words(text) + _shaped_names(text) + _after_verbs(text, lower)
    return without_overlaps(found)


def find_call_syntax(text: str) -> list[Candidate]:
    if not holds_any(text, _SIGNS_OF_SYNTAX):
        return []
    found = []
    for match in _SYNTAX.finditer(text):
        start = match.start()
        if _LETTER.match(text[start - 1 : start]) or match["name"] in _NO_NAMES:
            continue
        if match["tool"] and not _ENDS_ARGUMENT.match(text, match.end()):
            continue
        wanted, route = _TOOLS.get(match["tool"], ("agent", "agent-tool"))
        if match["directive"]:
            wanted, route = _wanted(match["directive"]), "prose"
        found.append(Candidate(match["name"], start, match.end(), "syntax", wanted, route))
    return found


def find_lone_words(text: str) -> list[Candidate]:
    """Unmarked words that fill a cell, follow an arrow or open an entry. They are names only where calls are listed."""
    if not (text[:1].islower() or "|" in text or "→" in text or "->" in text):
        return []
    return [Candidate(each[1], *each.span(1), "bare") for each in _LONE_WORD.finditer(text)]


def lowered(text: str) -> str:
    """In lower case with every offset kept. `İ` is the one letter that grows."""
    return text.replace("İ", "I").lower()


def _in_words(text: str) -> list[Candidate]:
    """Such as "the code reviewer agent"."""
    if "agent" not in text and "skill" not in text:
        return []
    matches = (each for each in _IN_WORDS.finditer(text) if _NO_NAMES.isdisjoint(each[1].lower().split()))
    return [_labelled(text, Candidate(each[1], *each.span(1), "bare")) for each in matches]


def _after_verbs(text: str, lower: str) -> list[Candidate]:
    """Such as "spawn planner" or "Agent: planner"."""
    if not holds_any(lower, _CALLING_WORDS):
        return []
    spans = (each.span(1) for each in _AFTER_VERB.finditer(lower) if each[1] not in _NO_NAMES)
    return [Candidate(text[start:end], start, end, "bare") for start, end in spans]


def _shaped_names(text: str, start: int = 0) -> list[Candidate]:
    matches = islice(_SHAPED.finditer(text, start), limits.NAME_LIKE_WORDS + 1)
    return [each for match in matches if (each := _shaped(text, match))]


def _shaped(text: str, match: re.Match[str]) -> Candidate | None:
    name = match[0]
    start, end = match.span()
    if name[0] == "/":
        return _labelled(text, Candidate(name[1:], start, end, "slash", "command", "slash"))
    if name.startswith(("@agent-", "@skill-")):
        return Candidate(name[7:], start, end, "at", _wanted(name[1:6]), "agent-tool" if name[1] == "a" else "prose")
    mark = text[start - 1 : start]
    form: Form = "bare"
    if ":" in name:
        form = "prefixed"
    elif name[0] == "@" or (mark == "`" and text[end : end + 1] == "`"):
        form = "code"
    elif mark == "*" and text[end : end + 1] == "*":
        form = "bold"
    candidate = _labelled(text, Candidate(name.removeprefix("@"), start, end, form))
    if name.lower() in _NO_NAMES or (form == "bare" and not candidate.labelled and "-" not in name):
        return None
    return candidate


def _labelled(text: str, candidate: Candidate) -> Candidate:
    start, end = candidate.start, candidate.end
    kind = _KIND_AFTER.match(text, end)
    if not kind and start and text[start - 1] in "`*\"'":
        kind = _KIND_BEFORE.search(text, max(start - 32, 0), start)
    if kind and (kind[1].lower() != "command" or candidate.form in ("slash", "prefixed")):
        candidate.wanted, candidate.labelled = _wanted(kind[1]), True
    return candidate


def _wanted(word: str) -> Wanted:
    word = word.lower()
    return "skill" if "skill" in word else "agent" if "agent" in word else "command"


def without_overlaps(candidates: list[Candidate]) -> list[Candidate]:
    kept: list[Candidate] = []
    for each in sorted(candidates, key=lambda each: each.start):
        if not kept or each.start >= kept[-1].end:
            kept.append(each)
    return kept
