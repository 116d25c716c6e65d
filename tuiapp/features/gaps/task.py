"""Reads a task: its keywords, even misspelt ones, its other words and its focus."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.features.gaps.library import Library
from tuiapp.features.gaps.vocabulary import Keyword, Vocabulary
from tuiapp.features.gaps.words import WORD, gerund_forms, number_forms, singular

TASK_CHARACTERS = 5_000
MOST_NAMES = 3

Focus = Literal["dev", "eng", "ops"]
Source = Literal["vocabulary", "respelled", "name", "guessed"]

_OPS = re.compile(r"deploy(?:s|ed|ing|ments?)?|operate[sd]?|monitor(?:s|ed|ing)?|incidents?")
_ENG = re.compile(r"(?:architecture|module|pattern)s?")
_SENTENCE_BREAK = re.compile(r"[.!?:]\S*\s|\n")
_LEADS_TO_A_NAME = frozenset({"in", "with", "using", "use", "via", "from", "learn", "idiomatic"})
_NAME_ENDINGS = frozenset({"js", "JS", "api"})
_ARTICLES = frozenset({"a", "an", "the", "my", "our", "this"})
_JOINS_NAMES = frozenset({"and", "or", "to", "into", "vs"})
_FOLLOWS_A_NAME = frozenset(
    {"app", "backend", "binary", "cluster", "code", "codebase", "concurrency", "file", "function", "game", "handler"}
    | {"job", "microservice", "middleware", "package", "program", "project", "route", "script", "server", "service"}
    | {"sheet", "spreadsheet", "ticket", "tool", "web", "worker", "workflow", "issue", "page", "http", "rest"}
)


class Term(Struct, frozen=True):
    """A keyword where the task has it."""

    keyword: Keyword
    written: str
    position: int
    source: Source


class Reading(Struct, frozen=True):
    terms: tuple[Term, ...]
    unused: tuple[str, ...]
    """As written: the words that are neither keywords nor stop words."""
    focus: Focus


def read_task(task: str, library: Library) -> Reading:
    if len(task) > TASK_CHARACTERS:
        raise SkillscapeError(f"the task has {len(task):,} characters, and the limit is {TASK_CHARACTERS:,}")
    reader = _Reader(task, library)
    terms: dict[str, Term] = {}
    unused: dict[str, str] = {}
    for found in reader.read():
        if isinstance(found, Term):
            terms.setdefault(found.keyword.name if found.source != "name" else singular(found.keyword.name), found)
        else:
            unused.setdefault(singular(found.lower()), found)
    words = reader.words
    focus: Focus = "ops" if any(map(_OPS.fullmatch, words)) else "eng" if any(map(_ENG.fullmatch, words)) else "dev"
    return Reading(tuple(terms.values()), tuple(word for key, word in unused.items() if key not in terms), focus)


def word_keyword(word: str, forms: list[str]) -> Keyword:
    """A word outside the vocabulary, to be scored like a keyword."""
    return Keyword(word, "word", tuple((form,) for form in forms))


class _Reader:
    def __init__(self, task: str, library: Library) -> None:
        self._task = task
        self._library = library
        self._vocabulary = library.vocabulary
        self._spans = list(WORD.finditer(task))
        self.words = [span[0].lower() for span in self._spans]
        self._is_headline = self._capitals_say_nothing()

    def read(self) -> Iterator[Term | str]:
        index = 0
        while index < len(self.words):
            keyword, size = self._listed_keyword(index)
            if keyword:
                yield self._term(keyword, index, "vocabulary", size)
            elif not self._vocabulary.is_stop_word(self.words[index]):
                yield self._name_word(index) or self._respelled(index) or self._guess(index) or self._spans[index][0]
            index += size

    def _term(self, keyword: Keyword, index: int, source: Source, size: int = 1) -> Term:
        written = self._task[self._spans[index].start() : self._spans[index + size - 1].end()]
        return Term(keyword, " ".join(written.split()), index, source)

    def _listed_keyword(self, index: int) -> tuple[Keyword | None, int]:
        """The keyword of the vocabulary that starts here, and the number of words that it takes."""
        vocabulary, words = self._vocabulary, self.words
        form = vocabulary.longest_at(words, index)
        if len(form) > 1:
            return vocabulary.by_form[form], len(form)
        if joined := self._split_keyword(index):
            return joined, 2
        if not form:
            unversioned = (words[index].rstrip("0123456789"),)
            return (vocabulary.by_form.get(unversioned) if len(unversioned[0]) > 2 else None), 1
        is_plain_word = vocabulary.needs_capital(form) and self._spans[index][0].islower() and not self._is_name(index)
        return (None if is_plain_word or vocabulary.in_idiom(words, index) else vocabulary.by_form[form]), 1

    def _split_keyword(self, index: int) -> Keyword | None:
        """Such as `mongo db` and `next js`; but `my sql`, `make file` and `a fast API` mean what they say."""
        pair = self.words[index : index + 2]
        if len(pair) < 2 or len(pair[1]) < 2 or self._vocabulary.needs_capital(form := ("".join(pair),)):
            return None
        is_plain_phrase = self._vocabulary.is_stop_word(pair[0]) and self._spans[index + 1][0] not in _NAME_ENDINGS
        is_capitalised = index > 0 and not self._is_headline and self._spans[index][0][0].isupper()
        return None if is_plain_phrase and not is_capitalised else self._vocabulary.by_form.get(form)

    def _is_name(self, index: int) -> bool:
        """Whether the library or its neighbours show that an ordinary word in small letters is a keyword."""
        by_form, word = self._vocabulary.by_form, self.words[index]
        earlier, before = ["", "", *self.words[max(0, index - 2) : index]][-2:]
        after, later = [*self.words[index + 1 : index + 3], "", ""][:2]
        return (
            len(self.words) == 1
            or (by_form[(word,)].type != "language" and bool(self._library.names_with([word])))
            or before in _LEADS_TO_A_NAME
            or singular(after) in _FOLLOWS_A_NAME
            or (after,) in by_form
            or (after in _JOINS_NAMES and (later,) in by_form)
            or (not after and ((before,) in by_form or (before in _JOINS_NAMES and (earlier,) in by_form)))
            or (not after and before in ("to", "into") and self.words[0] in ("port", "migrate", "convert", "rewrite"))
        )

    def _name_word(self, index: int) -> Term | None:
        word = self.words[index]
        if (word,) in self._vocabulary.by_form:
            return None  # in its ordinary sense, it must not find the skills named after the keyword
        forms = number_forms(word)
        may_be_verb = not index or self.words[index - 1] not in _ARTICLES
        if may_be_verb and not self._library.names_with(forms):
            forms += gerund_forms(singular(word))
        is_rare = 0 < len(self._library.names_with(forms)) <= MOST_NAMES
        return self._term(word_keyword(word, forms), index, "name") if is_rare else None

    def _respelled(self, index: int) -> Term | None:
        word = self.words[index]
        keyword = None if self._library.mentions(number_forms(word)) else respelled(word, self._vocabulary)
        return self._term(keyword, index, "respelled") if keyword else None

    def _guess(self, index: int) -> Term | None:
        written, word, vocabulary = self._spans[index][0], self.words[index], self._vocabulary
        if written == word or (word,) in vocabulary.by_form or not vocabulary.common.isdisjoint(number_forms(word)):
            return None
        has_inner_capital = written[1:] != word[1:] and not self._task.isupper()
        if not has_inner_capital and (self._is_headline or self._has_capital_anyway(index)):
            return None
        return self._term(Keyword(word, "service", tuple((form,) for form in number_forms(word))), index, "guessed")

    def _has_capital_anyway(self, index: int) -> bool:
        """It opens a sentence, or goes on with a keyword's name, as in `Azure Functions`."""
        if not index:
            return True
        gap = self._task[self._spans[index - 1].end() : self._spans[index].start()]
        follows_keyword = gap == " " and (self.words[index - 1],) in self._vocabulary.by_form
        return follows_keyword or bool(_SENTENCE_BREAK.search(gap))

    def _capitals_say_nothing(self) -> bool:
        """In A Task Written Like This, a capital marks no name."""
        later = [span[0] for span in self._spans[1:]]
        filler = [
            word for word in later if word.isalpha() and len(word) > 1 and self._vocabulary.is_stop_word(word.lower())
        ]
        is_title = any(word[0].isupper() for word in filler) and sum(map(str.islower, later)) * 3 <= len(later)
        return is_title or self._task.isupper()


_SHORTEST = 5
_LONG_ENOUGH_FOR_ANY_SLIP = 8


def respelled(word: str, vocabulary: Vocabulary) -> Keyword | None:
    """The keyword that the word is surely a slip for. In a short word only swapped letters count: `docket` is meant."""
    form = _one_slip_from(word, vocabulary)
    if form and (len(form) >= _LONG_ENOUGH_FOR_ANY_SLIP or sorted(form) == sorted(word)):
        return None if vocabulary.needs_capital((form,)) else vocabulary.by_form[(form,)]
    return None


def resembled(word: str, vocabulary: Vocabulary) -> Keyword | None:
    """The keyword that the word may be a slip for."""
    form = _one_slip_from(word, vocabulary)
    return vocabulary.by_form[(form,)] if form else None


def _one_slip_from(word: str, vocabulary: Vocabulary) -> str:
    if len(word) < _SHORTEST or (word,) in vocabulary.by_form:
        return ""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    forms = vocabulary.spellings.get(word[0], [])
    best = process.extractOne(word, forms, scorer=OSA.distance, score_cutoff=1)
    return best[0] if best else ""
