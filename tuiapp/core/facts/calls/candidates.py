"""What in a text has the shape of a component's name. Which names exist is not known here."""

import re
from collections.abc import Iterator
from itertools import islice

from tuiapp.core.base import limits
from tuiapp.core.base.text import holds_any, word_set
from tuiapp.core.facts.calls.cues import EAST_ASIAN
from tuiapp.core.model.calls import Form, Reference, Wanted

_EAST_ASIAN_RUN = re.compile(f"[{EAST_ASIAN}]+")
_EAST_ASIAN_NAME = rf"(?<=`)/?[{EAST_ASIAN}][\w-]*+(?=`)|(?<!\S)/[{EAST_ASIAN}][\w-]*+"
"""Compiled on use, since such wide classes take milliseconds."""
_OBJECT_ABROAD = re.compile(r"(?<![!-~])[a-z]{3,}+(?= ?(?:を|를|을|에게))")
"""One plain word that a particle marks as the object of a verb."""

_SLOT = r"\$?\{\{?[\w. |-]{1,40}\}\}?|\$\w+|<[\w. |-]{1,40}>|\[[\w. |-]{1,40}\]"
_PART = rf"(?:\w++|{_SLOT})++"
_NAME = rf"{_PART}(?:(?:-|::?){_PART})*+"
_KIND = r"(?:[Ss]ub-?)?(?:[Aa]gents?|[Ss]kills?)\b|(?:slash )?[Cc]ommand\b"
_KINDS_ABROAD: dict[Wanted, tuple[str, ...]] = {
    "agent": ("エージェント", "サブエージェント", "에이전트", "서브에이전트", "代理", "子代理", "智能体"),
    "skill": ("スキル", "스킬", "技能"),
    "command": ("コマンド", "커맨드", "명령", "命令"),
}
_WANTED_ABROAD = {word: wanted for wanted, words in _KINDS_ABROAD.items() for word in words}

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
_REST_OF_EXPRESSION = re.compile(r"""(?:\??\.[A-Za-z_]\w*+)++|[:-]?["']\s?\+\s?[\w.]++|\([\w., ]{0,60}\)""")
"""What makes a word the start of code: `job.owner`, `"shop:" + kind` or `pick(job)`."""
_SLOT_AFTER_VERB = re.compile(
    rf"\b(?:[Ss]pawn|[Ll]aunch|[Dd]ispatch|[Ii]nvoke|[Dd]elegate to) (?:the |an? )?+[`*@]*+((?:[\w-]++:)?(?:{_SLOT}))"
)
_LETTER = re.compile(r"[A-Za-z]")
_TOOLS: dict[str, Wanted] = {"Skill": "skill", "SlashCommand": "command"}

_NAME_MARK = re.compile(r"[-`/@:*](?:(?<=[`/@])|(?<=\w-)[\w${<\[]|(?<=:)[\w:]|(?<=\*)\*[a-z])")
_SHAPED = re.compile(
    rf"""(?<![\w/.:$@<{{\\~=#-])(?:
        [^\W\d]\w*+(?:(?:(?:-|::?){_PART})++|(?=`|["'*]*+\s(?:{_KIND})))
      | (?<=\*\*)[a-z]\w*+(?=\*\*)
      | (?<=`)[a-z]\w*+(?=\ [-<{{$\["])
      | (?<![)\]}}>*])[/@](?=[^\W\d]){_NAME} | (?<=\*\*)/{_NAME}
    )(?![\w/=*]\w|/|\.\w|\((?!s\)))""",
    re.VERBOSE,
)
_WORDS = r"[A-Za-z]{2,}+(?: [A-Za-z]{2,}+){0,2}(?![\w/(:-]\w|\.\w)"
_STARTING = ("spawn", "launch", "dispatch", "invoke", "delegate", "route", "hand off", "agent:", "agent*")
_AFTER_VERB = re.compile(
    r"(?:\b(?:spawn|launch|dispatch|invoke)e?s?|\b(?:delegate|route|hand off)s?(?: [\w-]+){0,4}? to|agent\**:\**)"
    rf"\s(?:the |an? )?+\**+(?=({_WORDS}))",
    re.IGNORECASE,
)
_BEFORE_KIND = re.compile(
    r"\b(?:[Tt]he|an?) \**([A-Za-z]+(?: [A-Za-z]+){1,2}?)\** (?:[Ss]ub-?)?(?:[Aa]gent|[Ss]kill)\b"
)
_LONE_WORD = re.compile(r"(?:^ *+(?:[-*+]|\d+\.)|[|→>]) {0,3}([a-z]{3,}+)(?= *+(?:$|[|:(—–]|- ))")
_PATH = re.compile(r"(?<![\w/.:$}~-])(?:\$?\{?\w+\}?/|~/)?+(?:[\w.-]++/)*+[\w-]++(?:\.\w++)?\.md\b")
_KIND_AFTER = re.compile(rf"""(?:\s[^`\n]{{1,60}}(?=`))?[`*"']*+(?:\s[*]*({_KIND})|\s?({"|".join(_WANTED_ABROAD)}))""")
_KIND_BEFORE = re.compile(rf"""\b({_KIND})[*]*+(?:\s(?:named|called|tool\s(?:with|for|on))|:)?[*]*+\s[`*"']+$""")
_NO_NAMES = word_set(
    """the this that these those each every any all another other same one two three its their your our and for
    with via per from sub new agent agents skill skills command subagent subagents sub-agent sub-agents
    sub-skill slash multiple parallel separate fresh appropriate relevant a an to of or"""
)


