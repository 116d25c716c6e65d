"""What in a file may name a component, and whether it is called. `docs/calls.md` gives the rules."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.base import limits
from tuiapp.core.base.errors import PastLimit
from tuiapp.core.facts.calls.candidates import find_candidates
from tuiapp.core.facts.calls.certainty import mention_certainty
from tuiapp.core.facts.calls.cues import LISTING_CUES
from tuiapp.core.facts.calls.passages import read_passages
from tuiapp.core.facts.calls.repeats import judge_once
from tuiapp.core.model.calls import Reference
from tuiapp.core.model.data import Frontmatter, Node
from tuiapp.core.model.facts import Role
from tuiapp.core.model.outline import Outline
from tuiapp.core.model.span import Span, on_line


def find_references(outline: Outline, frontmatter: Frontmatter, role: Role) -> tuple[Reference, ...]:
    """Every call, once a line, and the first mention of each name, by line. Raises `PastLimit`."""
    kept: dict[object, Reference] = {}
    for each in _all_references(outline, frontmatter, role):
        kept.setdefault((each.name, each.wanted, each.line) if each.invokes else each.name, each)
    return tuple(sorted(kept.values(), key=lambda each: each.line))


def _all_references(outline: Outline, frontmatter: Frontmatter, role: Role) -> list[Reference]:
    found = list(_declared_calls(outline, frontmatter, role))
    names = 0
    for passage in read_passages(outline):
        found += judge_once(passage)
        names += passage.names
        if names > limits.NAME_LIKE_WORDS:
            raise PastLimit(
                f"it has over {limits.NAME_LIKE_WORDS:,} words that may name a component", passage.block.line
            )
    if role == "support":
        # A supporting file's lists and tables often describe some other system, whose parts are not missing.
        found = [
            replace(each, certainty="name") if each.certainty == "explicit" and each.rule in LISTING_CUES else each
            for each in found
        ]
    return [*found, *_frontmatter_mentions(outline)]


def _declared_calls(outline: Outline, frontmatter: Frontmatter, role: Role) -> Iterator[Reference]:
    """The calls that the host itself makes."""
    if role == "agent":
        for item in frontmatter.get("skills").items:
            for name in re.findall(r"[^,\s]+", item.text):
                yield Reference(
                    name, _span_in(item, name, outline), "explicit", "frontmatter", "skill", "preload", True
                )
    elif role != "support" and (name := frontmatter.get("agent").text.strip()):
        span = _span_in(frontmatter.get("agent"), name, outline)
        yield Reference(name, span, "explicit", "frontmatter", "agent", "fork", True)


def _span_in(node: Node, name: str, outline: Outline) -> Span:
    """Where a name stands in a value. One that is written with escapes gets the whole value."""
    assert node.span
    whole = re.compile(rf"(?<![\w:-]){re.escape(name)}(?![\w:-])")
    for line in range(node.span.line, node.span.end_line + 1):
        if found := whole.search(outline.lines[line - 1], node.span.column - 1 if line == node.span.line else 0):
            return on_line(line, *found.span())
    return node.span


def _frontmatter_mentions(outline: Outline) -> Iterator[Reference]:
    for number, line in enumerate(outline.lines[: outline.body_line - 1], 1):
        if not line.startswith("name:"):
            for each in find_candidates(line):
                if each.form != "path" and not line.startswith(f"{each.name}:"):
                    span = on_line(number, each.end - len(each.name), each.end)
                    yield Reference(each.name, span, mention_certainty(each), wanted=each.wanted)
