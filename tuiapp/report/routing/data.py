"""Rankings and trigger tests as JSON."""

from collections.abc import Sequence

from msgspec.structs import asdict

from tuiapp.core.model.component import ReadProblem
from tuiapp.core.model.scope import Scope
from tuiapp.features.routing.choices import Choice
from tuiapp.features.routing.ranker import Match, Ranking
from tuiapp.features.routing.results import Result, confusions, tally
from tuiapp.report.data import SCHEMA, Data


def ranking_data(ranking: Ranking, count: int) -> Data:
    return {
        "schema": SCHEMA,
        "request": ranking.request,
        "candidates": [_match(each) for each in ranking.best(count)],
        "nearest": [_match(each) for each in ranking.nearest()],
        "user_only": [_match(each) for each in ranking.user_only()],
    }


def results_data(results: Sequence[Result], problems: Sequence[ReadProblem], scope: Scope, against: str | None) -> Data:
    return {
        "schema": SCHEMA,
        "against": against,
        "summary": asdict(tally(results)),
        "cases": [_result(each, scope) for each in results],
        "confused": [
            {"expected": choice_data(each.expected), "taken_by": choice_data(each.winner), "count": each.count}
            for each in confusions(results)
        ],
        "problems": [{"path": scope.shown(each.path), "line": each.line, "message": each.message} for each in problems],
    }


def choice_data(choice: Choice) -> Data:
    component = choice.component
    place = {"path": choice.path, "installed": choice.scope.installed, "loads": component.loads}
    return {"kind": component.kind, "name": component.name, **place}


def _match(match: Match) -> Data:
    figures = {"score": round(match.score, 2), "lead": round(match.lead, 2)}
    return choice_data(match.choice) | figures | {"words": match.words, "against": match.against}


def _result(result: Result, scope: Scope) -> Data:
    case, component = result.case, result.case.component
    return {
        "query": case.query,
        "name": component.name if component else None,
        "path": scope.shown(component.path) if component else None,
        "should_trigger": case.should_trigger,
        "rank": result.rank,
        "file": scope.shown(case.file),
        "line": case.line,
        "first": _match(result.winner) if result.winner else None,
        "lacking": result.own.lacking if result.own else (),
        "skipped": result.skipped or None,
        "rank_before": result.rank_before,
        "dropped": result.dropped,
    }
