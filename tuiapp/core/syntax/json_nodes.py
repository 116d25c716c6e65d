"""JSON as nodes with lines."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from tuiapp.core.base import limits
from tuiapp.core.base.errors import PastLimit, Unreadable
from tuiapp.core.base.text import printable
from tuiapp.core.files.content import read_text
from tuiapp.core.model.data import Node
from tuiapp.core.model.layout import JsonFile

_VALUE_START = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[{\n]|[^\s,:\]}]+')


def read_json(root: Path, path: str) -> JsonFile:
    try:
        return JsonFile(path, parse_json(read_text(f"{root}/{path}")))
    except Unreadable as error:
        return JsonFile(path, Node(error.line, None), str(error))


def parse_json(text: str) -> Node:
    """Raises `Unreadable` with the line."""
    try:
        # Pairs stay in a tuple, so that a repeated key does not put the lines out of step.
        value = json.loads(text, object_pairs_hook=tuple)
    except json.JSONDecodeError as error:
        raise Unreadable(f"it is not valid JSON ({error.msg.lower()}, column {error.colno})", error.lineno) from error
    except (RecursionError, ValueError) as error:
        raise PastLimit("it nests too deep, or a number is too long") from error
    lines = _value_lines(text)
    return _node(value, next(lines), lines, 0)


def _value_lines(text: str) -> Iterator[int]:
    """The line of each key and value, in the order of the text."""
    line = 1
    tokens = _VALUE_START.findall(text)
    if len(tokens) - text.count("\n") > limits.DATA_VALUES:
        raise PastLimit(f"it has more than the limit of {limits.DATA_VALUES:,} keys and values")
    for token in tokens:
        if token == "\n":
            line += 1
        else:
            yield line


def _node(value: object, line: int, lines: Iterator[int], depth: int) -> Node:
    if depth > limits.DATA_DEPTH:
        raise PastLimit(f"it nests deeper than the limit of {limits.DATA_DEPTH} levels", line)
    if isinstance(value, tuple):
        entries = {}
        for key, item in value:
            key_line, _value_line = next(lines), next(lines)
            entries[printable(key)] = _node(item, key_line, lines, depth + 1)
        return Node(line, entries)
    if isinstance(value, list):
        return Node(line, [_node(item, next(lines), lines, depth + 1) for item in value])
    if isinstance(value, str):
        return Node(line, printable(value))
    return Node(line, value if isinstance(value, int | float) else None)
