"""What changed, as a line, as text, as Markdown and as data."""

from collections.abc import Iterator

from tuiapp.core.analysis.changes.compare import Changes, ComponentChange
from tuiapp.core.base.text import plural
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.report.change_fields import field_text, value_text
from tuiapp.report.data import SCHEMA, Data
from tuiapp.report.finding_data import finding_data
from tuiapp.report.tables import markdown_table, markdown_text

_VERBS = {"added": "added", "removed": "removed", "changed": "saved"}
_NOUNS = {"hook": "hook ", "mcp": "server "}
_MOST_NAMED = 3


def change_line(changes: Changes) -> str:
    """Such as `saved ship: 1 problem fixed · tools +Bash · +1 phase · +180 tokens on invocation`."""
    parts = []
    if changes.new_alarms:
        parts.append(f"{plural(len(changes.new_alarms), 'new problem')}")
    if changes.fixed_alarms:
        parts.append(f"{plural(len(changes.fixed_alarms), 'problem')} {'gone' if changes.new_alarms else 'fixed'}")
    if len(changes.components) == 1:
        change = changes.components[0]
        subject = f"{_VERBS[change.status]} {_titled(change.component)}"
        parts += _brief(change)
    else:
        subject = f"{plural(len(changes.components), 'component')} changed" if changes.components else "saved"
        parts += _several(changes.components)
    if changes.new_alarms:
        parts.append(changes.new_alarms[0].message)
    elif advice := len(changes.new_findings):
        parts.append(plural(advice, "new piece of advice", "new pieces of advice"))
    return f"{subject}: {' · '.join(parts) or 'the figures are the same'}"


def _titled(component: Component) -> str:
    return _NOUNS.get(component.kind, "") + component.name


def _several(changes: tuple[ComponentChange, ...]) -> Iterator[str]:
    """What came, went or behaves differently, and then the tokens of all."""
    named = []
    for each in changes:
        if each.status != "changed":
            named.append(f"{each.status} {_titled(each.component)}")
        elif each.fields_changed:
            fields = ", ".join(field_text(field, brief=True) for field in each.fields_changed)
            named.append(f"{_titled(each.component)}: {fields}")
    yield from _token_texts(sum(c.invoked_tokens for c in changes), sum(c.supporting_tokens for c in changes))
    yield from named[:_MOST_NAMED]
    if named[_MOST_NAMED:]:
        yield f"{len(named) - _MOST_NAMED:,} more (c lists them)"


def _brief(change: ComponentChange) -> Iterator[str]:
    yield from (text for text, _path, _line in _declared_details(change, brief=True))
    for sign, phases in (("+", change.phases_added), ("-", change.phases_removed)):
        if phases:
            yield sign + plural(len(phases), "phase")
    yield from (text for text, _path, _line in _body_details(change))


def change_details(change: ComponentChange) -> Iterator[tuple[str, str, int]]:
    """Each thing that changed, with its file and line."""
    path = change.component.path
    yield from _declared_details(change, brief=False)
    if change.status == "changed":
        yield from ((f"new phase {each.title} ({_level(each)})", path, each.line) for each in change.phases_added)
        yield from ((f"phase {each.title} is gone", path, 1) for each in change.phases_removed)
    elif change.phases_added:
        yield plural(len(change.phases_added), "phase"), path, 1
    yield from _body_details(change)


def _declared_details(change: ComponentChange, brief: bool) -> Iterator[tuple[str, str, int]]:
    component = change.component
    path, line = component.path, component.line
    if change.renamed_from:
        yield f"renamed from {change.renamed_from}", path, line
    if change.loads is not None:
        yield "now loads" if change.loads else "no longer loads", path, line
    if change.status != "changed" and not component.is_markdown and component.description:
        arguments = (each.text for each in component.frontmatter.get("args").items)
        yield value_text(" ".join([component.description, *arguments])), path, line
    for each in change.fields_changed:
        if each.key != "name" or not change.renamed_from:
            yield field_text(each, brief), path, each.line


def _level(phase: Phase) -> str:
    return phase.level or "not measured"


def _token_texts(invoked: int, supporting: int) -> Iterator[str]:
    if invoked:
        yield f"{invoked:+,} tokens on invocation"
    if supporting:
        yield f"{supporting:+,} {'' if invoked else 'tokens '}in supporting files"


