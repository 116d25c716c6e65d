"""The data behind a row of the Route screen."""

from collections.abc import Iterator

from tuiapp.core.base.text import compact, plural
from tuiapp.features.gaps.answer import DERIVATIVE_QUESTIONS, Gap, Match
from tuiapp.features.gaps.disclosure import LONG_LINES, REFERENCE_LAYOUT, Plan, Weight
from tuiapp.features.gaps.library import Library
from tuiapp.features.gaps.skill import POINTS, Passage, Skill
from tuiapp.features.gaps.splits import Split
from tuiapp.features.gaps.survey import Domain
from tuiapp.features.gaps.words import WORD, singular
from tuiapp.features.reviews.review import BEST_TOTAL
from tuiapp.features.reviews.store import latest_review
from tuiapp.report.gaps.wording import match_evidence, saving
from tuiapp.ui.gaps.widgets import Details
from tuiapp.ui.selection import Place
from tuiapp.ui.tones import Span, glyph
from tuiapp.ui.widgets.row_layout import BLANK, Row, paragraph

PRIORITY_TONES = {"High": "error", "Medium": "warning", "Low": "accent"}
_LONGEST_PASSAGE = 1_600


def place_of(skill: Skill, passage: Passage) -> Place:
    return Place(passage.path, passage.line, skill.component.id)


def place_of_match(match: Match) -> Place:
    """In the skill's own file, even if its best evidence is in `metadata.json`."""
    own = (each.passage.line for each in match.evidence if each.passage.path == match.skill.component.path)
    return line_of(match.skill, next(own, 1))


def line_of(skill: Skill, line: int) -> Place:
    return Place(skill.component.path, line, skill.component.id)


def skill_cell(skill: Skill, library: Library) -> list[Span]:
    return [glyph("skill"), (library.label(skill), "")]


def gap_details(gap: Gap, library: Library) -> Details:
    rows = [paragraph((f"{gap.proposal[0].upper()}{gap.proposal[1:]}", "bold")), paragraph(f"Why: {gap.reason}.")]
    if gap.kind == "derivative":
        rows += [
            paragraph(("Only you can judge:", "muted")),
            *(paragraph(f"· {each}") for each in DERIVATIVE_QUESTIONS),
        ]
    if skill := gap.extends:
        rows += [BLANK, paragraph(skill_cell(skill, library), "extends", place_of(skill, skill.description))]
        rows.append(paragraph((skill.description.text[:_LONGEST_PASSAGE], "muted")))
    rows += [BLANK, paragraph([("⏎ ", "bold primary"), ("on the gap drafts an issue", "muted")])]
    return Details([(gap.domain, ""), (f" · {gap.priority} priority", PRIORITY_TONES[gap.priority])], rows)


def match_details(match: Match, library: Library) -> Details:
    skill = match.skill
    rows = [
        paragraph(
            [(f"+{POINTS[each.field]} {each.field}  ", "muted"), *_marked(each.passage.text, each.word)],
            each.field,
            place_of(skill, each.passage),
        )
        for each in match.evidence
    ]
    if all(each.field != "description" for each in match.evidence):
        rows.append(paragraph((skill.description.text[:_LONGEST_PASSAGE], "muted")))
    if not match.covers:
        rows.append(paragraph(("A heading alone will not get the skill loaded.", "warning")))
    return Details(skill_cell(skill, library), [*rows, BLANK, *_standing(skill)])


def domain_details(domain: Domain, library: Library) -> Details:
    rows = []
    for index, match in enumerate(domain.best):
        cell = [*skill_cell(match.skill, library), (f"  {match.score}", "bold")]
        rows.append(paragraph(cell, index, place_of_match(match)))
        rows.append(paragraph((f"  {match_evidence(match)}", "muted")))
    return Details(f"Best for {domain.keyword.name}", rows)


def plan_details(plan: Plan, library: Library) -> Details:
    rows = [paragraph((saving(plan), "bold"))]
    for move in plan.moves:
        title = [(move.section.title, ""), ("  never used" * move.never_used, "warning")]
        saved = (f"  −{move.lines_saved} lines, −{compact(move.tokens_saved)} tokens", "success")
        rows.append(paragraph([*title, saved], move.target, line_of(plan.skill, move.section.line)))
        rows.append(paragraph((f"  → {move.target}, leaving {move.lines_left}", "muted")))
    return Details(skill_cell(plan.skill, library), [*rows, BLANK, paragraph((REFERENCE_LAYOUT, "muted"))])


def weight_details(weight: Weight, library: Library) -> Details:
    facts = weight.skill.component.facts
    size = f"~{compact(facts.tokens)} tokens in {plural(facts.lines, 'line')}"
    advice = "Its largest sections:" if weight.largest else "Divide it with ## headings."
    rows = [paragraph((f"Heavy, though not over {LONG_LINES} lines: {size}", "bold")), paragraph((advice, "muted"))]
    for section, tokens in weight.largest:
        cell = [(section.title, ""), (f"  ~{compact(tokens)} tokens, {plural(section.lines, 'line')}", "warning")]
        rows.append(paragraph(cell, section.line, line_of(weight.skill, section.line)))
    return Details(skill_cell(weight.skill, library), rows)


def split_details(split: Split, library: Library) -> Details:
    rows = [paragraph((f"Split by {split.by}", "bold")), paragraph(f"Why: {split.reason}.")]
    return Details(skill_cell(split.skill, library), [*rows, *(paragraph(f"· {name}") for name in split.names)])


def _standing(skill: Skill) -> Iterator[Row]:
    yield paragraph((skill.shown(), "muted"))
    if obstacle := skill.component.obstacle:
        yield paragraph((f"⊘ {obstacle.reason}", "warning"))
    if review := latest_review(skill.component):
        yield paragraph(f"Latest review: {review.verdict}, {review.total} of {BEST_TOTAL}")


def _marked(text: str, words: str) -> list[Span]:
    """The text with those words picked out."""
    text, wanted = text[:_LONGEST_PASSAGE], {singular(word.lower()) for word in WORD.findall(words)}
    parts: list[Span] = []
    end = 0
    for word in WORD.finditer(text):
        if singular(word[0].lower()) in wanted:
            parts += [(text[end : word.start()], ""), (word[0], "bold warning")]
            end = word.end()
    return [*parts, (text[end:], "")]
