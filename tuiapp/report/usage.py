"""Usage as text and as data, and the wording that the explorer shares."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from tuiapp.core.base.text import compact, plural
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.features.usage.history import History, Tokens
from tuiapp.features.usage.overlay import Counts, Failure, FileCounts, HookErrors, Overlay, Party
from tuiapp.report.data import SCHEMA, Data
from tuiapp.report.tables import text_table

CHART_COLUMNS = 12
_LEVELS = "·▁▂▃▄▅▆▇"
_MOST_LINES = 5
_REASONS = {
    "unknown-name": "the host knows no such name",
    "not-invocable": "the model may not start it",
    "bad-input": "the call had bad input",
    "shell-command": "its inline shell command failed",
    "other": "it ended in an error",
}


def day(time: int) -> str:
    """The local date."""
    return datetime.fromtimestamp(time / 1000).date().isoformat() if time else "–"


def coverage(history: History) -> str:
    return plural(history.transcripts, "transcript") + (f" since {day(history.first)}" if history.first else "")


def no_use(history: History) -> str:
    return f"no use seen in {coverage(history)}"


def caveats(overlay: Overlay) -> Iterator[str]:
    history = overlay.history
    if history.broken_lines:
        yield f"Skipped {plural(history.broken_lines, 'broken line')}."
    if history.unreadable_files:
        yield f"Could not read {plural(history.unreadable_files, 'file')}."
    if overlay.by_name_alone:
        yield "No transcript was made in this project, so its names count wherever they ran."


def sparkline(values: list[int]) -> str:
    most = max(values, default=0) or 1
    return "".join(_LEVELS[-(-value * (len(_LEVELS) - 1) // most)] for value in values)


def duration(milliseconds: int | None) -> str:
    if milliseconds is None:
        return "–"
    seconds = round(milliseconds / 1000)
    return (
        f"{seconds} s" if seconds < 100 else f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
    )


def tokens_a_run(counts: Counts) -> str:
    if not counts.tokens:
        return "–"
    return "≥" * counts.tokens.at_least + compact(counts.tokens.total // counts.measured_runs)


def failure_cause(failure: Failure) -> str:
    meant, called = failure.meant, failure.called
    if not meant or failure.reason != "unknown-name":
        return _REASONS[failure.reason]
    if (meant.kind == "agent") != (called.kind == "agent"):
        return f"{meant.host_name} is {'an' if meant.kind == 'agent' else 'a'} {meant.kind}"
    lacks_prefix = meant.host_name.endswith(f":{called.name}")
    return f"{'the prefix is missing; ' if lacks_prefix else ''}its name is {meant.host_name}"


def failure_caller(failure: Failure) -> str:
    return f"from {failure.caller.name}" if failure.caller else "typed" if failure.typed else "from the model"


def hook_summary(errors: HookErrors) -> str:
    parts = [plural(errors.sure, "error")] if errors.sure else []
    parts += [f"{plural(errors.possible, 'error')} of this hook or another"] if errors.possible else []
    code = "" if errors.exit_code is None else f" with exit code {errors.exit_code}"
    return f"{' and '.join(parts)}, last on {day(errors.last)}{code}"


def file_summary(counts: FileCounts) -> str:
    parts = (f"{verb} {count:,}×" for verb, count in (("read", counts.reads), ("run", counts.runs)) if count)
    return ", ".join(parts) or "no read seen"


def edge_summary(seen: int | None) -> str:
    return "not recorded" if seen is None else f"seen {seen:,}×" if seen else "not seen"


def listing_summary(overlay: Overlay, components: Iterable[Component]) -> str:
    unused = overlay.unused_listing(components)
    tokens = plural(sum(tokens for _each, tokens in unused), "listing token")
    return f"About {tokens} in each session go to {plural(len(unused), 'component')} with {no_use(overlay.history)}."


def listed_elsewhere(overlay: Overlay) -> list[tuple[Party, Counts]]:
    """A wrong name for one of the components is shown beside that component, and not again."""
    wrong = {each.called for each in overlay.failures if each.meant}
    return [(party, counts) for party, counts in overlay.elsewhere if counts.uses or party not in wrong]


def _called_name(overlay: Overlay, call: Call) -> str:
    target = overlay.snapshot.components.get(call.target or "")
    return target.host_name if target else call.name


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
        table.append((label, *figures, day(each.last_use), sparkline(overlay.chart(each, CHART_COLUMNS)), *measures))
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
        yield f"{caller.name} → {_called_name(overlay, call)}", edge_summary(seen)
    for party, count in overlay.calls_without_edge(caller.id):
        yield f"{caller.name} → {party.name}", f"{count:,}× while it was active, with no line that calls it"


def usage_data(overlay: Overlay) -> Data:
    snapshot, history, shown = overlay.snapshot, overlay.history, overlay.snapshot.scope.shown
    components = overlay.by_use(snapshot.focused)
    hooks = ((snapshot.components[key], errors) for key, errors in overlay.hook_errors.items())
    return {
        "schema": SCHEMA,
        "transcripts": history.transcripts,
        "since": moment(history.first),
        "until": moment(history.last),
        "broken_lines": history.broken_lines,
        "unreadable_files": history.unreadable_files,
        "tokens": _tokens_data(history.tokens),
        "components": [_component_data(overlay, each) for each in components],
        "elsewhere": [{**_party_data(party), **_counts_data(counts)} for party, counts in overlay.elsewhere],
        "failures": [_failure_data(overlay, each) for each in overlay.failures],
        "hook_errors": len(history.hook_errors),
        "hooks": [
            {
                "name": hook.name,
                "path": shown(hook.path),
                "line": hook.line,
                "errors": errors.sure,
                "possible_errors": errors.possible,
                "last_error": moment(errors.last),
                "exit_code": errors.exit_code,
            }
            for hook, errors in hooks
        ],
        "unused_listing_tokens": sum(tokens for _each, tokens in overlay.unused_listing(components)),
    }


def moment(time: int) -> str | None:
    return datetime.fromtimestamp(time // 1000, UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if time else None


def _party_data(party: Party) -> Data:
    return {"kind": party.kind, "name": party.name}


def _tokens_data(tokens: Tokens) -> Data:
    return {
        "input_tokens": tokens.input,
        "output_tokens": tokens.output,
        "cache_creation_input_tokens": tokens.cache_creation,
        "cache_read_input_tokens": tokens.cache_read,
    }


def _counts_data(counts: Counts) -> Data:
    return {
        "uses": counts.uses,
        "by_user": counts.by_user,
        "by_model": counts.by_model,
        "by_components": counts.by_components,
        "callers": [{**_party_data(party), "uses": count} for party, count in counts.callers.most_common()],
        "failed": counts.failed,
        "cancelled": counts.cancelled,
        "preloaded": counts.preloaded,
        "last_use": moment(counts.last_use),
        "days": dict(Counter(day(time) for time in sorted(counts.times) if time)),
        "tokens": counts.tokens and _tokens_data(counts.tokens),
        "output_at_least": bool(counts.tokens and counts.tokens.at_least),
        "measured_runs": counts.measured_runs,
        "median_duration_ms": counts.median_duration,
    }


def _component_data(overlay: Overlay, component: Component) -> Data:
    shown = overlay.snapshot.scope.shown
    return {
        "kind": component.kind,
        "name": component.name,
        "plugin": overlay.snapshot.plugins[component.plugin].name,
        "path": shown(component.path),
        **_counts_data(overlay.counts(component.id)),
        "failed_under_another_name": overlay.misnamed(component.id),
        "edges": [
            {"name": _called_name(overlay, call), "path": shown(call.source), "line": call.line, "seen": seen}
            for call, seen in overlay.edges(component.id)
        ],
        "calls_without_edge": [
            {**_party_data(party), "uses": count} for party, count in overlay.calls_without_edge(component.id)
        ],
        "files": [
            {"path": shown(path), "reads": overlay.file(path).reads, "runs": overlay.file(path).runs}
            for path in component.files
        ],
    }


def _failure_data(overlay: Overlay, failure: Failure) -> Data:
    shown = overlay.snapshot.scope.shown
    return {
        **_party_data(failure.called),
        "caller": failure.caller and _party_data(failure.caller),
        "typed": failure.typed,
        "reason": failure.reason,
        "count": failure.count,
        "last": moment(failure.last),
        "meant": failure.meant and shown(failure.meant.path),
        "lines": [{"path": shown(call.source), "line": call.line} for call in failure.lines],
    }
