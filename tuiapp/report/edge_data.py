"""Edges and occurrences as plain data."""

from tuiapp.core.model.calls import Call
from tuiapp.core.model.occurrence import Occurrence
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.report.data import Data


def edge_data(snapshot: Snapshot, call: Call) -> Data:
    shown = snapshot.scope.shown
    # A target is always a component. A prompt file goes to a built-in agent, so that edge is external.
    is_prompt = call.route == "prompt-file"
    target = call.target and shown(call.target)
    return {
        "source": shown(call.source),
        "target": None if is_prompt else target,
        "prompt_file": target if is_prompt else None,
        "line": call.line,
        "column": call.span.column,
        "end_column": call.span.end_column,
        "relation": call.relation,
        "name": call.name,
        "status": "external" if is_prompt else call.status,
        "rule": call.rule,
        "caller": shown(call.caller),
        "route": call.route,
        "as_written": call.as_written,
        "nearest": call.nearest or None,
    }


def occurrence_data(snapshot: Snapshot, occurrence: Occurrence) -> Data:
    span = occurrence.name_span
    return {
        "path": snapshot.scope.shown(occurrence.path),
        "line": span.line,
        "column": span.column,
        "end_column": span.end_column,
        "text": occurrence.text,
        "form": occurrence.form,
        "sure": occurrence.sure,
    }
