"""What the text of a shell, Python or Node script plainly does: its variables, exit codes and printed JSON.

Scripts are searched, never parsed or run, so each answer holds only what is written out literally.
"""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from tuiapp.core.model.span import Span, on_line
from tuiapp.core.syntax.shell import expanded_text

Language = Literal["shell", "python", "node"]

_LANGUAGES: dict[Language, re.Pattern[str]] = {
    "shell": re.compile(r"\b(?:ba|z|da)?sh\b"),
    "python": re.compile(r"\b(?:py|python[\d.]*|uv)\b"),
    "node": re.compile(r"\b(?:[cm]?[jt]s|node|bun|deno|tsx)\b"),
}
_COMMENTS: dict[Language, re.Pattern[str]] = {
    "shell": re.compile(r"^[ \t]*#.*| # [^\n\"']*$", re.MULTILINE),
    "python": re.compile(r'^[ \t]*(?:#.*|"""(?!\)|$\n\s*$)(?s:.*?)""")| # [^\n"]*$', re.MULTILINE),
    "node": re.compile(r"^[ \t]*(?://.*|/\*(?s:.*?\*/|.*))| // [^\n\"']*$", re.MULTILINE),
}
_SHELL_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*+)(:?-\"?\$|:?[=+])?")
_PROGRAM_VARIABLE = re.compile(
    r"""(?:\benviron(?:\.get\(|\[)|\bgetenv\(|\b(?:process|Bun)\.env[.\[]|\bDeno\.env\.get\()\s*["']?(\w++)["']?"""
    r"((?:,|[^\n]{0,12}?(?: or|\|\||\?\?)) *(?!None|null)[A-Za-z])?"
)
_AS_FALLBACK = re.compile(r"(?:\|\||\?\?|\bor)\s+(?:os\.)?$")
_EXIT = re.compile(
    r"(?<![\w-])(?:_?exit|SystemExit)(?:\(\s*(?:(?P<said>f?[\"'].{0,200})|(?P<called>[^\s)]*))"
    r"| +(?P<word>\d+|\"?\$[\w?{(]+))"
    r"|\bexitCode = (?P<set>\w+)"
)
_READS_INPUT = re.compile(
    r"stdin|\$\(\s*(?:timeout \S+ )?(?:cat(?: -| 2>\S+)?\s*[)|]|jq )|`cat`|\bread +-|readFileSync\(0|\binput\(\)",
    re.IGNORECASE,
)
_PRINTS_OBJECT = re.compile(
    r"""(?:\b(?:echo|printf)(?: -\w+| '%s(?:\\n)?')? +["']|\bcat +<<-? ?["']?\w+["']?\n\s*"""
    r"""|\bjq +-\w*n\w* (?:[^'\n]|(?<=\\)\n){0,300}'\s*"""
    r"""|\b(?:print|console\.log|stdout\.write)\(\s*(?:(?:json\.dumps|JSON\.stringify)\(\s*|["'`])"""
    r"""|\bjson\.dump\(\s*(?=[^;]{1,600}?sys\.stdout))(\{|(?<=\()\w+(?=[,)]))"""
)
_OBJECT_PART = re.compile(
    r"""(?<=[{,])\s*+\\?["']?(?P<key>\w+)\\?["']?\s*:\s*(?:\\?["'](?P<word>\w+)\\?["'](?=\s*[,}]))?"""
    r"""|\\"[^"\n]*"|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*'|[{}]"""
)
_REDIRECTED = re.compile(r"\s>(?!&1)|\s\|\s|stderr")
_CAPTURED = re.compile(r"\$\(\s*$|`$")
_LONGEST_OBJECT = 3_000
_MOST_OBJECTS = 50


class Script(Struct, frozen=True):
    language: Language
    code: str
    """The text, with blanks in place of comments."""

    def span(self, start: int, end: int) -> Span:
        line_start = self.code.rfind("\n", 0, start) + 1
        return on_line(self.code.count("\n", 0, start) + 1, start - line_start, end - line_start)

    def lines_before(self, offset: int, count: int) -> str:
        return "\n".join(self.code[max(0, offset - 2_000) : offset].split("\n")[-count - 1 :])


