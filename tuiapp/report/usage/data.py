"""Usage as JSON data."""

from collections import Counter

from tuiapp.core.model.component import Component
from tuiapp.features.usage.history import Tokens
from tuiapp.features.usage.overlay import Counts, Failure, Overlay, Party
from tuiapp.report.data import SCHEMA, Data
from tuiapp.report.usage.wording import (
    called_name,
    day,
    moment,
)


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
            {"name": called_name(overlay, call), "path": shown(call.source), "line": call.line, "seen": seen}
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
