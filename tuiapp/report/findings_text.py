"""Findings for a terminal."""

from collections.abc import Callable, Iterator, Sequence

from tuiapp.core.base.text import one_line, plural
from tuiapp.core.model.finding import Finding, by_cause, count_causes
from tuiapp.core.model.snapshot import Snapshot

COLOURS = {
    r"(?<=\d: )error(?=: )": "red",
    r"(?<=\d: )warning(?=: )": "yellow",
    r"(?<=\d: )advice(?=: )": "cyan",
    r"\[[a-z-]+\](?: \(fixable\))?$": "bright_black",
    r"^  (?:also at|reason:) .*": "bright_black",
}


def findings_text(snapshot: Snapshot, with_advice: bool, with_dismissed: bool = False, against: str = "") -> str:
    """A line a cause, in the form that editors and terminals can follow, with its other places below it."""
    shown = snapshot.scope.shown
    listed = [each for each in snapshot.focused_findings if with_advice or each.is_prominent]
    lines = [line for places in by_cause(listed) for line in _cause_lines(places, shown)]
    if with_dismissed and snapshot.focused_dismissed:
        lines += [*[""] * bool(lines), "Dismissed:"]
        lines += (line for places in by_cause(snapshot.focused_dismissed) for line in _cause_lines(places, shown))
    return "\n".join([*lines, *[""] * bool(lines), _totals(snapshot, with_advice, with_dismissed, against)])


def finding_line(finding: Finding, shown: Callable[[str], str]) -> str:
    fixable = " (fixable)" if finding.fix else ""
    return f"{_place(finding, shown)}: {finding.severity}: {one_line(finding.message)} [{finding.rule}]{fixable}"


def _place(finding: Finding, shown: Callable[[str], str]) -> str:
    return one_line(f"{shown(finding.path)}:{finding.line}")


def _cause_lines(places: Sequence[Finding], shown: Callable[[str], str]) -> Iterator[str]:
    yield finding_line(places[0], shown)
    yield from (f"  also at {_place(each, shown)}" for each in places[1:])
    reasons = (each.dismissal.entry.reason for each in places if each.dismissal)
    yield from (f"  reason: {one_line(reason)}" for reason in dict.fromkeys(reasons) if reason)


def _totals(snapshot: Snapshot, with_advice: bool, with_dismissed: bool, against: str) -> str:
    findings, new = snapshot.focused_findings, "new " if against else ""
    counts = count_causes(findings)
    alarms = f"{plural(counts['error'], f'{new}error')} and {plural(counts['warning'], f'{new}warning')}"
    if not (causes := counts["error"] + counts["warning"]):
        alarms = f"No {new}errors or warnings"
    elif (places := sum(each.severity != "advice" for each in findings)) > causes:
        alarms += f" at {places:,} places"
    since = f", against {one_line(against)}" if against else ""
    sentences = [f"{alarms} in {plural(len(snapshot.focused), 'component')}{since}."]
    if advice := counts["advice"]:
        pieces = plural(advice, "piece of advice", "pieces of advice")
        is_all_listed = with_advice or all(each.is_prominent for each in findings)
        sentences.append(f"{pieces}." if is_all_listed else f"--advice shows {pieces}.")
    if dismissed := len(by_cause(snapshot.focused_dismissed)):
        sentences.append(f"{dismissed:,} dismissed." if with_dismissed else f"--dismissed shows {dismissed:,} more.")
    if fixable := len(by_cause(each for each in findings if each.fix)):
        sentences.append(f"--fix mends {fixable:,}.")
    return " ".join(sentences)
