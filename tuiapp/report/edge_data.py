"""An edge as plain data."""

from tuiapp.core.model.calls import Call
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.report.data import Data


def edge_data(snapshot: Snapshot, call: Call) -> Data:
    shown = snapshot.scope.shown
    return {
        "source": shown(call.source),
        "target": call.target and shown(call.target),
        "line": call.line,
        "relation": call.relation,
        "name": call.name,
        "status": call.status,
        "rule": call.rule,
        "caller": shown(call.caller),
        "route": call.route,
        "as_written": call.as_written,
        "nearest": call.nearest or None,
    }
