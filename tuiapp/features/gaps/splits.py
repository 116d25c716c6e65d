"""Skills that hold enough for several."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from tuiapp.features.gaps.disclosure import Section, sections_of
from tuiapp.features.gaps.library import Library
from tuiapp.features.gaps.skill import Skill
from tuiapp.features.gaps.words import words_of

_ENOUGH_LINES = 100
_ENOUGH_LANGUAGES = 3
_CONCERNS = {"ops": ("deploy", "monitor", "operations"), "debug": ("debug", "troubleshoot")}
_CONCERN_NAMES = {"ops": "operations", "debug": "debugging"}


class Split(Struct, frozen=True):
    skill: Skill
    by: Literal["focus", "language"]
    names: tuple[str, ...]
    reason: str
    line: int
    """Of the first heading behind it."""


def suggest_splits(skills: Iterable[Skill], library: Library) -> list[Split]:
    found = (split for skill in skills for split in (_by_focus(skill), _by_language(skill, library)))
    return sorted(filter(None, found), key=lambda split: split.skill.name)


def _by_focus(skill: Skill) -> Split | None:
    facts = skill.component.facts
    if facts.lines < 2 * _ENOUGH_LINES:
        return None
    parts = dict(_large_concerns(skill))
    sizes = {concern: sum(each.lines for each in sections) for concern, sections in parts.items()}
    rest = facts.lines - sum(sizes.values())
    if not parts or rest < _ENOUGH_LINES:
        return None
    tool = "-".join(skill.topics[0]) or skill.name
    reason = ", ".join(f"{size} lines on {_CONCERN_NAMES[concern]}" for concern, size in sizes.items())
    line = min(sections[0].line for sections in parts.values())
    return Split(
        skill, "focus", tuple(f"{tool}-{each}" for each in ("dev", *parts)), f"{reason}, {rest} on the rest", line
    )


def _large_concerns(skill: Skill) -> Iterator[tuple[str, list[Section]]]:
    sections = sections_of(skill.component.facts)
    for concern, stems in _CONCERNS.items():
        own = [each for each in sections if _has_word(each.title, stems)]
        if sum(each.lines for each in own) >= _ENOUGH_LINES and not _has_word(skill.name, (concern, *stems)):
            sections = [each for each in sections if each not in own]
            yield concern, own


def _has_word(text: str, stems: tuple[str, ...]) -> bool:
    return any(word.startswith(stems) for word in words_of(text))


def _by_language(skill: Skill, library: Library) -> Split | None:
    vocabulary = library.vocabulary
    topics = filter(None, map(vocabulary.by_form.get, skill.topics))
    pattern = next((each for each in topics if each.type == "pattern"), None)
    if not pattern:
        return None
    lines = {
        keyword: evidence.passage.line
        for keyword in vocabulary.keywords
        if keyword.type == "language" and skill in library.scores(keyword)
        for evidence in skill.evidence(keyword, vocabulary)
        if evidence.field == "heading"
    }
    if len(lines) < _ENOUGH_LANGUAGES:
        return None
    languages = sorted(lines, key=lines.__getitem__)
    names = tuple(f"{each.stem}-{pattern.slug}-dev" for each in languages)
    reason = f"its headings name {', '.join(each.name for each in languages)}"
    return Split(skill, "language", names, reason, min(lines.values()))
