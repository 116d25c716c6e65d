"""Finding, from a file's content alone, the text that the host changes or runs."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice

from tuiapp.core.facts.arguments import Exposure
from tuiapp.core.facts.calls.samples import speaks_of_samples
from tuiapp.core.facts.orders import find_orders
from tuiapp.core.facts.path_uses import Lead, Leads, use_of
from tuiapp.core.model.calls import Passage
from tuiapp.core.model.data import Frontmatter
from tuiapp.core.model.facts import Hazard, HazardKind, Role
from tuiapp.core.model.outline import Block, Outline
from tuiapp.core.model.span import on_line

_MOST_HAZARDS = 200
_LONGEST_LINE = 2_000

_NUMBERED = re.compile(r"(?<![\\\w$])\$(\d)(?!\w|[.,]\d)")
_BEFORE_PRICE = re.compile(
    r"(?:\b(?:costs?|costing|prices?|priced|pricing|fees?|pay|pays|charges?|budget|spend|worth|tip|saves?"
    r"|USD)\b[^$`.]{0,24}|[~≈]|\b(?:at (?:least|most)|up to|(?:more|less) than|under|over|roughly) )$",
    re.IGNORECASE,
)
_AFTER_PRICE = re.compile(
    r" ?(?:each|per|apiece|an? (?:month|year|day|hour|week)|million|billion|USD|dollars?|fee|off)\b"
    r"|/(?:mo|month|yr|year|day|hr|hour|user|seat|GB|\d*[MK])\b|[-–]\$?\d|\+",
    re.IGNORECASE,
)
_IN_QUOTED_PROGRAM = re.compile(
    r"\b(?:[gm]?awk|sed|perl|sh -c|bash -c)\b[^']*+(?:'[^']*+'[^']*+)*'[^']*+$|\{ ?print \$\d$"
    r"|\b(?:dirname|basename) (?:-- )?\"\$0$"
)
_AWK_FIELD = re.compile(r"awk\b.*\bprintf?\b[^'\"]*$")
_AFTER_ANY_WORD = re.compile(r" ?off\b|\+|[-–](?!\d+[KMB]\b)", re.IGNORECASE)
_FIRST_ARGUMENT = re.compile(r"\$ARGUMENTS\[0\]")
_USUAL_ARGUMENTS = 3
_BESIDE_CODE = re.compile(
    r"\.replace(?:All)?\(|\breplacement\W{0,2}[:=]|\blocal \w+="
    r"|\b(?:WHERE|VALUES|SELECT|UPDATE|LIMIT)\b.*[1-9]$|\brewrite \^"
)
_ABOUT_CODE = re.compile(
    r"\b(?:back-?references?|captur(?:e|ed|ing) groups?|regexp?|awk|sed|SQL|Postgres\w*|parameteri[sz]ed|closures?)\b",
    re.IGNORECASE,
)
_ASSIGNMENT = re.compile(r"""\s*(?:export )?\w+=["']?\$\d$""")
_WHOLE_SCRIPT = re.compile(
    r"^\s*(?:#!|(?:function +)?[\w-]+ *\(\) *\{|function +[\w-]+ *\{)|\bawk\b[^'\n]*'[^'\n]*$", re.MULTILINE
)
_PLAIN_FENCES = frozenset(
    {"", "!", "bash", "sh", "shell", "zsh", "console", "text", "txt", "markdown", "md", "json", "yaml"}
)

_INLINE_SHELL = re.compile(r"(?<!\S)!`([^`]+)`")
_GLUED_SHELL = re.compile(r"""(?<=[=:("'*])!`([a-z][^`]*)`""")
_ABOUT_SYNTAX = re.compile(r"\b(?:syntax|do not run|never|don't)\b", re.IGNORECASE)
_MISSPELT_ARGUMENTS = re.compile(
    r"(?<!\$)\$(?:ARGUMENT|[Aa]rguments|ARGS)\b|\$\{ARGUMENTS\}|\{\{ ?(?:args|ARGUMENTS) ?\}\}"
)
_IN_CLAUDE_HOME = re.compile(r"(?:~|\$HOME|\$\{HOME\})/\.claude/[\w./-]+\.\w+")
_INSTALLS = re.compile(r"\b(?:copy|cp|install\w*|symlink)\b", re.IGNORECASE)
_CUT_BY_COMMENT = re.compile(r"(?:description|when_to_use):[ \t]+[^\s\"'|>#].*? (#[^\s#].*)")


