"""The taxonomy, and the vocabulary files that fill it."""

import os
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec

from tuiapp.core.base.errors import SkillscapeError, Unreadable
from tuiapp.core.base.text import slug
from tuiapp.core.files.content import read_text
from tuiapp.core.model.snapshot import grouped
from tuiapp.features.gaps.words import Phrase, is_label, is_serial, singular, with_plural, words_of

KeywordType = Literal["language", "platform", "tool", "service", "pattern", "method", "word"]
"""A `word` is not in the vocabulary, but in a few skills' names."""
TYPES: tuple[KeywordType, ...] = ("language", "platform", "tool", "service", "pattern", "method")
SUBJECTS = TYPES[:4]

VERSION = 1
_BUILT_IN = Path(__file__).parent / "data"
_LONGEST_PHRASE = 6
_PREFIXES = {"language": "lang", "platform": "cloud", "pattern": "meta", "method": "method"}
_NEVER_BEFORE_AN_IDIOM = frozenset({"from", "in", "use", "using", "with"})


class Keyword(msgspec.Struct, frozen=True, cache_hash=True):
    name: str
    type: KeywordType
    forms: tuple[Phrase, ...]
    """Every way to write it, plurals included."""
    group: str = ""
    """A tool's category, or the platform that a platform's service is under."""

    @property
    def slug(self) -> str:
        return slug(self.name.replace("++", "pp").replace("#", "sharp").replace(".net", "dotnet"))

    @property
    def category(self) -> str:
        return _PREFIXES.get(self.type) or self.group or self.type

    @property
    def stem(self) -> str:
        """How the name of a skill about it begins, such as `cloud-aws-lambda`."""
        return "-".join(filter(None, (_PREFIXES.get(self.type), self.group, self.slug)))


class _File(msgspec.Struct, forbid_unknown_fields=True):
    version: Literal[1] = 1
    language: list[str] = []
    platform: list[str] = []
    platform_service: dict[str, list[str]] = {}
    tool: dict[str, list[str]] = {}
    service: list[str] = []
    pattern: list[str] = []
    method: list[str] = []
    ordinary: list[str] = []
    idioms: list[str] = []
    stop_words: list[str] = []
    common: list[str] = []

    def entries(self) -> Iterator[tuple[list[str], KeywordType, str]]:
        """Each keyword's spellings, type and group."""
        lists: list[tuple[list[str], KeywordType, str]]
        lists = [(getattr(self, kind), kind, "") for kind in TYPES if kind != "tool"]
        lists += [(entries, "platform", group) for group, entries in self.platform_service.items()]
        lists += [(entries, "tool", group) for group, entries in self.tool.items()]
        for entries, kind, group in lists:
            for entry in entries:
                yield [each.strip() for each in entry.split("|")], kind, slug(group)


class Vocabulary:
    """A later file adds to an earlier one: it can give a keyword more aliases, another type, or take its alias."""

    def __init__(self, files: Sequence[_File]) -> None:
        self.ordinary = _word_set(each.ordinary for each in files)
        self.common = _word_set(each.common for each in files)
        self._stop_words = _word_set(each.stop_words for each in files)
        self._idioms: dict[str, list[tuple[Phrase, int]]] = {}
        for phrase in (form for each in files for idiom in each.idioms for form in _forms(idiom)):
            for offset, word in enumerate(phrase):
                self._idioms.setdefault(word, []).append((phrase, offset))
        self.keywords = _keywords(files)
        self.by_form = {form: keyword for keyword in self.keywords for form in keyword.forms}
        single = [form[0] for form in self.by_form if len(form) == 1 and (form[0][:-1],) not in self.by_form]
        self.spellings = grouped(single, lambda word: word[0])
        """The forms of one word, without plurals, by first letter."""

    def is_stop_word(self, word: str) -> bool:
        """Numbers, versions and single letters are too."""
        is_mark = word.removeprefix("v").isdigit() or (len(word) == 1 and word.isascii())
        return is_mark or word in self._stop_words or singular(word) in self._stop_words

    def needs_capital(self, form: Phrase) -> bool:
        return len(form) == 1 and (form[0] in self.ordinary or form[0].removesuffix("s") in self.ordinary)

    def depends_on_context(self, form: Phrase) -> bool:
        return self.needs_capital(form) or (len(form) == 1 and (form[0] in self._idioms or is_serial(form[0])))

    def in_idiom(self, words: Sequence[str], index: int) -> bool:
        """Whether the word is part of a phrase such as `go ahead`. In `from Go to Rust` it is not."""
        if is_serial(words[index]) and is_label(words[index], words):
            return True
        named = index > 0 and words[index - 1] in _NEVER_BEFORE_AN_IDIOM and words[index + 1 : index + 2] == ["to"]
        return not named and any(
            offset <= index and tuple(words[index - offset : index - offset + len(phrase)]) == phrase
            for phrase, offset in self._idioms.get(words[index], ())
        )

    def longest_at(self, words: Sequence[str], index: int) -> Phrase:
        """The longest form that starts at `index`; empty if there is none."""
        phrases = (tuple(words[index : index + size]) for size in range(_LONGEST_PHRASE, 0, -1))
        return next((phrase for phrase in phrases if phrase in self.by_form), ())


