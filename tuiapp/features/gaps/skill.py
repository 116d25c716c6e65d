"""One skill, prepared for searching."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tuiapp.core.analysis.skills.description import split_description
from tuiapp.core.discovery.skill_metadata import METADATA_FILE, frontmatter_nodes, listed
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.component import Component
from tuiapp.core.model.scope import Scope, join
from tuiapp.core.syntax.json_nodes import read_json
from tuiapp.features.gaps.vocabulary import Keyword, Vocabulary
from tuiapp.features.gaps.words import WORD, Phrase, is_label, is_serial, words_of

Field = Literal["name", "tags", "description", "heading"]
POINTS: dict[Field, int] = {"name": 4, "tags": 3, "description": 2, "heading": 1}
COVERS = 2
THIN_BELOW_LINES = 30

_GENERAL_WORDS = frozenset({"meta", "pattern", "patterns", "principles", "design", "guide", "dev", "ops", "eng"})


class Passage(Struct, frozen=True, gc=False):
    """A name, a tag, a description or a heading."""

    text: str
    path: str
    line: int


class Evidence(Struct, frozen=True, gc=False):
    field: Field
    word: str
    """As the skill writes it."""
    passage: Passage


class Skill:
    def __init__(self, component: Component, scope: Scope) -> None:
        self.component = component
        self.scope = scope
        self.name = component.name
        self.tags_problem = ""
        """Why its `metadata.json` could not be used."""
        self._metadata = join(component.folder, METADATA_FILE)
        self._metadata_stamp = self._stamp_metadata()
        self._names = list(dict.fromkeys([self.name, (scope.root / component.folder).name]))
        path, frontmatter = component.path, component.frontmatter
        self.description = Passage(component.description, path, frontmatter.get("description").line)
        self._passages: dict[Field, list[Passage]] = {
            "name": [Passage(name, path, frontmatter.get("name").line) for name in self._names],
            "tags": list(self._tags()),
            "description": [replace(self.description, text=split_description(component.description)[0])],
            "heading": [Passage(each.text, path, each.line) for each in component.facts.headings],
        }
        self._texts = {field: _searchable(passages) for field, passages in self._passages.items()}

    def is_current(self, component: Component) -> bool:
        """The workspace does not read `metadata.json`, so it is looked at here."""
        return component is self.component and self._stamp_metadata() == self._metadata_stamp

    def shown(self, path: str = "") -> str:
        """Its own path, or another in its folder, as reports give it."""
        path = path or self.component.path
        return (
            Path(os.path.normpath(self.scope.root / path)).as_posix()
            if self.scope.installed
            else self.scope.shown(path)
        )

    @property
    def is_thin(self) -> bool:
        component = self.component
        return component.facts.body_lines < THIN_BELOW_LINES and not any(
            each.endswith(".md") for each in component.files
        )

    @property
    def topics(self) -> list[Phrase]:
        """Its names without words such as `patterns` and `guide`. For a general skill, just a pattern is left."""
        return [tuple(word for word in words_of(name) if word not in _GENERAL_WORDS) for name in self._names]

    def words(self, *fields: Field) -> set[str]:
        return {word for field in fields or POINTS for word in self._texts[field].split()}

    def score(self, forms: list[Phrase], vocabulary: Vocabulary) -> int:
        """The points of each field that holds one of the forms."""
        total = 0
        spaced = [(form, f" {' '.join(form)} ") for form in forms]
        for field, text in self._texts.items():
            for form, needle in spaced:
                if needle in text and (not vocabulary.depends_on_context(form) or self._find(form, field, vocabulary)):
                    total += POINTS[field]
                    break
        return total

    def evidence(self, keyword: Keyword, vocabulary: Vocabulary) -> tuple[Evidence, ...]:
        """A place for each field that scores."""
        places = (
            next(filter(None, (self._find(form, field, vocabulary) for form in keyword.forms)), None)
            for field in POINTS
        )
        return tuple(filter(None, places))

    def _find(self, form: Phrase, field: Field, vocabulary: Vocabulary) -> Evidence | None:
        if f" {' '.join(form)} " not in self._texts[field] or self._is_label(form, field):
            return None
        needs_capital = field in ("description", "heading") and vocabulary.needs_capital(form)
        for passage in self._passages[field]:
            if form[0] not in passage.text.lower():
                continue
            written = WORD.findall(passage.text)
            words = [word.lower() for word in written]
            for index, word in enumerate(words):
                if word != form[0] or tuple(words[index : index + len(form)]) != form:
                    continue
                is_plain_word = needs_capital and (written[index].islower() or written[index] == "GO")
                if not is_plain_word and not (len(form) == 1 and vocabulary.in_idiom(words, index)):
                    return Evidence(field, " ".join(written[index : index + len(form)]), passage)
        return None

    def _is_label(self, form: Phrase, field: Field) -> bool:
        """Beside an `Option B`, a `C` is no language. If one field has a `Stage S3`, no field means Amazon's."""
        if len(form) == 1 and is_serial(form[0]):
            return is_label(form[0], " ".join(self._texts.values()).split())
        return form == ("c",) and " b " in self._texts[field]

    def _tags(self) -> Iterator[Passage]:
        component = self.component
        holders = [(component.path, node) for node in frontmatter_nodes(component.frontmatter, "tags")]
        if self._metadata_stamp and self._may_read_metadata():
            file = read_json(Reader(self.scope), self._metadata)
            self.tags_problem = file.problem and f"{self.shown(file.path)}: {file.problem}; its tags are left out"
            holders.append((file.path, file.root.get("tags")))
        for path, node in holders:
            yield from (Passage(tag, path, line) for line, tag in listed(node))

    def _stamp_metadata(self) -> tuple[int, ...]:
        return Reader(self.scope).stamp(self._metadata) if self._metadata in self.component.files else ()

    def _may_read_metadata(self) -> bool:
        """A link never makes us read beyond the boundary."""
        file = self.scope.root / self._metadata
        return not file.is_symlink() or Path(os.path.realpath(file)).is_relative_to(self.scope.boundary)


def _searchable(passages: list[Passage]) -> str:
    """Words between single spaces, so that a phrase is a substring. None runs from one passage into the next."""
    return f" {'  '.join(' '.join(words_of(each.text)) for each in passages)} "
