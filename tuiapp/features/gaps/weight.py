"""Skills that are heavy in tokens, though too short in lines to get a plan."""

from msgspec import Struct

from tuiapp.core.base.tokens import estimate_tokens
from tuiapp.core.host import COMPACTION_TOKENS
from tuiapp.features.gaps.disclosure import LONG_LINES, Section, lines_on_disk, sections_of
from tuiapp.features.gaps.skill import Skill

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