def load_vocabulary(extra: Sequence[Path] = ()) -> Vocabulary:
    """The built-in vocabulary, then the user's own file if there is one, then `extra`."""
    from platformdirs import user_config_path

    own = user_config_path("skillscape", appauthor=False) / "vocabulary.toml"
    paths = [own, *extra] if os.path.lexists(own) else extra
    return Vocabulary([*_built_in_files(), *map(_read, paths)]) if paths else built_in_vocabulary()


@cache
def built_in_vocabulary() -> Vocabulary:
    return Vocabulary(_built_in_files())


def _built_in_files() -> list[_File]:
    return [_read(path) for path in sorted(_BUILT_IN.glob("*.toml"))]


def _read(path: Path) -> _File:
    try:
        values = tomllib.loads(read_text(path.expanduser()))
        if isinstance(version := values.get("version"), int) and version > VERSION:
            raise Unreadable(f"it has format version {version}, and this Skillscape knows {VERSION}; upgrade it")
        file = msgspec.convert({key.replace("-", "_"): value for key, value in values.items()}, _File)
        for spellings, _type, _group in file.entries():
            if not all(0 < len(words_of(each)) <= _LONGEST_PHRASE for each in spellings):
                raise Unreadable(f"each spelling in '{' | '.join(spellings)[:80]}' needs 1 to {_LONGEST_PHRASE} words")
    except Unreadable as error:
        raise SkillscapeError(f"vocabulary {path}: {error}") from error
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        example = 'write TOML such as service = ["acme | acme cloud"] or tool.db = ["acmedb"]'
        raise SkillscapeError(f"vocabulary {path}: {error}; {example}") from error
    return file


def _keywords(files: Sequence[_File]) -> list[Keyword]:
    kinds: dict[str, tuple[KeywordType, str]] = {}
    owners: dict[Phrase, str] = {}
    for spellings, kind, group in (entry for file in files for entry in file.entries()):
        name = "-".join(spellings[0].lower().split())
        kinds[name] = kind, group
        owners.update((form, name) for spelling in spellings for form in _forms(spelling))
    forms: dict[str, list[Phrase]] = {}
    for form, name in owners.items():
        forms.setdefault(name, []).append(form)
    return [Keyword(name, kinds[name][0], tuple(own), kinds[name][1]) for name, own in forms.items()]


def _forms(spelling: str) -> list[Phrase]:
    """A phrase also counts written as one word: `hugging face`, `huggingface`."""
    phrase = tuple(words_of(spelling))
    phrases = [phrase, ("".join(phrase),)] if len(phrase) == 2 and min(map(len, phrase)) > 1 else [phrase]
    return [form for each in phrases if each for form in with_plural(each)]


def _word_set(lists: Iterable[list[str]]) -> frozenset[str]:
    return frozenset(word for entries in lists for entry in entries for word in words_of(entry))
