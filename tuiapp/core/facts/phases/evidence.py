"""The lines of a body that count toward each measure and signal. One scan serves all its phases."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from tuiapp.core.facts.workflows.cues import find_cues, may_cue
from tuiapp.core.model.outline import Outline

Clue = Literal["conditional", "tool", "interaction", "variable", "machine", "jump", "loop", "bound", "check", "cue"]
Hit = tuple[int, str]
"""A line, and the tool, variable or file that it names."""

_READ_AS_PROSE = frozenset({"", "text", "pseudocode"})
_SHELLS = frozenset({"bash", "sh", "shell", "zsh", "console", "fish", "powershell", "pwsh", "!"})
_LONGEST_READ = 2_000

_OPENS = r"(?:^[^\w`\"'“]*+(?:(?:\d+[a-z]?|[a-z])[.)] [^\w`\"'“]*+|x\] [^\w`]*+)?|[.!?:|→—][*_]* [*_ ]*+)"
_TOOLS = "Read|Write|Edit|Bash|Glob|Grep|Task|Agent|Skill"
_GAP = r"[^\w\n]++(?:[\w'’]++[^\w\n]++){0,3}"

_TOOL = re.compile(
    rf"`({_TOOLS})`|\b({_TOOLS})(?:\((?!s\))|\** [Tt]ool\b)|\b(WebFetch|WebSearch|AskUserQuestion|mcp__[\w-]*\w)"
)
_VARIABLE = re.compile(r"(?<![\w./-])((?:computed|state)\.[A-Za-z_]\w*)|\$\{(?!computed\.|state\.)([A-Za-z_]\w*)")
_FILE_ENDING = re.compile(r"state\.(?:json[l5]?|ya?ml|md|txt|toml|[jt]sx?|py|sh|db|lock|tf|rs|go)")
_ASSIGNS = re.compile(r"\b(?:store|save|set)\b", re.IGNORECASE)
_MID_SENTENCE = re.compile(r"[\w,][`\"')]?$")
_FORBIDS = re.compile(
    r"\b(?:never|(?:do|must|should) not|don['’]t)\b[*_]*"
    r"(?: (?:use|call|invoke|the|an?))* ?(?:[`*]*(?-i:[A-Z])\w+[`*]*(?:,| or|, or|/) ?)*[`*]*$",
    re.IGNORECASE,
)
_EQUALS = re.compile(r"(?<!\w)(\w++)[}`]? ?=(?!=)")

_PATTERNS: dict[Clue, tuple[tuple[str, ...], re.Pattern[str]]] = {
    "conditional": (
        ("if", "when", "either", "unless", "based on", "depending on"),
        re.compile(
            rf"{_OPENS}(?:if|elif|else if|when(?! (?:not )?to\b))\b(?![-/])|\b(?:unless|based on|depending on)\b"
            r"|^(?>.*?\bif\b).*\bthen\b|^(?>.*?\beither\b).*\bor\b"
        ),
    ),
    "interaction": (
        ("user", "input"),
        re.compile(rf"askuserquestion|\b(?:ask|prompt|confirm){_GAP}user\b|\bget{_GAP}input\b"),
    ),
    "machine": (
        ("state machine",),
        re.compile(
            r"^(?!\|).*\bstate machine\b(?: *(?:[^\w ]|$)| (?:with|that|which|where|below|is|has|of|to|in|as)\b)"
        ),
    ),
    "jump": (
        ("goto", "go to", "return to", "skip to", "back to"),
        re.compile(rf"\bgoto\b|\b(?:go|return|skip|back) to{_GAP}(?:phase|step|state)\b"),
    ),
    "loop": (("for each", "while", "repeat", "retry", "loop"), re.compile(r"\b(?:for each|while|repeat|retry|loop)\b")),
    "bound": (
        ("until", "break", "at most", "max"),
        re.compile(r"\b(?:until|at most|max|maximum)\b|\bbreak\b(?! (?!out|if|when|once|on|after|the loop)\w)"),
    ),
    "check": (
        ("check", "verify", "validate", "ensure", "assert"),
        re.compile(r"^[^\w`]*+(?:\d+[.)] [^\w`]*+)?(?:check|verify|validate|ensure|assert)\b"),
    ),
}
"""Each pattern, behind the words that a line must hold for it to be worth trying."""


class Evidence:
    def __init__(self, outline: Outline) -> None:
        self._hits: dict[Clue, list[Hit]] = {"tool": [], "variable": []}
        self._fenced: dict[int, str] = {}
        """The language of each fenced line that is read as prose."""
        self._lines = self._prose_lines(outline)
        # One byte a character, so that a single emoji does not slow every search.
        self._text = "\n".join(self._lines).encode("ascii", "replace").decode() + "\n"
        self._lowered = self._text.lower()
        for clue, (words, pattern) in _PATTERNS.items():
            found = _holding(self._lowered, words) if clue != "bound" or self._hits["loop"] else ()
            self._hits[clue] = [(number, "") for number in found if self._bears_out(clue, pattern, number)]
        self._find_tools()
        self._find_variables()
        self._hits["cue"] = list(find_cues(self._lines)) if may_cue(self._lowered) else []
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
        is_blank = "." not in variable and self._fenced.get(line, "pseudocode") != "pseudocode"
        return not is_blank and unprefixed(variable) not in self._assigned

    @cached_property
    def _assigned(self) -> set[str]:
        """The variables, without their prefix, that some line gives a value."""
        names = {match[1] for _number, line in self._lines_holding("=") for match in _EQUALS.finditer(line)}
        for number in {number for number, _name in self._hits["variable"]}:
            line = self._lines[number - 1][:_LONGEST_READ]
            if verb := _ASSIGNS.search(line):
                names.update(unprefixed(name) for name in _variables(line[verb.end() :]))
        return names

    def _bears_out(self, clue: Clue, pattern: re.Pattern[str], number: int) -> bool:
        line = self._lines[number - 1][:_LONGEST_READ].lower()
        match = pattern.search(line)
        if match and self._is_wrapped(number):
            match = pattern.search(line := f"and {line}")
        return bool(match and not (clue == "interaction" and _forbidden(line, match.start())))

    def _is_wrapped(self, number: int) -> bool:
        """Whether the line only carries on the sentence above it, and so opens nothing."""
        carries_on = self._lines[number - 1].lstrip()[:1].islower() and _MID_SENTENCE.search(
            self._lines[number - 2][-3:]
        )
        return bool(carries_on) and number > 1 and number not in self._fenced

    def _prose_lines(self, outline: Outline) -> list[str]:
        """Every line, with the frontmatter, comments and code examples blanked."""
        lines = [""] * (outline.body_line - 1) + outline.lines[outline.body_line - 1 :]
        for block in outline.blocks:
            if block.kind in ("fence", "comment"):
                language = block.text.lower().partition(" ")[0]
                if block.kind == "comment" or language not in _READ_AS_PROSE:
                    lines[block.line - 1 : block.end_line] = [""] * (block.end_line - block.line + 1)
                else:
                    self._fenced.update(dict.fromkeys(range(block.line, block.end_line), language))
                if language in _SHELLS:
                    self._hits["tool"].append((block.line, "Bash"))
        return lines

    def _lines_holding(self, *words: str) -> Iterator[tuple[int, str]]:
        return ((number, self._lines[number - 1][:_LONGEST_READ]) for number in _holding(self._text, words))

    def _find_tools(self) -> None:
        for number, line in self._lines_holding(*_TOOLS.split("|"), "Web", "AskUser", "mcp__"):
            names = dict.fromkeys(
                "".join(use.groups("")) for use in _TOOL.finditer(line) if not _forbidden(line, use.start())
            )
            self._hits["tool"] += ((number, name) for name in names)
        self._hits["tool"].sort()

    def _find_variables(self) -> None:
        for number, line in self._lines_holding("computed.", "state.", "${"):
            self._hits["variable"] += ((number, name) for name in _variables(line))


def unprefixed(variable: str) -> str:
    return variable.rpartition(".")[2]


def _forbidden(line: str, at: int) -> bool:
    """Whether the clause says not to do what stands at `at`."""
    return bool(_FORBIDS.search(line, max(0, at - 60), at))


def _variables(line: str) -> list[str]:
    names = dict.fromkeys(dotted or braced for dotted, braced in _VARIABLE.findall(line))
    return [name for name in names if not name.isupper() and not _FILE_ENDING.fullmatch(name)]


def _holding(text: str, words: tuple[str, ...]) -> list[int]:
    """The numbers of the lines that hold any of the words. A plain search is many times quicker than a pattern."""
    numbers = set()
    for word in words:
        number, start = 1, 0
        while (at := text.find(word, start)) >= 0:
            number += text.count("\n", start, at)
            numbers.add(number)
            start = text.find("\n", at)
    return sorted(numbers)
