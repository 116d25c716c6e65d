"""Names of skills in frontmatter and `metadata.json`, and the edits that turn them into flat names."""

import json
import re
from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from tuiapp.core.discovery.skill_metadata import METADATA_FILE, frontmatter_nodes, listed
from tuiapp.core.host.paths import SKILL_FILE
from tuiapp.core.model.edit import Replacement
from tuiapp.core.model.span import on_line
from tuiapp.features.deploy.model.names import convention_fault
from tuiapp.features.deploy.model.plan import SkillReference
from tuiapp.features.deploy.rewriting.text import SourceText
from tuiapp.features.deploy.source.library import Skill
from tuiapp.features.deploy.source.placement import Placement

Key = Literal["related_skills", "requires"]
KEYS: tuple[Key, ...] = ("related_skills", "requires")

_JSON_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")|[\[\]{},]')
_PLAIN_IN_YAML = re.compile(r"\w[\w.+-]*(?: [\w.+-]+)*")
_COMMENT = re.compile(r"(?:^|\s)#")

Found = Iterator[tuple[SkillReference, Replacement | None]]


class FieldFinder:
    def __init__(self, placement: Placement, skill: Skill) -> None:
        self._placement = placement
        self._skill = skill
        self._profile = placement.library.profile(skill)

    def in_metadata(self, text: SourceText) -> Found:
        if self._profile.metadata_problem or not any(self._profile.metadata.get(key).value for key in KEYS):
            return
        for key, line, token in _listed_strings(text):
            reference = self._judge(key, METADATA_FILE, line, json.loads(token[0]))
            new = json.dumps(reference.replacement, ensure_ascii=False)
            yield reference, Replacement(on_line(line, *token.span()), token[0], new)

    def in_frontmatter(self, text: SourceText) -> Found:
        frontmatter = self._profile.frontmatter
        own, name = frontmatter.text("name"), self._skill.flat_name
        if own and own != name and self._placement.mode == "flat" and not convention_fault(name):
            line = frontmatter.get("name").line
            renaming = SkillReference(
                kind="name", file=SKILL_FILE, line=line, written=own, status="name", replacement=name
            )
            yield _ValueFinder(text, line, frontmatter.body_line).locate(renaming)
        for key in KEYS:
            for node in frontmatter_nodes(frontmatter, key):
                values = _ValueFinder(text, node.line, frontmatter.body_line)
                for line, written in listed(node):
                    yield values.locate(self._judge(key, SKILL_FILE, line, written))

    def _judge(self, key: Key, file: str, line: int, written: str) -> SkillReference:
        match = self._placement.library.match(written, self._skill)
        reference = SkillReference(kind=key, file=file, line=line, written=written, status=match.status)
        if not match.skill:
            return reference
        renamed = self._placement.mode == "flat" and match.skill.flat_name != written
        return replace(reference, skill=match.skill.path, replacement=match.skill.flat_name if renamed else "")


def _listed_strings(text: SourceText) -> Iterator[tuple[Key, int, re.Match[str]]]:
    """Each string that valid JSON holds under one of our top-level keys, alone or in a list."""
    around, key = "", None
    for number, line in enumerate(text.lines, 1):
        for token in _JSON_TOKEN.finditer(line):
            if token[0] in "[{":
                around += token[0]
            elif token[0] in "]}":
                around = around[:-1]
            elif token[0] == ",":
                key = None if around == "{" else key
            elif key is None:
                key = json.loads(token[0]) if "\\" in token[0] else token[0][1:-1]
            elif key in KEYS and around in ("{", "{["):
                yield key, number, token


class _ValueFinder:
    """Finds the values of one frontmatter key in the text, in order. The lenient parser keeps no columns."""

    def __init__(self, text: SourceText, key_line: int, body_line: int) -> None:
        self._lines = text.lines[: max(body_line - 2, 0)]
        self._key_line = self._line = key_line
        self._column = 0

    def locate(self, reference: SkillReference) -> tuple[SkillReference, Replacement | None]:
        edit = self._next(reference)
        if reference.replacement and not (edit and _PLAIN_IN_YAML.fullmatch(edit.new)):
            return replace(reference, status="unmendable", replacement=""), None
        return reference, edit

    def _next(self, reference: SkillReference) -> Replacement | None:
        for number in range(max(self._line, reference.line), len(self._lines) + 1):
            line = self._lines[number - 1]
            start = self._column if number == self._line else 0
            if number == self._key_line:
                start = max(start, line.find(":") + 1)
            elif number > reference.line and self._ends_value(line):
                break
            if span := _whole_value(line, reference.written, start):
                self._line, self._column = number, span[1]
                return Replacement(on_line(number, *span), reference.written, reference.replacement)
        return None

    def _ends_value(self, line: str) -> bool:
        key = self._lines[self._key_line - 1]
        return ":" in line and len(line) - len(line.lstrip()) <= len(key) - len(key.lstrip())


def _whole_value(line: str, value: str, start: int) -> tuple[int, int] | None:
    comment = _COMMENT.search(line, start)
    at = line.find(value, start, comment.start() if comment else len(line))
    before, after = line[:at].rstrip()[-1:], line[at + len(value) :].lstrip()[:1]
    return (at, at + len(value)) if at >= 0 and before in ":-[,\"'" and after in "],\"'#" else None