def find_candidates(text: str, *, lone_words: bool = False) -> list[Reference]:
    """In the order of the text, and never overlapping. Lone words fill a cell, follow an arrow or open an item."""
    lower = text.lower()
    has_kind = "gent" in lower or "kill" in lower or "command" in lower
    found = find_call_syntax(text) if has_kind or "Task" in text else []
    latin = text
    if not text.isascii() and _EAST_ASIAN_RUN.search(text):
        # Chinese, Japanese and Korean words touch a Latin name without a space.
        latin = _EAST_ASIAN_RUN.sub(lambda run: " " * len(run[0]), text)
        found += filter(None, (_shaped(text, each) for each in re.finditer(_EAST_ASIAN_NAME, text)))
        found += (Reference(each[0], each.start()) for each in _OBJECT_ABROAD.finditer(text))
    if ".md" in lower:
        found += (Reference(each[0], each.start(), "path", "file") for each in _PATH.finditer(latin))
    if has_kind or (mark := _NAME_MARK.search(latin)):
        start = 0 if has_kind or not mark else latin.rfind(" ", 0, mark.start()) + 1
        for match in islice(_SHAPED.finditer(latin, start), limits.NAME_LIKE_WORDS + 1):
            if shaped := _shaped(text, match):
                found.append(shaped)
    if has_kind and (" agent" in lower or " skill" in lower or " sub" in lower):
        found[:0] = _before_kinds(text)
    if holds_any(lower, _STARTING):
        found += _after_verbs(text)
        if has_kind:
            slots = (each for each in _SLOT_AFTER_VERB.finditer(text) if "agent" in each[1].lower())
            found += (Reference(each[1], each.start(1), "code", "agent", True) for each in slots)
    if lone_words and ("|" in text or ">" in text or "→" in text or _LONE_WORD.match(text)):
        found += (Reference(each[1], each.start(1)) for each in _LONE_WORD.finditer(text))
    return _without_overlaps(found) if len(found) > 1 else found


def find_call_syntax(text: str) -> list[Reference]:
    if not holds_any(text, _SIGNS_OF_SYNTAX):
        return []
    found = []
    for match in _SYNTAX.finditer(text):
        start, at = match.start(), match.start("name")
        if _LETTER.match(text[start - 1 : start]) or match["name"] in _NO_NAMES:
            continue
        if match["tool"] and not _ENDS_ARGUMENT.match(text, match.end()):
            continue
        wanted = _wanted(match["directive"]) if match["directive"] else _TOOLS.get(match["tool"], "agent")
        rest = None if "-" in match["name"] else _REST_OF_EXPRESSION.match(text, match.end())
        found.append(Reference(match["name"] + (rest[0] if rest else ""), at, "syntax", wanted, sigil=at - start))
    return found


def _before_kinds(text: str) -> Iterator[Reference]:
    """Such as "the code reviewer agent"."""
    for each in _BEFORE_KIND.finditer(text):
        if _NO_NAMES.isdisjoint(each[1].lower().split()):
            yield _labelled(text, each[1], each.start(1), "words")


def _after_verbs(text: str) -> Iterator[Reference]:
    """Such as "spawn planner" or "delegate to Leaf Raker"."""
    for each in _AFTER_VERB.finditer(text):
        words = each[1].split()
        count = next((at for at, word in enumerate(words) if word.lower() in _NO_NAMES), len(words))
        if count:
            yield Reference(" ".join(words[:count]), each.start(1), "words" if count > 1 else "bare")


def _shaped(text: str, match: re.Match[str]) -> Reference | None:
    name = match[0]
    start, end = match.span()
    if name[0] == "/":
        return _labelled(text, name[1:], start + 1, "slash", 1)
    if name.startswith(("@agent-", "@skill-")):
        return Reference(name[7:], start + 7, "at", _wanted(name[1:6]), sigil=7)
    mark, sigil = text[start - 1 : start], int(name[0] == "@")
    form: Form = "bare"
    if ":" in name:
        form = "prefixed"
    elif sigil or (mark == "`" and text[end : end + 1] in ("`", " ")):
        form = "code"
    elif mark == "*" and text[end : end + 1] == "*":
        form = "bold"
    found = _labelled(text, name[sigil:], start + sigil, form, sigil)
    return None if name.lower() in _NO_NAMES or (form == "bare" and not found.labelled and "-" not in name) else found


def _labelled(text: str, name: str, start: int, form: Form, sigil: int = 0) -> Reference:
    opens = start - sigil
    kind = _KIND_AFTER.match(text, start + len(name))
    if not kind and opens and text[opens - 1] in "`*\"'":
        kind = _KIND_BEFORE.search(text, max(opens - 32, 0), opens)
    wanted = _wanted(kind[kind.lastindex or 1]) if kind else ""
    if wanted and (wanted != "command" or form in ("slash", "prefixed")):
        return Reference(name, start, form, wanted, True, sigil)
    return Reference(name, start, form, "command" if form == "slash" else "", False, sigil)


def _wanted(word: str) -> Wanted:
    word = word.lower()
    return _WANTED_ABROAD.get(word) or ("skill" if "skill" in word else "agent" if "agent" in word else "command")


def _without_overlaps(candidates: list[Reference]) -> list[Reference]:
    kept: list[Reference] = []
    for each in sorted(candidates, key=lambda each: each.start - each.sigil):
        if not kept or each.start - each.sigil >= kept[-1].end:
            kept.append(each)
    return kept
