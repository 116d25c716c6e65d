"""A finding as plain data."""

from tuiapp.core.model.finding import Finding
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.report.data import Data


def finding_data(snapshot: Snapshot, finding: Finding) -> Data:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": snapshot.scope.shown(finding.path),
        "line": finding.line,
        "message": finding.message,
    }
