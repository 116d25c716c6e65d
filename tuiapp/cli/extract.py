"""`skillscape extract`."""

from pathlib import Path

import click

from tuiapp.cli.editing import Outcome, dry_run_option
from tuiapp.cli.options import Subject, format_option, no_cache_option
from tuiapp.cli.output import emit, emit_json, note


@click.command("extract")
@click.argument("skill")
@click.option("--section", "titles", metavar="TITLE", multiple=True, help="A section or phase to move. Repeatable.")
@click.option("--plan", "whole_plan", is_flag=True, help="Move the sections that the list marks with *. This writes.")
@dry_run_option
@no_cache_option
@format_option("text", "json")
def command(
    skill: str, titles: tuple[str, ...], whole_plan: bool, dry_run: bool, no_cache: bool, output_format: str
) -> None:
    """Move sections of a skill into references/. Without --section or --plan, list them.

    SKILL is a skill's folder or file, or the name of a skill in the current folder.
    """
    import os
    import shlex

    from tuiapp.core.base.errors import SkillscapeError
    from tuiapp.ide.extract import extract, find_section, plan_split, sections_of, tokens_saved
    from tuiapp.report.data import SCHEMA
    from tuiapp.report.edit_report import sections_data, sections_text

    is_path = "/" in skill or os.path.exists(skill)
    snapshot = Subject(Path(skill if is_path else "."), False, {}, not no_cache).snapshot()
    scope = snapshot.scope
    found = [each for each in snapshot.focused if each.is_markdown] if is_path else [snapshot.find(skill)]
    found = [each for each in found if scope.focus in (each.path, each.folder)] or found
    if len(found) != 1:
        raise SkillscapeError(f"{skill} holds {len(found)} components; give the folder of one skill")
    sections = sections_of(snapshot, found[0])
    plan = plan_split(found[0], sections)
    chosen = [*(find_section(sections, each) for each in titles), *(plan if whole_plan else ())]
    if chosen:
        edit = extract(snapshot, found[0], chosen)
        saved = tokens_saved(chosen)
        lines = [f"The body {'loses' if saved >= 0 else 'gains'} about {abs(saved):,} tokens."]
        Outcome(scope, output_format, dry_run, lines, {"tokens_saved": saved}).make(edit)
        if not dry_run and output_format == "text":
            note(f"To take it back, run: {shlex.join(['skillscape', 'undo', *([skill] if is_path else [])])}")
    elif whole_plan:
        raise SkillscapeError(
            f"no section of {found[0].name} is worth moving; list them without --plan, and choose with --section"
        )
    elif output_format == "json":
        emit_json({"schema": SCHEMA, "changed": [], "sections": sections_data(sections, plan)})
    else:
        emit(sections_text(sections, plan))
