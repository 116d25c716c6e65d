"""The ranking for a request and the competing descriptions, as rows with their details."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from tuiapp.core.analysis.skills.description import exclusions
from tuiapp.features.routing.choices import Choice
from tuiapp.features.routing.ranker import Match, Ranker, Ranking
from tuiapp.features.routing.rivals import Rivals
from tuiapp.features.routing.words import joined, words_of
from tuiapp.report.routing.text import no_match
from tuiapp.ui.gaps.widgets import Details, Item
from tuiapp.ui.selection import Place
from tuiapp.ui.tones import Cell, Span, bar, glyph
from tuiapp.ui.widgets.row_layout import BLANK, Column, Row, paragraph

_BAR = 6
_MOST_RANKED = 30
_LONGEST_DESCRIPTION = 3_000
RANKING_COLUMNS = (
    Column(width=3, right=True),
    Column("Name", middle=True, most=34),
    Column("Score", _BAR + 5),
    Column("Lead", 5, right=True),
    Column(" Matching words"),
)
RIVAL_COLUMNS = Column(width=4, right=True), Column(middle=True), Column(middle=True), Column(needs=70)


def ranking_items(ranking: Ranking, selected: Choice | None) -> Iterator[Item | Row]:
    """The explorer's selection always has a row, so that a request which misses it can be kept as its test."""
    best = ranking.best(_MOST_RANKED)
    if not best:
        yield paragraph((no_match(ranking), "warning"))
    hidden = ranking.user_only()
    top = max([1, *(each.score for each in best)])
    for place, match in enumerate(best, 1):
        yield _match_item(match, str(place), top)
    others = [*hidden, *ranking.nearest()]
    yield from (_match_item(match, "", top) for match in others)
    if selected and all(each.choice is not selected for each in (*best, *others)):
        yield _match_item(ranking.match(selected), str(ranking.rank_of(selected) or ""), top)


def note(ranking: Ranking, ranker: Ranker, selected: Choice | None) -> str:
    """For the pane's border, which stays in sight however long the ranking is."""
    notes = [f"{each.choice.label} would match, but is user-only" for each in ranking.user_only()[:1]]
    if selected and not notes and (rank := ranking.rank_of(selected)) != 1:
        notes.append(f"{selected.label} ranks {rank}" if rank else f"{selected.label} has no match")
    return " · ".join([*notes, f"{len(ranking.ranked):,} of {ranker.listed:,} match"])


def rival_items(rivals: Sequence[Rivals]) -> Iterator[Item]:
    for each in rivals:
        cells: list[Cell] = [
            (f"{each.similarity:.0%}", "muted" if each.user_only else "warning"),
            each.first.label,
            each.second.label,
            (", ".join(each.shared), "muted"),
        ]
        key = each.first.component.id, each.second.component.id
        yield Item(Row(cells, key, _place(each.first)), partial(_rival_details, each))


def _match_item(match: Match, place: str, top: float) -> Item:
    choice = match.choice
    words = [(f" {', '.join(match.words)}", "muted"), *((f" −{word}", "error") for word in match.against)]
    score: Cell = [*bar(match.score / top, _BAR), (f" {match.score:4.1f}", "")]
    if not place:
        score = ("user-only" if choice.component.user_only else "weak" if match.score > 0 else "no match", "muted")
    cells: list[Cell] = [place, _name(choice), score, (f"+{match.lead:.1f}" * bool(place), "muted"), words]
    return Item(Row(cells, choice.component.id, _place(choice)), partial(_match_details, match))


def _match_details(match: Match) -> Details:
    choice = match.choice
    rows = [paragraph(("User-only: the model never sees this description.", "warning"))] * choice.component.user_only
    for title, words, tone in (("Lacks ", match.lacking, "warning"), ("Excludes ", match.against, "error")):
        rows += [paragraph([(title, "muted"), (", ".join(words), tone)])] * bool(words)
    rows.append(paragraph(_marked(choice, match.terms, "bold success"), "description", _place(choice)))
    return Details(_name(choice), [*rows, BLANK, paragraph((choice.path, "muted"))])


def _rival_details(rivals: Rivals) -> Details:
    rows = [paragraph([("Both say ", "muted"), (", ".join(rivals.shared), "warning")])]
    for index, choice in enumerate((rivals.first, rivals.second)):
        rows += [BLANK, paragraph(_name(choice), index, _place(choice))]
        rows.append(paragraph(_marked(choice, rivals.terms, "bold warning")))
    advice = "The model cannot invoke one of them, so only people can mix them up."
    rows += [BLANK, paragraph((advice if rivals.user_only else "Say in each when to use the other.", "muted"))]
    return Details(f"{rivals.similarity:.0%} alike", rows)


def _name(choice: Choice) -> list[Span]:
    return [glyph(choice.component.kind), (choice.label, "")]


def _place(choice: Choice) -> Place:
    return Place(choice.component.path, choice.line, choice.component.id)


def _marked(choice: Choice, terms: Collection[str], tone: str) -> list[Span]:
    """The description with those terms picked out, and its "Not for…" clauses dimmed."""
    text = choice.description[:_LONGEST_DESCRIPTION]
    parts: list[Span] = []
    done = 0
    for start, end in (*exclusions(text), (len(text), len(text))):
        parts += _picked_out(text[done:start], terms, "", tone)
        parts += _picked_out(text[start:end], choice.profile.excluded.intersection(terms), "muted", "bold error")
        done = end
    return parts if text else [("It has no description.", "muted")]


def _picked_out(text: str, terms: Collection[str], plain: str, tone: str) -> Iterator[Span]:
    done = 0
    for start, end in joined(word for word in words_of(text) if word.term in terms):
        yield from ((text[done:start], plain), (text[start:end], tone))
        done = end
    yield text[done:], plain
