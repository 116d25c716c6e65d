"""Enough of the shell's grammar to tell which files a command runs, and what only bash can run. Nothing is ever run."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

_QUOTED = r""""(?:[^"\\]|\\.)*+"|'[^']*+'"""
_TOKEN = re.compile(rf"""\d?[<>]+&?|[()]|[;&|`\n]+|(?:{_QUOTED}|\\.|[^\s;&|()`<>"'\\])++""", re.DOTALL)
_QUOTING = re.compile(rf"{_QUOTED}|\\.", re.DOTALL)
_ASSIGNMENT = re.compile(r"\w+=")
_PRELUDES = frozenset(
    {"!", "{", "}", "command", "do", "elif", "else", "env", "exec", "if", "nohup", "then", "time", "until", "while"}
)
_SHELLS = frozenset({"sh", "bash", "zsh", "dash", "source", "."})
_INTERPRETER = re.compile(r"python[\d.]*|node|bun|deno|ruby|perl|php|pwsh|uv|npx|tsx|ts-node|java|cat")
_SCRIPT = re.compile(r"\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|ps1|jar)$")
_FOLDER_FLAGS = frozenset({"--cwd", "--directory", "--prefix", "-C"})
_LONGEST_COMMAND = 10_000
_HERE_DOCUMENT = r"""(?<!<)<<-? ?['"\\]?(?P<end>[A-Za-z_]\w*)['"]?[^\n]{0,300}+\n(?:.*?^\t*(?P=end)$|.*+)"""
_NOT_CODE = re.compile(rf"{_HERE_DOCUMENT}|(?<![^\s;])#[^\n]*|\\.|{_QUOTED}", re.DOTALL | re.MULTILINE)
_COMMAND_START = r"(?:^|[;&|!]|\b(?:if|elif|while|until|then|do|else) )[ \t]{0,40}"
_BASH_EXPANSION = re.compile(r"\$\{[#!]?\w+(?:\[[\w@*$]+\]|//?|,,?|\^\^?|: -\d|:\d)[^}\n]{0,40}\}|\$\{?BASH_SOURCE\b")
_BASH_SYNTAX = re.compile(
    rf"{_COMMAND_START}(\[\[(?= )|(?:source|declare|shopt|mapfile|readarray|pushd|function)(?= \S)|for \(\()"
    r"|(<<<|(?<= )<\(|&>|\b\w{1,40}\+?=\()|(?<!\[)\[ [^]\n]{1,80} (==) |\bset -\w*o (pipefail)",
    re.MULTILINE,
)

Runner = Literal["itself", "shell", "interpreter", "none"]


class Word(Struct, frozen=True):
    raw: str
    text: str
    """Without its quotes."""

    @property
    def unquoted(self) -> str:
        """The part that stands outside quotes."""
        return _QUOTING.sub("", self.raw)


class FileUse(Struct, frozen=True):
    """A path in a command, and what runs it: the system `itself`, a `shell`, an `interpreter`, or `none`."""

    path: str
    runner: Runner
    program: str = ""
    """The name of the shell or interpreter."""


def simple_commands(command: str) -> Iterator[list[Word]]:
    """The words of each command in a line, without redirections."""
    words: list[Word] = []
    interrupted: list[list[Word]] = []
    redirected = False
    for token in _TOKEN.findall(command[:_LONGEST_COMMAND]):
        if token[0] in ";&|()`\n":
            if token == "(":  # the command around a $( ) goes on after it
                interrupted.append(words if words and words[-1].raw.endswith("$") else [])
            if words and not (interrupted and interrupted[-1] is words):
                yield words
            words = interrupted.pop() if token == ")" and interrupted else []
        elif token[0] != "\\" and token.rstrip("&")[-1] in "<>":
            redirected = True
            continue
        elif not redirected:
            words.append(
                Word(token, _QUOTING.sub(lambda part: part[0][1:-1] if part[0][0] != "\\" else part[0][1], token))
            )
        redirected = False
    yield from filter(None, (words, *interrupted))


def program_words(words: Sequence[Word]) -> list[str]:
    """The program and its arguments, without the assignments and keywords before them."""
    texts = [word.text for word in words]
    start = next((at for at, text in enumerate(texts) if text not in _PRELUDES and not _ASSIGNMENT.match(text)), None)
    if start and texts[start].startswith("-"):  # `command -v` and `env -i` are programs in their own right
        start -= 1
    return [] if start is None else texts[start:]


def files_in_line(command: str, nested: bool = False) -> Iterator[FileUse]:
    """The files that a shell would run or be given. After `cd`, relative paths start at that folder."""
    folder = ""
    for words in simple_commands(command):
        program, *arguments = program_words(words) or [""]
        if program in ("cd", "pushd"):
            folder = arguments[0] if arguments else "~"
        elif program in _SHELLS and len(arguments) > 1 and arguments[0] in ("-c", "-lc", "-ec"):
            yield from () if nested else files_in_line(arguments[1], nested=True)
        elif program not in ("", "[", "[[", "test", "echo", "printf"):
            yield from files_in_call(program, arguments, folder)


def files_in_call(program: str, arguments: Sequence[str], folder: str = "") -> Iterator[FileUse]:
    """The files in one program's call."""
    name = program.rpartition("/")[2]
    runner: Runner = "shell" if name in _SHELLS else "interpreter" if _INTERPRETER.fullmatch(name) else "none"
    if "/" in program or _SCRIPT.search(program):
        yield FileUse(_from(folder, program), "itself")
    for before, argument in zip(["", *arguments], arguments, strict=False):
        if before in _FOLDER_FLAGS:
            folder = argument
        elif before in ("-c", "-e", "-m"):
            runner = "none" if before != "-e" or runner != "shell" else runner
        if before in _FOLDER_FLAGS or argument.startswith("-"):
            continue
        takes_any_file = runner == "shell" or name == "cat" or (runner == "interpreter" and argument[:1] in "$.")
        if _SCRIPT.search(argument) or (takes_any_file and "/" in argument):
            yield FileUse(_from(folder, argument), runner, name)
            runner = "none"


def _from(folder: str, path: str) -> str:
    return f"{folder}/{path}" if folder and not path.startswith(("/", "$", "~")) else path


def expanded_text(script: str) -> str:
    """The script with blanks where the shell expands nothing: comments, single quotes, quoted here-documents."""
    return _NOT_CODE.sub(lambda part: part[0] if re.match(r'"|<<-? ?\w', part[0]) else _blanked(part), script)


def bash_only(script: str) -> tuple[int, int] | None:
    """Where the first piece of syntax stands that a POSIX shell such as dash does not have."""
    syntax = _BASH_SYNTAX.search(_NOT_CODE.sub(_blanked, script))
    expansion = _BASH_EXPANSION.search(expanded_text(script))
    spans = [match.span(match.lastindex or 0) for match in (syntax, expansion) if match]
    return min(spans, default=None)


def _blanked(part: re.Match[str]) -> str:
    """As long as the part, and with its line ends, so that places stay true."""
    return re.sub(r"[^\n]", " " if part[0][0] == "#" else "_", part[0])
