"""Plain orders in a body that need a tool: to use one by name, to run a command, or to write a file."""

import re
from collections.abc import Iterator

from tuiapp.core.facts.calls.samples import speaks_of_samples
from tuiapp.core.facts.path_uses import Lead, Leads
from tuiapp.core.host.tools import KNOWN_TOOLS
from tuiapp.core.model.facts import Hazard, HazardKind
from tuiapp.core.model.outline import Outline
from tuiapp.core.model.span import on_line

_LONGEST_LINE = 2_000
_OPENING = r"(?:^[\s\d.)*+-]{0,12}(?:[^:`.]{1,40}:\W{1,4})?|\. )(?:(?:first|then|next|finally|now|always),? )?\**"
_PROGRAM = (
    r"(?:git|gh|npm|npx|pnpm|yarn|bun|node|python3?|pytest|pip3?|uv|ruff|mypy|make|cargo|go|mvn|gradle|dotnet|docker"
    r"|kubectl|terraform|curl|jq|bash|sh|tsc|eslint|date|wc|mkdir|\./[\w./-]+|\"?\$\{CLAUDE_\w+\}\S+)(?![\w./-])"
)
_RUN = re.compile(rf"{_OPENING}(?:run|execute)\** (?:the command )?`({_PROGRAM}[^`]*)`", re.IGNORECASE)
_RUN_BLOCK = re.compile(rf"{_OPENING}(?:run|execute)\b[^.`]{{0,60}}:\**\s*$", re.IGNORECASE)
_BLOCK_COMMAND = re.compile(rf"\s*({_PROGRAM}.*)")
_WRITE = re.compile(
    rf"{_OPENING}(?:write|save)\** (?:[\w' -]{{1,40}} )?(?:to|as|into) `?([\w${{}}<>./-]+\.[a-z]{{2,4}})\b",
    re.IGNORECASE,
)
_USE = re.compile(
    r"\b(?:[Uu]se|using|[Cc]all|with|via|through) (?:the )?[`*]*"
    r"(?:([A-Z][a-z]+(?:[A-Z][a-z]+)+)\b|([A-Z][a-z]+)[`*]* tool\b)"
)
_NOT_AN_ORDER = re.compile(
    r"\b(?:not|never|cannot|no|without|avoid|instead|unavailable|available|caller|orchestrator|parent|main)\b|n't",
    re.IGNORECASE,
)
_FOR_OTHERS = re.compile(
    r"\b(?:users?|recommend\w*|suggest\w*|next steps|remediation|never|not|caller|orchestrator)\b|n't", re.IGNORECASE
)
_CALLING_TOOLS = ("Agent", "Task", "Skill", "SlashCommand")
"""What these start is a call, which has checks of its own."""
_SIGNS = tuple(map(re.compile, ("un(?<=[Rr]un)", "xecute", "rite", "ave(?<=[Ss]ave)", " tool", "[A-Z](?<=[a-z].)")))


def find_orders(outline: Outline, leads: Leads) -> Iterator[Hazard]:
    """The first order of each sort, and for each tool."""
    seen = set()
    for number in outline.lines_with(_SIGNS):
        if (line := outline.lines[number - 1]).lstrip().startswith(">"):
            continue
        for kind, match, at in _matches(outline, number):
            key = match[match.lastindex or 0] if kind == "use-tool" else kind
            if key not in seen and _is_own_order(kind, key, line, leads.at(number)):
                seen.add(key)
                yield Hazard(kind, on_line(at, *match.span(match.lastindex or 0)), match[match.lastindex or 0])


def _matches(outline: Outline, number: int) -> Iterator[tuple[HazardKind, re.Match[str], int]]:
    line = outline.lines[number - 1][:_LONGEST_LINE]
    for match in _USE.finditer(line):
        if (tool := match[1] or match[2]) in KNOWN_TOOLS and tool not in _CALLING_TOOLS:
            yield "use-tool", match, number
    if "`" in line and (run := _RUN.search(line)):
        yield "run-command", run, number
    elif ":" in line[-6:] and _RUN_BLOCK.search(line):
        below = [(at, text) for at, text in enumerate(outline.lines[number : number + 6], number + 1) if text.strip()]
        code = [(at, text) for at, text in below[1:] if not text.lstrip().startswith("#")]
        is_shell = code and below[0][1].strip() in ("```", "```bash", "```sh", "```shell")
        if is_shell and (command := _BLOCK_COMMAND.match(code[0][1][:_LONGEST_LINE])):
            yield "run-command", command, code[0][0]
    if ("rite" in line or "ave" in line) and (write := _WRITE.search(line)):
        yield "write-file", write, number


def _is_own_order(kind: HazardKind, key: str, line: str, lead: Lead | None) -> bool:
    """Whether the reader is to do it, and is not forbidden it or passing it on."""
    if not lead or lead.fence is not None or _NOT_AN_ORDER.search(line) or _NOT_AN_ORDER.search(lead.intro):
        return False
    if lead.sample or speaks_of_samples(lead.intro):
        return False
    if key == "AskUserQuestion":
        return True  # the words around it speak of the user in any case
    around = lead.intro if kind == "write-file" else f"{lead.title} {lead.intro} {line.partition('`')[0]}"
    return not _FOR_OTHERS.search(around) and not speaks_of_samples(around)