def _body_details(change: ComponentChange) -> Iterator[tuple[str, str, int]]:
    path = change.component.path
    yield from ((text, path, 1) for text in _token_texts(change.invoked_tokens, change.supporting_tokens))
    for old, new in change.phases_changed:
        if old.title != new.title:
            yield f"phase {old.title} → {new.title}", path, new.line
        if old.level != new.level:
            yield f"{new.title}: {_level(old)} → {_level(new)}", path, new.line
    yield from ((f"calls {each.name}", each.call.source, each.call.line) for each in change.calls_added)
    if change.status == "changed":
        yield from ((f"no longer calls {each.name}", path, 1) for each in change.calls_removed)


def _summary(changes: Changes) -> str:
    tokens = sum(each.tokens for each in changes.components)
    invoked = sum(each.invoked_tokens for each in changes.components)
    return (
        f"{plural(len(changes.components), 'component')} changed, {tokens:+,} tokens "
        f"(approximate; {invoked:+,} on invocation), "
        f"{plural(len(changes.new_alarms), 'new problem')}, {len(changes.fixed_alarms)} fixed"
    )


def _finding_sections(changes: Changes) -> list[tuple[str, tuple[Finding, ...]]]:
    return [each for each in (("New", changes.new_findings), ("Fixed", changes.fixed_findings)) if each[1]]


def changes_text(snapshot: Snapshot, changes: Changes, against: str) -> str:
    if not changes:
        return f"No change against {against}."
    shown = snapshot.scope.shown
    lines = [f"Against {against}: {_summary(changes)}"]
    for each in changes.components:
        lines += ["", f"{each.status} {each.component.kind} {each.component.name}  ({shown(each.component.path)})"]
        lines += [f"  {text}" for text, _path, _line in change_details(each)]
    for title, findings in _finding_sections(changes):
        lines += ["", f"{title} findings"]
        lines += [
            f"  {shown(each.path)}:{each.line}: {each.severity}: {each.message} [{each.rule}]" for each in findings
        ]
    return "\n".join(lines)


def changes_markdown(snapshot: Snapshot, changes: Changes, against: str) -> str:
    lines = [f"## Plugin changes against {markdown_text(against)}", "", f"{_summary(changes)}." if changes else "None."]
    if changes.components:
        rows = (
            (each.component.host_name, each.component.kind, each.status, "; ".join(d[0] for d in change_details(each)))
            for each in changes.components
        )
        lines += ["", *markdown_table(("Component", "Kind", "Status", "What changed"), rows)]
    for title, findings in _finding_sections(changes):
        found = ((f.severity, f"{snapshot.scope.shown(f.path)}:{f.line}", f.message, f.rule) for f in findings)
        lines += ["", f"### {title} findings", "", *markdown_table(("Severity", "Where", "Finding", "Rule"), found)]
    return "\n".join(lines)


def changes_data(snapshot: Snapshot, changes: Changes, against: str) -> Data:
    return {
        "schema": SCHEMA,
        "against": against,
        "components": [_change_data(snapshot, each) for each in changes.components],
        "new_findings": [finding_data(snapshot, each) for each in changes.new_findings],
        "fixed_findings": [finding_data(snapshot, each) for each in changes.fixed_findings],
    }


def _change_data(snapshot: Snapshot, change: ComponentChange) -> Data:
    return {
        "kind": change.component.kind,
        "name": change.component.name,
        "path": snapshot.scope.shown(change.component.path),
        "status": change.status,
        "renamed_from": change.renamed_from or None,
        "loads": change.loads,
        "tokens": change.tokens,
        "invoked_tokens": change.invoked_tokens,
        "fields_changed": [{"key": each.key, "old": each.old, "new": each.new} for each in change.fields_changed],
        "phases_added": [each.title for each in change.phases_added],
        "phases_removed": [each.title for each in change.phases_removed],
        "phases_changed": [
            {"title": new.title, "complexity": new.complexity, "old_title": old.title, "old_complexity": old.complexity}
            | {"level": new.level, "old_level": old.level}
            for old, new in change.phases_changed
        ],
        "calls_added": [each.name for each in change.calls_added],
        "calls_removed": [each.name for each in change.calls_removed],
    }
