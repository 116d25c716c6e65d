"""The passages of a file that may name a component. Linking, which knows the names, decides what they mean."""

import re
from collections.abc import Iterator

from tuiapp.core.base import limits
from tuiapp.core.base.errors import PastLimit
from tuiapp.core.base.text import holds_any
from tuiapp.core.facts.calls.candidates import find_call_syntax, find_candidates
from tuiapp.core.facts.calls.cues import has_verb
from tuiapp.core.facts.calls.samples import PROSE_LANGUAGES
from tuiapp.core.model.calls import Passage, Reference, Wanted
from tuiapp.core.model.data import Frontmatter, Node
from tuiapp.core.model.facts import Role
from tuiapp.core.model.outline import Outline

_REACH = 80
_OPENS_ENTRY = re.compile(r"(?:^\s*|[-+*|:>,(.\n]\s*)[`*@]*$")
_ENDS_ENTRY = re.compile(r" *+(?:$|[\n|:(,]|- |for )")
_SIGNS_OF_AGENT = ("gent", "ispatch", "pawn")
_SIGNS_IN_PROGRAM = ("gent", "kill", "SKILL")
_SIGNS_IN_TEXT = (*_SIGNS_IN_PROGRAM, "Task", " /", "`/", "→", "->", "nvoke", "aunch", "elegate", "pawn")


def find_references(
    outline: Outline, passages: list[Passage], frontmatter: Frontmatter, role: Role
) -> tuple[Passage, ...]:
    """The passages with references, and those that they stand under. Raises `PastLimit`."""
    kept = [*_declared_calls(outline, frontmatter, role), *_frontmatter_mentions(outline)]
    places = {-1: -1}

    def keep(index: int, references: tuple[Reference, ...] = ()) -> int:
        if index not in places:
            each = passages[index]
            kept.append(Passage(each.kind, each.line, each.text, keep(each.parent), references))
            places[index] = len(kept) - 1
        return places[index]

    names, is_prose = 0, False
    mentioned: set[str] = set()
    for index, passage in enumerate(passages):
        if passage.kind == "fence":
            is_prose = passage.text.partition("\n")[0].lstrip(" \t>`~").lower() in PROSE_LANGUAGES
        elif found := _candidates(passage, is_prose):
            if any(_needs_context(each, passage) for each in found):
                keep(index, tuple(found))
            else:
                kept.extend(_first_mentions(found, passage, mentioned))
            names += len(found)
            if names > limits.NAME_LIKE_WORDS:
                raise PastLimit(f"it has over {limits.NAME_LIKE_WORDS:,} words that may name a component", passage.line)
    return tuple(kept)


def _needs_context(reference: Reference, passage: Passage) -> bool:
    """Most candidates are hyphenated English, with no verb near and not set apart as an entry. They cannot be calls."""
    if reference.labelled or reference.form not in ("bare", "bold", "code"):
        return reference.form != "path" or _may_be_a_component(reference.name, passage)
    text = passage.text
    before = text[max(reference.start - _REACH, 0) : reference.start]
    if not text.isascii() or has_verb(before):
        return True
    if not reference.name[0].islower():
        return False
    return bool(_OPENS_ENTRY.search(before[-8:])) and (
        reference.form != "bare" or bool(_ENDS_ENTRY.match(text, reference.end))
    )


def _may_be_a_component(path: str, passage: Passage) -> bool:
    """The file of a component, or one that may be a subagent's prompt."""
    return holds_any(path, ("SKILL.md", "agents/", "commands/", "prompt")) or holds_any(passage.text, _SIGNS_OF_AGENT)


def _first_mentions(found: list[Reference], passage: Passage, mentioned: set[str]) -> Iterator[Passage]:
    """A passage without text for each name that is new to the file."""
    for each in found:
        if each.name not in mentioned and each.form != "path":
            mentioned.add(each.name)
            span = passage.span_of(each)
            yield Passage(passage.kind, span.line, "", -1, (Reference(each.name, span.column - 1, each.form),))


def _candidates(passage: Passage, is_prose: bool) -> list[Reference]:
    """In a program, only what cannot be anything but a component's name."""
    text = passage.text
    if passage.kind != "code":
        return find_candidates(text, lone_words=passage.kind in ("item", "row"))
    if is_prose and (text[:1] == "/" or "\n/" in text or holds_any(text, _SIGNS_IN_TEXT)):
        return find_candidates(text)
    if not holds_any(text, _SIGNS_IN_PROGRAM):
        return find_call_syntax(text)
    return [each for each in find_candidates(text) if each.labelled or each.form in ("syntax", "at", "path")]


def _declared_calls(outline: Outline, frontmatter: Frontmatter, role: Role) -> Iterator[Passage]:
    """The calls that the host itself makes."""
    if role == "agent":
        for item in frontmatter.get("skills").items:
            for name in re.findall(r"[^,\s]+", item.text):
                yield _field(item, name, "skill", outline)
    elif role != "support" and (name := frontmatter.get("agent").text.strip()):
        yield _field(frontmatter.get("agent"), name, "agent", outline)


def _field(node: Node, name: str, wanted: Wanted, outline: Outline) -> Passage:
    """A name that is written with escapes is placed at the start of its value."""
    assert node.span
    whole = re.compile(rf"(?<![\w:-]){re.escape(name)}(?![\w:-])")
    line, start = node.span.line, node.span.column - 1
    for number in range(line, node.span.end_line + 1):
        if found := whole.search(outline.lines[number - 1], start if number == line else 0):
            line, start = number, found.start()
            break
    return Passage("frontmatter", line, "", references=(Reference(name, start, "field", wanted),))


def _frontmatter_mentions(outline: Outline) -> Iterator[Passage]:
    """They are never calls, so their text is not kept."""
    for number, line in enumerate(outline.lines[: outline.body_line - 1], 1):
        if not line.startswith("name:"):
            found = (each for each in find_candidates(line) if each.form != "path" and each.start)
            if references := tuple(found):
                yield Passage("frontmatter", number, "", references=references)
