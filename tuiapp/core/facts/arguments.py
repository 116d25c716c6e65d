"""Whether a `$1` that is no placeholder is likely to do harm. The host leaves it alone unless that word is given."""

import re
from functools import cached_property

from tuiapp.core.facts.path_uses import SHELL_FENCES, Lead
from tuiapp.core.model.data import Frontmatter
from tuiapp.core.model.facts import Role
from tuiapp.core.model.outline import Outline

_FREE_TEXT = re.compile(
    r"\.\.\.|…|\b(?:description|prompt|question|task|query|message|text|topic|request|idea|goal|instructions?|context"
    r"|notes?|summary|title|requirements?|feature|paths|files|options|flags|args|arguments)\b",
    re.IGNORECASE,
)
_USUAL_WORDS = 3
_ANY_WORDS = 10
_FEW_FENCES = 2
_LONGEST_HINT = 500


class Exposure:
    """How a skill or command is invoked, and which of its text is acted on."""

    def __init__(self, outline: Outline, frontmatter: Frontmatter, role: Role) -> None:
        self._outline = outline
        self._frontmatter = frontmatter
        self._role = role

    def harms(self, position: int, lead: Lead | None, *, is_price: bool, is_field: bool, in_script: bool) -> bool:
        """`is_field` says that it stands in a one-line program, such as awk's, and `in_script` below a `#!`."""
        if lead is None or lead.sample:
            return False
        stated = self._stated_words
        if stated is not None and position >= stated:
            return False
        if stated is None and self._frontmatter.flag("user-invocable") is False and not is_price:
            return False
        if lead.fence is None and is_price:
            # The model may hand a skill a whole request, but nobody types much after a command that asks for nothing.
            is_reference = len(self._fences) > _FEW_FENCES
            return stated is not None or position < _USUAL_WORDS or not (self._role == "command" or is_reference)
        if stated is None and position >= (1 if self._role == "command" else _USUAL_WORDS):
            return False
        if len(self._fences) <= _FEW_FENCES:
            return True  # among many blocks, most are there to be read
        if in_script:
            return False
        if lead.fence is None or lead.fence in SHELL_FENCES:
            return stated is not None or (is_field and self._is_started_by_name)
        return lead.fence in self._languages_given_arguments

    @cached_property
    def _stated_words(self) -> int | None:
        """The most words that it is invoked with, if it asks for any."""
        hint = self._frontmatter.text("argument-hint")[:_LONGEST_HINT]
        if hint:
            words = [each for each in re.sub(r"\s*\|\s*", "|", hint).split() if re.search(r"\w", each)]
            return _ANY_WORDS if _FREE_TEXT.search(hint) else len(words)
        if "arguments" in self._frontmatter.fields or "$ARGUMENTS" in self._body:
            return _ANY_WORDS
        return None

    @cached_property
    def _is_started_by_name(self) -> bool:
        """A procedure speaks of itself as `/name`; a page of reference does not."""
        name = self._frontmatter.text("name")[:_LONGEST_HINT]
        return bool(name and re.search(rf"(?<![\w/.}}-])/(?:[\w-]+:)?{re.escape(name)}(?![\w/-]|\.\w)", self._body))

    @cached_property
    def _body(self) -> str:
        return self._outline.text_between(self._outline.body_line, len(self._outline.lines))

    @cached_property
    def _fences(self) -> list[tuple[str, bool]]:
        """The language of each code block, and whether the arguments are put into it."""
        outline = self._outline
        fences = (block for block in outline.blocks if block.kind == "fence")
        return [(each.text.lower(), any("$ARGUMENTS" in line for line in outline.lines_of(each))) for each in fences]

    @cached_property
    def _languages_given_arguments(self) -> set[str]:
        return {language for language, is_given in self._fences if is_given}