def find_hazards(outline: Outline, passages: list[Passage], frontmatter: Frontmatter, role: Role) -> tuple[Hazard, ...]:
    if role == "support":
        return ()
    hazards, leads = list(_cut_values(outline, frontmatter)), Leads(outline, passages)
    if role == "agent" or frontmatter.fields.keys() & {"context", "disallowed-tools"}:
        hazards += find_orders(outline, leads)
    hazards += islice(_home_paths(outline, leads), _MOST_HAZARDS)
    if role != "agent":
        hazards += islice(_in_body(outline, leads, frontmatter, role), _MOST_HAZARDS)
    return tuple(hazards)


def _cut_values(outline: Outline, frontmatter: Frontmatter) -> Iterator[Hazard]:
    for key in ("description", "when_to_use"):
        node = frontmatter.fields.get(key)
        if node and (cut := _CUT_BY_COMMENT.match(outline.lines[node.line - 1])) and cut[1] not in node.text:
            yield Hazard("comment", on_line(node.line, *cut.span(1)), cut[1])


def _home_paths(outline: Outline, leads: Leads) -> Iterator[Hazard]:
    """The files in `~/.claude` that the body reads or runs."""
    for number, line in enumerate(outline.lines[outline.body_line - 1 :], outline.body_line):
        if "/.claude/" in line and "!`" not in line and (lead := leads.at(number)):
            for match in _IN_CLAUDE_HOME.finditer(line, 0, _LONGEST_LINE):
                is_used = use_of(line, *match.span(), lead, is_link=False) in ("read", "run", "started")
                if is_used and not _INSTALLS.search(line, 0, match.start()):
                    yield Hazard("home-path", on_line(number, *match.span()), match[0])


def _in_body(outline: Outline, leads: Leads, frontmatter: Frontmatter, role: Role) -> Iterator[Hazard]:
    start = outline.body_line
    marked = [
        (at, line)
        for at, line in enumerate(outline.lines[start - 1 :], start)
        if "$" in line or "!" in line or "{{" in line
    ]
    if not marked:
        return
    starts = [block.line for block in outline.blocks]
    has_all_arguments = any("$ARGUMENTS" in line for _number, line in marked)
    takes_arguments = (
        role == "command" or has_all_arguments or bool(frontmatter.fields.keys() & {"argument-hint", "arguments"})
    )
    scripts: dict[int, bool] = {}
    exposure = Exposure(outline, frontmatter, role)
    for number, whole_line in marked:
        index, line = bisect_right(starts, number) - 1, whole_line[:_LONGEST_LINE]
        if index < 0:
            continue
        block = outline.blocks[index]
        if "!`" in line or (block.text == "!" and number == block.line):
            yield from _shell(outline, leads, index, number, line)
        if first := _FIRST_ARGUMENT.search(line):
            yield Hazard("argument", on_line(number, *first.span()), "$0")
        for match in _NUMBERED.finditer(line):
            if block.line not in scripts:
                scripts[block.line] = _is_program(outline, block)
            kind = _dollar_kind(line, match, block.kind == "fence", scripts[block.line], takes_arguments)
            if kind == "argument" and _is_only_shown(line, leads.at(number), takes_arguments):
                kind = "unclear"
            escapable = kind == "literal" and not _may_be_placeholder(match, frontmatter, takes_arguments)
            before = line[max(0, match.start() - 200) : match.end()]
            is_field = bool(_IN_QUOTED_PROGRAM.search(before))
            is_code = is_field or before.count("`") % 2 == 1 or _BESIDE_CODE.search(before)
            in_script = block.kind == "fence" and outline.text_between(block.line + 1, block.line + 1).startswith("#!")
            harms = not _lists_placeholders(line) and exposure.harms(
                int(match[1]), leads.at(number), is_price=not is_code, is_field=is_field, in_script=in_script
            )
            yield Hazard(kind, on_line(number, *match.span()), match[0], block.line, escapable, not harms)
        slip = None if has_all_arguments or block.kind == "fence" else _MISSPELT_ARGUMENTS.search(line)
        if slip and slip[0][1:] not in frontmatter.entries("arguments", spaces=True):
            is_own_variable = any(f"{slip[0][1:]}=" in each for each in outline.lines)
            if not is_own_variable and not _is_only_shown(line, leads.at(number), takes_arguments):
                yield Hazard("misspelt", on_line(number, *slip.span()), slip[0])


