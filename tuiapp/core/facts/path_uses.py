"""What the text around a path does with it: read it, run it, create it, or only show it."""

import re
from bisect import bisect_right
from functools import cached_property
from operator import attrgetter

from tuiapp.core.facts.calls.passages import setting_of
from tuiapp.core.facts.calls.samples import Sample, introduces_sample, sample_kind, speaks_of_samples
from tuiapp.core.model.calls import Passage
from tuiapp.core.model.facts import Use
from tuiapp.core.model.outline import Outline

SHELL_FENCES = frozenset({"", "bash", "sh", "shell", "zsh", "console"})
_FORBIDS = re.compile(r"\b(?:never\b|don't|do not)", re.IGNORECASE)
_ORDER = re.compile(r"\b(?:read|load|follow|consult|open|us(?:e|ing)|copy|apply|run|must)\b(?![/.-]\w)", re.IGNORECASE)
_NOT_YET = re.compile(r"[(\[—–-] ?\W{0,2}(?:planned|coming soon|future|not yet|TODO|TBD)\b", re.IGNORECASE)
_SETUP_TITLE = re.compile(r"\W*(?:install(?:ation|ing)|contributing)\b", re.IGNORECASE)
_CHANGES_FOLDER = re.compile(r"^\s*(?:cd|pushd|git clone) ", re.MULTILINE)
_READING_TITLE = re.compile(
    r"\b(?:resources?|references?|see also|supporting|bundled|further reading)\b", re.IGNORECASE
)
_VERB = re.compile(
    r"\b(?:(read|see|load|follow(?:ing)?|consult|refer|open|us(?:e|ing)|copy|fill in|against|according to|based on"
    r"|(?:described|documented|details|listed) in)|(run|execute|call)"
    r"|creat(?:e|es|ed|ing)|writ(?:e|es|ten|ing)|sav(?:e|es|ed|ing)|generat(?:e|es|ed|ing)|outputs?"
    r"|produces?|append|add|stored?|move|put|place|extract|record|export|emit)\b(?![/.-]\w)",
    re.IGNORECASE,
)
_ORDER_TO_CREATE = re.compile(
    r"(?:^[\W\d]*|[:,]\W+)(?:create|generate|move|extract|split)\b(?![^:]*\b(?:from|with|per)\b)", re.IGNORECASE
)
_BEFORE_A_DESTINATION = re.compile(r"(?:^|\b(?:to|as|into|at|called|named))\W*$")
_OPTIONAL = re.compile(
    r"\bif\b[^.;]{0,80}\b(?:exists?|present|available|missing|has one|there is)\b"
    r"|\b(?:optional|planned|future|TODO|TBD|coming soon|project's|user's|(?:your|their|current|target) (?:project"
    r"|repo))",
    re.IGNORECASE,
)
_INTERPRETER = re.compile(r"""\b(?:(?:ba|z)?sh|python[\d.]*|node|bun|run|ruby|perl|tsx|source|cat) +["']?$""")
_COMMAND_START = re.compile(r"""(?:^\s*(?:\$ +)?|(?:[;|&]|(?<!=)\() *)["']?$""")
_OPEN_LIST = re.compile(r"(?:[^\s;|&(] {0,8}\\|=\([^()]*)\Z")
_REDIRECTION = re.compile(r"""(?:>|\b(?:tee|touch|mkdir(?: -p)?)|\s-o|--out[\w-]*)[ =]*["']?$""")
SCRIPT_ENDINGS = (".sh", ".py", ".js", ".mjs", ".cjs")
_REACH = 160
_MOST_ITEMS = 12
_LONGEST_LIST = 1_000
_LINE = attrgetter("line")


class Leads:
    """Few lines hold a path, so each one's place is looked up when it is needed."""

    def __init__(self, outline: Outline, passages: list[Passage]) -> None:
        self.passages = passages
        self.outline = outline
        self.headings = [block for block in outline.blocks if block.kind == "heading"]

    def at(self, line: int) -> "Lead | None":
        """None in a comment."""
        blocks = self.outline.blocks
        index = bisect_right(blocks, line, key=_LINE) - 1
        is_outside = index < 0 or blocks[index].kind == "comment" or blocks[index].end_line < line
        return None if is_outside else Lead(self, index, line)


