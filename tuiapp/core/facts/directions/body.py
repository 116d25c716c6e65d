"""One file's text, read for a run-through. Each part is worked out when it is first asked for."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from msgspec import Struct

from tuiapp.core.base import limits
from tuiapp.core.facts.calls.passages import read_passages
from tuiapp.core.facts.calls.references import find_references
from tuiapp.core.facts.directions.conditions import Conditions
from tuiapp.core.facts.links import find_links
from tuiapp.core.facts.path_uses import Leads, use_of
from tuiapp.core.facts.phases import factors
from tuiapp.core.facts.phases.finder import find_phases
from tuiapp.core.facts.phases.prose import Prose, words
from tuiapp.core.facts.tokens import BodyTokens
from tuiapp.core.files.content import split_lines
from tuiapp.core.model.calls import Passage
from tuiapp.core.model.facts import Facts, Link
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.span import on_line
from tuiapp.core.syntax.frontmatter import read_frontmatter
from tuiapp.core.syntax.markdown import read_outline

_STOP_WORDS = words("stop abort halt exit proceed continue")
_STOP = re.compile(
    r"(?:^[\W\d]*|[.,:;|→—] \W*|\b(?:and|then|must|otherwise) \W*)"
    r"((?:stop|abort|halt|exit)(?=[*_]*(?:[.,;!]|:\W* \w|$| [—–|(-]| (?:and|here|now|immediately|with|early|if|the"
    r" (?:workflow|skill|command|run|pipeline|process))\b))|do not (?:proceed|continue)\b)"
)
_ORDER_TO_ASK = re.compile(r"[-*\d.) ]*Ask (?:\w+ ){0,3}questions?\b")
_FORBIDS_ASKING = re.compile(r"\b(?:never|do not|don['’]t) (?:\w+ ){0,4}ask\b", re.IGNORECASE)
_LOOK_ALIKE = re.compile(r"^\W*prompt\W*[:=]", re.IGNORECASE)
_PLAIN_ORDER = re.compile(
    r"(?:^\W*|: |, |\b(?:then|and|must) )(?:ask|confirm|prompt|wait|present|offer|\w+ AskUserQuestion)\b"
    r"|질문|물어|する|確認|询问",
    re.I,
)
_UNUSUAL_PATH = re.compile(
    r"(?:~|\$HOME|\$\{HOME\})/\.claude/(?P<installed>[\w./-]+\.\w+)"
    r"|(?<![\w/.-])(?:\./|\$\{?\w+\}?/)?(?:scripts|bin)/[\w-]+(?![\w/-]|\.\w)"
)
_ASKS = re.compile(r"\b(?:ask|confirm|prompt|wait)", re.IGNORECASE)


class Pause(Struct, frozen=True, gc=False, order=True):
    """A place where the text asks the user, or else stops."""

    line: int
    column: int
    asks: bool
    is_order: bool = False
    """The sentence tells the model to ask, and does not merely speak of asking."""


class Body:
    def __init__(self, text: str, tokenizer: str) -> None:
        lines = split_lines(text.replace("\N{NO-BREAK SPACE}", " "))
        self._frontmatter = read_frontmatter(text)
        self._outline = read_outline(
            [line[: limits.LINE_CHARACTERS].rstrip() for line in lines], self._frontmatter.body_line
        )
        self._tokenizer = tokenizer
        self.conditions = Conditions(self._outline)

    @cached_property
    def phases(self) -> tuple[Phase, ...]:
        return find_phases(self._outline, BodyTokens(self._outline, self._tokenizer))

    @cached_property
    def _passages(self) -> list[Passage]:
        return read_passages(self._outline)

    @cached_property
    def facts(self) -> Facts:
        """Those that a run needs of a file that belongs to no component."""
        passages = find_references(self._outline, self._passages, self._frontmatter, "support")
        return Facts(links=find_links(self._outline, self._passages), passages=passages)

    @cached_property
    def unusual_links(self) -> tuple[Link, ...]:
        """Scripts without an extension, and files in `~/.claude`, each by its path below that folder."""
        leads, found = Leads(self._outline, self._passages), []
        for number, line in enumerate(self._outline.lines, 1):
            for match in _UNUSUAL_PATH.finditer(line) if "/" in line else ():
                if lead := leads.at(number):
                    use = use_of(line, *match.span(), lead, is_link=False)
                    if line[: match.start()].endswith("@") and not lead.fence:
                        use = "read"
                    elif not match["installed"] and use in ("named", "read"):
                        use = "run"
                    found.append(Link(match["installed"] or match[0], on_line(number, *match.span()), "path", use))
        return tuple(found)

    @cached_property
    def pauses(self) -> list[Pause]:
        """The questions are mostly those that a phase's complexity counts."""
        spanned = range(self._outline.body_line, len(self._outline.lines) + 1)
        prose = Prose(self._outline, spanned, factors.WORDS | _STOP_WORDS)
        counted = factors.Factors(prose).between(spanned.start, spanned.stop)
        questions = {line for each in counted if each.name == "questions" for line in each.lines}
        questions |= {at for at in prose.with_word([b"ask"]) if _ORDER_TO_ASK.match(prose.line(at))}
        questions = {at for at in questions if not _FORBIDS_ASKING.search(prose.line(at))}
        asks = (self._question(at, prose.line(at)) for at in questions if not _LOOK_ALIKE.match(prose.line(at)))
        found = sorted([*asks, *(each for each in _stops(prose) if each.line not in questions)])
        is_sample, is_table_head = self.conditions.is_sample, self.conditions.is_table_head
        return [each for each in found if not is_sample(each.line) and not is_table_head(each.line)]

    def _question(self, number: int, line: str) -> Pause:
        column = _question_column(line)
        return Pause(number, column, True, bool(_PLAIN_ORDER.search(self.conditions.sentence(number, column))))


@lru_cache(maxsize=256)
def read_body(text: str, tokenizer: str) -> Body:
    """A save changes one file, so the others are not read again."""
    return Body(text, tokenizer)


def _question_column(line: str) -> int:
    return found.start() + 1 if (found := _ASKS.search(line)) else len(line)


def _stops(prose: Prose) -> Iterator[Pause]:
    for number in prose.with_word(_STOP_WORDS):
        line = prose.line(number)
        if not line.startswith("#") and (found := _STOP.search(line.lower())):
            is_quoted = line.count("`", 0, found.start(1)) % 2 or line.count('"', 0, found.start(1)) % 2
            if not is_quoted:
                yield Pause(number, found.start(1) + 1, False)
