"""The lines of a body that count toward each measure and signal. One scan serves all its phases."""

import re
from bisect import bisect_left
from functools import cached_property
from typing import Literal

from tuiapp.core.facts.phases.prose import LONGEST_READ, Prose, words
from tuiapp.core.facts.workflows.cues import find_cues, may_cue

Clue = Literal["conditional", "tool", "interaction", "variable", "machine", "jump", "loop", "bound", "check", "cue"]
Hit = tuple[int, str]
"""A line, and the tool, variable or file that it names."""

OPENS = r"(?:^[^\w`\"'“]*+(?:(?:\d+[a-z]?|[a-z])[.)] [^\w`\"'“]*+|x\] [^\w`]*+)?|[.!?:|→—][*_]* [*_ ]*+)"
"""What comes before the first word of a sentence, item or cell."""
_TOOLS = "Read|Write|Edit|Bash|Glob|Grep|Task|Agent|Skill"
_GAP = r"[^\w\n]++(?:[\w'’]++[^\w\n]++){0,3}"

_TOOL = re.compile(
    rf"`({_TOOLS})`|\b({_TOOLS})(?:\((?!s\))|\** [Tt]ool\b)|\b(WebFetch|WebSearch|AskUserQuestion|mcp__[\w-]*\w)"
)
_MAY_NAME_TOOL = re.compile(
    "|".join(rf"{tool}(?:[`(*]| [Tt]ool)" for tool in _TOOLS.split("|")) + "|Web[FS]|AskUser|mcp__"
)
_MAY_NAME_VARIABLE = re.compile(r"\$\{"), re.compile(r"\.(?:(?<=computed\.)|(?<=state\.))")
_VARIABLE = re.compile(r"(?<![\w./-])((?:computed|state)\.[A-Za-z_]\w*)|\$\{(?!computed\.|state\.)([A-Za-z_]\w*)")
_FILE_ENDING = re.compile(r"state\.(?:json[l5]?|ya?ml|md|txt|toml|[jt]sx?|py|sh|db|lock|tf|rs|go)")
_ASSIGNS = re.compile(r"\b(?:store|save|set)\b", re.IGNORECASE)
_FORBIDS = re.compile(
    r"\b(?:never|(?:do|must|should) not|don['’]t)\b[*_]*"
    r"(?: (?:use|call|invoke|the|an?))* ?(?:[`*]*(?-i:[A-Z])\w+[`*]*(?:,| or|, or|/) ?)*[`*]*$",
    re.IGNORECASE,
)
_EQUALS = re.compile(r"(?<!\w)(\w++)[}`]? ?=(?!=)")

_PATTERNS: dict[Clue, tuple[frozenset[bytes], re.Pattern[str]]] = {
    "conditional": (
        words("if elif when either unless based depending"),
        re.compile(
            rf"{OPENS}(?:if|elif|else if|when(?! (?:not )?to\b))\b(?![-/])|\b(?:unless|based on|depending on)\b"
            r"|^(?>.*?\bif\b).*\bthen\b|^(?>.*?\beither\b).*\bor\b"
        ),
    ),
    "interaction": (
        words("user input askuserquestion"),
        re.compile(rf"askuserquestion|\b(?:ask|prompt|confirm){_GAP}user\b|\bget{_GAP}input\b"),
    ),
    "machine": (
        words("machine"),
        re.compile(
            r"^(?!\|).*\bstate machine\b(?: *(?:[^\w ]|$)| (?:with|that|which|where|below|is|has|of|to|in|as)\b)"
        ),
    ),
    "jump": (
        words("goto go return skip back"),
        re.compile(rf"\bgoto\b|\b(?:go|return|skip|back) to{_GAP}(?:phase|step|state)\b"),
    ),
    "loop": (words("each while repeat retry loop"), re.compile(r"\b(?:for each|while|repeat|retry|loop)\b")),
    "bound": (
        words("until break most max maximum"),
        re.compile(r"\b(?:until|at most|max|maximum)\b|\bbreak\b(?! (?!out|if|when|once|on|after|the loop)\w)"),
    ),
    "check": (
        words("check verify validate ensure assert"),
        re.compile(r"^[^\w`]*+(?:\d+[.)] [^\w`]*+)?(?:check|verify|validate|ensure|assert)\b"),
    ),
}
"""Each pattern, behind the words that a line must hold for it to be worth trying."""
WORDS = frozenset[bytes]().union(*(needed for needed, _pattern in _PATTERNS.values()))


class Evidence:
    def __init__(self, prose: Prose) -> None:
        self._prose = prose
        self._hits: dict[Clue, list[Hit]] = {}
        for clue, (needed, pattern) in _PATTERNS.items():
            found = prose.with_word(needed) if clue != "bound" or self._hits["loop"] else ()
            self._hits[clue] = [(at, "") for at in found if self._bears_out(clue, pattern, at)]
        self._hits["tool"] = sorted(self._tools())
        self._hits["variable"] = [
            (number, name)
            for number in prose.lines_matching(*_MAY_NAME_VARIABLE)
            for name in _variables(prose.line(number))
        ]
        self._hits["cue"] = list(find_cues(prose.lines)) if may_cue(prose.text.lower()) else []
        self._telling = sorted({number for hits in self._hits.values() for number, _name in hits})

    def between(self, line: int, end_line: int) -> dict[Clue, list[Hit]]:
        """Empty where the lines hold no clue at all, as those of most phases do."""
        if bisect_left(self._telling, line) == bisect_left(self._telling, end_line + 1):
            return {}
        first, after = (line,), (end_line + 1,)
        return {
            clue: hits and hits[bisect_left(hits, first) : bisect_left(hits, after)]
            for clue, hits in self._hits.items()
        }

    def needs_value(self, line: int, variable: str) -> bool:
        """Whether the variable must come from outside. A `${blank}` in a sample of output is the model's to fill."""
        is_blank = "." not in variable and self._prose.fenced.get(line, "pseudocode") != "pseudocode"
        return not is_blank and unprefixed(variable) not in self._assigned

    @cached_property
    def _assigned(self) -> set[str]:
        """The variables, without their prefix, that some line gives a value."""
        names: set[str] = set()
        for line in (line[:LONGEST_READ] for line in self._prose.lines if line):
            if "=" in line:
                names.update(_EQUALS.findall(line))
            if ("${" in line or "state." in line or "computed." in line) and (verb := _ASSIGNS.search(line)):
                names.update(unprefixed(name) for name in _variables(line[verb.end() :]))
        return names

    def _bears_out(self, clue: Clue, pattern: re.Pattern[str], number: int) -> bool:
        match = pattern.search(line := self._prose.lowered(number))
        return bool(match and not (clue == "interaction" and _forbidden(line, match.start())))

    def _tools(self) -> set[Hit]:
        hits = {(number, "Bash") for number in self._prose.shell_fences}
        for number in self._prose.lines_matching(_MAY_NAME_TOOL):
            line = self._prose.line(number)
            uses = (use for use in _TOOL.finditer(line) if not _forbidden(line, use.start()))
            hits.update((number, "".join(use.groups(""))) for use in uses)
        return hits


def unprefixed(variable: str) -> str:
    return variable.rpartition(".")[2]


def _forbidden(line: str, at: int) -> bool:
    """Whether the clause says not to do what stands at `at`."""
    return bool(_FORBIDS.search(line, max(0, at - 60), at))


def _variables(line: str) -> list[str]:
    names = dict.fromkeys(dotted or braced for dotted, braced in _VARIABLE.findall(line))
    return [name for name in names if not name.isupper() and not _FILE_ENDING.fullmatch(name)]
