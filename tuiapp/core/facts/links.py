"""The files that a Markdown body points to."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote

from tuiapp.core.facts.path_uses import Lead, Leads, is_cited, use_of
from tuiapp.core.model.calls import Passage
from tuiapp.core.model.facts import Link
from tuiapp.core.model.outline import Outline
from tuiapp.core.model.span import on_line

_CODE_SPAN = re.compile(r"``[^\n]{1,400}?``|`[^`\n]{1,400}`")
_INLINE_LINK = re.compile(
    r"\]\(\s*(?:<([^<>\n]{1,400})>|((?:[^()\s]|\([^()\s]{0,80}\)){1,400}))(?:\s+[\"'(][^\n]{0,200}?)?\s*\)"
)
_DEFINITION = re.compile(r"\s{0,3}\[[^\]^][^\]]{0,200}\]:\s+<?([^\s<>]*[./][^\s<>]*)>?(?:\s+[\"'(].*)?\s*$")
_SCHEME = re.compile(r"[A-Za-z][\w+.-]*:|//|#")
EXTENSION = r"\.(?:md|ya?ml|json|sh|py|[cm]?js|ts|txt|csv|html|toml|template)\b"
_FOLDER_END = r"/(?<=[\w.}-]/)(?![^`\s])"
_MAY_HOLD_PATH = re.compile(f"{EXTENSION}|{_FOLDER_END}")
_SIGNS = tuple(map(re.compile, (EXTENSION, _FOLDER_END, r"\][(:]")))
_PATH = re.compile(
    r"(?<![\w/.:@~$*}>-])(@?)((?:\$\{?\w+\}?/|\{\w+\}/)?(?:[\w.-]+/)*+(?:[\w.-]*\.[A-Za-z]\w{0,8}(?![\w/*{<-])|(?<=/)(?=[`\s]|$)))"
)
_REST_OF_LINK = re.compile(r"[^\[(]{0,200}[\])]")
_LONGEST_LINE = 4_000
_MOST_LINKS = 5_000


def find_links(outline: Outline, passages: list[Passage]) -> tuple[Link, ...]:
    """Markdown links outside code, and whatever looks like a path anywhere."""
    links: dict[tuple[str, int], Link] = {}
    for link in islice(_all_links(outline, Leads(outline, passages)), _MOST_LINKS):
        links.setdefault((link.target, link.line), link)
    return tuple(links.values())


def _all_links(outline: Outline, leads: Leads) -> Iterator[Link]:
    for number in outline.lines_with(_SIGNS):
        if lead := leads.at(number):
            yield from _links_on(outline.lines[number - 1][:_LONGEST_LINE], number, lead)


def link_targets(line: str) -> Iterator[tuple[int, int]]:
    """Where the target of each link, image or reference definition stands in a line, outside code spans."""
    if "](" in line:
        masked = _CODE_SPAN.sub(lambda span: "`" * len(span[0]), line)
        if (opening := masked.find("[")) >= 0:
            yield from (match.span(1 if match[1] else 2) for match in _INLINE_LINK.finditer(masked, opening))
    elif "]:" in line and (match_ := _DEFINITION.match(line)):
        yield match_.span(1)


def _links_on(line: str, number: int, lead: Lead) -> Iterator[Link]:
    in_code, labels_end = lead.fence is not None, 0
    if not in_code and "]" in line:
        for start, end in link_targets(line):
            written, labels_end = line[start:end], end
            if not _SCHEME.match(written):
                opens = line.rfind("[", 0, start)
                use, cited = use_of(line, opens, end, lead, is_link=True), is_cited(line, opens, lead)
                path = re.split("[#?]", written)[0]
                yield Link(unquote(path), on_line(number, start, start + len(path)), "link", use, cited)
    if sign := _MAY_HOLD_PATH.search(line):
        for match in _PATH.finditer(line, line.rfind(" ", 0, sign.start()) + 1):
            at, path = match.groups()
            if _MAY_HOLD_PATH.search(path):
                # What stands in a link's label or address is judged as that link.
                in_link = match.start() < labels_end and _REST_OF_LINK.match(line, match.end())
                use = "sample" if in_link else use_of(line, match.start(), match.end(), lead, is_link=False)
                is_attached = at and not in_code and line.count("`", 0, match.start()) % 2 == 0
                cited = use == "read" and not at and is_cited(line, match.start(), lead)
                yield Link(path, on_line(number, *match.span(2)), "attachment" if is_attached else "path", use, cited)
