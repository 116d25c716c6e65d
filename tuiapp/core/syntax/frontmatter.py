"""Frontmatter, read as leniently as the host reads it."""

import json
import re

from tuiapp.core.base import limits
from tuiapp.core.base.errors import PastLimit, Unreadable
from tuiapp.core.model.data import Frontmatter, Node
from tuiapp.core.model.span import Span
from tuiapp.core.syntax.yaml_nodes import YamlError, YamlReader

_RULE = re.compile(r"^---[ \t]*$", re.MULTILINE)
_FIELD = re.compile(r"((?: *- +| *)[A-Za-z_][\w-]*):[ \t]+(\S.*)")
_KEY = re.compile(r"[A-Za-z_][\w-]*:(?:\s|$)")
_STRAY_BLOCK = re.compile(r"^[ \t]*---[ \t]*\n((?:.*\n){1,60}?)[ \t]*---[ \t]*$", re.MULTILINE)
_TELLING_KEY = re.compile(r"^[ \t]*(?:name|description|allowed-tools|argument-hint|tools|model):", re.MULTILINE)
_UNOPENED = re.compile(
    r"(?:[-–—]+[ \t]*\n?)?(?:name:.*\n(?:[\w-]+:.*\n){0,8}description:|description:.*\n(?:[\w-]+:.*\n){0,8}---)"
)
_BODY_TEXT = re.compile(r"\n\n#{1,3} .*\n\n")
_OPEN_QUOTE = re.compile(r"""(["'])(?:(?!\1|: ).)*""")
_UNCLOSED = Frontmatter("unclosed", problem="the frontmatter is not closed: it has no closing ---")
_STRAY_WITHIN_LINES = 30
_MOST_RESCUES = 40


def read_frontmatter(text: str) -> Frontmatter:
    """Raises `PastLimit` only: any other trouble is a state of the result."""
    opening = _RULE.match(text)
    if not opening:
        return _without_opening(text)
    closing = _RULE.search(text, opening.end())
    if not closing:
        return _UNCLOSED
    lines = text[opening.end() + 1 : closing.start()].split("\n")[:-1]
    if len(lines) > limits.FRONTMATTER_LINES:
        raise PastLimit(f"its frontmatter has {len(lines):,} lines, and the limit is {limits.FRONTMATTER_LINES:,}")
    body_line = len(lines) + 3
    try:
        return _parse(lines, body_line)
    except PastLimit:
        raise
    except Unreadable as error:
        return _unparsed(lines, body_line, error)


def _without_opening(text: str) -> Frontmatter:
    top = "\n".join(text[:8_000].split("\n")[: _STRAY_WITHIN_LINES + 60])
    if (block := _STRAY_BLOCK.search(top)) and _TELLING_KEY.search(block[1]) and _KEY.match(block[1].lstrip()):
        before = top[: block.start()]
        line = before.count("\n") + 1
        # In a fence it is a sample, unless the fence wraps the whole file.
        is_sample = "```" in before.partition("\n")[2] or "~~~" in before
        if line <= _STRAY_WITHIN_LINES and not is_sample:
            problem = "the opening --- of the frontmatter is not at the start of the first line"
            return Frontmatter("misplaced", problem=problem, problem_line=line)
    if _UNOPENED.match(top):
        return Frontmatter("misplaced", problem="the frontmatter has no opening --- alone on the first line")
    return Frontmatter()


def _unparsed(lines: list[str], body_line: int, error: Unreadable) -> Frontmatter:
    """If the body's text is what fails, the --- that ends the block is a rule further down."""
    if _BODY_TEXT.search("\n".join(lines[: error.line + 1])):
        return _UNCLOSED
    return Frontmatter("broken", body_line=body_line, problem=str(error), problem_line=error.line)


def _parse(lines: list[str], body_line: int) -> Frontmatter:
    """Parse, quoting the value of each failing line and trying again, as the host does."""
    written = [line.rstrip() for line in lines]
    lines = list(written)
    quoted: set[int] = set()
    first_error: YamlError | None = None
    while True:
        reader = YamlReader(first_line=2)
        try:
            root = reader.read("\n".join(lines))
        except YamlError as error:
            if "nest" in str(error) or "depth" in str(error):
                raise PastLimit("its frontmatter nests too deep", error.line) from error
            first_error = first_error or error
            if len(quoted) > _MOST_RESCUES or not _rescue(lines, error, quoted):
                raise first_error from None
            continue
        if root.value is not None and not isinstance(root.value, dict):
            raise Unreadable("it is not a list of `key: value` lines", 2)
        root = _as_written(root, written, lines) if lines != written else root
        return Frontmatter("ok", root.mapping, body_line, repeated=tuple(reader.repeated))


def _as_written(node: Node, written: list[str], parsed: list[str]) -> Node:
    """The node with the spans that it has in the file, where a rescue added quotes or spaces to a line."""

    def column(line: int, at: int) -> int:
        if line - 2 >= len(written) or (old := written[line - 2]) == (new := parsed[line - 2]):
            return at
        if field := _FIELD.fullmatch(old):
            return at if at <= field.end(1) + 1 else len(old) + 1 if at > len(new) else field.start(2) + 1
        return max(1, at - len(new) + len(old))

    def moved(span: Span | None) -> Span | None:
        return span and Span(
            span.line, column(span.line, span.column), span.end_line, column(span.end_line, span.end_column)
        )

    value = node.value
    if isinstance(value, dict):
        value = {key: _as_written(each, written, parsed) for key, each in value.items()}
    elif isinstance(value, list):
        value = [_as_written(each, written, parsed) for each in value]
    return Node(node.line, value, moved(node.span), moved(node.key_span))


def _rescue(lines: list[str], error: YamlError, quoted: set[int]) -> bool:
    """Mend the line to blame in place. Returns whether there was one."""
    if any(line.startswith("\t") for line in lines):
        lines[:] = [line.expandtabs(2) if line.startswith("\t") else line for line in lines]
        return True
    # An open bracket or quote fails further down, so the line where it began is the first suspect.
    suspects = [error.line - 2, error.context_line - 2]
    if "flow" in str(error) or "',' or" in str(error) or "end of stream" in str(error):
        suspects.reverse()
    for index in suspects:
        if index not in quoted and 0 <= index < len(lines) and (field := _FIELD.fullmatch(lines[index])):
            if _OPEN_QUOTE.fullmatch(field[2]):
                return False  # a quote that is never closed is not the kind of slip that the host forgives
            quoted.add(index)
            lines[index] = f"{field[1]}: {json.dumps(field[2], ensure_ascii=False)}"
            return True
    return False
