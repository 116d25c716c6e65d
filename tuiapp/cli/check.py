"""`skillscape check`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, get_args

import click

from tuiapp.cli.options import Subject, format_option, takes_subject
from tuiapp.cli.output import DIFF_COLOURS, emit, emit_json, note
from tuiapp.core.base.settings import HostName
from tuiapp.core.base.text import plural

if TYPE_CHECKING:
    from tuiapp.core.model.snapshot import Snapshot
    from tuiapp.core.workspace import Workspace

_MOST_FIX_ROUNDS = 3


@dataclass(frozen=True)
class _Report:
    output_format: str
    with_advice: bool
    with_dismissed: bool
    against: str

    def print(self, snapshot: Snapshot) -> None:
        findings = snapshot.focused_findings
        if self.output_format == "json":
            from tuiapp.report.finding_data import check_data

            emit_json(check_data(snapshot, findings))
        elif self.output_format == "text":
            from tuiapp.report.findings_text import COLOURS, findings_text

            emit(findings_text(snapshot, self.with_advice, self.with_dismissed, self.against), COLOURS)
        else:
            from tuiapp.report.findings_ci import github_lines, sarif_data

            shown = [each for each in findings if self.with_advice or each.is_prominent]
            if self.output_format == "sarif":
                emit_json(sarif_data(snapshot.scope, shown))
            elif shown:
                emit("\n".join(github_lines(snapshot.scope, shown)))


@click.command("check")
@format_option("text", "json", "sarif", "github")
@click.option("--strict", is_flag=True, help="Exit 1 for a warning too.")
@click.option("--advice", is_flag=True, help="List advice as well. JSON always holds it.")
@click.option("--dismissed", is_flag=True, help="List dismissed findings as well. JSON always holds them.")
@click.option("--against", metavar="GIT_REF", help="Report, and fail on, only what is new since this commit.")
@click.option("--watch", is_flag=True, help="Check again on every save, until Ctrl+C.")
@click.option("--fix", is_flag=True, help="Apply the fixes that are certain, then check.")
@click.option("--dry-run", is_flag=True, help="With --fix: print the changes as a diff, and write nothing.")
@click.option("--explain", metavar="RULE", help="Say what a rule means and how to mend it; 'all' for every rule.")
@click.option(
    "--host",
    "hosts",
    type=click.Choice(get_args(HostName)),
    multiple=True,
    help="Also warn of skills that this host would skip or treat otherwise. Repeatable.",
)
@takes_subject
def command(
    subject: Subject,
    output_format: str,
    strict: bool,
    advice: bool,
    dismissed: bool,
    against: str | None,
    watch: bool,
    fix: bool,
    dry_run: bool,
    explain: str | None,
    hosts: tuple[str, ...],
) -> None:
    """Show what will break. Exits 1 if there is an error."""
    if explain is not None:
        _explain(explain)
        return
    if dry_run and (not fix or output_format != "text"):
        raise click.UsageError("--dry-run needs --fix, and prints a diff in place of a --format.")
    if fix and watch:
        raise click.UsageError("Give --fix or --watch, not both.")
    if hosts:
        subject = replace(subject, overrides={**subject.overrides, "hosts": hosts})
    workspace = subject.workspace(all_phases=False)
    report = _Report(output_format, advice, dismissed, against or "")

    def narrowed(whole: Snapshot) -> Snapshot:
        if against is None:
            return whole
        from tuiapp.ide.against import new_since

        return new_since(workspace, whole, against)

    snapshot = narrowed(workspace.load())
    if dry_run:
        _print_fixes(snapshot)
    else:
        snapshot = _fixed(workspace, snapshot, narrowed) if fix else snapshot
        report.print(snapshot)
    if watch:
        _watch(workspace, snapshot, report, narrowed)
    failing = ("error", "warning") if strict else ("error",)
    if any(each.severity in failing for each in snapshot.focused_findings):
        click.get_current_context().exit(1)


def _explain(name: str) -> None:
    from tuiapp.core.checks.catalog import rule_named
    from tuiapp.report.rules_text import rule_text, rules_page

    emit(rules_page() if name == "all" else rule_text(rule_named(name)))


def _print_fixes(snapshot: Snapshot) -> None:
    from tuiapp.core.checks.fixes import preview
    from tuiapp.core.files.edits import diff

    scope = snapshot.scope
    file_fixes = preview(scope.root, snapshot.focused_findings)
    for each in file_fixes:
        if each.refusal:
            note(f"{scope.shown(each.path)} cannot be fixed: {each.refusal}")
        else:
            emit(diff(each.steps, scope.shown), DIFF_COLOURS)
    note(f"--fix would change {plural(sum(not each.refusal for each in file_fixes), 'file')}.")


def _fixed(workspace: Workspace, snapshot: Snapshot, narrowed: Callable[[Snapshot], Snapshot]) -> Snapshot:
    """The snapshot after the fixes. One fix may bring another fault to light, so there are a few rounds."""
    from tuiapp.core.checks.fixes import Fixer, preview

    scope = snapshot.scope
    fixer = Fixer(scope.root)
    refused: dict[str, str] = {}
    for _round in range(_MOST_FIX_ROUNDS):
        file_fixes = [each for each in preview(scope.root, snapshot.focused_findings) if each.path not in refused]
        if not file_fixes:
            break
        refused |= fixer.apply(file_fixes)
        for each in file_fixes:
            if each.path in refused:
                note(f"{scope.shown(each.path)} was not fixed: {refused[each.path]}")
            else:
                note(f"Fixed {scope.shown(each.path)}: {'; '.join(each.titles)}")
        snapshot = narrowed(workspace.reload(each.path for each in file_fixes))
    return snapshot


def _watch(workspace: Workspace, snapshot: Snapshot, report: _Report, narrowed: Callable[[Snapshot], Snapshot]) -> None:
    import threading
    import time

    def on_watch(refusal: str) -> None:
        note(f"Polling for changes, as there is no watch: {refusal}" if refusal else "Watching; Ctrl+C stops.")

    for latest in map(narrowed, workspace.follow(threading.Event(), on_watch)):
        before, after = ({each.identity for each in state.focused_findings} for state in (snapshot, latest))
        note(f"\n{time.strftime('%H:%M:%S')}  {len(after - before)} new, {len(before - after)} fixed")
        if workspace.settings_problem:
            note(workspace.settings_problem)
        report.print(snapshot := latest)
