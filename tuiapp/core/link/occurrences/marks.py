"""What the text around a word shows: whether it is a component's name, and of which kind."""

import re
from functools import cached_property
from itertools import takewhile

from msgspec import Struct

from tuiapp.core.base.settings import SETTINGS_FILE
from tuiapp.core.model.calls import Wanted
from tuiapp.core.syntax.fences import find_fences

_PROSE = (".md", ".mdx", ".mdc", ".markdown", ".txt", ".rst", ".list")
_DATA = (".json", ".jsonc", ".jsonl", ".yaml", ".yml", ".toml")
_PROGRAM_FENCE = re.compile(
    r"(?:(?:ba|z)?sh|shell|console|powershell|py(?:thon)?|[jt]sx?|(?:java|type)script|ruby|go|rust|java|kotlin|swift"
    r"|c|cpp|csharp|php|sql|html|css|dockerfile|hcl)\b",
    re.IGNORECASE,
)
_KINDS: dict[str, Wanted] = {
    **dict.fromkeys(("agent", "task", "matcher"), "agent"),
    "skill": "skill",
    "command": "command",
}
_KIND_AFTER = re.compile(r"""([`*"']*+) (?:slash )?(?:sub-?)?(agent|skill|command)\b(?!-)""", re.IGNORECASE)
_KIND_BEFORE = re.compile(
    r"""(?:(agent|skill|command)(?:_?type|_?name)?["'`*]*(?:[:=][*\s]*["'`*]*| ["'`*]+)|--(agent|skill)[ =]["']?"""
    r"""|@(agent|skill)-|\b(Agent|Task|Skill)\((?:[\w:*-]+, ?)*["']?)$""",
    re.IGNORECASE,
)
_KIND_FOLDER = re.compile(r"(?<![\w-])(agent|skill|command)s/$")
_KIND_KEY = re.compile(
    r"(?:.*[-_]|.*[a-z](?=[A-Z]))?(?i:(?:sub)?(agent|skill|command|matcher)s?(?:[-_]?(?:type|name|id)s?)?)"
)
_KIND_COLUMN = re.compile(r"[\s*`]*(?:sub-?)?(agent|skill|command)s?(?: name)?[\s*`]*", re.IGNORECASE)
_KEY = re.compile(r"""["']?([\w-]+)["']?\s*[:=](?:\s|$|(?=["\[]))""")
_ONLY_NAMES = re.compile(r"""[-\s\["'^(]*+(?:[\w:-]++["')?]*+\s*+(?:[,|]|(?<=:)|(?<=\?))[\s"'(]*+)*+""")
_ENDS_NAME = re.compile(r"""["')$]*+\s*+(?:$|[,|\]}#:])""")
_BEFORE_SLASH = re.compile(r"""(?:^|[\s`"'(\[|*_>=,]|[^\x00-\x7f])/$""")
_IN_URL = re.compile(r"://\S*$")
_ENTRY_NAME = re.compile(r"\s*(?:name|subject|target)\s*=")
_ENTRY_PATH = re.compile(r"""\s*path\s*=\s*["']([^"']+)""")
_OPENS_IN_BOLD = re.compile(r"(?:^[\s#>\d.*+-]*|\|\s*)\*\*$")
_LOOK_BACK_LINES = 200
_LOOK_BACK = 200


class Marks(Struct, frozen=True, gc=False):
    kind: Wanted = ""
    """What the syntax or the wording says that it is."""
    quoted: bool = False
    """Alone in backticks, or in bold at the start of a line or cell."""
    in_code: bool = False
    """Part of a program or a shell line, with nothing to say that it is a component."""
    in_folder: bool = False
    """A step of a path, just below `skills/`, `agents/` or `commands/`."""
    in_longer: bool = False
    """Part of some other path, flag or tag."""


