"""The lines of a body that count toward each measure and signal. One scan serves all its phases."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from tuiapp.core.model.outline import Outline
from tuiapp.core.skills.cues import find_cues, may_cue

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
_EQUALS = re.compile(r"(?<!\w)(\w++)[}`]? ?=(?!=)")

_PATTERNS: dict[Clue, tuple[tuple[str, ...], re.Pattern[str]]] = {
    "conditional": (
        ("if", "when", "either", "unless", "based on", "depending on"),
        re.compile(
            rf"{_OPENS}(?:if|elif|else if|when(?! (?:not )?to\b))\b(?![-/])|\b(?:unless|based on|depending on)\b"
            r"|\bif\b.{0,200}?\bthen\b|\beither\b.{0,200}?\bor\b"
        ),
    ),
    "interaction": (
        ("user", "input"),
        re.compile(rf"askuserquestion|\b(?:ask|prompt|confirm){_GAP}user\b|\bget{_GAP}input\b"),
    ),
    "machine": (("state machine",), re.compile(r"\bstate machine\b")),
    "jump": (
        ("goto", " to "),
        re.compile(rf"\bgoto\b|\b(?:go|return|skip|back) to{_GAP}(?:phase|step|state)\b"),
    ),
    "loop": (("for each", "while", "repeat", "retry", "loop"), re.compile(r"\b(?:for each|while|repeat|retry|loop)\b")),
    "bound": (("until", "break", "at most", "max"), re.compile(r"\b(?:until|break|at most|max|maximum)\b")),
    "check": (
        ("check", "verify", "validate", "ensure", "assert"),
        re.compile(r"^[^\w`]*+(?:\d+[.)] [^\w`]*+)?(?:check|verify|validate|ensure|assert)\b"),
    ),
}
"""Each pattern, behind the words that a line must hold for it to be worth trying."""


class Evidence:
    def __init__(self, outline: Outline) -> None:
        self._hits: dict[Clue, list[Hit]] = {"tool": [], "variable": []}
        self._lines = self._prose_lines(outline)
        self._text = "\n".join(self._lines)
        self._lowered = "\n".join(line.lower() for line in self._lines)
        for clue, (words, pattern) in _PATTERNS.items():
            self._hits[clue] = [(number, "") for number, line in _holding(self._lowered, words) if pattern.search(line)]
        self._find_tools()
        self._find_variables()
        self._hits["cue"] = list(find_cues(self._lines)) if may_cue(self._lowered) else []

    def between(self, line: int, end_line: int) -> dict[Clue, list[Hit]]:
        first, after = (line,), (end_line + 1,)
        return {
            clue: hits and hits[bisect_left(hits, first) : bisect_left(hits, after)]
            for clue, hits in self._hits.items()
        }

    @cached_property
    def assigned(self) -> set[str]:
        """The variables, without their prefix, that some line gives a value."""
        names = {match[1] for _number, line in _holding(self._text, ("=",)) for match in _EQUALS.finditer(line)}
        for number in {number for number, _name in self._hits["variable"]}:
            line = self._lines[number - 1][:_LONGEST_READ]
            if verb := _ASSIGNS.search(line):
                names.update(unprefixed(name) for name in _variables(line[verb.end() :]))
        return names

    def _prose_lines(self, outline: Outline) -> list[str]:
        """Every line, with the frontmatter, comments and code examples blanked."""
        lines = [""] * (outline.body_line - 1) + outline.lines[outline.body_line - 1 :]
        for block in outline.blocks:
            if block.kind in ("fence", "comment"):
                language = block.text.lower().partition(" ")[0]
                if block.kind == "comment" or language not in _READ_AS_PROSE:
                    lines[block.line - 1 : block.end_line] = [""] * (block.end_line - block.line + 1)
                if language in _SHELLS:
                    self._hits["tool"].append((block.line, "Bash"))
        return lines

    def _find_tools(self) -> None:
        for number, line in _holding(self._text, (*_TOOLS.split("|"), "Web", "AskUser", "mcp__")):
            names = dict.fromkeys("".join(groups) for groups in _TOOL.findall(line))
            self._hits["tool"] += ((number, name) for name in names)
        self._hits["tool"].sort()

    def _find_variables(self) -> None:
        for number, line in _holding(self._text, ("computed.", "state.", "${")):
            self._hits["variable"] += ((number, name) for name in _variables(line))


def unprefixed(variable: str) -> str:
    return variable.rpartition(".")[2]


def _variables(line: str) -> list[str]:
    names = dict.fromkeys(dotted or braced for dotted, braced in _VARIABLE.findall(line))
    return [name for name in names if not name.isupper() and not _FILE_ENDING.fullmatch(name)]


def _holding(text: str, words: tuple[str, ...]) -> Iterator[tuple[int, str]]:
    """The numbered lines that hold any of the words. A plain search is many times quicker than a pattern."""
    starts = set()
    for word in words:
        at = text.find(word)
        while at >= 0:
            starts.add(text.rfind("\n", 0, at) + 1)
            end = text.find("\n", at)
            at = text.find(word, end) if end >= 0 else -1
    number, previous = 1, 0
    for start in sorted(starts):
        number += text.count("\n", previous, start)
        previous = start
        end = text.find("\n", start, start + _LONGEST_READ)
        yield number, text[start : end if end >= 0 else start + _LONGEST_READ]
