"""`skillscape analyze`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from tuiapp.cli.options import Subject, format_option, takes_subject
from tuiapp.cli.output import emit, emit_json, note
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.text import printable

if TYPE_CHECKING:
    from tuiapp.core.model.component import Component
    from tuiapp.core.model.scope import Scope
    from tuiapp.core.model.snapshot import Snapshot

_COLOURS = {
    r"(?<=\. )\[(?:error|high)\]|(?<=: )error(?=: )|(?<=  )high(?=  |$)|cannot run(?=\)$)": "red",
    r"(?<=\. )\[warning\]|(?<=: )warning(?=: )|(?<=  )medium(?=  |$)|^  Warning\b": "yellow",
    r"^\w.*": "cyan",
}


@click.command("analyze")
@click.option("--only", metavar="NAME", help="Report on one skill, command or agent, by name or path.")
@format_option("text", "markdown", "json", "yaml")
@click.option("--save", is_flag=True, help="Write analysis.yaml beside the SKILL.md of each skill reported on.")
@click.option("--force", is_flag=True, help="With --save, replace an analysis.yaml that skillscape did not write.")
@takes_subject
def command(subject: Subject, only: str | None, output_format: str, save: bool, force: bool) -> None:
    """Show the phases, complexity and recommendations of each skill.

    With --only, or where PATH is one skill, print its full report.
    """
    if force and not save:
        raise click.UsageError("--force only applies to --save.")
    snapshot = subject.snapshot()
    named = None if only is None else snapshot.find(only)
    single = named or _pointed_at(snapshot)
    chosen = [single] if single else [each for each in snapshot.focused if each.kind == "skill"]
    saved = _save(snapshot.scope, chosen, force) if save else []
    if output_format == "json":
        from tuiapp.report.snapshot_data import snapshot_data

        emit_json(snapshot_data(snapshot, [named] if named else snapshot.focused))
    elif output_format == "yaml":
        from tuiapp.core.analysis.skills.saving import analyses_yaml, analysis_yaml

        emit(analysis_yaml(snapshot.scope, single) if single else analyses_yaml(snapshot.scope, chosen))
    else:
        _print_report(snapshot, single, markdown=output_format == "markdown")
    for path in saved:
        note(f"Saved {path}")


def _pointed_at(snapshot: Snapshot) -> Component | None:
    """The component whose own file or folder PATH is."""
    scope = snapshot.scope
    written = [each for each in snapshot.focused if each.is_markdown]
    if scope.installed or (scope.focus == "." and len(written) > 1):
        return None
    own = (
        each for each in written if scope.focus == each.path or (each.kind == "skill" and scope.focus == each.folder)
    )
    return next(own, None) or next((each for each in written if scope.focus in each.files), None)


def _print_report(snapshot: Snapshot, single: Component | None, markdown: bool) -> None:
    from tuiapp.report.document import as_markdown, as_text
    from tuiapp.report.overview import full_overview
    from tuiapp.report.skill_report import skill_report

    parts = skill_report(snapshot, single) if single else full_overview(snapshot)
    if markdown:
        emit(as_markdown(parts))
    else:
        emit(as_text(parts), _COLOURS)


def _save(scope: Scope, skills: list[Component], force: bool) -> list[str]:
    """Every question is settled before the first write, so a refusal changes nothing."""
    from tuiapp.core.analysis.skills.saving import has_folder, save_analysis, shown_target

    skills = skills if len(skills) == 1 else [each for each in skills if has_folder(each)]
    if not skills:
        raise SkillscapeError("there is no skill here to save an analysis of")
    consents = [_consents(scope, skill, force) for skill in skills]
    save_analysis(scope, *skills, consent=any(consents))
    return [shown_target(scope, skill) for skill in skills]


def _consents(scope: Scope, skill: Component, force: bool) -> bool:
    """Whether the user lets a stranger's file be replaced. Raises if one is in the way and they do not."""
    from tuiapp.core.analysis.skills.saving import NotOurs, check_target

    try:
        check_target(scope, skill, consent=force)
    except NotOurs as error:
        if _on_terminal() and click.confirm(f"{printable(str(error))}. Replace it?", err=True):
            return True
        raise SkillscapeError(f"{error}, so nothing was saved; --force replaces it") from error
    return force


def _on_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()
