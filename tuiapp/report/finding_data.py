"""Findings as plain data."""

from collections import Counter
from collections.abc import Sequence

from tuiapp.core.model.finding import SEVERITIES, Finding
from tuiapp.core.model.snapshot import Snapshot, grouped
from tuiapp.report.data import SCHEMA, Data


def finding_data(snapshot: Snapshot, finding: Finding) -> Data:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": snapshot.scope.shown(finding.path),
        "line": finding.line,
        "column": finding.span and finding.span.column,
        "end_column": finding.span and finding.span.end_column,
        "message": finding.message,
        "fix": finding.fix and finding.fix.title,
    }


def check_data(snapshot: Snapshot, findings: Sequence[Finding]) -> Data:
    """What `check --format json` prints. Each place is a finding, and `causes` groups them by position."""
    counts = Counter(finding.severity for finding in findings)
    causes = grouped(range(len(findings)), lambda index: findings[index].cause_key).values()
    return {
        "schema": SCHEMA,
        "counts": {severity: counts[severity] for severity in SEVERITIES},
        "findings": [finding_data(snapshot, finding) for finding in findings],
        "causes": [{"severity": findings[places[0]].severity, "findings": places} for places in causes],
        "dismissed": [
            {**finding_data(snapshot, each), "reason": each.dismissal and each.dismissal.entry.reason}
            for each in snapshot.focused_dismissed
        ],
    }
