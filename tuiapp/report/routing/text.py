"""Rankings and trigger tests as text."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tuiapp.core.base.text import one_line, plural
from tuiapp.core.model.scope import Scope
from tuiapp.features.routing.ranker import Match, Ranking
from tuiapp.features.routing.results import Result, confusions, tally
from tuiapp.report.tables import text_table

CAVEAT = "This compares words. It does not predict what the model will choose."
NO_TESTS = (
    "No trigger tests were found. Put a list such as "
    '[{"query": "…", "should_trigger": true}] in a skill\'s evals/trigger-evals.json.'
)
_MOST_WORDS = 12
_MOST_PAIRS = 10
_LONGEST_QUERY = 200


def no_match(ranking: Ranking) -> str:
    return "No match: " + (
        "the nearest share too few words." if ranking.nearest() else "nothing listed has these words."
    )


def user_only_note(match: Match) -> str:
    return f"{match.choice.label} would match, but it is user-only, so the model never sees it."


def ranking_text(ranking: Ranking, count: int) -> str:
    rows = [
        (place, each.choice.label, each.choice.component.kind, f"{each.score:.1f}", f"+{each.lead:.1f}", _words(each))
        for place, each in enumerate(ranking.best(count), 1)
    ]
    if rows:
        lines = text_table([("", "Name", "Kind", "Score", "Lead", "Matching words"), *rows], right=(0, 3, 4))
        lines += [f"and {len(ranking.ranked) - count:,} more"] * (len(ranking.ranked) > count)
    else:
        lines = [no_match(ranking), *text_table(((e.choice.label, _words(e)) for e in ranking.nearest()), indent="  ")]
    return "\n".join([*lines, "", *map(user_only_note, ranking.user_only()), CAVEAT])


def results_text(results: Sequence[Result], scope: Scope, against: str | None) -> str:
    """The figures come last, where they stay in sight."""
    if not results:
        return NO_TESTS
    failed = [each for each in results if not each.passes and not each.skipped and not each.dropped]
    missed = sorted((each for each in failed if each.case.should_trigger), key=lambda each: -(each.rank or 10**9))
    sections = {
        "Should not trigger, but came first": [each for each in failed if not each.case.should_trigger],
        "Should trigger, but did not come first": missed,
        f"Dropped out of the first three since {against}": [each for each in results if each.dropped],
    }
    lines = []
    for title, listed in sections.items():
        if listed:
            lines += [f"{title} ({len(listed):,})", *(line for each in listed for line in _result(each, scope)), ""]
    if pairs := confusions(results)[:_MOST_PAIRS]:
        rows = ((each.count, f"{each.winner.label} takes from {each.expected.label}") for each in pairs)
        lines += ["Most often confused", *text_table(rows, right=(0,), indent="  "), ""]
    return "\n".join([*lines, *_summary(results, against), CAVEAT])


def _result(result: Result, scope: Scope) -> Iterator[str]:
    case, own, winner = result.case, result.own, result.winner
    query = one_line(case.query)
    state = result.skipped or (f"ranks {result.rank}" if result.rank else "has no match")
    was = f" (was {result.rank_before})" if result.dropped else ""
    subject = f"{case.component.name} {state}{was}" if case.component else "nothing should match"
    yield f"  {subject}  {scope.shown(case.file)}:{case.line}"
    yield f'    "{query[:_LONGEST_QUERY]}{"…" * (len(query) > _LONGEST_QUERY)}"'
    if winner:
        yield f"    {'matched' if result.rank == 1 else f'taken by {winner.choice.label}'}: {_listed(winner.words)}"
    if own and case.should_trigger:
        yield from [f"    description lacks: {_listed(own.lacking)}"] * bool(own.lacking)
        yield from [f"    description excludes: {_listed(own.against)}"] * bool(own.against)


def _summary(results: Sequence[Result], against: str | None) -> Iterator[str]:
    counts = tally(results)
    if total := counts.requests:
        yield (
            f"{plural(total, 'request')} should trigger: first for {counts.first:,} ({counts.first / total:.2f}), "
            f"in the first three for {counts.first_three:,} ({counts.first_three / total:.2f})."
        )
    if counts.near_misses:
        yield f"{plural(counts.near_misses, 'request')} should not: first all the same for {counts.wrongly_first:,}."
    skipped = Counter(f"{e.case.component.name} {e.skipped}" for e in results if e.skipped and e.case.component)
    yield from (f"{plural(count, 'test')} not counted: {why}." for why, count in skipped.items())
    if against:
        dropped = sum(each.dropped for each in results)
        yield f"{plural(dropped, 'request')} dropped out of the first three since {against}."


def _words(match: Match) -> str:
    return _listed(match.words) + (f"; against: {_listed(match.against)}" if match.against else "")


def _listed(words: Sequence[str]) -> str:
    return ", ".join(words[:_MOST_WORDS]) + ", …" * (len(words) > _MOST_WORDS)
