"""Keeping the author's corrections of calls true when the lines that they quote change or move."""

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from tuiapp.core.base.correction import StoredCorrection
from tuiapp.core.link.corrections import lines_of, places, wording
from tuiapp.core.model.edit import FileEdit, Replacement
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.core.model.span import Span, on_line

_VALUE = re.compile(r"""\s*(path|name|text)\s*=\s*("(?:[^"\\]|\\.)*"|'[^']*')\s*(?:#|$)""")


def quoting_lines(snapshot: Snapshot) -> set[tuple[str, int]]:
    """The lines of the settings that `reworded` sees to. They must change if, and only if, the quoted line does."""
    return {
        (each.file, span.line)
        for each, _lines, _spans in _matching(snapshot)
        for key, (span, _written) in _values(snapshot, each).items()
        if key != "path"
    }


def reworded(snapshot: Snapshot, edits: Sequence[FileEdit]) -> Iterator[FileEdit]:
    """The `name` and `text` of each correction whose line the edits change. Each replacement lies within a line."""
    for correction, lines, (span, *_others) in _matching(snapshot):
        own = (each for file in edits if file.path == correction.path for each in file.replacements)
        if changes := sorted({each for each in own if each.span.line == span.line}, reverse=True):
            line, start, end = lines[span.line - 1], span.column - 1, span.end_column - 1
            for each in changes:
                first, last = each.span.column - 1, each.span.end_column - 1
                line, growth = line[:first] + each.new + line[last:], len(each.new) - len(each.old)
                if last <= start:
                    start, end = start + growth, end + growth
                elif first < end:
                    start, end = min(start, first), max(end, last) + growth
            name = line[start:end]
            yield _rewritten(snapshot, correction, name=name, text=correction.entry.text and wording(line, name))


def moved(snapshot: Snapshot, path: str, home: Callable[[int], str]) -> Iterator[FileEdit]:
    """The `path` of each correction whose lines all go to one other file. `home` gives a line's new file."""
    for correction, _lines, spans in _matching(snapshot):
        homes = {home(each.line) for each in spans} if correction.path == path else set()
        if len(homes) == 1 and path not in homes:
            root = snapshot.scope.root
            written = Path(os.path.relpath(root / homes.pop(), (root / correction.file).parent)).as_posix()
            yield _rewritten(snapshot, correction, path=written)


def _matching(snapshot: Snapshot) -> Iterator[tuple[StoredCorrection, list[str], list[Span]]]:
    for each in snapshot.corrections:
        lines = lines_of(snapshot.scope, each.path)
        if spans := places(each.entry, lines):
            yield each, lines, spans


def _values(snapshot: Snapshot, correction: StoredCorrection) -> dict[str, tuple[Span, str]]:
    """Where each string of the entry stands, and how it is written."""
    header, *below = lines_of(snapshot.scope, correction.file)[correction.line - 1 :] or [""]
    table = takewhile(lambda line: not line.lstrip().startswith("["), below) if "[[" in header else ()
    found = ((number, _VALUE.match(line)) for number, line in enumerate(table, correction.line + 1))
    return {each[1]: (on_line(number, *each.span(2)), each[2]) for number, each in found if each}


def _rewritten(snapshot: Snapshot, correction: StoredCorrection, **values: str) -> FileEdit:
    changes = (
        Replacement(span, written, json.dumps(values[key], ensure_ascii=False))  # a JSON string is a TOML one too
        for key, (span, written) in _values(snapshot, correction).items()
        if key in values and values[key] != getattr(correction.entry, key)
    )
    return FileEdit(correction.file, tuple(changes))
