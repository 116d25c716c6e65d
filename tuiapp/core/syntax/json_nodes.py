"""JSON as nodes with spans."""

import json
import re
from collections.abc import Iterator

from tuiapp.core.base import limits
from tuiapp.core.base.errors import PastLimit, Unreadable
from tuiapp.core.base.text import printable
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.data import Node
from tuiapp.core.model.layout import JsonFile
from tuiapp.core.model.span import Span

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}\n]|[^\s,:\]}]+')


def read_json(reader: Reader, path: str) -> JsonFile:
    try:
        return JsonFile(path, parse_json(reader.text(path)))
    except Unreadable as error:
        return JsonFile(path, Node(error.line, None), str(error))


def parse_json(text: str) -> Node:
    """Raises `Unreadable` with the line."""
    try:
        # Pairs stay in a tuple, so that a repeated key does not put the lines out of step.
        value = json.loads(text, object_pairs_hook=tuple)
    except json.JSONDecodeError as error:
        raise _syntax_error(text, error) from error
    except (RecursionError, ValueError) as error:
        raise PastLimit("it nests too deep, or a number is too long") from error
    return _node(value, _token_spans(text), None, 0)


def _syntax_error(text: str, error: json.JSONDecodeError) -> Unreadable:
    """Python notices a trailing comma at the bracket after it, or since 3.13 at the comma."""
    if not text.strip():
        return Unreadable("it is empty, which is not valid JSON")
    at, cause, remedy = error.pos, error.msg.lower(), ""
    comma = at if text.startswith(",", at) else len(text[:at].rstrip()) - 1
    if text[comma : comma + 1] == "," and text[comma + 1 :].lstrip().startswith(("]", "}")):
        at, cause, remedy = comma, "a trailing comma", "; remove the comma"
    elif text.startswith(("//", "/*"), at):
        cause, remedy = "a comment", "; remove the comment"
    elif not text[at:].strip():
        at, cause, remedy = len(text.rstrip()), "it ends too soon", "; add the closing brace or bracket"
    line, column = text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)
    return Unreadable(f"it is not valid JSON ({cause}, column {column}){remedy}", line)


def _token_spans(text: str) -> Iterator[Span]:
    """The span of each key, scalar and bracket, in the order of the text."""
    line, line_start, count = 1, 0, 0
    for token in _TOKEN.finditer(text):
        start, end = token.span()
        if text[start] == "\n":
            line, line_start = line + 1, end
            continue
        if (count := count + (text[start] not in "]}")) > limits.DATA_VALUES:
            raise PastLimit(f"it has more than the limit of {limits.DATA_VALUES:,} keys and values")
        yield Span(line, start - line_start + 1, line, end - line_start + 1)


def _node(value: object, spans: Iterator[Span], key: Span | None, depth: int) -> Node:
    first = next(spans)
    line = (key or first).line
    if depth > limits.DATA_DEPTH:
        raise PastLimit(f"it nests deeper than the limit of {limits.DATA_DEPTH} levels", line)
    inner: dict[str, Node] | list[Node]
    if isinstance(value, tuple):
        inner = {printable(name): _node(item, spans, next(spans), depth + 1) for name, item in value}
    elif isinstance(value, list):
        inner = [_node(item, spans, None, depth + 1) for item in value]
    elif isinstance(value, str):
        return Node(line, printable(value), first, key)
    else:
        return Node(line, value if isinstance(value, int | float) else None, first, key)
    last = next(spans)
    return Node(line, inner, Span(first.line, first.column, last.line, last.end_column), key)
