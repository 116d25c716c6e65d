"""Progressive disclosure: which sections of a long or heavy skill to move to reference files."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from msgspec import Struct

from tuiapp.core.analysis.skills.recommendations import is_always_needed
from tuiapp.core.base.errors import Unreadable
from tuiapp.core.base.text import slug
from tuiapp.core.base.tokens import estimate_tokens
from tuiapp.core.files.reader import Reader
from tuiapp.core.host.context import COMPACTION_TOKENS
from tuiapp.core.host.frontmatter import ADVISED_LINES
from tuiapp.core.model.component import Component
from tuiapp.core.model.facts import Facts
from tuiapp.features.gaps.skill import Skill

LONG_LINES = ADVISED_LINES
GOAL_LINES = 200
REFERENCE_LAYOUT = 'Give each reference file a title, a "When to Load This Reference" section and a "Content" section.'

_SMALLEST_MOVE = 20
_POINTER_LINES = 3
_REVIEWS_TO_TRUST = 3

SectionsUsed = Callable[[Component], tuple[tuple[str, ...], ...]]
"""Gives the titles of the sections that were used, for each review of a skill that lists any."""


class Section(Struct, frozen=True):
    title: str
    line: int
    lines: int

    def text(self, file_lines: list[str]) -> str:
        return "\n".join(file_lines[self.line - 1 : self.line - 1 + self.lines])


class Move(Struct, frozen=True):
    section: Section
    target: str
    lines_saved: int
    tokens_saved: int
    lines_left: int
    never_used: bool


class Plan(Struct, frozen=True):
    skill: Skill
    lines: int
    moves: tuple[Move, ...]

    @property
    def lines_saved(self) -> int:
        return sum(move.lines_saved for move in self.moves)

    @property
    def tokens_saved(self) -> int:
        return sum(move.tokens_saved for move in self.moves)

    @property
    def lines_left(self) -> int:
        return self.lines - self.lines_saved


def sections_of(facts: Facts, deepest: int = 2) -> list[Section]:
    """Split at `##` headings, and at deeper ones down to that level."""
    headings = [each for each in facts.headings if 2 <= each.level <= deepest]
    ends = [*(each.line for each in headings[1:]), facts.lines + 1]
    return [Section(each.text, each.line, end - each.line) for each, end in zip(headings, ends, strict=False)]


def plan_disclosure(skills: Iterable[Skill], sections_used: SectionsUsed, tokenizer: str) -> list[Plan]:
    """A plan for each long skill, the longest first."""
    long = [skill for skill in skills if skill.component.facts.lines > LONG_LINES]
    plans = (_plan(skill, sections_used(skill.component), tokenizer) for skill in long)
    return sorted(plans, key=lambda plan: (-plan.lines, plan.skill.name))


@lru_cache(maxsize=32)  # a plan reads its file, and a task asks again on every key
def _plan(skill: Skill, reviews: tuple[tuple[str, ...], ...], tokenizer: str) -> Plan:
    component = skill.component
    movable = [
        each
        for each in sections_of(component.facts)
        if each.lines >= _SMALLEST_MOVE and not is_always_needed(each.title)
    ]
    unused = _never_used(movable, reviews)
    text = lines_on_disk(skill)
    taken = {path.removeprefix(f"{component.folder}/").lower() for path in component.files}
    moves: list[Move] = []
    left = component.facts.lines
    for section in sorted(movable, key=lambda each: (each not in unused, -each.lines)):
        if left <= GOAL_LINES:
            break
        target = _free_path(section.title, taken)
        taken.add(target)
        moved = section.text(text)
        pointer = f"## {section.title}\nSee [{section.title}]({target}).\n"
        tokens = max(0, estimate_tokens(moved, tokenizer) - estimate_tokens(pointer, tokenizer))
        saved = section.lines - _POINTER_LINES
        left -= saved
        moves.append(Move(section, target, saved, tokens, left, section in unused))
    return Plan(skill, component.facts.lines, tuple(moves))


def _never_used(sections: list[Section], reviews: tuple[tuple[str, ...], ...]) -> set[Section]:
    """People shorten titles, so a section counts as used if a review names whole words of its title."""
    if len(reviews) < _REVIEWS_TO_TRUST:
        return set()
    used = {f"-{slug(title)}-" for titles in reviews for title in titles}
    return {each for each in sections if not any(title in f"-{slug(each.title)}-" for title in used)}


def lines_on_disk(skill: Skill) -> list[str]:
    try:
        return Reader(skill.scope).text(skill.component.path).split("\n")
    except Unreadable:
        return []  # it went since the snapshot, and the next one will say so


def _free_path(title: str, taken: set[str]) -> str:
    """Following the advice must not overwrite a file."""
    stem = f"references/{slug(title) or 'section'}"
    paths = (f"{stem}-{number}.md" if number > 1 else f"{stem}.md" for number in range(1, len(taken) + 2))
    return next(path for path in paths if path not in taken)


HEAVY_TOKENS = COMPACTION_TOKENS
_MOST_SECTIONS = 5


class Weight(Struct, frozen=True):
    skill: Skill
    largest: list[tuple[Section, int]]
    """Sections with their tokens, the heaviest first."""


def weigh(skill: Skill, tokenizer: str) -> Weight | None:
    facts = skill.component.facts
    if facts.tokens <= HEAVY_TOKENS or facts.lines > LONG_LINES:
        return None
    sections = sections_of(facts)
    if len(sections) < 2 or 2 * sum(each.lines for each in sections) < facts.lines:
        sections = sections_of(facts, deepest=3)  # the `##` headings do not divide the bulk of it
    lines = lines_on_disk(skill)
    sized = [(each, estimate_tokens(each.text(lines), tokenizer)) for each in sections]
    return Weight(skill, sorted(sized, key=lambda each: -each[1])[:_MOST_SECTIONS])