def _dollar_kind(
    line: str, match: re.Match[str], in_fence: bool, in_program: bool, takes_arguments: bool
) -> HazardKind:
    before = line[max(0, match.start() - 200) : match.end()]
    if _AFTER_PRICE.match(line, match.end()) or _IN_QUOTED_PROGRAM.search(before):
        return "literal"
    is_price = _BEFORE_PRICE.search(before[-42:-2]) and not (takes_arguments and match[0] == "$0")
    if in_program or is_price or _BESIDE_CODE.search(before):
        return "unclear" if takes_arguments else "literal"
    if not takes_arguments and _ABOUT_CODE.search(line):
        return "unclear"
    return "argument" if takes_arguments or not in_fence or _ASSIGNMENT.match(before) else "unclear"


def _is_only_shown(line: str, lead: Lead | None, takes_arguments: bool) -> bool:
    """Whether the line only shows placeholders. The host replaces them all the same, so only the remedy differs."""
    if lead and lead.sample:
        return lead.sample in ("lesson", "counter-example") or not takes_arguments
    return _lists_placeholders(line)


def _lists_placeholders(line: str) -> bool:
    return "`$ARGUMENTS`" in line and "`$1`" in line


def _may_be_placeholder(match: re.Match[str], frontmatter: Frontmatter, takes_arguments: bool) -> bool:
    """Whether a `$1` that reads as a price or as code could still be meant for an argument."""
    line, start, end = match.string, *match.span()
    before = line[max(0, start - 200) : start]
    hinted = max(len(re.findall(r"[\w-]+", frontmatter.text(key))) for key in ("argument-hint", "arguments"))
    if _AWK_FIELD.search(before) or int(match[1]) > max(hinted, _USUAL_ARGUMENTS):
        return False
    if frontmatter.fields.keys() & {"argument-hint", "arguments"}:
        return True
    if _AFTER_ANY_WORD.match(line, end) or re.search(r"\$\d[-–]$", before):
        return takes_arguments or not _BEFORE_PRICE.search(before[-40:].rstrip("$0123456789-–"))
    # Unlike awk, Perl and shells, sed has no $1 of its own.
    return not _AFTER_PRICE.match(line, end) and (takes_arguments or bool(re.search(r"\bsed\b[^|]*$", before)))


def _is_program(outline: Outline, block: Block) -> bool:
    """Whether the block is code with parameters of its own."""
    if block.kind != "fence":
        return False
    if block.text.partition(" ")[0].lower() not in _PLAIN_FENCES:
        return True
    return any(_WHOLE_SCRIPT.search(line[:300]) for line in outline.lines_of(block))


def _shell(outline: Outline, leads: Leads, index: int, number: int, line: str) -> Iterator[Hazard]:
    block = outline.blocks[index]
    if block.kind == "fence" and block.text == "!":
        if number == block.line:
            script = outline.text_between(number + 1, block.end_line - 1)[:_LONGEST_LINE]
            yield Hazard("shell", on_line(number, 0, len(line)), script)
        return
    for match in _INLINE_SHELL.finditer(line):
        before = line[: match.start()]
        in_span = before.count("``") % 2 == 1 or before.replace("``", "").count("`") % 2 == 1
        is_sample = (
            in_span or block.kind == "comment" or (block.kind == "fence" and _shows_sample(outline, leads, index))
        )
        yield Hazard("sample-shell" if is_sample else "shell", on_line(number, *match.span()), match[1], block.line)
    if block.kind not in ("fence", "comment"):
        for match in _GLUED_SHELL.finditer(line):
            if line[: match.start()].count("`") % 2 == 0 and "``" not in line:
                yield Hazard("inert-shell", on_line(number, *match.span()), match[1])


def _shows_sample(outline: Outline, leads: Leads, index: int) -> bool:
    """A fence that holds nothing but the command is there to frame its output, unless it is announced as a sample."""
    block = outline.blocks[index]
    if block.text.lower() in ("markdown", "md", "yaml") or block.end_line - block.line > 20:
        return True
    lead = leads.at(block.line)
    if lead and (lead.sample or speaks_of_samples(lead.intro) or _ABOUT_SYNTAX.search(lead.intro)):
        return True
    return not all(line.lstrip().startswith("!`") for line in outline.lines_of(block)[1:-1] if line)
