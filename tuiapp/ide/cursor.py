"""Which key or value of frontmatter or JSON a cursor is in. The file may be half typed, so no parser is used."""

import re
from collections.abc import Iterator

from msgspec import Struct, field

from tuiapp.core.base import limits
from tuiapp.core.base.errors import Unreadable
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.core.model.span import Span, on_line

_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.?)*+"?|[\[\]{},:]|[^\s\[\]{},:"]+')
_YAML_LINE = re.compile(r"(?P<indent>\s*)(?P<dash>-\s+)?(?:(?P<key>[\w-]+):(?=\s|$))?")


class Cursor(Struct, frozen=True):
    """A position in a file of a snapshot."""

    snapshot: Snapshot
    path: str
    line: int
    column: int
    lines: list[str]

    @property
    def text(self) -> str:
        """Its line."""
        return self.lines[self.line - 1]

    @property
    def before(self) -> str:
        return self.text[: self.column - 1]

    def word(self, pattern: str) -> tuple[str, Span]:
        """The match of the pattern that it touches; an empty one if there is none."""
        for match in re.finditer(pattern, self.text):
            if match.start() < self.column <= match.end() + 1:
                return match[0], on_line(self.line, *match.span())
        return "", Span(self.line, self.column, self.line, self.column)


def cursor_at(snapshot: Snapshot, path: str, line: int, column: int) -> Cursor | None:
    """None if the file cannot be read or has no such line."""
    try:
        lines = [*Reader(snapshot.scope).lines(path), ""]
    except Unreadable:
        return None
    if not 0 < line <= len(lines) or column > limits.LINE_CHARACTERS:
        return None
    return Cursor(snapshot, path, line, min(column, len(lines[line - 1]) + 1), lines)


class Slot(Struct, frozen=True):
    keys: tuple[str, ...]
    """The keys that lead to the map whose key this is, or to this value. Lists add nothing."""
    is_key: bool
    taken: frozenset[str] = frozenset()
    """The map's other keys."""
    template: str = "{}"
    """The quotes or the colon that a word put here still needs."""


def slot_at(cursor: Cursor) -> Slot | None:
    """None outside JSON and frontmatter."""
    if cursor.path.endswith(".json"):
        return _json_slot(cursor)
    rules = [number for number, line in enumerate(cursor.lines, 1) if line.rstrip() == "---"]
    if rules[:1] != [1] or cursor.line == 1:
        return None
    # A block that is not closed yet ends at the first heading.
    headings = (number for number, line in enumerate(cursor.lines, 1) if line.startswith("#"))
    end = rules[1] if rules[1:] else next(headings, len(cursor.lines) + 1)
    return _yaml_slot(cursor, cursor.lines[1 : end - 1]) if cursor.line < end else None


def _yaml_slot(cursor: Cursor, block: list[str]) -> Slot:
    own = _YAML_LINE.match(cursor.text)
    assert own
    keys: list[str] = []
    # The items of a list may be indented no further than its key.
    depth = min(len(own["indent"]), cursor.column - 1) + bool(own["dash"])
    for line in reversed(block[: cursor.line - 2]):
        above = _YAML_LINE.match(line)
        if above and above["key"] and above.start("key") < depth:
            keys.insert(0, above["key"])
            depth = len(above["indent"]) + bool(above["dash"])
    if own["key"] and cursor.column > own.end():
        return Slot((*keys, own["key"]), False, template=" {}" if cursor.column - 1 == own.end() else "{}")
    if keys and keys[0] != "hooks" and not own["key"]:
        return Slot(tuple(keys), False)
    others = (_YAML_LINE.match(line) for number, line in enumerate(block, 2) if number != cursor.line and not keys)
    taken = frozenset(each["key"] for each in others if each and each.start("key") == 0)
    return Slot(tuple(keys), True, taken, "{}" if own["key"] else "{}: ")


class _Open(Struct):
    """A map or list that has not been closed yet."""

    is_map: bool
    key: str | None = None
    """The key whose value is being read."""
    taken: set[str] = field(default_factory=set)


def _json_slot(cursor: Cursor) -> Slot | None:
    stack: list[_Open] = []
    found: tuple[tuple[str, ...], _Open, bool, bool] | None = None
    last = ""
    for token, is_cursor in _json_tokens(cursor):
        if is_cursor and stack:
            is_key = stack[-1].is_map and stack[-1].key is None
            found = tuple(each.key for each in stack if each.key), stack[-1], is_key, token.startswith('"')
        if token in ("{", "["):
            stack.append(_Open(token == "{"))
        elif stack and token in ("}", "]"):
            stack.pop()
        elif stack and token == ":":
            stack[-1].key = last
            stack[-1].taken.add(last)
        elif stack and token == ",":
            stack[-1].key = None
        last = "" if is_cursor else token.strip('"') if stack and token != ":" else last
    if not found:
        return None
    keys, holder, is_key, is_quoted = found
    return Slot(keys, is_key, frozenset(holder.taken), "{}" if is_quoted else '"{}": ' if is_key else '"{}"')


def _json_tokens(cursor: Cursor) -> Iterator[tuple[str, bool]]:
    """Each token, and whether the cursor is in it. Between tokens, an empty one stands for the cursor."""
    at = cursor.column - 1
    for number, line in enumerate(cursor.lines, 1):
        is_waiting = number == cursor.line
        for match in _JSON_TOKEN.finditer(line):
            token, is_word = match[0], match[0] not in "[]{},:"
            if is_waiting and is_word and match.start() < at <= match.end():
                is_waiting = False
                yield token, True
                continue
            if is_waiting and at <= match.start():
                is_waiting = False
                yield "", True
            yield token, False
        if is_waiting:
            yield "", True
