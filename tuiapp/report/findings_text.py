"""Findings for a terminal."""

from collections import Counter
from collections.abc import Callable, Sequence

from tuiapp.core.base.text import one_line, plural
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.snapshot import Snapshot

COLOURS = {
    r"(?<=\d: )error(?=: )": "red",
    r"(?<=\d: )warning(?=: )": "yellow",
    r"(?<=\d: )advice(?=: )": "cyan",
    r"\[[a-z-]+\](?: \(fixable\))?$": "bright_black",
}


def findings_text(snapshot: Snapshot, findings: Sequence[Finding], with_advice: bool) -> str:
    """A line a finding, in the form that editors and terminals can follow, and then the totals."""
    listed = [each for each in findings if with_advice or each.severity != "advice"]
    lines = [finding_line(each, snapshot.scope.shown) for each in listed]
    return "\n".join([*lines, *[""] * bool(lines), totals(snapshot, findings, with_advice)])


def finding_line(finding: Finding, shown: Callable[[str], str]) -> str:
    place = f"{shown(finding.path)}:{finding.line}"
    fixable = " (fixable)" if finding.fix else ""
    return f"{one_line(place)}: {finding.severity}: {one_line(finding.message)} [{finding.rule}]{fixable}"


def totals(snapshot: Snapshot, findings: Sequence[Finding], with_advice: bool) -> str:
    counts = Counter(each.severity for each in findings)
    alarms = f"{plural(counts['error'], 'error')} and {plural(counts['warning'], 'warning')}"
    if not counts["error"] and not counts["warning"]:
        alarms = "No errors or warnings"
    sentences = [f"{alarms} in {plural(len(snapshot.focused), 'component')}."]
    if counts["advice"]:
        pieces = plural(counts["advice"], "piece of advice", "pieces of advice")
        sentences.append(f"{pieces}." if with_advice else f"--advice shows {pieces}.")
    if fixable := sum(1 for each in findings if each.fix):
        sentences.append(f"--fix mends {fixable:,}.")
    return " ".join(sentences)