class Lead:
    """Where a line stands. Most paths are judged by `fence` alone, so the rest is worked out when asked."""

    def __init__(self, leads: Leads, index: int, line: int) -> None:
        self._leads, self._index, self._line = leads, index, line
        self._block = block = leads.outline.blocks[index]
        self.fence = block.text.lower() if block.kind == "fence" else "text" if block.kind == "indented" else None
        """The language of a code block; None for prose."""

    @property
    def title(self) -> str:
        """The heading above."""
        above = bisect_right(self._leads.headings, self._line, key=_LINE)
        return self._leads.headings[above - 1].text[:_REACH] if above else ""

    @cached_property
    def intro(self) -> str:
        """The last line of the paragraph that announces it with a colon."""
        outline = self._leads.outline
        if self._block.kind not in ("paragraph", "heading"):
            for block in reversed(outline.blocks[max(0, self._index - _MOST_ITEMS) : self._index]):
                if block.kind in ("paragraph", "heading"):
                    last = outline.lines[block.end_line - 1]
                    return last[-_REACH:] if last.endswith((":", ":**")) else ""
        return ""

    @cached_property
    def sample(self) -> Sample:
        passages = self._leads.passages
        parent = passages[max(bisect_right(passages, self._line, key=_LINE) - 1, 0)].parent if passages else -1
        return sample_kind(setting_of(passages, parent), "")

    @property
    def has_moved(self) -> bool:
        """Whether its code block has gone to another folder."""
        return bool(_CHANGES_FOLDER.search(self._code_above))

    @property
    def is_continued(self) -> bool:
        """Whether the line goes on with the words of a command or an array above it."""
        return bool(_OPEN_LIST.search(self._code_above.rstrip("\n").rpartition("\n")[0][-_LONGEST_LIST:]))

    @property
    def _code_above(self) -> str:
        first = max(self._block.line, self._line - _MOST_ITEMS)
        return self._leads.outline.text_between(first, self._line) if self.fence is not None else ""


def use_of(line: str, start: int, end: int, lead: Lead, *, is_link: bool) -> Use:
    """The use of the path, or the whole link, that stands between `start` and `end`."""
    before = line[max(0, start - _REACH) : start]
    if lead.fence is not None:
        return _in_code(line, before, end, lead)
    sentence = before.replace("e.g. ", "e.g., ").rpartition(". ")[2]
    verb = max(_VERB.finditer(sentence), key=re.Match.start, default=None)
    since_verb = sentence[verb.end() :] if verb else sentence
    if verb and not verb.lastindex and (not is_link or _BEFORE_A_DESTINATION.search(since_verb)):
        return "output"
    says_read = bool(verb and verb[1] and not verb[1].lower().startswith("us"))
    words = since_verb if says_read else sentence
    if introduces_sample(words) or _NOT_YET.search(line, end, end + _REACH):
        return "sample"
    if is_link:
        # A section of examples may list the files that hold them.
        is_shown = lead.sample not in ("", "sample") and not says_read
        return "sample" if is_shown or (before.count('"') % 2 and "<" not in before) else "read"
    if _disowns(words) or (lead.sample and not says_read):
        return "sample"
    if _OPTIONAL.search(sentence + line[end : end + _REACH].partition(". ")[0]):
        return "sample"
    if not verb and _announces_new_files(lead.intro):
        return "output"
    if not says_read and _disowns(lead.intro):
        return "sample"
    is_script = line[:end].endswith(SCRIPT_ENDINGS)
    if _INTERPRETER.search(before) and before.count("`") % 2:
        return "run"
    if verb and verb[2] and is_script:
        # The model picks an interpreter for a script that prose only names.
        return "started" if line.startswith(("./", "$"), start) and before.endswith(("`", '`"')) else "run"
    opens_entry = not before.strip(" \t-*+`|0123456789.")
    if (verb and verb[1]) or line[start] == "@" or (opens_entry and _READING_TITLE.search(lead.title)):
        return "read"
    return "named"


def is_cited(line: str, start: int, lead: Lead) -> bool:
    """Whether neither the line nor what it stands under gives an order."""
    return not any(map(_ORDER.search, (line[max(0, start - _REACH) : start], lead.intro)))


def _disowns(words: str) -> bool:
    return speaks_of_samples(words) or bool(_FORBIDS.search(words))


def _announces_new_files(intro: str) -> bool:
    """Such as "Create a folder and move these there:", but not "Write the report, following:"."""
    sentence = intro.rpartition(". ")[2]
    return bool(_ORDER_TO_CREATE.search(sentence)) and not any(verb.lastindex for verb in _VERB.finditer(sentence))


def _in_code(line: str, before: str, end: int, lead: Lead) -> Use:
    if _REDIRECTION.search(before):
        return "output"
    if lead.fence not in SHELL_FENCES or "#" in before or lead.sample or _disowns(lead.intro):
        return "sample"
    # These commands are for another folder, or for whoever sets the plugin up.
    if "$" not in line[:end].rpartition(" ")[2] and (lead.has_moved or _SETUP_TITLE.match(lead.title)):
        return "sample"
    if _INTERPRETER.search(before):
        return "run"
    start = _COMMAND_START.search(before)
    if not start or not lead.fence or not line[:end].endswith(SCRIPT_ENDINGS):
        return "sample"
    ahead = before[: start.start()]
    is_in_string = (ahead.count('"') % 2 or ahead.count("'") % 2) and "$(" not in before
    is_argument = lead.is_continued and not before.strip(" \t\"'")
    return "sample" if is_in_string or is_argument else "started"