class Piece(Struct, frozen=True):
    """A name or a number, and its offsets in the script."""

    text: str
    start: int
    end: int


class Field(Struct, frozen=True):
    """A key of a printed object."""

    key: Piece
    depth: int
    """1 at the top level."""
    word: str
    """Its value, if that is one literal word."""


def language_of(name: str) -> Language | None:
    """The language that an extension, a program's name or a `#!` line stands for."""
    return next((language for language, sign in _LANGUAGES.items() if sign.search(name)), None)


def read_script(text: str, language: Language) -> Script:
    return Script(language, _COMMENTS[language].sub(lambda comment: re.sub(r"[^\n]", " ", comment[0]), text))


def needed_variables(script: Script) -> Iterator[Piece]:
    """Each environment variable that is read with no other source to fall back on."""
    shell = _SHELL_VARIABLE.finditer(expanded_text(script.code)) if script.language == "shell" else ()
    for match in (*shell, *_PROGRAM_VARIABLE.finditer(script.code)):
        before = "" if script.language == "shell" else script.code[max(0, match.start() - 30) : match.start()]
        if not match[2] and not _AS_FALLBACK.search(before):
            yield Piece(match[1], *match.span(1))


def sets_variable(script: Script, name: str) -> bool:
    if script.language == "shell":
        pattern = rf"(?<![\w$]){name}\+?=(?!\"?\$\{{?{name}\b)|\b(?:read|for|local|mapfile|-v)\b[^\n$]{{0,80}} {name}\b"
    else:
        pattern = rf"""(?:env\.|\[["']){name}(?:["']\])? ?=(?!=)|setdefault\(["']{name}"""
    return bool(re.search(pattern, script.code))


def reads_input(script: Script) -> bool:
    return bool(_READS_INPUT.search(script.code))


def exits(script: Script) -> list[Piece]:
    """Each exit with its code as written, which may be a variable or a call."""
    found = []
    for each in _EXIT.finditer(script.code):
        # Python exits 1 when it is given a message.
        code = "1" if each["said"] else each["called"] or each["word"] or each["set"] or "0"
        closes = script.code.startswith(")", each.end())
        found.append(Piece(code, each.start(), each.end() + closes))
    if script.language != "shell" and any(each.text.endswith("main(") for each in found):
        found = [each for each in found if not each.text.endswith("main(")]
        main = re.search(r"(?:def|function) main\(.*\n((?:[ \t].*\n|\n)*)", script.code)
        returns = re.compile(r"\breturn (\w+)").finditer(script.code, *main.span(1)) if main else ()
        found += [Piece(each[1], *each.span()) for each in returns]
    return found


def printed_fields(script: Script) -> Iterator[list[Field]]:
    """The keys of each literal object that goes to standard output."""
    code = script.code
    for match in list(_PRINTS_OBJECT.finditer(code))[:_MOST_OBJECTS]:
        start = match.start(1)
        if match[1] != "{":
            literal = list(re.finditer(rf"\b{match[1]} = \{{", code[:start]))
            if not literal:
                continue
            start = literal[-1].end() - 1
        fields, end = _fields(code, start)
        rest = code[max(end, match.end()) :][:200].partition("\n")[0]
        if not _REDIRECTED.search(rest) and not _CAPTURED.search(script.lines_before(match.start(), 0)):
            yield fields


def _fields(code: str, start: int) -> tuple[list[Field], int]:
    """The keys of the object that opens at `start`, and where it ends. One that never closes has none."""
    fields, depth = [], 0
    for part in _OBJECT_PART.finditer(code, start, start + _LONGEST_OBJECT):
        if part["key"]:
            fields.append(Field(Piece(part["key"], *part.span("key")), depth, part["word"] or ""))
        depth += {"{": 1, "}": -1}.get(part[0], 0)
        if depth == 0:
            return fields, part.end()
    return [], start
