"""Usage as text."""

from collections.abc import Iterable, Iterator

from tuiapp.core.base.text import plural
from tuiapp.core.model.component import Component
from tuiapp.features.usage.overlay import Counts, Overlay
from tuiapp.report.tables import text_table
from tuiapp.report.usage.wording import (
    called_name,
    caveats,
    coverage,
    day,
    duration,
    edge_summary,
    failure_caller,
    failure_cause,
    file_summary,
    hook_summary,
    listed_elsewhere,
    listing_summary,
    no_use,
    sparkline,
    tokens_a_run,
)

_CHART_COLUMNS = 12
_MOST_LINES = 5


def usage_text(overlay: Overlay) -> str:
    snapshot, history = overlay.snapshot, overlay.history
    components = overlay.by_use(snapshot.focused)
    used = [each for each in components if overlay.has_activity(each)]
    lines = [f"Usage of {snapshot.title}, in {coverage(history)}", *caveats(overlay)]
    lines += _table(
        overlay,
        "Component",
        [(_label(overlay, each), overlay.counts(each.id), overlay.misnamed(each.id)) for each in used],
    )
    lines += _section("Failed calls", _failure_lines(overlay))
    hooks = ((snapshot.components[key], errors) for key, errors in overlay.hook_errors.items())
    lines += _table_section(
        "Hook errors",
        ((hook.name, f"{snapshot.scope.shown(hook.path)}:{hook.line}", hook_summary(errors)) for hook, errors in hooks),
    )
    lines += _table_section("Calls", (row for each in used for row in _call_rows(overlay, each)))
    lines += _table_section(
        "Supporting files",
        (
            (snapshot.scope.shown(path), file_summary(overlay.file(path)))
            for each in components
            for path in each.files
            if not overlay.is_unused(each) or overlay.file(path).seen
        ),
    )
    unused = [_label(overlay, each) for each in components if not overlay.has_activity(each)]
    lines += _section(no_use(history).capitalize(), (f"  {each}" for each in unused))
    if overlay.unused_listing(components):
        lines += ["", listing_summary(overlay, components)]
    lines += _table(
        overlay, "Elsewhere", [(f"{party.kind} {party.name}", each, 0) for party, each in listed_elsewhere(overlay)]
    )
    if overlay.hook_errors_elsewhere:
        lines += ["", f"Other hooks had {plural(overlay.hook_errors_elsewhere, 'error')}."]
    return "\n".join(lines)


def _label(overlay: Overlay, component: Component) -> str:
    return f"{component.kind} {component.host_name if len(overlay.snapshot.plugins) > 1 else component.name}"


def _table(overlay: Overlay, title: str, rows: list[tuple[str, Counts, int]]) -> list[str]:
    table: list[tuple[object, ...]] = [
        (title, "uses", "user", "model", "others", "failed", "last use", "over time", "tokens a run", "time")
    ]
    for label, each, misnamed in rows:
        measures = (tokens_a_run(each), duration(each.median_duration)) if label.startswith("agent ") else ("", "")
        figures = (
            f"{count:,}"
            for count in (each.uses, each.by_user, each.by_model, each.by_components, each.failed + misnamed)
        )
        table.append((label, *figures, day(each.last_use), sparkline(overlay.chart(each, _CHART_COLUMNS)), *measures))
    return ["", *text_table(table, right={1, 2, 3, 4, 5, 8, 9})] if rows else []


def _section(title: str, lines: Iterable[str]) -> list[str]:
    body = list(lines)
    return ["", title, *body] if body else []


def _table_section(title: str, rows: Iterable[tuple[str, ...]]) -> list[str]:
    return _section(title, text_table(rows, indent="  "))


def _failure_lines(overlay: Overlay) -> Iterator[str]:
    for each in overlay.failures:
        yield f"  {each.called.kind} {each.called.name}, {each.count:,}× {failure_caller(each)}: {failure_cause(each)}"
        yield from (f"    {overlay.snapshot.scope.shown(call.source)}:{call.line}" for call in each.lines[:_MOST_LINES])
        if len(each.lines) > _MOST_LINES:
            yield f"    and {plural(len(each.lines) - _MOST_LINES, 'more line')}"


def _call_rows(overlay: Overlay, caller: Component) -> Iterator[tuple[str, str]]:
    for call, seen in overlay.edges(caller.id):
        yield f"{caller.name} → {called_name(overlay, call)}", edge_summary(seen)
    for party, count in overlay.calls_without_edge(caller.id):
        yield f"{caller.name} → {party.name}", f"{count:,}× while it was active, with no line that calls it"