class Page:
    """One file's text."""

    def __init__(self, path: str, text: str) -> None:
        self.lines = text.split("\n")
        self.is_prose = path.lower().endswith(_PROSE) or path.endswith("README")
        self.is_data = path.lower().endswith(_DATA)
        self.is_settings = path.endswith(SETTINGS_FILE)

    @cached_property
    def frontmatter_end(self) -> int:
        """The number of its closing line, or 0."""
        rules = (number for number, line in enumerate(self.lines, 1) if line.rstrip() == "---")
        return next(rules, 0) if self.is_prose and self.lines[0].rstrip() == "---" and next(rules) else 0

    def marks(self, number: int, start: int, end: int) -> Marks:
        line = self.lines[number - 1]
        before, after = line[max(0, start - _LOOK_BACK) : start], line[end : end + 40]
        is_path = bool(re.match(r"/|\.\w", after))
        if _BEFORE_SLASH.search(before[-2:].rjust(2)) and not is_path:
            return Marks("command")
        if (folder := _KIND_FOLDER.search(before)) and not re.match(r"\.(?!md\b)\w|-", after):
            return Marks(_KINDS[folder[1]], in_folder=True, in_longer=bool(_IN_URL.search(before)))
        if before.endswith("── ") and after.startswith(("/", ".md")):  # a drawing of folders
            return Marks("skill" if after[0] == "/" else "", in_folder=True)
        is_labelled = before.endswith(("@agent-", "@skill-"))
        is_glued = re.search(r"(?:/|\w\.|[-\w}*]-)$", before) and not is_labelled
        if is_path or is_glued or re.match(r"-[^-> ]", after) or before[-1:] + after[:1] == "<>":
            return Marks(in_longer=True)
        pair = before[-1:] + after[:1]
        quoted = pair == "``" or (pair == "**" and bool(_OPENS_IN_BOLD.search(before)))
        if kind := self._kind(number, before, after):
            return Marks(kind, quoted)
        if self.is_data or number < self.frontmatter_end:
            return Marks(quoted=quoted or bool(self.entry_path(number)) or (self.is_settings and pair == '""'))
        if (fence := self._fences.get(number)) is not None:
            return Marks(in_code=bool(_PROGRAM_FENCE.match(fence)))
        return Marks(quoted=quoted, in_code=not quoted and line.count("`", 0, start) % 2 == 1 and after[:1] == " ")

    def entry_path(self, number: int) -> str:
        """For a line of our settings that names something in a file, the `path` of its entry."""
        if not self.is_settings or not _ENTRY_NAME.match(self.lines[number - 1]):
            return ""
        for way in (reversed(self.lines[:number]), self.lines[number:]):
            for line in takewhile(lambda each: not each.startswith("["), way):
                if found := _ENTRY_PATH.match(line):
                    return found[1]
        return ""

    def key(self, number: int, start: int) -> str:
        """The key of the value that starts there, if only other names stand between the two."""
        line = self.lines[number - 1]
        before = line[max(0, start - 10 * _LOOK_BACK) : start]
        keys = list(_KEY.finditer(before))
        if not _ONLY_NAMES.fullmatch(before, keys[-1].end() if keys else 0):
            return ""
        if keys:
            return keys[-1][1]
        # An item of a YAML list may be indented no further than its key.
        indent = len(line) - len(line.lstrip()) + line.lstrip().startswith("- ")
        for above in reversed(self.lines[max(0, number - _LOOK_BACK_LINES) : number - 1]):
            if (text := above.lstrip()) and len(above) - len(text) + text.startswith("- ") < indent:
                key = _KEY.match(text.removeprefix("- "))
                return key[1] if key and text.rstrip().endswith((":", "[", "{")) else ""
        return ""

    def _kind(self, number: int, before: str, after: str) -> Wanted:
        if self.is_data or number < self.frontmatter_end or number in self._fences:
            key = self.key(number, len(before)) if _ENDS_NAME.match(after) and len(before) < _LOOK_BACK else ""
            if found := _KIND_KEY.fullmatch(key):
                return "" if key == "command" else _KINDS[found[1].lower()]  # a hook's `command` is a shell line
        if found := _KIND_BEFORE.search(before):
            kind = _KINDS[found[found.lastindex or 0].lower()]
            is_sentence = before.endswith(" ") and re.match(r" \w", after) and found[1]
            return "" if is_sentence or (kind == "command" and not self.is_prose) else kind
        if found := _KIND_AFTER.match(after):
            # "The build command" is as often a shell's.
            return _KINDS[found[2].lower()] if found[1] or found[2].lower() != "command" else ""
        return self._column_kind(number, before, after)

    def _column_kind(self, number: int, before: str, after: str) -> Wanted:
        """The kind that heads its column, if it fills a cell of a table."""
        if not (before.rstrip(" `*[").endswith("|") and after.lstrip(" `*").startswith(("|", "]"))):
            return ""
        while number > 1 and self.lines[number - 2].lstrip().startswith("|"):
            number -= 1
        titles = self.lines[number - 1].split("|")[before.count("|") :]
        return _KINDS[found[1].lower()] if titles and (found := _KIND_COLUMN.fullmatch(titles[0])) else ""

    @cached_property
    def _fences(self) -> dict[int, str]:
        """For each line in a fence, the fence's language."""
        fences = find_fences(self.lines, self.frontmatter_end) if self.is_prose else {}
        return {at + 1: mark.info for first, (mark, last) in fences.items() for at in range(first, last + 1)}
