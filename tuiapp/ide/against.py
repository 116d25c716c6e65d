"""Checking against a commit: the new findings, and the faults that only a comparison shows."""

import re
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from tuiapp.core.analysis.changes.findings import FileVersions, unmatched
from tuiapp.core.checks.budgets import over_budget
from tuiapp.core.checks.dismissals import split_dismissed
from tuiapp.core.checks.engine import reported
from tuiapp.core.checks.rules.history import REMOVED_NAME, SAME_VERSION
from tuiapp.core.checks.wording import brief, listed
from tuiapp.core.files.revision import read_revision
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.scope import is_within
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.core.workspace import Workspace
from tuiapp.ide.stale import Departure, find_stale

# From a plugin's folder: what is there for its authors and readers, and does nothing for those who install it.
_NOT_SHIPPED = re.compile(
    r"(?:readme|change|history|licen[cs]e|contributing|code_of_conduct|security|claude\.md|agents\.md)[^/]*$"
    r"|(?:docs?|tests?|evals)/|\.(?!claude-plugin/plugin\.json|mcp\.json|lsp\.json)",
    re.IGNORECASE,
)


def new_since(workspace: Workspace, after: Snapshot, reference: str) -> Snapshot:
    """The workspace's snapshot with only the findings that a commit lacks. Raises `SkillscapeError`."""
    revision = read_revision(after.scope, reference)
    before = workspace.at(revision.overlay)
    versions = FileVersions(before, after)
    spent = {each.key: tokens for each, tokens in over_budget(before)}
    grown = {each.key for each, tokens in over_budget(after) if tokens > spent.get(each.key, tokens)}
    old = [each for each in (*before.findings, *before.dismissed) if each.key not in grown]
    _fixed, new = unmatched(old, [*after.findings, *after.dismissed], versions)
    new += [*_removed_names(before, after, new, versions), *_same_versions(before, after, revision.changed)]
    standing, dismissed = split_dismissed(new, after.dismissals)
    return replace(after, findings=reported(standing, after), dismissed=reported(dismissed, after))


def _removed_names(before: Snapshot, after: Snapshot, new: list[Finding], versions: FileVersions) -> Iterator[Finding]:
    """Each use of a name that no component has any more. A use that is a new alarm already is not told twice."""
    names = {(each.host_name, each.kind == "agent") for each in after.components.values()}
    gone = [
        each
        for each in before.components.values()
        if each.is_markdown and each.loads and (each.host_name, each.kind == "agent") not in names
    ]
    renames = versions.renames((each.path for each in gone), (each.path for each in after.components.values()))
    alarms = [each for each in new if each.severity != "advice"]
    told = {(each.path, each.line, each.span and each.span.column) for each in alarms}
    owners = {path: each for each in after.components.values() if each.is_markdown for path in (*each.files, each.path)}
    for was in gone:
        now = after.components.get(renames.get(was.path, was.id))
        fate = f"was renamed to {now.host_name}" if now else "was removed"
        for use in find_stale(Departure(before, was, None), after).occurrences:
            is_told = any(use.span.holds(line, column or 0) for path, line, column in told if path == use.path)
            if not use.sure or use.form in ("definition", "path") or is_told:
                continue
            if after.occurrences.at(use.path, use.span.line, use.span.column):
                continue  # the same word names something that is still there
            message = f"{brief(use.text)} is still named here, but the {was.kind} {was.host_name} {fate}"
            finding, owner = REMOVED_NAME.at(use.path, use.span, message, was.name), owners.get(use.path)
            yield replace(finding, cause=was.id, component=owner and owner.id, plugin=owner and owner.plugin)


def _same_versions(before: Snapshot, after: Snapshot, changed: Collection[str]) -> Iterator[Finding]:
    for plugin in after.plugins.values():
        was = before.plugins.get(plugin.id)
        if not plugin.version or not was or was.version != plugin.version:
            continue
        if files := _changed_files(plugin, before, after, changed):
            manifest = plugin.manifest if plugin.manifest and plugin.manifest.root.get("version").text else None
            path, holder = (manifest.path, manifest.root) if manifest else (plugin.marketplace, plugin.entry)
            if path and holder:
                message = (
                    f"{plugin.name} is still at version {brief(plugin.version)}, so its users do not get the change to "
                    f"{listed(files, most=3)}; raise the version"
                )
                yield replace(SAME_VERSION.at(path, holder.get("version"), message, plugin.name), plugin=plugin.id)


def _changed_files(plugin: Plugin, before: Snapshot, after: Snapshot, changed: Collection[str]) -> list[str]:
    """The changed files that a plugin's users would get, from its folder."""
    within = sorted(path for path in changed if is_within(path, plugin.path))
    if not within:
        return []
    members = [each for side in (before, after) for each in side.components_by_plugin.get(plugin.id, ())]
    own = {path for each in members for path in (each.path, *each.files)}
    # Other plugins may lie inside its folder, or share it.
    others = [each.path for each in after.plugins.values() if each is not plugin and is_within(each.path, plugin.path)]
    others = [each for each in others if each != plugin.path or "#" in plugin.id]
    inside = {path: path.removeprefix(f"{plugin.path}/") for path in within}
    return [
        short
        for path, short in inside.items()
        if path in own or not (_NOT_SHIPPED.match(short) or any(is_within(path, each) for each in others))
    ]
